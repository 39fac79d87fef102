//! Finds the plainest way to take a sentence, and makes sure that every word that matters mattered.

use super::composing::compose;
use super::lexicon::Token;
use super::phrases::{self, Stretch};
use super::setting::Setting;
use super::statements::{Item, Sense};
use super::{clauses, wording};

/// The strain of a sense that needs the sentence before, beside one that stands alone.
const LEANING: u32 = 150;

pub(super) struct Found {
    tokens: Vec<Token>,
    cover: Vec<Stretch>,
    pub(super) sense: Sense,
}

/// A way to cut a sentence, and how strained it is.
pub(super) type Cover = (u32, Vec<Stretch>);

pub(super) fn covers(tokens: &[Token]) -> Vec<Cover> {
    phrases::covers(tokens, clauses::may_stand)
}

/// The items of a cover, as far as its first gap.
pub(super) fn items(cover: &[Stretch]) -> Option<Vec<Item>> {
    clauses::items(cover.iter().map_while(|it| it.meaning.as_deref()))
}

fn found(tokens: &[Token], covers: &[Cover], setting: &Setting) -> Option<Found> {
    let mut best: Option<(u32, Found)> = None;
    for &(strain, ref cover) in covers {
        if cover.iter().any(|it| it.meaning.is_none())
            || best.as_ref().is_some_and(|it| it.0 <= strain)
        {
            break;
        }
        let Some(sense) =
            items(cover).and_then(|it| compose(&it, setting)).filter(Sense::states_rule)
        else {
            continue;
        };
        // A sentence that begins with "they" or "these" is expected to lean.
        let is_unexpected = !tokens[0].is("it") && sense.statements.iter().any(|it| it.leans);
        let strain = strain + if is_unexpected { LEANING } else { 0 };
        if best.as_ref().is_none_or(|it| strain < it.0) {
            best = Some((strain, Found { tokens: tokens.to_vec(), cover: cover.clone(), sense }));
        }
    }
    best.map(|it| it.1)
}

/// Failing the words as they stand, what is in brackets is tried at the end, or a label spelt out.
pub(super) fn plainest(tokens: &[Token], all: &[Cover], setting: &Setting) -> Option<Found> {
    found(tokens, all, setting).or_else(|| {
        let others = [wording::brackets_last(tokens), wording::labelled(setting.written, tokens)];
        others.into_iter().flatten().find_map(|it| found(&it, &covers(&it), setting))
    })
}

impl Found {
    /// The words that made no difference: with its opposite in the place of each, the sentence is
    /// cut in the same places and has the same sense. A claim without them would say too little.
    pub(super) fn passed_over(&self, setting: &Setting) -> impl Iterator<Item = &Token> {
        let said = self.cover.iter().filter(|it| it.meaning.as_deref() != Some("aside"));
        let names_opponent = self.tokens.iter().any(|it| it.is("opponent"));
        // What is said of later rounds, or of a raid on a claimed pit, is claimed of each player.
        let is_raid = |it: &Stretch| it.meaning.as_deref().is_some_and(|it| it.contains("raid; "));
        let is_of_either = self.sense.said("refill").is_some() || self.cover.iter().any(is_raid);
        let is_idle = move |&at: &usize| {
            let Some(opposite) = self.tokens[at].opposite(names_opponent) else { return false };
            // "The other player" is also "the opponent", so their own store is the opponent's.
            let is_others =
                self.tokens[at].is("'own") && self.tokens[..at].iter().any(|it| it.is("_other"));
            // In "the pit they came from" and "until they run out" they are seeds.
            let is_seeds = self.tokens[at].word == "they"
                && at > 0
                && self.tokens[at - 1].is_any(&["pit", "until"]);
            if self.tokens[at].is("opponent") && is_of_either || is_others || is_seeds {
                return false;
            }
            let mut changed = self.tokens.clone();
            changed[at] = opposite;
            let cuts = |it: &Found| it.cover.iter().map(|it| it.tokens.end).collect::<Vec<_>>();
            found(&changed, &covers(&changed), setting)
                .is_some_and(|it| it.sense == self.sense && cuts(&it) == cuts(self))
        };
        said.flat_map(|it| it.tokens.clone()).filter(is_idle).map(|at| &self.tokens[at])
    }
}
