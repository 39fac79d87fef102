//! Loads `grammar/prose/phrases.txt`, and finds every way in which it takes some words.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cues::has_cue;
use crate::text::words::list;
use crate::traits::tokens::Token;

pub(super) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(Grammar::load);

/// Ways to take one phrase from one place. With more, the sentence is left unread.
const PARSES: usize = 200;
/// The fact under which `Number` and `Counts` leave what they found, until it is named.
const FOUND: &str = "";

/// What some words say. A fact has one value, so words that give it two are not taken.
pub(super) type Facts = BTreeMap<&'static str, String>;
/// Where a phrase ends, and what it says.
type Parse = (usize, Facts);

pub(super) struct Grammar {
    pub(super) phrases: FxHashMap<&'static str, Pattern>,
    words: FxHashSet<String>,
}

pub(super) enum Pattern {
    Word(String),
    /// Just so, and not in another number.
    Exactly(&'static str),
    Phrase(&'static str),
    /// A phrase whose number or counts are the value of this fact.
    Named(&'static str, &'static str),
    Fact(&'static str, String),
    All(Vec<Pattern>),
    Any(Vec<Pattern>),
    Repeated(Box<Pattern>),
}

type Signs = std::iter::Peekable<std::vec::IntoIter<&'static str>>;

impl Grammar {
    fn load() -> Grammar {
        let mut grammar = Grammar { phrases: FxHashMap::default(), words: FxHashSet::default() };
        let lines = include_str!("../../grammar/prose/phrases.txt").lines();
        let mut entries: Vec<Vec<&str>> = Vec::new();
        for line in lines.filter(|it| !it.starts_with('#')) {
            entries.extend(line.starts_with(char::is_alphabetic).then(Vec::new));
            let pieces =
                line.split_whitespace().flat_map(|it| it.split_inclusive(['(', ')', '[', ']']));
            let signs = pieces
                .flat_map(|it| <[_; 2]>::from(it.split_at(it.trim_end_matches([')', ']']).len())));
            entries
                .last_mut()
                .into_iter()
                .for_each(|it| it.extend(signs.clone().filter(|it| !it.is_empty())));
        }
        for mut entry in entries {
            let pattern = grammar.alternatives(&mut entry.split_off(2).into_iter().peekable());
            grammar.phrases.insert(entry[0], pattern);
        }
        grammar
    }

    /// Up to the bracket that closes them, or the end.
    fn alternatives(&mut self, signs: &mut Signs) -> Pattern {
        let (mut alternatives, mut sequence) = (Vec::new(), Vec::new());
        while let Some(sign) = signs.next().filter(|it| ![")", "]"].contains(it)) {
            let (sign, repeats) = sign.strip_suffix('*').map_or((sign, false), |it| (it, true));
            match sign {
                "|" => alternatives.push(Pattern::All(std::mem::take(&mut sequence))),
                "(" => sequence.push(self.alternatives(signs)),
                "[" => sequence
                    .push(Pattern::Any(vec![self.alternatives(signs), Pattern::All(vec![])])),
                "" => {}
                _ => sequence.push(self.item(sign)),
            }
            if let Some(last) = sequence.pop_if(|_| repeats) {
                sequence.push(Pattern::Repeated(last.into()));
            }
        }
        alternatives.push(Pattern::All(sequence));
        Pattern::Any(alternatives)
    }

    fn item(&mut self, sign: &'static str) -> Pattern {
        if let Some(fact) = sign.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
            let (name, value) = fact.split_once('=').unwrap_or((fact, "yes"));
            return Pattern::Fact(name, value.replace('_', " "));
        }
        if sign.starts_with(char::is_uppercase) {
            return sign
                .split_once(':')
                .map_or(Pattern::Phrase(sign), |it| Pattern::Named(it.0, it.1));
        }
        let key = Token::new(sign.trim_end_matches('!')).key;
        self.words.insert(key.clone());
        sign.strip_suffix('!').map_or(Pattern::Word(key), Pattern::Exactly)
    }

    pub(super) fn knows(&self, word: &Token) -> bool {
        self.words.contains(&word.key) || word.number().is_some()
    }

    pub(super) fn begins(&self, phrase: &'static str, words: &[Token]) -> bool {
        !Parser::new(words).phrase(phrase, 0).is_empty()
    }

    /// What all of the words say, for each way of taking them.
    pub(super) fn readings(&self, words: &[Token]) -> Vec<Facts> {
        let mut parser = Parser::new(words);
        let parses = parser.phrase("Statement", 0);
        let whole = parses.iter().filter(|it| it.0 == words.len() && !parser.is_swamped);
        let is_said = |it: &(&str, String)| it.0 != FOUND && !it.0.starts_with('_');
        whole.map(|it| it.1.clone().into_iter().filter(is_said).collect()).collect()
    }
}

struct Parser<'a> {
    words: &'a [Token],
    known: FxHashMap<(&'static str, usize), Rc<[Parse]>>,
    is_swamped: bool,
}

fn merged(mut facts: Facts, more: &Facts) -> Option<Facts> {
    for (name, value) in more {
        if facts.insert(name, value.clone()).is_some_and(|old| old != *value) {
            return None;
        }
    }
    Some(facts)
}

impl<'a> Parser<'a> {
    fn new(words: &'a [Token]) -> Self {
        Parser { words, known: FxHashMap::default(), is_swamped: false }
    }

    fn phrase(&mut self, name: &'static str, at: usize) -> Rc<[Parse]> {
        if let Some(known) = self.known.get(&(name, at)) {
            return known.clone();
        }
        let found = |(end, value): (usize, String)| (end, Facts::from([(FOUND, value)]));
        let parses: Rc<[Parse]> = match name {
            "Number" => self.number(at).map(|it| found((at + 1, it))).into_iter().collect(),
            "Counts" => self.counts(at).into_iter().map(found).collect(),
            "Foreign" => {
                let word = self
                    .words
                    .get(at)
                    .filter(|it| !GRAMMAR.knows(it) && it.text.chars().all(char::is_alphanumeric));
                word.filter(|it| !has_cue(&it.text, "rule"))
                    .map(|_| (at + 1, Facts::new()))
                    .into_iter()
                    .collect()
            }
            "Proper" => {
                let is_name = |it: &&Token| {
                    it.text.starts_with(char::is_uppercase)
                        && !GRAMMAR.knows(it)
                        && !has_cue(&it.text, "rule")
                        && !has_cue(&it.text, "exception")
                };
                let length = self.words[at..].iter().take(3).take_while(is_name).count();
                (1..=length).map(|it| (at + it, Facts::new())).collect()
            }
            _ => self.take(&GRAMMAR.phrases[name], at).into(),
        };
        self.known.insert((name, at), parses.clone());
        parses
    }

    fn take(&mut self, pattern: &Pattern, at: usize) -> Vec<Parse> {
        let word = |fits: &dyn Fn(&Token) -> bool| {
            self.words
                .get(at)
                .filter(|it| fits(it))
                .map(|_| (at + 1, Facts::new()))
                .into_iter()
                .collect()
        };
        let mut parses: Vec<Parse> = match pattern {
            Pattern::Word(key) => word(&|it| it.key == *key),
            Pattern::Exactly(text) => word(&|it| it.text.eq_ignore_ascii_case(text)),
            Pattern::Fact(name, value) => vec![(at, Facts::from([(*name, value.clone())]))],
            Pattern::Phrase(name) => self.phrase(name, at).to_vec(),
            Pattern::Named(name, fact) => {
                let named = |(end, mut facts): Parse| {
                    let value = facts.remove(FOUND)?;
                    Some((end, merged(facts, &Facts::from([(*fact, value)]))?))
                };
                self.phrase(name, at).iter().cloned().filter_map(named).collect()
            }
            Pattern::Any(patterns) => patterns.iter().flat_map(|it| self.take(it, at)).collect(),
            Pattern::All(patterns) => {
                patterns.iter().fold(vec![(at, Facts::new())], |so_far, it| self.go_on(&so_far, it))
            }
            Pattern::Repeated(pattern) => {
                let mut all = vec![(at, Facts::new())];
                let mut next = 0;
                while next < all.len() && all.len() <= PARSES {
                    let mut more = self.go_on(&all[next..=next], pattern);
                    more.retain(|it| !all.contains(it));
                    all.extend(more);
                    next += 1;
                }
                all
            }
        };
        parses.sort_unstable();
        parses.dedup();
        self.is_swamped |= parses.len() > PARSES;
        parses.truncate(if self.is_swamped { 0 } else { PARSES });
        parses
    }

    fn go_on(&mut self, so_far: &[Parse], pattern: &Pattern) -> Vec<Parse> {
        let mut parses = Vec::new();
        for (at, facts) in so_far {
            let next = self.take(pattern, *at).into_iter();
            parses.extend(next.filter_map(|(end, more)| Some((end, merged(more, facts)?))));
        }
        parses
    }

    fn number(&self, at: usize) -> Option<String> {
        self.words.get(at)?.number().map(|it| it.to_string())
    }

    fn has(&self, at: usize, phrase: &str) -> Option<usize> {
        let end = at + phrase.split(' ').count();
        self.words
            .get(at..end)?
            .iter()
            .zip(phrase.split(' '))
            .all(|it| it.0.key == it.1)
            .then_some(end)
    }

    /// Counts as a trait's blank has them. Commas are gone, so a list is known by its "or".
    fn counts(&self, start: usize) -> Vec<(usize, String)> {
        let parities = ["even", "odd"].into_iter().flat_map(|word| {
            let forms = [word.to_string(), format!("an {word} number"), format!("{word} number")];
            forms
                .into_iter()
                .filter_map(move |it| Some((self.has(start, &it)?, format!("an {word} number"))))
        });
        let (mut found, mut items, mut at) = (parities.collect::<Vec<_>>(), Vec::new(), start);
        let mut is_closed = true;
        while let Some(mut item) = self.number(at) {
            at += 1;
            if let Some((end, last)) =
                self.has(at, "to").and_then(|it| Some((it + 1, self.number(it)?)))
            {
                (item, at) = (format!("{item} to {last}"), end);
            } else if let Some(end) = self.has(at, "or more") {
                (item, at) = (format!("{item} or more"), end);
            }
            items.push(item);
            found.extend(is_closed.then(|| (at, list(&items, "or"))));
            is_closed = self.has(at, "or").inspect(|&end| at = end).is_some();
        }
        found
    }
}
