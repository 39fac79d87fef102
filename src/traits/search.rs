//! Ranks the traits by how near their wording is to a text.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blanks::{Kind, Names};
use super::statement::Statement;
use super::tokens::{self, Token};
use super::vocabulary::{Trait, VOCABULARY};
use crate::text::decode::plain;

pub(crate) const SUGGESTIONS: usize = 3;
/// What a word counts for in a trait's sentence, among the `words` that sources use for it, and in
/// the choices of its blanks.
const WEIGHTS: [f64; 3] = [1.0, 1.0, 0.4];
const FILLERS: &str = "a an and are as at be by for in is it its of on or that the their them then \
    there these they this those to which with s he his you your";
/// Any number is this word.
const NUMBER: &str = "#";
/// Of a longer text, only the beginning is ranked.
const WORDS: usize = 200;

struct Index {
    stemmer: Stemmer,
    synonyms: FxHashMap<String, String>,
    /// For each trait, the weight of each of its words.
    traits: Vec<FxHashMap<String, f64>>,
}

static INDEX: LazyLock<Index> = LazyLock::new(Index::build);

fn split(text: &str) -> Vec<String> {
    let text: String = text.chars().map(plain).flat_map(char::to_lowercase).collect();
    let text = text.replace("anti-", "anti").replace("counter-c", "counterc").replace("counter clock", "counterclock");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    words.map(String::from).collect()
}

/// A text's words, each reduced to its stem and then to the first of its synonyms.
pub(crate) fn concepts(text: &str) -> Vec<String> {
    INDEX.concepts(text)
}

pub(crate) fn stems(text: &str) -> Vec<String> {
    split(text).iter().map(|it| INDEX.stemmer.stem(it).into_owned()).collect()
}

/// Whether the concept is one of those that rules are made of.
pub(crate) fn has_synonyms(concept: &str) -> bool {
    INDEX.synonyms.contains_key(concept)
}

impl Index {
    fn build() -> Index {
        let stemmer = Stemmer::create(Algorithm::English);
        let mut synonyms = FxHashMap::default();
        let lines = include_str!("../../grammar/traits/synonyms.txt").lines();
        for line in lines.filter(|it| !it.starts_with('#')) {
            let stems: Vec<_> = line.split_whitespace().map(|it| stemmer.stem(it).into_owned()).collect();
            synonyms.extend(stems.iter().map(|it| (it.clone(), stems[0].clone())));
        }
        let mut index = Index { stemmer, synonyms, traits: Vec::new() };
        let mut traits: Vec<_> = VOCABULARY.traits.iter().map(|it| index.weights(it)).collect();
        let mut spread = FxHashMap::<String, f64>::default();
        traits.iter().flat_map(|it| it.keys()).for_each(|it| *spread.entry(it.clone()).or_default() += 1.0);
        for (weights, of) in traits.iter_mut().zip(&VOCABULARY.traits) {
            // A rare word says more, a long entry has more chances, and common rules are likelier.
            let length = weights.values().sum::<f64>().powf(0.35);
            let prior = if of.entry.field("common").is_some() { 1.6 } else { 1.0 };
            for (word, weight) in weights {
                *weight *= prior * (1.0 + VOCABULARY.traits.len() as f64 / spread[word]).ln() / length;
            }
        }
        index.traits = traits;
        index
    }

    fn concepts(&self, text: &str) -> Vec<String> {
        let concept = |word: String| match tokens::number(&word) {
            Some(_) if word != "one" => NUMBER.into(),
            _ => {
                let stem = self.stemmer.stem(&word);
                self.synonyms.get(&*stem).cloned().unwrap_or_else(|| stem.into_owned())
            }
        };
        let is_filler = |word: &String| FILLERS.split(' ').any(|it| it == word);
        split(text).into_iter().filter(|it| !is_filler(it)).take(WORDS).map(concept).collect()
    }

    /// Single words, and neighbours in pairs.
    fn terms(&self, text: &str) -> FxHashSet<String> {
        let concepts = self.concepts(text);
        let pairs: Vec<_> = concepts.windows(2).map(|it| it.join(" ")).collect();
        concepts.into_iter().chain(pairs).collect()
    }

