//! `sow compare`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::parallel;
use crate::program::Ruleset;
use crate::report::pages;
use crate::text::words::{count, list, wrapped};
use crate::traits::survey::{Mark, Survey, statements};
use crate::verify::Verdict;

/// More games than these do not fit side by side in a terminal.
const COLUMNS: usize = 12;

/// How each sentence of some games' profiles stands in each of them.
#[derive(Serialize)]
pub struct Comparison {
    games: Vec<String>,
    traits: Vec<Row>,
    #[serde(skip)]
    rules: Vec<Ruleset>,
}

#[derive(Serialize)]
struct Row {
    id: &'static str,
    topic: &'static str,
    says: String,
    /// For each game: it holds, is contradicted, or is untested.
    verdicts: Vec<Verdict>,
}

impl Row {
    /// `?` is the usual sign for a state that is not known.
    fn states(&self) -> impl Iterator<Item = &'static str> {
        self.verdicts.iter().map(|it| match it {
            Verdict::Holds => "1",
            Verdict::Contradicted => "0",
            _ => "?",
        })
    }
}

/// Sets games side by side, trait by trait, under the names that they are given.
///
/// ```
/// let named = |name: &str| Ok::<_, sowlang::Error>((name.into(), sowlang::Ruleset::load(name)?));
/// let table = sowlang::compare(vec![named("uril")?, named("kalah")?]).csv();
/// assert!(table.contains(",A sowing passes over one's own store.,1,0\n"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn compare(games: Vec<(String, Ruleset)>) -> Comparison {
    let (mut names, games): (Vec<_>, Vec<_>) = games.into_iter().unzip();
    // Programs that read a matrix refuse two taxa of one name.
    for at in 1..names.len() {
        while names[..at].iter().any(|it| it.eq_ignore_ascii_case(&names[at])) {
            names[at] += &format!("-{}", at + 1);
        }
    }
    let surveys = parallel::map(games, |it| Survey::new(it).profiled());
    let all = statements(surveys.iter().flat_map(Survey::profile));
    let surveys = parallel::map(surveys, |it| it.asked(&all));
    let verdict = |mark| match mark {
        Some(Mark::Telling | Mark::Holds) => Verdict::Holds,
        Some(Mark::Fails) => Verdict::Contradicted,
        Some(Mark::Untested) | None => Verdict::Untested,
    };
    let rows = all.into_iter().map(|(says, statement)| Row {
        id: statement.of.id,
        topic: statement.of.topic,
        verdicts: surveys.iter().map(|it| verdict(it.mark(&says))).collect(),
        says,
    });
    Comparison {
        games: names,
        traits: rows.collect(),
        rules: surveys.into_iter().map(|it| it.rules).collect(),
    }
}

impl Comparison {
    pub(crate) fn page(&self) -> String {
        let rows: Vec<_> =
            self.traits.iter().map(|it| (it.topic, &*it.says, &*it.verdicts)).collect();
        let report = pages::catalogue::comparison(&self.games, &self.rules, &rows);
        pages::page(&format!("{} compared", list(&self.games, "and")), &report.into_string(), None)
    }

    /// A row for each sentence and a column for each game: `1` holds, `0` is contradicted, `?` is untested.
    pub fn csv(&self) -> String {
        // A spreadsheet would take such a name for a formula.
        let as_text = |name: &String| match name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            true => format!("'{name}"),
            false => name.clone(),
        };
        let write = || {
            let mut writer = csv::Writer::from_writer(Vec::new());
            let heads = ["trait", "topic", "says"].map(String::from);
            writer.write_record(heads.into_iter().chain(self.games.iter().map(as_text)))?;
            for row in &self.traits {
                let states = row.states().map(|it| -> &str { it });
                writer.write_record([row.id, row.topic, &row.says].into_iter().chain(states))?;
            }
            writer.flush()?;
            csv::Result::Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
        };
        write().expect("writing to memory cannot fail")
    }

    /// The same as a NEXUS matrix of binary characters, with the games as its taxa.
    pub fn nexus(&self) -> String {
        let word =
            |text: &str| format!("'{}'", text.replace('\'', "''").replace(char::is_control, " "));
        let label = |(row, number): (&Row, usize)| format!("    {number} {}", word(&row.says));
        let labels = Vec::from_iter(self.traits.iter().zip(1..).map(label)).join(",\n");
        let states: Vec<Vec<_>> = self.traits.iter().map(|it| it.states().collect()).collect();
        let width = self.games.iter().map(|it| word(it).chars().count()).max().unwrap_or_default();
        let taxon = |(at, name): (usize, &String)| {
            format!(
                "    {:width$} {}\n",
                word(name),
                String::from_iter(states.iter().map(|it| it[at]))
            )
        };
        let matrix: String = self.games.iter().enumerate().map(taxon).collect();
        let (games, traits) = (self.games.len(), self.traits.len());
        format!(
            "#NEXUS\n[Traits of mancala games, by sow {}: 1 holds, 0 is contradicted, ? is untested.]\n\
             BEGIN DATA;\n  DIMENSIONS NTAX={games} NCHAR={traits};\n  \
             FORMAT DATATYPE=STANDARD SYMBOLS=\"01\" MISSING=?;\n  \
             CHARSTATELABELS\n{labels}\n  ;\n  MATRIX\n{matrix}  ;\nEND;\n",
            env!("CARGO_PKG_VERSION")
        )
    }
}

/// The sentences on which the games differ, and a count of the rest.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_shared = |row: &&Row| row.verdicts.iter().all(|it| *it == Verdict::Holds);
        let differing: Vec<_> = self.traits.iter().filter(|it| !is_shared(it)).collect();
        let is_wide = self.games.len() > COLUMNS;
        for (at, name) in self.games.iter().enumerate().filter(|_| !is_wide) {
            writeln!(f, "{}{name}", "|    ".repeat(at))?;
        }
        for topic in differing.chunk_by(|a, b| a.topic == b.topic) {
            let indent = if is_wide { 0 } else { 5 * self.games.len() };
            writeln!(f, "\n{:indent$}{}", "", topic[0].topic.to_uppercase())?;
            for row in topic {
                let cell = |state| match state {
                    "1" => "yes  ",
                    "0" => "no   ",
                    _ => "?    ",
                };
                let lead = match is_wide {
                    true => format!("{:>4}  ", row.states().filter(|it| *it == "1").count()),
                    false => row.states().map(cell).collect(),
                };
                f.write_str(&wrapped(&lead, &row.says))?;
            }
        }
        let key = match is_wide {
            true => format!(
                "Each number is of the {} in which it holds. --to csv names them.",
                count(self.games.len(), "game")
            ),
            false => "? means that no position was found to try it.".into(),
        };
        let shared = count(self.traits.len() - differing.len(), "other sentence");
        writeln!(f, "\n{key}\nTrue of every one: {shared}.")
    }
}

impl Report for Comparison {}
