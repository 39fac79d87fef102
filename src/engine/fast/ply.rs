//! The state of a packed ply while it is being played.

use smallvec::SmallVec;

use super::board::{Board, Layout, Mask};
use super::memory::{Memory, number, set};
use super::plan::{BAIL, NO_LANE, NO_RULE, Next};
use crate::board::Player;
use crate::engine::position::Position;
use crate::program::Program;

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Ply<const V: usize> {
    pub(in crate::engine) board: Board<V>,
    pub(in crate::engine) memory: Memory,
    /// A bit for each rule, and one for none.
    pub(in crate::engine) fired: u64,
    pub(in crate::engine) mover: Player,
    pub(in crate::engine) last_mover: Option<Player>,
    pub(in crate::engine) ended_by: Option<u8>,
    pub(super) sowing: Sowing,
}

/// What is known of the move so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sowing {
    pub(super) laps: u32,
    pub(super) captured: u32,
    /// The choice at which the move waits.
    pub(super) waits_at: Next,
    pub(super) answered: u8,
    pub(super) origin: u8,
    pub(super) lap_start: u8,
    pub(super) last: u8,
    /// One more than `last` held before the latest drop.
    pub(super) landed: u8,
    pub(super) hand: u8,
    pub(super) again: bool,
    pub(super) endless: bool,
    /// It stops where `afterwards` looks.
    pub(super) is_trial: bool,
}

impl Sowing {
    pub(super) const NONE: Sowing = Sowing {
        laps: 0,
        captured: 0,
        waits_at: BAIL,
        answered: 0,
        origin: NO_LANE,
        lap_start: NO_LANE,
        last: NO_LANE,
        landed: 0,
        hand: 0,
        again: false,
        endless: false,
        is_trial: false,
    };
}

impl<const V: usize> Ply<V> {
    /// `memory` is that of a position between two moves.
    #[inline(always)]
    pub(in crate::engine) fn new(
        board: Board<V>,
        memory: &Memory,
        mover: Player,
        last_mover: Option<Player>,
    ) -> Self {
        let (memory, sowing) = (*memory, Sowing::NONE);
        Ply { board, memory, fired: 0, mover, last_mover, ended_by: None, sowing }
    }

    /// Begins another ply with the memory as it is.
    #[inline(always)]
    pub(in crate::engine) fn reset(
        &mut self,
        board: Board<V>,
        mover: Player,
        last_mover: Option<Player>,
    ) {
        (self.board, self.fired, self.ended_by) = (board, 0, None);
        (self.mover, self.last_mover) = (mover, last_mover);
        self.forget_sowing();
    }

    #[inline(always)]
    pub(in crate::engine) fn has_seeds_in_hand(&self) -> bool {
        self.sowing.hand > 0
    }

    /// With the rest of a position. The hand is left out.
    pub(in crate::engine) fn unpacked(&self, layout: &Layout, rest: &Position) -> Position {
        let mut position = Position { mover: self.mover, last_mover: self.last_mover, ..*rest };
        layout.unpack(&self.board, &mut position);
        self.memory.unpack(layout, &mut position);
        position
    }

    /// Stands for all that a round which ends here hands on to the next.
    pub(in crate::engine) fn legacy(&self, program: &Program, winner: Option<Player>) -> u128 {
        let mut bytes = SmallVec::from_slice(self.board.bytes());
        let players = [Some(self.mover), self.last_mover, winner];
        bytes.extend_from_slice(&players.map(|it| it.map_or(u8::MAX, |it| it as u8)));
        self.memory.add_legacy(program, &mut bytes);
        xxhash_rust::xxh3::xxh3_128(&bytes)
    }

    /// A copy on which to list a player's moves.
    pub(super) fn for_turn_of(&self, mover: Player) -> Self {
        let mut start = Ply { mover, ..*self };
        start.forget_sowing();
        start
    }

    /// A copy on which to try a move.
    #[inline(always)]
    pub(super) fn trial(&self) -> Self {
        let mut trial = Ply { sowing: Sowing { is_trial: true, ..Sowing::NONE }, ..*self };
        *trial.memory.set_mut(set::SOWN) = 0;
        trial
    }

    #[inline(always)]
    pub(in crate::engine) fn forget_sowing(&mut self) {
        self.sowing = Sowing::NONE;
        *self.memory.set_mut(set::SOWN) = 0;
        *self.memory.number_mut(number::WAY) = 0;
        *self.memory.number_mut(number::FIRST_WAY) = 0;
    }

    #[inline(always)]
    pub(super) fn fire_if(&mut self, has_acted: bool, rule: u8) {
        self.fired |= u64::from(has_acted) << (rule & 63);
    }

    /// Grants an extra move, unless `rule` is none.
    #[inline(always)]
    pub(super) fn move_again(&mut self, rule: u8) {
        self.fire_if(!self.sowing.again, rule);
        self.sowing.again |= rule != NO_RULE;
    }

    /// Keeps the answer to a choice, as a number and as the lanes that it picks.
    #[inline(always)]
    pub(super) fn answer(&mut self, slot: u8, (value, picked): (i32, Mask)) {
        *self.memory.number_mut(slot) = value as i16;
        if slot != number::WAY {
            *self.memory.set_mut(set::LOCALS + slot) = picked;
        }
    }
}
