//! `sow traits` and `sow profile`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::diagnostic::Problem;
use crate::program::Ruleset;
use crate::text::words::wrapped;
use crate::traits::statement::Statement;
use crate::traits::vocabulary::{Trait, VOCABULARY};
use crate::traits::{profile, search};

/// Traits that are shown when none has all the words.
const NEAREST: usize = 6;

/// Some traits of the vocabulary.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Traits {
    entries: Vec<Entry>,
    #[serde(skip)]
    was_searched: bool,
    #[serde(skip)]
    are_only_near: bool,
}

/// The traits that have all of these words, or else the nearest. With no words, all of them.
///
/// ```
/// assert!(sowlang::traits("sowing clockwise").to_string().contains("Sowing is {"));
/// ```
pub fn traits(words: &str) -> Traits {
    let mut found = search::matching(words);
    let are_only_near = found.is_empty();
    if are_only_near {
        found = search::ranked(words).into_iter().take(NEAREST).collect();
    }
    Traits {
        entries: found.into_iter().map(Entry::from).collect(),
        was_searched: !words.is_empty(),
        are_only_near,
    }
}

impl fmt::Display for Traits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.entries.is_empty() {
            Ok(())
        } else {
            f.write_str(&text(&self.entries, self.was_searched))
        }
    }
}

impl Report for Traits {
    fn problems(&self) -> Vec<Problem> {
        let message = match self.entries.is_empty() {
            true => "No trait has any of those words.",
            false => "No trait has all of those words. The nearest are:",
        };
        Vec::from_iter(self.are_only_near.then(|| Problem::new(message).warning()))
    }
}

/// The traits that hold of a ruleset. Its `Display` has one a line, and is itself an account.
#[derive(Serialize)]
pub struct Profile {
    ruleset: Ruleset,
    traits: Vec<Said>,
}

/// Finds by play the traits that hold of a ruleset. The `seed` is that of the positions tried.
///
/// ```
/// let profile = sowlang::profile(&sowlang::Ruleset::load("kalah")?, 1).to_string();
/// assert!(profile.lines().any(|it| it == "Each pit starts with 4 seeds."));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn profile(rules: &Ruleset, seed: u64) -> Profile {
    Profile {
        ruleset: rules.clone(),
        traits: profile::profile(rules, seed).iter().map(Said::from).collect(),
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.traits.iter().try_for_each(|it| writeln!(f, "{}", it.says))
    }
}

impl Report for Profile {}

#[derive(Serialize)]
struct Entry {
    id: &'static str,
    topic: &'static str,
    says: &'static str,
    blanks: Vec<Blank>,
    note: Option<&'static str>,
    /// A sentence that is true of some game.
    example: String,
}

#[derive(Serialize)]
struct Blank {
    name: &'static str,
    takes: String,
}

/// A trait with its blanks filled, as far as they are.
#[derive(Serialize)]
pub(super) struct Said {
    id: &'static str,
    says: String,
}

impl From<&Statement> for Said {
    fn from(statement: &Statement) -> Said {
        Said { id: statement.of.id, says: statement.to_string() }
    }
}

impl From<&'static Trait> for Entry {
    fn from(of: &'static Trait) -> Entry {
        let blanks =
            of.blanks.iter().map(|it| Blank { name: it.name, takes: it.kind.hint() }).collect();
        let example = Statement::example(of).to_string();
        Entry { id: of.id, topic: of.topic, says: of.says, blanks, note: of.note, example }
    }
}

/// With `is_full`, each trait has its blanks, its note and an example.
fn text(entries: &[Entry], is_full: bool) -> String {
    let mut text = String::new();
    for topic in entries.chunk_by(|a, b| a.topic == b.topic) {
        text += &format!("{}\n", topic[0].topic.to_uppercase());
        for entry in topic {
            text += &wrapped("  ", entry.says).replace("\n  ", "\n    ");
            if is_full {
                text.extend(
                    entry
                        .blanks
                        .iter()
                        .map(|it| wrapped(&format!("      {{{}}}: ", it.name), &it.takes)),
                );
                text.extend(entry.note.map(|it| wrapped("      ", it)));
                text += &format!("      means \"{}\"\n\n", entry.example);
            }
        }
        text += if is_full { "" } else { "\n" };
    }
    text += "A trait about play may be narrowed by any of these:\n";
    text.extend(VOCABULARY.qualifiers.iter().map(|it| format!("  {}…{}\n", it.before, it.after)));
    text + if is_full { "" } else { "\n`sow traits WORD` shows what may fill the blanks.\n" }
}
