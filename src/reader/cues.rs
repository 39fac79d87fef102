//! Signs in a text that call for care, by `grammar/prose/cues.txt`.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::GRAMMAR;
use super::sentences::is_among;
use crate::traits::search::{concepts, has_synonyms, stems};
use crate::traits::tokens::{Token, number};

const TEXT: &str = include_str!("../../grammar/prose/cues.txt");
/// Running English has one of these in every few words, and other languages have few of them.
const ENGLISH: &str = "the and of to is are that this with from each if when it its they their he his \
    you your by for be has have which there into on at or not";
/// These are in rules, but as often in all that is said about a game.
const VAGUE: [&str; 2] = ["own", "exampl"];

struct List {
    words: FxHashSet<&'static str>,
    stems: FxHashSet<String>,
}

static LISTS: LazyLock<FxHashMap<&str, List>> = LazyLock::new(|| {
    let list = |text: &'static str| {
        let (head, words) = text.split_once(" = ")?;
        let stems = stems(words).into_iter().collect();
        Some((head.rsplit('\n').next()?, List { words: words.split_whitespace().collect(), stems }))
    };
    TEXT.split("\n\n").filter_map(list).collect()
});

/// Whether a word is in a list just as it stands.
pub(super) fn is_listed(word: &str, kind: &str) -> bool {
    LISTS[kind].words.contains(&*word.to_ascii_lowercase())
}

pub(super) fn has_cue(text: &str, kind: &str) -> bool {
    stems(text).iter().any(|it| LISTS[kind].stems.contains(it))
}

/// The signs in a sentence that bear on every other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cues {
    pub(super) of_exception: bool,
    pub(super) of_scope: bool,
    pub(super) of_captures: bool,
}

impl Cues {
    pub(super) fn of(text: &str) -> Cues {
        Cues {
            of_exception: has_cue(text, "exception"),
            of_scope: has_cue(text, "scope"),
            of_captures: concepts(text).iter().any(|it| it == "captur" || it == "taken"),
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect()
}

/// A text of a few words is taken for English if its letters are.
pub(super) fn is_english(text: &str) -> bool {
    let words: Vec<_> =
        words(text).into_iter().filter(|it| it.starts_with(char::is_alphabetic)).collect();
    let known = words.iter().filter(|it| is_among(it, ENGLISH)).count();
    let is_terse = words.len() < 12
        && words.iter().all(|it| it.is_ascii())
        && concepts(text).iter().any(|it| ["seed", "pit", "sow", "board"].contains(&&**it));
    8 * known >= words.len() || is_terse && words.iter().all(|it| GRAMMAR.knows(&Token::new(it)))
}

/// Whether a sentence of an English account surely states no rule.
pub(super) fn is_background(text: &str) -> bool {
    let words = words(text);
    let counts_something = words.windows(2).any(|it| {
        let is_many = number(&it[0].to_lowercase()).is_some_and(|it| (2..1000).contains(&it));
        is_many && it[1].starts_with(char::is_lowercase)
    });
    let spells_number = |word: &&str| {
        let is_many = |it| number(it).is_some_and(|it| it > 1);
        word.starts_with(char::is_lowercase)
            && (is_many(word) || word.strip_suffix('s').is_some_and(is_many))
    };
    let is_size = |word: &&str| {
        word.split_once('x').is_some_and(|it| number(it.0).and(number(it.1)).is_some())
    };
    let is_rule_word = |it: &String| has_synonyms(it) && !VAGUE.contains(&&**it);
    // A label, a name or a citation has no small words, and nor has another language.
    let is_label = words.iter().filter(|it| it.starts_with(char::is_lowercase)).count() <= 1
        && text.chars().all(|c| !c.is_alphabetic() || c.is_lowercase() || c.is_uppercase())
        && (!text.ends_with('.') || words.len() > 2);
    let is_scrap = words.concat().chars().count() == 1 || !text.contains(' ') && text.is_ascii();
    let is_plain = is_label || is_scrap || words.iter().any(|it| is_among(it, ENGLISH));
    is_plain
        && !counts_something
        && !words.iter().any(|it| is_size(it) || spells_number(it))
        && !has_cue(text, "rule")
        && !concepts(text).iter().any(is_rule_word)
}
