//! From one packed round to the next. The general engine sets each round up, and as rounds end in
//! few ways, what it makes of each is kept.

use rustc_hash::FxHashMap;

use super::general::Watch;
use super::{Rounds, Runner};
use crate::board::ByPlayer;
use crate::engine::evaluate::Meter;
use crate::engine::fast::board::{Board, Layout, Mask};
use crate::engine::fast::memory::Memory;
use crate::engine::fast::plan::{Exit, Setting};
use crate::engine::fast::play::Context;
use crate::engine::position::Position;
use crate::engine::turn::{Flow, Turn};
use crate::limits;
use crate::program::Program;

const MOST_REFILLS: usize = 8192;

/// By the way that the last round ended. `None` where the next cannot begin packed.
pub(super) type Refills<const V: usize> = FxHashMap<u128, Option<Box<Refill<V>>>>;

/// A round as it begins, but for its number.
#[derive(Clone, Debug)]
pub(super) struct Refill<const V: usize> {
    position: Position,
    memory: Memory,
    board: Board<V>,
    setting: Setting,
    fired: u64,
}

impl<const V: usize> Refill<V> {
    fn after(
        end: &Position,
        scores: ByPlayer<i32>,
        program: &Program,
        layout: &Layout,
    ) -> Option<Self> {
        let (meter, mut watch) = (Meter::new(limits::BULK_PLY_STEPS), Watch::default());
        let mut turn = Turn::new(program, end, &meter, &mut watch);
        let (flow, position) = (turn.refill(scores).ok()?, turn.position);
        (flow == Flow::Carry && meter.check().is_ok() && !watch.swapped).then_some(())?;
        let memory = Memory::pack(&position, layout)?;
        let (board, setting) = (layout.pack(&position), memory.setting(program, &position));
        Some(Refill { position, memory, board, setting, fired: watch.fired })
    }
}

impl Rounds {
    pub(super) fn count(&mut self, scores: ByPlayer<i32>) {
        self.first_scores.get_or_insert(scores);
        *scores.leader().map_or(&mut self.level, |it| &mut self.won[it]) += 1;
    }
}

impl<const V: usize> Runner<V> {
    /// Goes on from a ply that has ended its round, in a frame of its own. Gives the plan that then
    /// holds, and what follows.
    #[inline(never)]
    pub(super) fn end_round(
        &mut self,
        index: usize,
        place: u16,
    ) -> Option<(u16, Result<Mask, Exit>)> {
        let (program, frame, ply) = (&*self.program, &mut *self.frames[index], &mut self.ply);
        let plan = self.plans.get(place)?;
        let context = Context::new(program, plan, &frame.position, self.most_laps);
        let (exit, scores) = context.score_round(ply)?;
        frame.rounds.count(scores);
        if exit != Exit::Done {
            return Some((place, Err(exit)));
        }
        // What has no lane is not told apart below.
        plan.layout.has_stores().then_some(())?;
        if self.refills.len() == MOST_REFILLS {
            self.refills.clear();
        }
        let refill =
            self.refills.entry(ply.legacy(program, scores.leader())).or_insert_with(|| {
                let end = ply.unpacked(&plan.layout, &frame.position);
                Refill::after(&end, scores, program, &plan.layout).map(Box::new)
            });
        let (refill, rounds) = (refill.as_deref()?, frame.position.rounds + 1);
        let place = self.plans.visit(program, refill.setting)?;
        frame.position = refill.position;
        frame.position.rounds = rounds;
        (ply.board, ply.memory, ply.fired) =
            (refill.board, refill.memory, ply.fired | refill.fired);
        (ply.mover, ply.last_mover) = (refill.position.mover, None);
        ply.memory.set_rounds(rounds)?;
        ply.forget_sowing();
        let context =
            Context::new(program, self.plans.get(place)?, &frame.position, self.most_laps);
        Some((place, context.settle(ply, &mut self.lines)))
    }
}
