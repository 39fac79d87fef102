//! Programs are built back to front, so a step does not know what earlier ones have settled.
//! This goes through them front to back: to drop what the direction and the hand make idle, or to
//! join a test to what follows it.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::memory::number;
use super::plan::{Check, DONE, FAIL, NO_LANE, Next, Reading, Step};
use super::skimming::case;

/// A program is followed for so many steps, each of which takes room on the stack.
pub(super) const MOST_STEPS: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Settled {
    /// As the memory has it.
    pub(super) way: Option<i32>,
    pub(super) is_hand_empty: bool,
}

impl Settled {
    fn value(self, reading: Reading) -> Option<i32> {
        match reading {
            Reading::Way => self.way.map(|it| it & 1),
            Reading::Number(number::WAY) => self.way,
            Reading::Hand => self.is_hand_empty.then_some(0),
            _ => None,
        }
    }
}

impl Builder<'_> {
    /// The same program, for when this much is settled as it begins.
    pub(super) fn knowing(&mut self, settled: Settled, at: Next) -> Next {
        if self.steers || self.fills_hand { self.shortened(settled, at, MOST_STEPS) } else { at }
    }

    /// A test's program that goes on to `yes` or `no` instead of ending. `None` if it is too long.
    pub(super) fn grafted(&mut self, test: Next, yes: Next, no: Next) -> Option<Next> {
        self.graft(test, &mut FxHashMap::from_iter([(DONE, yes), (FAIL, no)]), MOST_STEPS)
    }

    fn graft(&mut self, at: Next, done: &mut FxHashMap<Next, Next>, steps: u32) -> Option<Next> {
        if let Some(&known) = done.get(&at) {
            return Some(known);
        }
        let mut step = self.steps[at as usize].clone();
        for next in step.sequels_mut() {
            *next = self.graft(*next, done, steps.checked_sub(1)?)?;
        }
        let grafted = match step {
            Step::If(check, yes, no) => self.branch(check, yes, no),
            step => self.step(step),
        };
        Some(*done.entry(at).or_insert(grafted))
    }

    fn shortened(&mut self, settled: Settled, at: Next, steps: u32) -> Next {
        let known = self.shortened.get(&(settled, at)).copied().or((steps == 0).then_some(at));
        known.unwrap_or_else(|| {
            let shorter = self.shorten(settled, self.steps[at as usize].clone(), steps - 1);
            *self.shortened.entry((settled, at)).or_insert(shorter)
        })
    }

    fn shorten(&mut self, mut settled: Settled, mut step: Step, steps: u32) -> Next {
        let was_hand_empty = settled.is_hand_empty;
        match step {
            Step::If(Check::Is(reading, between), yes, no) => {
                if let Some(value) = settled.value(reading) {
                    return self.shortened(
                        settled,
                        if between.has(value) { yes } else { no },
                        steps,
                    );
                }
            }
            Step::Switch { reading, least, ref cases } => {
                if let Some(value) = settled.value(reading) {
                    return self.shortened(settled, case(value, least, cases), steps);
                }
            }
            Step::Put { number: number::WAY, reading, plus, next, .. } => {
                let way = (reading == Reading::Zero).then_some(plus);
                if way.is_some() && way == settled.way {
                    return self.shortened(settled, next, steps);
                }
                settled.way = way;
            }
            Step::Choose { slot: number::WAY, .. } => settled.way = None,
            Step::Take { to: NO_LANE, .. } | Step::Lift { .. } | Step::Scoop { .. } => {
                settled.is_hand_empty = false;
            }
            _ => {}
        }
        for next in step.sequels_mut() {
            *next = self.shortened(settled, *next, steps);
        }
        if let Step::Fire { rule, ends: false, next } = step {
            return self.fire(rule, next);
        }
        let step = self.joined(step, was_hand_empty);
        self.step(step)
    }
}
