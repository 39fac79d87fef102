//! Ranks the traits by how near their wording is to a text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blanks::{Kind, Names};
use super::outline::{self, Entry};
use super::statement::Statement;
use super::tokens::{self, Token};
use super::vocabulary::{Trait, VOCABULARY};
use crate::text::decode::plain;

pub(crate) const SUGGESTIONS: usize = 3;
/// What two words in a row count for, beside one alone.
const PAIR_WEIGHT: f64 = 0.5;
/// The share of a trait's score that comes from its nearest wording, and not from all together.
const NEAREST_SHARE: f64 = 0.4;
/// The power of a trait's number of wordings by which its score is raised.
const COMMONNESS: f64 = 0.2;
const FILLERS: &str = "a an and are as at be by for in is it its of on or that the their them then \
    there these they this those to which with s he his you your";
/// Any number is this word.
const NUMBER: &str = "#";
/// Of a longer text, only the beginning is ranked.
const WORDS: usize = 200;

struct Index {
    stemmer: Stemmer,
    synonyms: FxHashMap<String, String>,
    /// How much each term says, which is more the rarer it is.
    rarity: FxHashMap<String, f64>,
    /// For each trait, the sum of its wordings, and each alone.
    traits: Vec<(Weights, Vec<Weights>)>,
}

/// A text as the weights of its terms, whose squares add up to one.
type Weights = BTreeMap<String, f64>;

fn normalised(mut weights: Weights) -> Weights {
    let length = weights.values().map(|it| it * it).sum::<f64>().sqrt();
    weights.values_mut().for_each(|it| *it /= length);
    weights
}

fn likeness(one: &Weights, other: &Weights) -> f64 {
    one.iter().filter_map(|(term, weight)| Some(weight * other.get(term)?)).sum()
}

/// A trait's sentence, with a number for each blank that takes one.
fn plain_sentence(of: &Trait) -> String {
    of.blanks.iter().fold(of.says.replace("(s)", ""), |says, blank| {
        let is_numeric = matches!(*blank.kind, Kind::Number | Kind::Counts | Kind::Numbers);
        says.replace(&format!("{{{}}}", blank.name), if is_numeric { " 2 " } else { " " })
    })
}

pub(super) static WORDINGS: LazyLock<Vec<Entry>> =
    LazyLock::new(|| outline::read(include_str!("../../grammar/traits/wordings.txt")));
static INDEX: LazyLock<Index> = LazyLock::new(Index::build);

fn split(text: &str) -> Vec<String> {
    let text: String = text.chars().map(plain).flat_map(char::to_lowercase).collect();
    let text = text
        .replace("anti-", "anti")
        .replace("counter-c", "counterc")
        .replace("counter clock", "counterclock");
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
            let stems: Vec<_> =
                line.split_whitespace().map(|it| stemmer.stem(it).into_owned()).collect();
            synonyms.extend(stems.iter().map(|it| (it.clone(), stems[0].clone())));
        }
        let mut index =
            Index { stemmer, synonyms, rarity: FxHashMap::default(), traits: Vec::new() };
        let texts: Vec<Vec<_>> = VOCABULARY
            .traits
            .iter()
            .map(|of| {
                let wordings =
                    WORDINGS.iter().filter(|it| it.line == of.id).flat_map(|it| &it.under);
                wordings.map(|it| it.line.to_string()).chain([plain_sentence(of)]).collect()
            })
            .collect();
        let mut spread = FxHashMap::<String, f64>::default();
        for term in texts.iter().flatten().flat_map(|it| index.terms(it)) {
            *spread.entry(term).or_default() += 1.0;
        }
        let all = texts.iter().flatten().count() as f64;
        index.rarity =
            spread.into_iter().map(|(term, spread)| (term, (all / spread).ln())).collect();
        for texts in texts {
            let (mut sum, each) =
                (Weights::new(), texts.iter().map(|it| index.weights(it)).collect::<Vec<_>>());
            each.iter()
                .flatten()
                .for_each(|(term, weight)| *sum.entry(term.clone()).or_default() += weight);
            index.traits.push((normalised(sum), each));
        }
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

    fn weights(&self, text: &str) -> Weights {
        let weighed = |term: String| {
            let weight =
                self.rarity.get(&term)? * if term.contains(' ') { PAIR_WEIGHT } else { 1.0 };
            Some((term, weight))
        };
        normalised(self.terms(text).into_iter().filter_map(weighed).collect())
    }
}

