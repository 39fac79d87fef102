//! Finds out in play what a [`Plan`](super::plan::Plan) could not work out ahead.
//!
//! `None` always means that only the general engine can tell.

use super::board::Mask;
use super::memory::{number, set};
use super::plan::{Check, Exit, Expression, General, Local, NO_LANE, Next, Reading};
use super::play::Context;
use super::ply::Ply;
use crate::board::{ByPlayer, Cell, Player, Way};
use crate::engine::evaluate::{Meter, View};
use crate::engine::turn::Sowing;
use crate::limits;
use crate::program::NOTHING;

impl<const V: usize> Context<'_, V> {
    #[inline(always)]
    pub(super) fn passes(&self, program: Next, ply: &mut Ply<V>) -> Option<bool> {
        match self.run(program, ply) {
            Exit::Done | Exit::Exempt => Some(true),
            Exit::Fail => Some(false),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn check(&self, check: &Check, ply: &mut Ply<V>) -> Option<bool> {
        if let Check::Is(reading, between) = check {
            return Some(between.has(self.read(reading, ply)?));
        }
        Some(match *check {
            Check::Afterwards(program) => self.afterwards(program, ply)?,
            Check::Beforehand(program) => self.beforehand(program, ply)?,
            Check::Could(who, program) => self.could_move(who, program, ply)?,
            Check::Stuck(who) => self.is_stuck(who, ply)?,
            Check::Changed => {
                let before = self.before?;
                ply.board != *before.board || ply.memory.differs_from(before.memory)
            }
            // The others are skimmed.
            _ => return None,
        })
    }

    /// The commonest readings are spared a call.
    #[inline(always)]
    pub(super) fn read(&self, reading: &Reading, ply: &mut Ply<V>) -> Option<i32> {
        match reading {
            Reading::Zero => Some(0),
            Reading::Way => Some((ply.memory.number(number::WAY) & 1).into()),
            Reading::Hand => Some(ply.sowing.hand.into()),
            Reading::Laps => Some(ply.sowing.laps as i32),
            _ => self.read_any(reading, ply),
        }
    }

    #[inline(never)]
    fn read_any(&self, reading: &Reading, ply: &mut Ply<V>) -> Option<i32> {
        let place = |lane| self.place(lane).map_or(NOTHING, |it| it.0.into());
        let player = |player: Option<Player>| player.map_or(NOTHING, |it| it as i32);
        Some(match *reading {
            Reading::Zero | Reading::Way | Reading::Hand | Reading::Laps => {
                self.read(reading, ply)?
            }
            Reading::Number(_) | Reading::Seeds(_) => {
                reading.at_a_glance(&ply.board, &ply.memory)?
            }
            Reading::Count(group) => group.among(&ply.memory).count_ones() as i32,
            Reading::Held => ply.sowing.landed.saturating_sub(1).into(),
            Reading::Captured => ply.sowing.captured.try_into().ok()?,
            Reading::Endless => ply.sowing.endless.into(),
            Reading::Origin => place(ply.sowing.origin),
            Reading::LapStart => place(ply.sowing.lap_start),
            Reading::Last => place(ply.sowing.last),
            Reading::LastMover => player(ply.last_mover),
            Reading::Leader => player(self.scores(ply)?.leader()),
            Reading::Passes(program) => self.passes(program, ply)?.into(),
            Reading::Found(program, _) => {
                self.passes(program, ply).map(|_| ply.memory.number(number::SPARE).into())?
            }
            Reading::General(index) => {
                self.in_general(self.plan.general.get(index as usize), ply, &mut |view, it| {
                    match it? {
                        Expression::Test(test) => Some(view.test(test).into()),
                        Expression::Value(value) => Some(view.value(value) as u64),
                        Expression::Pits(_) => None,
                    }
                })? as i32
            }
        })
    }

    pub(super) fn gather(&self, index: u32, ply: &Ply<V>) -> Option<Mask> {
        self.in_general(self.plan.general.get(index as usize), ply, &mut |view, it| match it? {
            Expression::Pits(pits) => self.plan.layout.mask(view.set(pits)),
            _ => None,
        })
    }

    #[inline(never)]
    pub(super) fn scores(&self, ply: &Ply<V>) -> Option<ByPlayer<i32>> {
        if let Some(scores) = self.plan.scores {
            return Some(scores.0.map(|it| ply.board.sum(it).into()).into());
        }
        let mut scores = None;
        self.in_general(None, ply, &mut |view, _| {
            scores = Some(view.scores());
            Some(0)
        })?;
        scores
    }

    #[inline(always)]
    fn place(&self, lane: u8) -> Option<Cell> {
        (lane != NO_LANE).then(|| self.plan.layout.cell(lane))
    }

    #[inline(never)]
    fn beforehand(&self, program: Next, ply: &mut Ply<V>) -> Option<bool> {
        let Some(before) = self.before else { return self.passes(program, ply) };
        let mut then = Ply { board: *before.board, ..*ply };
        then.memory.take_lasting(before.memory);
        then.sowing.hand = 0;
        self.passes(program, &mut then)
    }

    /// Unpacks the ply for an expression that fits no shape.
    #[inline(never)]
    fn in_general(
        &self,
        general: Option<&General>,
        ply: &Ply<V>,
        look: &mut dyn FnMut(&View, Option<&Expression>) -> Option<u64>,
    ) -> Option<u64> {
        let (layout, memory, sown) = (&self.plan.layout, &ply.memory, &ply.sowing);
        let mut position = ply.unpacked(layout, self.position);
        position.seeds[Cell::HAND.index()] = sown.hand.into();
        let before = self.before.filter(|_| self.program.uses.beforehand);
        let before = before.map(|it| Ply { board: *it.board, memory: *it.memory, ..*ply });
        let before = before.map(|it| it.unpacked(layout, self.position));
        let way = |slot| Way::from_index((memory.number(slot) & 1).into());
        let sowing = Sowing {
            last: self.place(sown.last),
            held: sown.landed.saturating_sub(1).into(),
            origin: self.place(sown.origin),
            lap_start: self.place(sown.lap_start),
            laps: sown.laps.into(),
            captured: sown.captured.try_into().ok()?,
            way: way(number::WAY),
            first_way: way(number::FIRST_WAY),
            endless: sown.endless,
            sown: layout.places(memory.set(set::SOWN) & layout.all()),
            ..Sowing::NONE
        };
        let locals = std::array::from_fn(|slot| match general.map(|it| it.locals[slot]) {
            Some(Local::Number(least, most)) if least == most => least as u128,
            Some(Local::Pits(all)) => layout.places(all & memory.set(set::LOCALS + slot as u8)).0,
            _ => memory.number(slot as u8) as u128,
        });
        let meter = Meter::new(limits::BULK_PLY_STEPS).with_most_laps(self.stated_laps);
        let view = View {
            before: before.as_ref().unwrap_or(&position),
            sowing: &sowing,
            locals: &locals,
            mover: general.map_or(ply.mover, |it| it.mover),
            pit: general.and_then(|it| it.pit),
            ..View::of(self.program, &position, &meter)
        };
        let seen = look(&view, general.map(|it| &it.expression));
        seen.filter(|_| meter.check().is_ok() && !meter.lacks_trial.get())
    }
}
