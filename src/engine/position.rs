//! Everything that bears on the rest of a game, repetition aside.

use crate::board::{ByPlayer, Cell, PitSet, Player};
use crate::limits;
use crate::program::Program;
use crate::syntax::ast::Lifetime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) mover: Player,
    pub(crate) seeds: [u16; Cell::COUNT],
    pub(crate) sides: ByPlayer<PitSet>,
    pub(crate) claims: ByPlayer<PitSet>,
    pub(crate) closed: PitSet,
    pub(crate) marks: [PitSet; limits::MARKS],
    pub(crate) variables: [i16; limits::VARIABLES],
    /// Moves made and turns finished in this round, as far as the rules care.
    pub(crate) moves: u16,
    pub(crate) turns: ByPlayer<u16>,
    /// Rounds finished.
    pub(crate) rounds: u32,
    /// Kept only if a rule asks for them.
    pub(crate) last_mover: Option<Player>,
    pub(crate) starter: Player,
    /// Only in a position to set up: the rules `between moves` have acted on it already.
    pub(crate) is_past_between_moves: bool,
}

impl Position {
    /// The board as declared, before any `at start` rule.
    pub(crate) fn declared(program: &Program) -> Position {
        let mut position = Position {
            mover: Player::South,
            seeds: program.start,
            sides: ByPlayer::new(|it| program.table.sides[it].iter().copied().collect()),
            claims: Default::default(),
            closed: PitSet::NONE,
            marks: Default::default(),
            variables: Default::default(),
            moves: 0,
            turns: ByPlayer::all(0),
            rounds: 0,
            last_mover: None,
            starter: Player::South,
            is_past_between_moves: false,
        };
        for lifetime in [Lifetime::Move, Lifetime::Round, Lifetime::Game] {
            position.forget(program, lifetime);
        }
        position
    }

    /// Puts back the first values of what is kept for that long.
    pub(crate) fn forget(&mut self, program: &Program, lifetime: Lifetime) {
        for (value, variable) in self.variables.iter_mut().zip(&program.variables) {
            if variable.lifetime == lifetime {
                *value = variable.first;
            }
        }
        for (pits, mark) in self.marks.iter_mut().zip(&program.marks) {
            if mark.lifetime == lifetime {
                *pits = mark.first;
            }
        }
    }

    pub(crate) fn at(&self, cell: Cell) -> u16 {
        self.seeds[cell.index()]
    }

    pub(crate) fn sum(&self, cells: PitSet) -> i32 {
        cells.iter().map(|cell| i32::from(self.at(cell))).sum()
    }

    pub(crate) fn total(&self) -> i32 {
        self.seeds.iter().map(|&seeds| i32::from(seeds)).sum()
    }

    /// The only way in which seeds change place, so none is ever lost or made.
    pub(crate) fn shift(&mut self, seeds: u16, from: Cell, to: Cell) {
        self.seeds[from.index()] -= seeds;
        self.seeds[to.index()] += seeds;
    }

    pub(crate) fn claimed(&self) -> PitSet {
        self.claims.into_iter().fold(PitSet::NONE, |all, it| all | it)
    }

    pub(crate) fn claimant(&self, pit: Cell) -> Option<Player> {
        self.claims.find(|it| it.contains(pit))
    }

    pub(crate) fn owner(&self, pit: Cell) -> Option<Player> {
        self.sides.find(|it| it.contains(pit))
    }
}
