//! A move from its first lift to its last capture: all that `afterwards` looks through.

use super::event::{Event, Observer};
use super::moves::Opening;
use super::outcome::Outcome;
use super::position::Position;
use super::turn::{Flow, Halt, Played, Scope, Sowing, Turn, cut_off, gap};
use crate::board::{Cell, Way};
use crate::program::{EITHER_WAY, RuleId, Type};
use crate::syntax::moment::Moment;

/// Relays shorter than this are not watched for cycles, which spares nearly all of them.
const FIRST_WATCHED_LAP: u64 = 32;

/// A landing kept for comparison, renewed at doubling intervals (Brent's method).
struct Checkpoint {
    position: Position,
    sowing: Sowing,
    answers_left: usize,
}

impl<O: Observer> Turn<'_, O> {
    pub(super) fn make(&mut self, opening: Opening) -> Played<()> {
        let first_lap = self.begin(opening)?;
        self.finish(first_lap)
    }

    /// Everything up to the first lap.
    pub(super) fn begin(&mut self, opening: Opening) -> Played<Flow> {
        let flow = match opening {
            Opening::Pit(origin) => {
                self.sowing.origin = Some(origin);
                self.set_way(None, self.view().value(&self.program.way))?;
                match self.fire(Moment::OnStarting)? {
                    Flow::Carry => {
                        self.lift(None, origin, u16::MAX);
                        Flow::Sow { at: origin, inside: false }
                    }
                    flow => flow,
                }
            }
            Opening::Named(rule) => {
                match self.view().value(&self.program.way) {
                    EITHER_WAY => self.sowing.way_is_open = true,
                    way => self.sowing.way = Way::from_index(way),
                }
                self.observer.see(Some(rule), Event::Offered);
                let scope = Scope { rule, mover: self.position.mover, pit: None };
                let flow = self.act(&self.program.rules[rule].body, scope)?;
                if let Flow::Sow { at, .. } = flow {
                    self.sowing.origin = Some(at);
                    if self.sowing.way_is_open {
                        self.set_way(None, EITHER_WAY)?;
                    }
                }
                flow
            }
        };
        self.sowing.first_way = self.sowing.way;
        Ok(flow)
    }

    pub(super) fn finish(&mut self, mut flow: Flow) -> Played<()> {
        let mut checkpoint = None;
        while let Flow::Sow { at, inside } = flow
            && self.position.at(Cell::HAND) > 0
        {
            if self.sowing.laps == self.meter.most_laps {
                return cut_off();
            }
            self.sowing.laps += 1;
            self.sowing.lap_start = Some(at);
            self.fire(Moment::OnLifting)?;
            let Some(last) = self.lap(at, inside)? else { break };
            if self.sowing.laps >= FIRST_WATCHED_LAP + u64::from(self.program.uses.laps) {
                self.watch_for_cycle(&mut checkpoint)?;
            }
            flow = self.fire(if last.is_pit() {
                Moment::OnLanding
            } else {
                Moment::OnLandingInStore
            })?;
        }
        if self.sowing.laps > 0 {
            self.fire(Moment::AfterSowing)?;
        }
        Ok(())
    }

    pub(super) fn set_way(&mut self, rule: Option<RuleId>, way: i32) -> Played<()> {
        let way =
            if way == EITHER_WAY { self.ask(rule, Type::Way, false, 0..2)? } else { Some(way) };
        self.sowing.way = Way::from_index(way.unwrap_or_default());
        self.sowing.way_is_open = false;
        Ok(())
    }

    pub(super) fn lift(&mut self, rule: Option<RuleId>, from: Cell, most: u16) {
        let seeds = self.position.at(from).min(most);
        if seeds > 0 && from != Cell::HAND {
            self.position.shift(seeds, from, Cell::HAND);
            self.observer.see(rule, Event::Lifted { seeds, from });
        }
    }

    /// Sows the hand. Gives the place of the last seed, unless there was none to sow.
    fn lap(&mut self, start: Cell, inside: bool) -> Played<Option<Cell>> {
        let program = self.program;
        let mut last = None;
        self.observer.see(None, Event::LapBegan { way: self.sowing.way, start });
        while self.position.at(Cell::HAND) > 0 {
            let into = match last {
                None if inside && !self.position.closed.contains(start) => start,
                _ => self.next_sown(last.unwrap_or(start))?,
            };
            let seeds = match &program.dropping {
                Some(seeds) if into.is_pit() => {
                    let seeds = self.view().with_pit(into).value(seeds);
                    seeds.clamp(1, self.position.at(Cell::HAND).into()) as u16
                }
                _ => 1,
            };
            self.sowing.held = self.position.at(into);
            self.position.shift(seeds, Cell::HAND, into);
            last = Some(into);
            self.sowing.last = last;
            self.sowing.sown.insert(into);
            self.observer.see(None, Event::Dropped { seeds, into });
            self.meter.add(1);
            if into.is_pit() && !program.at(Moment::OnDropping).is_empty() {
                self.fire(Moment::OnDropping)?;
            }
            self.meter.check()?;
        }
        Ok(last)
    }

    #[inline]
    fn next_sown(&self, mut cell: Cell) -> Played<Cell> {
        let program = self.program;
        for _ in 0..Cell::COUNT {
            cell = program.table.tracks.next(self.position.mover, self.sowing.way, cell);
            let is_skipped = |skips| self.view().with_pit(cell).test(skips);
            if !self.position.closed.contains(cell)
                && !program.skips.as_ref().is_some_and(is_skipped)
            {
                return Ok(cell);
            }
        }
        gap("there are seeds to sow, but every pit is skipped or closed")
    }

    fn watch_for_cycle(&mut self, checkpoint: &mut Option<Box<Checkpoint>>) -> Played<()> {
        let laps = self.sowing.laps;
        if let Some(known) = checkpoint
            && known.sowing == (Sowing { laps: known.sowing.laps, ..self.sowing })
            && known.position == self.position
            && known.answers_left == self.answers.len()
        {
            self.sowing.endless = true;
            return Err(Halt::Stopped(Outcome::Endless { laps: laps - known.sowing.laps }).into());
        }
        if checkpoint.as_ref().is_none_or(|known| laps >= 2 * known.sowing.laps) {
            let (position, sowing, answers_left) = (self.position, self.sowing, self.answers.len());
            *checkpoint = Some(Box::new(Checkpoint { position, sowing, answers_left }));
        }
        Ok(())
    }
}
