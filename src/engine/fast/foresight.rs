//! Looks ahead for `afterwards` and `could move`, exactly as far as the general engine does.

use std::cell::RefCell;

use super::board::lanes;
use super::listing::Lines;
use super::memory::{number, set};
use super::plan::{DONE, Exit, FAIL, Next};
use super::play::{Candidate, Context, PACKED_LAPS};
use super::ply::{Ply, Sowing};
use crate::board::Player;
use crate::engine::sowing::FIRST_WATCHED_LAP;
use crate::limits;

/// The two landings that the general engine compares a long relay with.
#[derive(Default)]
pub(super) struct Watch<const V: usize>(RefCell<Option<Box<[Ply<V>; 2]>>>);

impl<const V: usize> Watch<V> {
    fn finds_cycle(&self, ply: &mut Ply<V>, with_sown: bool) -> bool {
        let mut known = self.0.borrow_mut();
        let Some([first, latest]) = known.as_deref_mut() else {
            *known = Some(Box::new([*ply; 2]));
            return false;
        };
        let is_same = |known: &Ply<V>| {
            let Sowing { laps, waits_at, .. } = known.sowing;
            known.board == ply.board
                && known.sowing == Sowing { laps, waits_at, ..ply.sowing }
                && known.memory.number(number::WAY) == ply.memory.number(number::WAY)
                && (!with_sown || known.memory.set(set::SOWN) == ply.memory.set(set::SOWN))
                && !known.memory.differs_from(&ply.memory)
        };
        ply.sowing.endless = is_same(first) || is_same(latest);
        if ply.sowing.laps >= 2 * latest.sowing.laps {
            *latest = *ply;
        }
        ply.sowing.endless
    }
}

impl<const V: usize> Context<'_, V> {
    #[cold]
    #[inline(never)]
    pub(super) fn finds_cycle(&self, ply: &mut Ply<V>) -> bool {
        self.watch.is_some_and(|it| it.finds_cycle(ply, self.program.uses.sown))
    }

    fn look_ahead_laps(&self) -> Option<u32> {
        self.stated_laps.map(|it| it.max(limits::LOOK_AHEAD_LAPS))
    }

    /// Plays a move on `trial`, which is a trial of `ply`.
    #[inline]
    pub(super) fn foresee(
        &self,
        ply: &Ply<V>,
        (opening, answers): (u8, &[u16]),
        trial: &mut Ply<V>,
    ) -> Option<()> {
        let (uses, watch) = (&self.program.uses, Watch::default());
        let context = Context {
            most_laps: self.look_ahead_laps().unwrap_or(PACKED_LAPS),
            watched_lap: FIRST_WATCHED_LAP as u32 + u32::from(uses.laps),
            watch: Some(&watch),
            ..self.moving(&ply.board, &ply.memory, answers)
        };
        match context.make(trial, opening) {
            Exit::Done => Some(()),
            Exit::CutOff if trial.sowing.endless || self.stated_laps.is_some() => Some(()),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn afterwards(&self, program: Next, ply: &Ply<V>) -> Option<bool> {
        let mut after;
        match self.candidate? {
            Candidate::Foreseen(it) => match self.plan.skim_ply(program, it) {
                verdict @ (DONE | FAIL) => return Some(verdict == DONE),
                _ => after = *it,
            },
            Candidate::FromOrigin => {
                after = ply.trial();
                self.foresee(ply, (ply.sowing.origin, &[]), &mut after)?;
            }
        }
        self.moving(&ply.board, &ply.memory, &[]).passes(program, &mut after)
    }

    #[inline(never)]
    pub(super) fn is_stuck(&self, who: Player, ply: &Ply<V>) -> Option<bool> {
        if ply.has_seeds_in_hand() {
            return None;
        }
        let context = Context::new(self.program, self.plan, self.position, self.stated_laps);
        let (mut start, mut lines) = (ply.for_turn_of(who), Lines::default());
        let legal = context.list(&mut start, &mut lines)?;
        Some(legal == 0 && lines.is_empty())
    }

    #[inline(never)]
    pub(super) fn could_move(&self, who: Player, program: Next, ply: &Ply<V>) -> Option<bool> {
        if self.is_for_replies || ply.has_seeds_in_hand() {
            return None;
        }
        let context = Context::new(self.program, self.plan, self.position, self.look_ahead_laps());
        let context = Context { is_for_replies: true, ..context };
        let (mut start, mut lines) = (ply.for_turn_of(who), Lines::default());
        context.forget(&mut start);
        let pits = lanes(context.list(&mut start, &mut lines)?).map(|it| (it, Default::default()));
        for (opening, answers) in pits.chain((0..lines.len()).map(|it| lines.get(it))) {
            let mut after = start.trial();
            context.foresee(&start, (opening, &answers), &mut after)?;
            after.memory.take_locals(&ply.memory);
            if context.moving(&start.board, &start.memory, &[]).passes(program, &mut after)? {
                return Some(true);
            }
        }
        Some(false)
    }
}
