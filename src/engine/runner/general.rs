//! A ply in a runner that the general engine has to play.

use super::{Choice, Node, Rounds, Runner, Tally};
use crate::engine::Outcome;
use crate::engine::evaluate::Meter;
use crate::engine::event::{Event, Observer};
use crate::engine::fast::plan::NO_RULE;
use crate::engine::fast::play::Context;
use crate::engine::fast::ply::Ply;
use crate::engine::turn::{Flow, Turn};
use crate::limits;
use crate::program::RuleId;

impl<const V: usize> Runner<V> {
    #[inline(never)]
    pub(super) fn play_in_general(
        &mut self,
        node: Node<V>,
        choice: Choice,
        tally: &mut dyn Tally,
    ) -> Node<V> {
        #[cfg(test)]
        {
            self.general_plies += 1;
        }
        if node.frame == 0 {
            self.pack_root();
        }
        let (before, ply) = (self.position(&node), self.to_move(&node, choice));
        let (index, rounds, program) = (self.new_frame(), self.rounds(&node), self.program.clone());
        let meter = Meter::new(limits::PLY_STEPS).with_most_laps(self.most_laps);
        let mut watch = Watch { swapped: node.swapped, rounds, ..Watch::default() };
        let mut turn = Turn::new(&program, &before, &meter, &mut watch);
        turn.answers = &ply.answers;
        let moved = turn.move_and_hand_over(ply.opening);
        let frame = &mut *self.frames[index];
        (frame.position, frame.rounds) = (turn.position, rounds);
        // To list the next moves is often most of the work, and needs no general engine.
        let goes_on = matches!(moved, Ok(Flow::Carry)) && meter.check().is_ok();
        let swapped = turn.observer.swapped;
        let packed = goes_on.then(|| self.pack(index)).flatten();
        let may_pack = !goes_on || packed.is_some();
        let next = match packed.and_then(|it| self.take_over(index, it, swapped)) {
            Some((next, fired, ended_by)) => {
                watch.fired |= fired & !(1 << NO_RULE);
                watch.ended_by = ended_by.map(Into::into);
                next
            }
            None => {
                let frame = &mut *self.frames[index];
                frame.outcome = match turn.follow_up(moved, &mut self.history, &mut frame.moves) {
                    // Packed play does not look for cycles, so under a stated limit none is told apart.
                    Some(Outcome::Endless { .. }) if self.most_laps.is_some() => {
                        Some(Outcome::CutOff)
                    }
                    outcome => outcome,
                };
                frame.position = turn.position;
                frame.rounds = watch.rounds;
                self.plans.charge(meter.steps() + meter.listing.get());
                let next = Node::general(index, frame, &self.plans, watch.swapped);
                may_pack.then(|| self.packed(next)).flatten().unwrap_or(next)
            }
        };
        tally.fired(watch.fired);
        watch.late.iter().for_each(|&rule| tally.fired_late(rule));
        watch.ended_by.inspect(|&rule| tally.ended_by(rule));
        next
    }

    /// Goes on packed from a frame's position, in which a move has just been made.
    fn take_over(
        &mut self,
        index: usize,
        (place, ply): (u16, Ply<V>),
        swapped: bool,
    ) -> Option<(Node<V>, u64, Option<u8>)> {
        let (program, plan) = (&*self.program, self.plans.get(place)?);
        let frame = &mut *self.frames[index];
        frame.remember(program, plan, &ply);
        (self.ply, self.ply_frame) = (ply, None);
        let context = Context::new(program, plan, &frame.position, self.most_laps);
        let settled = context.settle(&mut self.ply, &mut self.lines);
        let mut node = Node { plan: place, frame: index as u32, swapped, ..self.root };
        let (fired, ended_by) = self.close_ply(&mut node, place, settled)?;
        Some((node, fired, ended_by))
    }
}

#[derive(Default)]
pub(super) struct Watch {
    pub(super) fired: u64,
    late: Vec<RuleId>,
    ended_by: Option<RuleId>,
    pub(super) swapped: bool,
    rounds: Rounds,
}

impl Observer for Watch {
    #[inline(always)]
    fn see(&mut self, rule: Option<RuleId>, event: Event) {
        match rule {
            Some(rule @ ..64) => self.fired |= 1 << rule,
            Some(rule) if !self.late.contains(&rule) => self.late.push(rule),
            _ => {}
        }
        match event {
            Event::CalledEnd => self.ended_by = self.ended_by.or(rule),
            Event::SwappedSeats => self.swapped ^= true,
            Event::RoundScored(scores) => self.rounds.count(scores),
            _ => {}
        }
    }
}
