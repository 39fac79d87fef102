//! The two things that take more than one ply to see: a free set-up, and play that goes in circles.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cases::PLY_STEPS;
use super::ply::Ply;
use crate::board::{PitSet, Player};
use crate::engine::Game;
use crate::engine::event::Unobserved;
use crate::engine::position::Position;
use crate::engine::probe::Probe;
use crate::rules::Ruleset;

/// Circles are looked for only where the board holds no more than this.
pub(super) const CIRCLING_SEEDS: i32 = 3;
/// Long enough for a rule that counts occurrences, or a hundred moves each without a capture.
const CIRCLING_PLIES: usize = 250;
const LAYING_PLIES: usize = 200;
const LAYING_MOVES: usize = 2000;

/// Whether a player's first turn can put seeds in any pit of their side, without sowing.
pub(super) fn lays_out(rules: &Ruleset, player: Player) -> bool {
    let mut game = Game::begin(rules, None, PLY_STEPS, &mut Unobserved);
    while game.outcome().is_none() && game.mover() != player && game.plies() < LAYING_PLIES {
        game.play_nth(game.legal_moves().len() - 1, &mut Unobserved);
    }
    let mut unfilled = game.now.sides[player.index()];
    let moves = if game.mover() == player { game.legal_moves().len() } else { 0 };
    for ply in (0..moves.min(LAYING_MOVES)).map_while(|index| Ply::play(&game, index)) {
        unfilled = unfilled - ply.laid_out().collect::<PitSet>();
    }
    moves > 1 && unfilled.is_empty()
}

/// Play that has come back to a position.
pub(super) struct Circle {
    /// The move that it began with.
    pub(super) first: usize,
    /// The ply that ended play, or was the last tried.
    pub(super) ply: Ply,
    /// What that ply made, and how many times it had then come up.
    pub(super) position: Position,
    pub(super) times: u16,
}

/// Plays on, always making the same move in the same position.
pub(super) fn circle(mut game: Game, work: &mut u64) -> Option<Circle> {
    // A position is the same before and after a player with no seeds has passed.
    let key = |it: &Position| {
        let has_seeds = it.sum(it.sides[it.mover.index()]) > 0;
        (it.seeds, if has_seeds { it.mover } else { it.mover.opponent() })
    };
    let mut seen = FxHashMap::from_iter([(key(&game.now), 1)]);
    let (mut first, mut is_circling) = (None, false);
    for left in (0..CIRCLING_PLIES).rev() {
        let hash = FxBuildHasher.hash_one(&game.now.seeds[..]) as u32 as usize;
        let index = (hash >> 8) % game.legal_moves().len();
        let (first, ply) = (*first.get_or_insert(index), Ply::play(&game, index)?);
        *work += ply.after.work - game.work + 20;
        let mut probe = Probe::new(game.program(), &game.now, None);
        ply.events[..ply.moved].iter().for_each(|event| probe.follow(event));
        let mover = if ply.moves_again() { ply.mover } else { ply.mover.opponent() };
        let made = Position { mover, ..probe.position };
        let times = *seen.entry(key(&made)).and_modify(|it| *it += 1).or_insert(1);
        is_circling |= times > 1;
        if left == 0 || ply.ends_round() || ply.after.outcome().is_some() {
            return is_circling.then_some(Circle { first, ply, position: made, times });
        }
        game = ply.after;
    }
    None
}
