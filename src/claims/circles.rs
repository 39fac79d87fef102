//! Play that goes round in circles.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ply::Ply;
use crate::board::Player;
use crate::engine::Game;
use crate::engine::position::Position;
use crate::engine::probe::Probe;

/// Circles are looked for only where the board holds no more than this.
pub(super) const CIRCLING_SEEDS: i32 = 3;
/// Long enough for a rule that counts occurrences, or a hundred moves each without a capture.
pub(super) const CIRCLING_PLIES: usize = 250;

/// Play that has come back to a position.
pub(super) struct Circle {
    /// The game before the ply that ended play or was the last tried, and that ply's number.
    pub(super) before: (Game, usize),
    pub(super) ply: Ply,
    /// What that ply made, and how many times it had then come up.
    pub(super) position: Position,
    pub(super) times: u16,
}

/// The move that is always made in this position.
pub(super) fn habit(game: &Game) -> usize {
    game.now.dice() % game.legal_moves().len()
}

/// Who moves after the ply, unless it ended play.
fn plays_on(ply: &Ply) -> Option<Player> {
    (!ply.ends_round() && ply.after.outcome().is_none()).then(|| ply.after.mover())
}

/// Plays on by habit.
pub(super) fn circle(mut game: Game, work: &mut u64) -> Option<Circle> {
    let seats = game.program().table.grid.seats;
    let key = |it: &Position, mover| (it.seeds, it.sides, mover);
    let mut seen = FxHashMap::from_iter([(key(&game.now, game.mover()), 1)]);
    let (mut steps, mut is_circling) = (FxHashSet::default(), false);
    for left in (0..CIRCLING_PLIES).rev() {
        let index = habit(&game);
        let ply = Ply::play(&game, index)?;
        *work += ply.after.work - game.work + 20;
        let mut probe = Probe::new(game.program(), &game.now, None);
        ply.events[..ply.moved].iter().for_each(|event| probe.follow(event));
        let mover = if ply.keeps_turn() { ply.mover } else { ply.mover.later(1, seats) };
        let made = Position { mover, ..probe.position };
        // Who plays on, or would but for the past. A position is the same before and after a pass.
        let next = plays_on(&ply).or_else(|| plays_on(&Ply::play(&game.without_past(), index)?));
        // A move that sows nothing, such as giving up, does not bring a position round again.
        let times = seen.entry(key(&made, next.unwrap_or(mover)));
        let times = *times.and_modify(|it| *it += u16::from(ply.laps() > 0)).or_insert(1);
        // Play that ends with the first move has not gone round at all.
        is_circling |= times > 1 && left + 1 < CIRCLING_PLIES;
        let is_retraced = !steps.insert((key(&game.now, game.mover()), made.seeds));
        if left == 0 || plays_on(&ply).is_none() {
            // Play may come back to a position and then end for some other reason. Going round ended it
            // only if the same move went on before, or would go on but for the past.
            is_circling &= is_retraced || next.is_some();
            let circle = Circle { before: (game, index), ply, position: made, times };
            return is_circling.then_some(circle);
        }
        game = ply.after;
    }
    None
}
