//! Follows the conditions that need only the board and the memory, which are all that most programs
//! come to. Each has a second, flat form that is quicker to tell apart than a step.

use std::hint::{black_box, select_unpredictable};

use super::board::Board;
use super::memory::Memory;
use super::plan::{BAIL, Check, Group, NO_LANE, Next, Passing, Plan, Reading, Step};
use super::ply::{Ply, Sowing};

/// Kinds of fork. They are bits, so that they are told apart by branches: a processor guesses
/// those far better than a jump by a table.
mod kind {
    /// The step does more than skimming can.
    pub(super) const NONE: u8 = 1;
    /// `bits` has one for each count of the lane `slot`; the highest stands for all from 63 on.
    pub(super) const HOLDS: u8 = 2;
    /// `bits` are lanes of a set.
    pub(super) const EXISTS: u8 = 4;
    pub(super) const NUMBER: u8 = 8;
    /// `bits` are bytes of a word of the board. Seeds there spare a look at the step.
    pub(super) const EMPTY: u8 = 16;
    /// Some of the lanes `bits` of a set holds from `least` to `most`.
    pub(super) const ANY: u8 = 32;
    pub(super) const LAPS: u8 = 64;
    /// It needs no more than the others, but has no flat form.
    pub(super) const OTHER: u8 = 0;
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Fork {
    kind: u8,
    slot: u8,
    least: i32,
    most: i32,
    bits: u64,
    yes: Next,
    no: Next,
}

impl Fork {
    pub(super) fn of(step: &Step) -> Fork {
        let (yes, no) = if let Step::If(_, yes, no) = *step { (yes, no) } else { (BAIL, BAIL) };
        let fork = |kind, slot, bits| Fork { kind, slot, least: 0, most: 0, bits, yes, no };
        let other = fork(kind::OTHER, 0, 0);
        let any = |Group { lanes, set }, counts: [u8; 2]| {
            let [least, most] = counts.map(i32::from);
            Fork { least, most, ..fork(kind::ANY, set, lanes) }
        };
        match *step {
            Step::If(Check::Holds(lane, Passing([few, many @ ..])), ..) => {
                let fits = many == [(few as i64 >> 63) as u64; 3];
                if fits { fork(kind::HOLDS, lane, few) } else { other }
            }
            Step::If(Check::Exists(Group { lanes, set }), ..) => fork(kind::EXISTS, set, lanes),
            Step::If(Check::Is(Reading::Number(slot), range), ..) if range.parity.is_none() => {
                Fork { least: range.least, most: range.most, ..fork(kind::NUMBER, slot, 0) }
            }
            Step::If(Check::Is(Reading::Laps, range), ..) if range.parity.is_none() => {
                Fork { least: range.least, most: range.most, ..fork(kind::LAPS, 0, 0) }
            }
            Step::If(Check::Empty(Group { lanes, set: 0 }), ..) => {
                let eights = lanes.to_le_bytes();
                let word =
                    (0..8).max_by_key(|&it| eights[usize::from(it)].count_ones()).unwrap_or(0);
                fork(kind::EMPTY, word, Board::<4>::each(lanes, u8::MAX).word(word))
            }
            Step::If(Check::Empty(group), ..) => {
                Fork { yes: no, no: yes, ..any(group, [1, u8::MAX]) }
            }
            Step::If(Check::Any(group, counts), ..) => any(group, counts),
            Step::If(Check::Sum(..), ..) => other,
            Step::If(Check::Is(reading, _), ..) | Step::Switch { reading, .. }
                if reading.is_plain() =>
            {
                other
            }
            _ => fork(kind::NONE, 0, 0),
        }
    }
}

impl Reading {
    fn is_plain(&self) -> bool {
        self.at_a_glance(&Board::<4>::EMPTY, &Memory::default()).is_some()
    }

    #[inline(always)]
    pub(super) fn at_a_glance<const V: usize>(
        &self,
        board: &Board<V>,
        memory: &Memory,
    ) -> Option<i32> {
        match *self {
            Reading::Number(slot) => Some(memory.number(slot).into()),
            Reading::Seeds(group) => Some(board.sum(group.among(memory)).into()),
            _ => None,
        }
    }
}

#[inline(always)]
pub(super) fn case(value: i32, least: i32, cases: &[Next]) -> Next {
    cases.get(value.wrapping_sub(least) as usize).copied().unwrap_or(BAIL)
}

impl<const V: usize> Plan<V> {
    #[inline(always)]
    pub(super) fn skim_ply(&self, at: Next, ply: &Ply<V>) -> Next {
        self.skim(at, &ply.board, &ply.memory, &ply.sowing)
    }

    /// The first step that does more. Inlining it would make the page larger, and tests slower to build.
    #[cfg_attr(not(any(target_family = "wasm", debug_assertions)), inline(always))]
    pub(super) fn skim(
        &self,
        mut at: Next,
        board: &Board<V>,
        memory: &Memory,
        sowing: &Sowing,
    ) -> Next {
        let landed = sowing.landed;
        loop {
            let fork = &self.forks[at as usize];
            let truth = if fork.kind & kind::NONE != 0 {
                return at;
            } else if fork.kind & kind::HOLDS != 0 {
                let count = select_unpredictable(fork.slot == NO_LANE, landed, board.at(fork.slot));
                fork.bits >> count.min(63) & 1 == 1
            } else if fork.kind & kind::EXISTS != 0 {
                memory.set(fork.slot) & fork.bits != 0
            } else if fork.kind & kind::NUMBER != 0 {
                (fork.least..=fork.most).contains(&memory.number(fork.slot).into())
            } else if fork.kind & kind::ANY != 0 {
                let holding = board.holding([fork.least as u8, fork.most as u8]);
                holding & memory.set(fork.slot) & fork.bits != 0
            } else if fork.kind & kind::LAPS != 0 {
                (fork.least..=fork.most).contains(&(sowing.laps as i32))
            } else if fork.kind & kind::EMPTY != 0 && board.word(fork.slot) & fork.bits != 0 {
                false
            } else {
                at = self.follow(at, board, landed, memory);
                continue;
            };
            // This keeps it a branch, past which the processor can guess its way.
            at = if truth { fork.yes } else { (black_box(()), fork.no).1 };
        }
    }

    #[inline(never)]
    fn follow(&self, at: Next, board: &Board<V>, landed: u8, memory: &Memory) -> Next {
        let read = |reading: &Reading| reading.at_a_glance(board, memory);
        let (check, yes, no) = match &self.steps[at as usize] {
            Step::If(check, yes, no) => (check, *yes, *no),
            Step::Switch { reading, least, cases } => {
                return read(reading).map_or(BAIL, |value| case(value, *least, cases));
            }
            _ => return BAIL,
        };
        let truth = match check {
            Check::Holds(NO_LANE, passing) => passing.has(landed),
            Check::Holds(lane, passing) => passing.has(board.at(*lane)),
            Check::Is(reading, between) => read(reading).is_some_and(|it| between.has(it)),
            Check::Empty(group) => board.occupied() & group.among(memory) == 0,
            Check::Sum(group, passing) => passing.has(board.sum(group.among(memory))),
            _ => return BAIL,
        };
        if truth { yes } else { no }
    }
}
