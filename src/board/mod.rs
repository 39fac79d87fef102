//! The board as a thing: players, pits, rows, and the ways round it.

mod grid;
mod pits;
mod track;

pub(crate) use grid::Grid;
pub(crate) use pits::{Cell, PitList, PitSet};
pub(crate) use track::Tracks;

/// A side of the board, and whoever sits there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Player {
    /// Player 0, who moves first.
    South,
    /// Player 1.
    North,
}

impl Player {
    pub(crate) const BOTH: [Player; 2] = [Player::South, Player::North];

    /// 0 for South and 1 for North.
    pub fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn from_index(index: i32) -> Option<Player> {
        Player::BOTH.get(usize::try_from(index).ok()?).copied()
    }

    pub(crate) fn opponent(self) -> Player {
        Player::BOTH[1 - self.index()]
    }

    pub(crate) fn word(self) -> &'static str {
        ["south", "north"][self.index()]
    }
}

impl std::fmt::Display for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(["South", "North"][self.index()])
    }
}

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