    fn weights(&self, of: &Trait) -> FxHashMap<String, f64> {
        let (mut says, mut choices) = (of.says.replace("(s)", ""), String::new());
        for blank in &of.blanks {
            let is_numeric = matches!(*blank.kind, Kind::Number | Kind::Counts | Kind::Numbers);
            says = says.replace(&format!("{{{}}}", blank.name), if is_numeric { " 2 " } else { " " });
            if matches!(*blank.kind, Kind::Choice(_)) {
                choices += &format!(" {}", blank.kind.hint());
            }
        }
        let texts = [&says, of.entry.text("words").unwrap_or_default(), &choices];
        let mut weights = FxHashMap::<String, f64>::default();
        for (text, weight) in texts.into_iter().zip(WEIGHTS) {
            for term in text.split(',').flat_map(|it| self.terms(it)).collect::<FxHashSet<_>>() {
                let known = weights.entry(term).or_default();
                *known = known.max(weight) + known.min(weight) / 3.0;
            }
        }
        weights
    }
}

/// The traits that share a word with the text, the nearest first.
pub(crate) fn ranked(text: &str) -> Vec<&'static Trait> {
    let mut terms: Vec<_> = INDEX.terms(text).into_iter().collect();
    terms.sort_unstable();
    let score = |weights: &FxHashMap<String, f64>| terms.iter().filter_map(|it| weights.get(it)).sum::<f64>();
    let mut scored: Vec<_> = VOCABULARY.traits.iter().zip(INDEX.traits.iter().map(score)).filter(|it| it.1 > 0.0).collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|it| it.0).collect()
}

/// The traits that have all of these words in their name, topic or wording.
pub(crate) fn matching(words: &str) -> Vec<&'static Trait> {
    let wanted = concepts(words);
    let has_all = |(of, weights): &(&Trait, &FxHashMap<String, f64>)| {
        let named = concepts(&format!("{} {}", of.id, of.topic));
        wanted.iter().all(|it| weights.contains_key(it) || named.contains(it))
    };
    VOCABULARY.traits.iter().zip(&INDEX.traits).filter(has_all).map(|it| it.0).collect()
}

/// The nearest traits, with the blanks filled that the text has words for.
pub(crate) fn suggestions(text: &str, names: &Names) -> Vec<Statement> {
    ranked(text).into_iter().take(SUGGESTIONS).map(|it| filled(it, text, names)).collect()
}

pub(crate) fn filled(of: &'static Trait, text: &str, names: &Names) -> Statement {
    let terms = INDEX.terms(text);
    let spaced: String = text.chars().take(8 * WORDS).map(plain).map(|c| if "().;:".contains(c) { ' ' } else { c }).collect();
    let words = tokens::tokens(&spaced);
    let mut statement = Statement::blank(of);
    let says = INDEX.terms(&of.says.replace("(s)", "").split(['{', '}']).step_by(2).collect::<Vec<_>>().join(" 2 "));
    for (blank, filling) in of.blanks.iter().zip(&mut statement.fillings) {
        *filling = match &*blank.kind {
            // The choice with most of its own words in the text, or else the first.
            Kind::Choice(choices) => {
                let shared = |words: &str| {
                    let own = INDEX.terms(words);
                    let found = own.iter().filter(|it| terms.contains(*it)).count();
                    (3 * found).saturating_sub(own.len().saturating_sub(found) / 2)
                };
                choices.iter().rev().max_by_key(|it| shared(&it.words)).cloned()
            }
            kind @ (Kind::Number | Kind::Counts) => {
                // The number whose neighbours are most like those of the blank.
                let fit = |at: usize| {
                    let near = &words[at.saturating_sub(2)..words.len().min(at + 4)];
                    let near: Vec<_> = near.iter().map(|it: &Token| it.text.as_str()).collect();
                    INDEX.terms(&near.join(" ")).iter().filter(|it| it.contains(NUMBER) && says.contains(*it)).count()
                };
                let starts = (0..words.len()).filter(|&at| at == 0 || words[at - 1].key != "or");
                let read = starts.filter_map(|at| Some((fit(at), kind.read(&words[at..], names).pop()?.0)));
                read.collect::<Vec<_>>().into_iter().rev().max_by_key(|it| (it.0, it.1.words != "1")).map(|it| it.1)
            }
            _ => None,
        };
    }
    statement
}
