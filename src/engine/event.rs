//! What the engine reports as it plays. Replay, coverage and diagrams all read this.

use super::outcome::Outcome;
use crate::board::{ByPlayer, Cell, PitSet, Player, Way};
use crate::program::RuleId;
use crate::syntax::ast::PitChange;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Lifted {
        seeds: u16,
        from: Cell,
    },
    LapBegan {
        way: Way,
        /// What rules know as `lap start`.
        start: Cell,
    },
    Dropped {
        seeds: u16,
        into: Cell,
    },
    Moved {
        seeds: u16,
        from: Cell,
        to: Cell,
    },
    /// A special seed goes along with the seeds that are next lifted, dropped or moved.
    Special {
        kind: u8,
        from: Cell,
        to: Cell,
    },
    /// In a race, this player's hand acts now: they are the mover, and the two hands change places.
    HandsChanged(Player),
    /// In a race, this player has no more to sow.
    Finished(Player),
    Changed {
        change: PitChange,
        pits: PitSet,
        by: Player,
    },
    Gave {
        pits: PitSet,
        to: Player,
    },
    Marked {
        mark: usize,
        on: bool,
        pits: PitSet,
    },
    Remembered {
        slot: usize,
        value: i16,
    },
    /// A rule set the direction, or where the next lap starts.
    Steered,
    /// `is_open` unless there is just one answer, which a move then leaves out.
    Asked {
        is_open: bool,
    },
    Stopped,
    MovesAgain(Player),
    Passed(Player),
    SwappedSeats,
    /// A rule took a move off the list of legal ones.
    Barred,
    /// A rule offered a move of its own, and it was played.
    Offered,
    RoundEnded,
    RoundScored(ByPlayer<i32>),
    Starts(Player),
    CalledEnd,
    Ended(Outcome),
}

pub(crate) trait Observer {
    /// `rule` is what caused the event, unless the declarations did.
    fn see(&mut self, rule: Option<RuleId>, event: Event);
}

/// Compiles to nothing.
pub(crate) struct Unobserved;

impl Observer for Unobserved {
    #[inline(always)]
    fn see(&mut self, _: Option<RuleId>, _: Event) {}
}
