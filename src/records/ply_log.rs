//! What a ply did, gathered from the engine's events.

use crate::board::{Cell, PitSet, Way};
use crate::engine::event::{Event, Observer};
use crate::engine::position::Position;
use crate::program::{Program, RuleId};
use crate::syntax::ast::PitChange;
use crate::syntax::moment::Moment;

#[derive(Clone, Debug, Default)]
pub(super) struct PlyLog {
    pub(super) last: Option<Cell>,
    pub(super) first_way: Option<Way>,
    pub(super) laps: u64,
    pub(super) claimed: Option<Cell>,
    /// Seeds that rules moved, each with its rule.
    pub(super) moved: Vec<(RuleId, u16, Cell, Cell)>,
    /// Rules that moved or lifted seeds.
    pub(super) causes: Vec<RuleId>,
    pub(super) lifted_from: PitSet,
    pub(super) ended_by: Option<RuleId>,
}

/// A relay can move seeds millions of times, but a sweep is among the latest.
const MOVES_KEPT: usize = 4096;

impl Observer for PlyLog {
    fn see(&mut self, rule: Option<RuleId>, event: Event) {
        match event {
            Event::Dropped { into, .. } => self.last = Some(into),
            Event::LapBegan { way, .. } => {
                self.first_way.get_or_insert(way);
                self.laps += 1;
            }
            Event::Changed { change: PitChange::Claim, pits, .. } => {
                self.claimed = self.claimed.or(pits.iter().next());
            }
            Event::CalledEnd => self.ended_by = rule.or(self.ended_by),
            Event::Moved { from, .. } | Event::Lifted { from, .. } => {
                let Some(rule) = rule else { return };
                self.lifted_from.insert(from);
                if !self.causes.contains(&rule) {
                    self.causes.push(rule);
                }
                if let Event::Moved { seeds, from, to } = event {
                    if self.moved.len() == MOVES_KEPT {
                        self.moved.drain(..MOVES_KEPT / 2);
                    }
                    self.moved.push((rule, seeds, from, to));
                }
            }
            _ => {}
        }
    }
}

impl PlyLog {
    /// The position before the seeds were gathered at the end of a game or a round.
    pub(super) fn unswept(&self, program: &Program, now: &Position) -> Position {
        let mut position = *now;
        let is_sweep = |moved: &&(RuleId, u16, Cell, Cell)| {
            program.rules[moved.0].moment > Moment::AfterMoving
        };
        for &(_, seeds, from, to) in self.moved.iter().rev().take_while(is_sweep) {
            position.shift(seeds.min(position.at(to)), to, from);
        }
        position
    }
}
