//! The vocabulary, and a ruleset's profile.

use serde::Serialize;

use crate::report::wrapped;
use crate::traits::statement::Statement;
use crate::traits::vocabulary::{Trait, VOCABULARY};

#[derive(Serialize)]
pub(crate) struct Entry {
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
pub(crate) struct Said {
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
pub(crate) fn text(entries: &[Entry], is_full: bool) -> String {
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
