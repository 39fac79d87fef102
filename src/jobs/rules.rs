//! A ruleset as a value and in words: `sow explain`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::Report;
use crate::model::options::{Allowed, GameOption, Setting};
use crate::program::Ruleset;
use crate::report::explanation;
use crate::syntax::moment::Moment;
use crate::verify::hash;

/// Enough to tell which rules a result is of: `{name, hash, options}`.
impl Serialize for Ruleset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Cited<'a> {
            name: &'a str,
            hash: String,
            options: BTreeMap<String, Setting>,
        }
        let options = self.settings();
        Cited { name: self.name(), hash: hash(&self.model.sources), options }.serialize(serializer)
    }
}

/// One of a ruleset's options.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleOption {
    /// As `--set` takes it.
    pub name: String,
    /// Its value now.
    pub value: String,
    /// All that it may be, unless that is a range of numbers.
    pub values: Option<Vec<String>>,
    /// That range, with both its ends.
    pub range: Option<(i32, i32)>,
}

impl Ruleset {
    /// Its options, in file order.
    pub fn options(&self) -> Vec<RuleOption> {
        let option = |it: &GameOption| RuleOption {
            name: it.name.text.clone(),
            value: it.value.to_string(),
            values: match &it.allowed {
                Allowed::Among(values) => Some(values.iter().map(Setting::to_string).collect()),
                Allowed::Between(..) => None,
            },
            range: if let Allowed::Between(least, most) = it.allowed {
                Some((least, most))
            } else {
                None
            },
        };
        self.options.iter().map(option).collect()
    }

    /// Why a move of this game may be more than one pit's letter, if it may.
    pub fn why_moves_are_not_letters(&self) -> Option<&'static str> {
        let (program, grid) = (&self.program, self.program.table.grid);
        let has_named =
            [Moment::AsAMove, Moment::AsTheOnlyMove].iter().any(|&it| !program.at(it).is_empty());
        let reasons = [
            (program.table.players().len() != 2, "it is not for two players"),
            (!grid.is_lettered(), "its pits are not lettered, as those on two rows are"),
            (program.race.is_some(), "it has a race"),
            (has_named, "it has moves that are no pit"),
            (program.uses.asks_early || program.uses.asks_late, "its moves have choices"),
        ];
        reasons.into_iter().find(|it| it.0).map(|it| it.1)
    }

    pub(super) fn settings(&self) -> BTreeMap<String, Setting> {
        self.options.iter().map(|it| (it.name.text.clone(), it.value.clone())).collect()
    }
}

/// A ruleset in plain English.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    ruleset: Ruleset,
    text: String,
}

/// Says the rules in English, with options, blocks and inherited rules resolved.
///
/// ```
/// let rules = "game \"Two each\"\nextends \"kalah\"\nrule toll: after moving\n  capture 2 from A and F";
/// let told = sowlang::explain(&sowlang::Ruleset::parse(rules)?).to_string();
/// assert!(told.contains("captures up to 2 from each of (pit A and pit F)"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn explain(rules: &Ruleset) -> Explanation {
    Explanation { ruleset: rules.clone(), text: explanation::text(&explanation::sections(rules)) }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Report for Explanation {}
