//! Plays seeded random games in search of what a ruleset leaves open.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use crate::engine::event::{Observer, Unobserved};
use crate::engine::{Game, Outcome};
use crate::limits;
use crate::program::Ruleset;

/// Plies after which a round is taken to be going nowhere, and a match is left.
pub(super) const LONGEST_ROUND: usize = 2000;
const LONGEST_MATCH: usize = 3000;
/// What a ply costs in steps besides its rules.
const PLY_OVERHEAD: u64 = 60;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Unsettled(String),
    Unknown(String),
    EndlessRelay,
    CutOff,
    /// A position recurs, and play was still going at the limit.
    Circle,
    LongGame,
}

/// A game that runs into a gap.
#[derive(Clone, Debug)]
pub(super) struct Witness {
    pub(super) moves: Vec<String>,
    pub(super) game: Game,
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) games: u64,
    /// The shortest game found for each gap.
    pub(super) gaps: BTreeMap<Gap, Witness>,
}

/// Plays `games` games, or as many as `work` steps allow.
pub(super) fn survey(
    rules: &Ruleset,
    seed: u64,
    games: u64,
    work: u64,
    observer: &mut impl Observer,
) -> Survey {
    let mut survey = Survey::default();
    let mut shortest: BTreeMap<Gap, Vec<usize>> = BTreeMap::new();
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut spent = 0;
    let start = Game::begin(rules, None, limits::BULK_PLY_STEPS, observer);
    while survey.games < games && spent < work {
        let mut game = start.clone();
        let (mut picks, mut round_began) = (Vec::new(), 0);
        let is_in_time = |game: &Game| game.work < work.saturating_mul(2);
        while game.outcome().is_none()
            && picks.len() < LONGEST_MATCH.min(round_began + LONGEST_ROUND)
            && is_in_time(&game)
        {
            let (pick, rounds) =
                (random.random_range(0..game.legal_moves().len() as u32), game.now.rounds);
            picks.push(pick as usize);
            game.play_nth(pick as usize, observer);
            if game.now.rounds != rounds {
                round_began = picks.len();
            }
        }
        survey.games += 1;
        spent += game.work + PLY_OVERHEAD * (picks.len() as u64 + 1);
        let is_long = picks.len() == round_began + LONGEST_ROUND;
        if let Some(gap) =
            gap_of(&game).or((is_long && game.outcome().is_none()).then_some(Gap::LongGame))
            && shortest.get(&gap).is_none_or(|known| picks.len() < known.len())
        {
            shortest.insert(gap, picks);
        }
    }
    for (gap, picks) in shortest {
        if let Some((gap, witness)) = retrace(rules, gap, &picks) {
            survey.gaps.entry(gap).or_insert(witness);
        }
    }
    survey
}

fn gap_of(game: &Game) -> Option<Gap> {
    match game.outcome()? {
        Outcome::Unsettled(what) => Some(Gap::Unsettled(what.replace("North", "South"))),
        Outcome::Unknown(why) => Some(Gap::Unknown(why.to_string())),
        Outcome::Endless { .. } => Some(Gap::EndlessRelay),
        Outcome::CutOff => Some(Gap::CutOff),
        _ => None,
    }
}

/// Plays a game again to name its moves. A long game is cut at its first repetition, and a move
/// that was cut off gets more time, in which it may prove to be endless or to end after all.
fn retrace(rules: &Ruleset, gap: Gap, picks: &[usize]) -> Option<(Gap, Witness)> {
    let mut game = Game::begin(rules, None, limits::BULK_PLY_STEPS, &mut Unobserved);
    let (mut moves, mut seen) = (Vec::new(), FxHashMap::default());
    for (ply, &pick) in picks.iter().enumerate() {
        if gap == Gap::LongGame && seen.insert(game.now.fingerprint(game.program()), ply).is_some()
        {
            return Some((Gap::Circle, Witness { moves, game }));
        }
        if ply + 1 == picks.len() {
            game.budget *= 10;
        }
        moves.push(game.notation(&game.legal_moves()[pick]));
        game.play_nth(pick, &mut Unobserved);
    }
    let gap = if gap == Gap::CutOff { gap_of(&game)? } else { gap };
    Some((gap, Witness { moves, game }))
}
