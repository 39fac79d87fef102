//! Turns what a sentence's words say into traits, by `grammar/prose/meanings.txt`.

use std::sync::LazyLock;

use super::grammar::Facts;
use crate::traits::statement::Statement;
use crate::traits::vocabulary::VOCABULARY;

pub(super) static MEANINGS: LazyLock<Vec<Meaning>> = LazyLock::new(|| {
    let lines = include_str!("../../grammar/prose/meanings.txt").lines();
    lines.filter(|it| !it.is_empty() && !it.starts_with('#')).map(Meaning::load).collect()
});

/// One thing that a sentence says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sense {
    pub(crate) statement: Statement,
    /// What else the words are used for.
    pub(crate) rival: Option<Statement>,
    pub(crate) force: Force,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Force {
    /// The rival is as likely.
    Ambiguous,
    /// The words imply it without saying it.
    Implied,
    Plain,
    /// No other sentence could be an exception to it.
    Firm,
}

pub(super) struct Meaning {
    pub(super) conditions: Vec<Wanted>,
    pub(super) effects: Vec<Wanted>,
    pub(super) traits: &'static str,
}

pub(super) struct Wanted {
    pub(super) fact: &'static str,
    /// Any of these will do; with none, any value.
    values: Vec<String>,
    is_optional: bool,
}

impl Meaning {
    fn load(line: &'static str) -> Meaning {
        let (facts, traits) = line.split_once(" => ").expect("a meaning has traits");
        let (conditions, effects) = facts.split_once(':').expect("a meaning has effects");
        let wanted = |word: &'static str| {
            let bare = word.trim_matches(['[', ']']);
            let (fact, values) = bare.split_once('=').unwrap_or((bare, ""));
            let values = values.split_terminator('|').map(|it| it.replace('_', " ")).collect();
            Wanted { fact, values, is_optional: bare != word }
        };
        let all = |text: &'static str| text.split_whitespace().map(wanted).collect();
        Meaning { conditions: all(conditions), effects: all(effects), traits }
    }

    /// The values of its facts, if they are all there.
    fn bind(&self, facts: &Facts) -> Option<Facts> {
        let value = |it: &Wanted| match facts.get(it.fact) {
            Some(value) if it.is_optional || it.values.is_empty() || it.values.contains(value) => {
                Some((it.fact, value.clone()))
            }
            None if it.is_optional => Some((it.fact, it.values[0].clone())),
            _ => None,
        };
        self.conditions.iter().chain(&self.effects).map(value).collect()
    }

    pub(super) fn senses(&self, values: &Facts) -> Option<Vec<Sense>> {
        let sense = |text: &str| {
            let (first, rival) =
                text.split_once(['~', '/']).map_or((text, None), |it| (it.0, Some(it.1)));
            let force = match first.trim().chars().next() {
                _ if text.contains('/') => Force::Ambiguous,
                Some('?') => Force::Implied,
                Some('!') => Force::Firm,
                _ => Force::Plain,
            };
            let rival = rival.and_then(|it| statement(it, values));
            Some(Sense { statement: statement(first, values)?, rival, force })
        };
        self.traits.split(';').map(sense).collect()
    }
}

/// `None` if a value does not suit its blank, as "2 or 3" does not suit a number.
fn statement(text: &str, values: &Facts) -> Option<Statement> {
    let mut parts = text.trim().trim_start_matches(['?', '!']).split(" +");
    let head = parts.next()?;
    let (id, blanks) = head.split_once(' ').unwrap_or((head, ""));
    let blanks = values
        .iter()
        .fold(blanks.to_string(), |text, it| text.replace(&format!("{{{}}}", it.0), it.1));
    let of = VOCABULARY.find(id)?;
    let fillings = of
        .blanks
        .iter()
        .zip(blanks.split('|'))
        .map(|(blank, words)| blank.kind.filling(words.trim(), &[]));
    let qualifiers = parts.map(|it| VOCABULARY.qualifier(it)).collect::<Option<_>>()?;
    let statement = Statement { of, fillings: fillings.collect(), qualifiers };
    (statement.is_filled() && statement.fillings.len() == of.blanks.len()).then_some(statement)
}

/// `None` unless every fact is used. Those that start with `@` come from the rest of the account.
pub(super) fn senses(facts: &Facts) -> Option<Vec<Sense>> {
    let is_condition =
        |fact: &str| MEANINGS.iter().flat_map(|it| &it.conditions).any(|it| it.fact == fact);
    let said = || facts.keys().copied().filter(|it| !it.starts_with('@'));
    let (mut unused, mut senses) = (facts.clone(), Vec::new());
    for meaning in MEANINGS.iter() {
        let has_all = said()
            .filter(|it| is_condition(it))
            .all(|fact| meaning.conditions.iter().any(|it| it.fact == fact));
        if let Some(values) = meaning.bind(&unused).filter(|_| has_all) {
            senses.extend(meaning.senses(&values)?);
            meaning.effects.iter().for_each(|it| drop(unused.remove(it.fact)));
        }
    }
    let is_whole = said().all(|it| is_condition(it) || !unused.contains_key(it));
    (is_whole && !senses.is_empty()).then_some(senses)
}
