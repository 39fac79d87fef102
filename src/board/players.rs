//! The seats at the board, and whatever there is one of for each.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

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
    pub(crate) const ALL: [Player; 2] = [Player::South, Player::North];

    /// 0 for South and 1 for North.
    pub fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn from_index(index: i32) -> Option<Player> {
        Player::ALL.get(usize::try_from(index).ok()?).copied()
    }

    pub(crate) fn opponent(self) -> Player {
        Player::ALL[1 - self.index()]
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

/// One `T` for each player. Code that reaches for the array inside takes there to be just two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ByPlayer<T>(pub(crate) [T; Player::ALL.len()]);

impl<T> ByPlayer<T> {
    #[inline]
    pub(crate) fn new(of: impl FnMut(Player) -> T) -> ByPlayer<T> {
        ByPlayer(Player::ALL.map(of))
    }

    #[inline]
    pub(crate) fn all(value: T) -> ByPlayer<T>
    where
        T: Clone,
    {
        ByPlayer::new(|_| value.clone())
    }

    #[inline]
    pub(crate) fn map<U>(self, change: impl FnMut(T) -> U) -> ByPlayer<U> {
        ByPlayer(self.0.map(change))
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }

    /// The first player of whose value this is true.
    #[inline]
    pub(crate) fn find(&self, is_such: impl Fn(&T) -> bool) -> Option<Player> {
        Player::ALL.into_iter().find(|&player| is_such(&self[player]))
    }
}

impl<T> ByPlayer<Option<T>> {
    /// `None` if any player has none.
    pub(crate) fn transpose(self) -> Option<ByPlayer<T>> {
        self.0.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok().map(ByPlayer)
    }
}

impl ByPlayer<i32> {
    /// Whoever has more than any other.
    #[inline]
    pub(crate) fn leader(self) -> Option<Player> {
        let ByPlayer([south, north]) = self;
        (south != north).then_some(if south > north { Player::South } else { Player::North })
    }

    /// South's lead.
    #[inline]
    pub(crate) fn margin(self) -> i32 {
        self[Player::South].saturating_sub(self[Player::North])
    }
}

impl<T> Index<Player> for ByPlayer<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, player: Player) -> &T {
        &self.0[player.index()]
    }
}

impl<T> IntoIterator for ByPlayer<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, { Player::ALL.len() }>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<T> IndexMut<Player> for ByPlayer<T> {
    #[inline(always)]
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self.0[player.index()]
    }
}

/// South's, a dash, and North's.
impl<T: std::fmt::Display> std::fmt::Display for ByPlayer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.iter().map(T::to_string).collect::<Vec<_>>().join("-"))
    }
}
