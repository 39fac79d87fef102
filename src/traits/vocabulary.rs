//! Loads the traits, their qualifiers and a draft's assumptions.

use std::sync::{Arc, LazyLock};

use super::blanks::{Filling, Kind};
use super::outline::{self, Entry};
use super::tokens::{Token, tokens};
use crate::syntax::properties::Verb;

/// In the order in which a draft writes their rules.
pub(super) const FILES: [&str; 5] = [
    include_str!("../../grammar/traits/blanks.txt"),
    include_str!("../../grammar/traits/board.txt"),
    include_str!("../../grammar/traits/sowing.txt"),
    include_str!("../../grammar/traits/capturing.txt"),
    include_str!("../../grammar/traits/endings.txt"),
];
const ASSUMPTIONS: &str = include_str!("../../grammar/traits/assumptions.txt");

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::load);

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(crate) traits: Vec<Trait>,
    pub(crate) qualifiers: Vec<Qualifier>,
    pub(super) terms: Vec<(&'static str, &'static str)>,
    pub(super) assumptions: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) struct Trait {
    pub(crate) id: &'static str,
    pub(crate) topic: &'static str,
    /// Its sentence, with the names of its blanks in braces.
    pub(crate) says: &'static str,
    pub(crate) note: Option<&'static str>,
    pub(crate) blanks: Vec<Blank>,
    pub(super) parts: Vec<Part>,
    pub(super) entry: Entry,
}

#[derive(Debug)]
pub(crate) struct Blank {
    pub(crate) name: &'static str,
    pub(crate) kind: Arc<Kind>,
}

#[derive(Debug)]
pub(super) enum Part {
    Words(&'static str, Vec<Token>),
    Blank(usize),
}

/// Words that narrow any trait about play.
#[derive(Debug)]
pub(crate) struct Qualifier {
    pub(crate) id: &'static str,
    /// Its words before the trait's, and after them.
    pub(crate) before: &'static str,
    pub(crate) after: &'static str,
    pub(super) condition: Option<&'static str>,
    pub(super) exception: Option<Verb>,
    /// The condition that a draft adds to the trait's rules.
    pub(super) written: &'static str,
}

impl Vocabulary {
    fn load() -> Vocabulary {
        let (mut loaded, mut kinds, mut topic) = (Vocabulary::default(), Vec::new(), "");
        for entry in FILES.into_iter().chain([ASSUMPTIONS]).flat_map(outline::read) {
            let (key, name) = entry.line.split_once(' ').expect("each entry has a name");
            match key {
                "topic" => topic = name,
                "blank" => kinds.push((name, Arc::new(choices(&entry)))),
                "term" => loaded.terms.extend(name.split_once(" = ")),
                "qualifier" => loaded.qualifiers.push(Qualifier::load(name, &entry)),
                "assumption" => loaded.assumptions.push(entry),
                "trait" => loaded.traits.push(Trait::load(name, topic, entry, &kinds)),
                _ => panic!("the vocabulary has a stray line: {}", entry.line),
            }
        }
        loaded
    }

    pub(crate) fn find(&self, id: &str) -> Option<&Trait> {
        self.traits.iter().find(|it| it.id == id)
    }

    pub(crate) fn qualifier(&self, id: &str) -> Option<&Qualifier> {
        self.qualifiers.iter().find(|it| it.id == id)
    }
}

fn choices(entry: &Entry) -> Kind {
    let choice = |entry: &Entry| {
        let (words, codes) = entry.line.split_once(" =").expect("a choice has codes");
        let codes = codes.split('|').map(|it| it.trim().into()).collect();
        Filling { words: words.trim_matches('-').into(), codes, items: Vec::new() }
    };
    Kind::Choice(entry.under.iter().map(choice).collect())
}

impl Trait {
    fn load(
        id: &'static str,
        topic: &'static str,
        entry: Entry,
        kinds: &[(&str, Arc<Kind>)],
    ) -> Trait {
        let says = entry.text("says").expect("a trait has a sentence");
        let (mut parts, mut blanks) = (Vec::new(), Vec::new());
        for (at, piece) in says.trim_end_matches('.').split(['{', '}']).enumerate() {
            if at % 2 == 0 {
                parts.push(Part::Words(piece, tokens(piece)));
                continue;
            }
            let kind = piece.trim_end_matches(|c: char| c.is_ascii_digit());
            let shared = kinds.iter().find(|it| it.0 == kind).map(|it| it.1.clone());
            let kind = shared.or_else(|| Kind::built_in(kind).map(Arc::new));
            parts.push(Part::Blank(blanks.len()));
            blanks.push(Blank { name: piece, kind: kind.expect("a blank is named for its kind") });
        }
        Trait { id, topic, says, note: entry.text("note"), blanks, parts, entry }
    }

    /// Those under which a profile tries it.
    pub(crate) fn usual_qualifiers(&self) -> Vec<&'static Qualifier> {
        self.entry.list("perhaps").iter().filter_map(|it| VOCABULARY.qualifier(it)).collect()
    }

    /// The first of the traits that answer one question, as "never" and "only as a last resort" do.
    pub(crate) fn leading(&'static self) -> &'static Trait {
        self.entry.text("beside").and_then(|it| VOCABULARY.find(it)).unwrap_or(self)
    }

    /// Its place in the vocabulary.
    pub(crate) fn rank(&self) -> usize {
        VOCABULARY.traits.iter().position(|it| it.id == self.id).unwrap_or_default()
    }
}

impl Qualifier {
    fn load(id: &'static str, entry: &Entry) -> Qualifier {
        let (before, after) =
            entry.text("says").and_then(|it| it.split_once("{}")).expect("a qualifier has words");
        let exception = entry.text("unless").map(|it| match it {
            "capture" => Verb::Capture,
            "claim" => Verb::Claim,
            _ => panic!("a qualifier cannot except `{it}`"),
        });
        let condition = entry.text("if");
        let written = entry.text("written").or(condition).expect("a qualifier has a condition");
        Qualifier { id, before, after, condition, exception, written }
    }
}