/// The traits that share a word with the text, the nearest first.
pub(crate) fn ranked(text: &str) -> Vec<&'static Trait> {
    let text = INDEX.weights(text);
    let score = |(sum, each): &(Weights, Vec<Weights>)| {
        let nearest = each.iter().map(|it| likeness(&text, it)).fold(0.0, f64::max);
        let likeness = NEAREST_SHARE * nearest + (1.0 - NEAREST_SHARE) * likeness(&text, sum);
        likeness * (each.len() as f64).powf(COMMONNESS)
    };
    let mut scored: Vec<_> = VOCABULARY
        .traits
        .iter()
        .zip(INDEX.traits.iter().map(score))
        .filter(|it| it.1 > 0.0)
        .collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|it| it.0).collect()
}

/// The traits that have all of these words, or their synonyms, in their name, topic, sentence or choices.
pub(crate) fn matching(words: &str) -> Vec<&'static Trait> {
    let wanted = concepts(words);
    let has_all = |of: &&Trait| {
        let choices = of
            .blanks
            .iter()
            .filter(|it| matches!(*it.kind, Kind::Choice(_)))
            .map(|it| it.kind.hint());
        let own = concepts(&format!(
            "{} {} {} {}",
            of.id,
            of.topic,
            plain_sentence(of),
            choices.collect::<Vec<_>>().join(" ")
        ));
        wanted.iter().all(|it| own.contains(it))
    };
    VOCABULARY.traits.iter().filter(has_all).collect()
}

/// The nearest traits, with the blanks filled that the text has words for.
pub(crate) fn suggestions(text: &str, names: &Names) -> Vec<Statement> {
    ranked(text).into_iter().take(SUGGESTIONS).map(|it| filled(it, text, names)).collect()
}

pub(crate) fn filled(of: &'static Trait, text: &str, names: &Names) -> Statement {
    // The number in a label such as "Rule 2:" fills no blank.
    let text = text
        .split_once(':')
        .filter(|it| it.0.split_whitespace().count() <= 2)
        .map_or(text, |it| it.1);
    let terms = INDEX.terms(text);
    let spaced: String = text
        .chars()
        .take(8 * WORDS)
        .map(plain)
        .map(|c| if "().;:".contains(c) { ' ' } else { c })
        .collect();
    let words = tokens::tokens(&spaced);
    let mut statement = Statement::blank(of);
    let usual = &INDEX.traits[of.rank()].0;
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
                // The number whose neighbours are most like those of numbers in the trait's wordings.
                let fit = |at: usize| {
                    let near = &words[at.saturating_sub(1)..words.len().min(at + 2)];
                    let near: Vec<_> = near.iter().map(|it: &Token| it.text.as_str()).collect();
                    let pairs =
                        INDEX.terms(&near.join(" ")).into_iter().filter(|it| it.contains(NUMBER));
                    pairs.filter_map(|it| Some((1000.0 * usual.get(&it)?) as u32)).sum::<u32>()
                };
                let starts = (0..words.len()).filter(|&at| at == 0 || words[at - 1].key != "or");
                let read = starts
                    .filter_map(|at| Some((fit(at), kind.read(&words[at..], names).pop()?.0)));
                read.collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .max_by_key(|it| (it.0, it.1.words != "1"))
                    .map(|it| it.1)
            }
            _ => None,
        };
    }
    statement
}
