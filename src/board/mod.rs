//! The board as a thing: players, pits, rows, and the ways round it.

mod grid;
mod pits;
mod players;
mod track;

pub(crate) use grid::Grid;
pub(crate) use pits::{Cell, PitList, PitSet};
pub(crate) use players::ByPlayer;
pub use players::Player;
pub(crate) use track::Tracks;

/// A way round the board, as seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Way {
    Anticlockwise,
    Clockwise,
}

impl Way {
    pub(crate) const BOTH: [Way; 2] = [Way::Anticlockwise, Way::Clockwise];

    pub(crate) fn from_index(index: i32) -> Way {
        Way::BOTH[index as usize & 1]
    }

    /// As a record may write it.
    pub(crate) fn named(word: &str) -> Option<Way> {
        let names =
            [&["ccw", "acw", "anticlockwise", "counterclockwise"][..], &["cw", "clockwise"]];
        let word = word.replace(['-', ' '], "");
        let is_it =
            |way: &Way| names[*way as usize].iter().any(|it| it.eq_ignore_ascii_case(&word));
        Way::BOTH.into_iter().find(is_it)
    }

    pub(crate) fn short(self) -> &'static str {
        ["ccw", "cw"][self as usize]
    }

    pub(crate) fn word(self) -> &'static str {
        ["anticlockwise", "clockwise"][self as usize]
    }
}
