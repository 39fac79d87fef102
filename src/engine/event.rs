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
        is_new: bool,
    },
    /// A rule set the direction, or where the next lap starts.
    Steered,
    Asked,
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
