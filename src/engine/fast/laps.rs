//! Works out sowing: a table for each lap that no rule disturbs, and a route for any other.

use super::actions::{ALL, Onward};
use super::board::Board;
use super::builder::{Builder, Known};
use super::hindsight::{MOST_STEPS, Settled};
use super::memory::number;
use super::plan::{
    BAIL, Between, Check, DONE, Exit, FAIL, Group, Landing, Landings, Lap, NO_LANE, NO_RULE, Next,
    Passing, Reading, Relay, Route, Step, Stop, landing_bit, rule_bit,
};
use super::values::{Doubt, Worked};
use crate::board::{Cell, Player, Way};
use crate::program::Fact;
use crate::syntax::moment::Moment;

/// The conditions that are looked through to find what a landing comes to.
const MOST_FORKS: u32 = 10;
/// And those that are looked through for any that a busy count settles.
const FORKS_NARROWED: u32 = 4;

/// The way that the seeds of a lap go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Course {
    turn: Player,
    way: Way,
    /// Each lane, with the test of whether it is skipped. After the last it goes on from `again`.
    lanes: Vec<(u8, Next)>,
    again: usize,
    /// The pit that a table lifts.
    lifted: Option<u8>,
}

/// What a program comes to, at some count in a pit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    /// Nothing, or an extra move by this rule.
    Quiet(u8),
    Relay(Relay),
    Busy,
}

impl Builder<'_> {
    /// Lifts at most so many seeds from each of some lanes, and sows them.
    pub(super) fn lap(
        &mut self,
        (from, most): (Group, Option<u8>),
        start: u8,
        inside: bool,
        known: Known,
        Onward { rule, stop: empty, .. }: Onward,
    ) -> Next {
        let (way, origin, lap_start) = (known.way, known.origin, Some(self.layout.cell(start)));
        let known = Known { way, origin, lap_start, ..Known::only(known.turn) };
        let is_whole = (from, most) == (Group::of(1 << start), ALL);
        let build = |it: &mut Self, is_relay: bool| {
            let key = (known, inside, is_relay.then_some((rule, empty)));
            let next = it.sowings.get(&key).copied().unwrap_or_else(|| {
                let built = it.apart(|it| it.sowing(start, key));
                *it.sowings.entry(key).or_insert(built)
            });
            next.unwrap_or_else(|next| match is_whole {
                true => it.step(Step::Scoop { rule, fired: 0, start, next, empty }),
                false => it.step(Step::Lift { from, most, rule, fired: 0, start, next, empty }),
            })
        };
        let alone = build(self, is_whole && !self.program.uses.sown);
        if !self.fills_hand {
            return alone;
        }
        let with_hand = build(self, false);
        self.branch(Check::Is(Reading::Hand, Between::new(0, 0)), alone, with_hand)
    }

    /// A program for the whole lap, or else one for what follows the lifting.
    fn sowing(
        &mut self,
        start: u8,
        (known, inside, relay): (Known, bool, Option<(u8, Next)>),
    ) -> Result<Next, Next> {
        if let Some((rule, empty)) = relay
            && self.moment(Moment::OnLifting, known, DONE, BAIL) == DONE
            && let Some(whole) = self.split(known, &|it| {
                let course = Course { lifted: Some(start), ..it.course(start, inside, known)? };
                let laps = it.table(course).or(Err(Doubt::NoShape))?;
                Ok(it.step(Step::Relay {
                    relay: Relay { laps, fired: rule_bit(rule) },
                    start,
                    empty,
                }))
            })
        {
            return Ok(whole);
        }
        let dropping = self.split(known, &|it| {
            let course = it.course(start, inside, known)?;
            let step = match it.table(course) {
                Ok(laps) => Step::Drop(laps),
                Err(course) => Step::Walk(it.routes.number(course)),
            };
            Ok(it.step(step))
        });
        Err(self.moment(Moment::OnLifting, known, dropping.unwrap_or(BAIL), BAIL))
    }

    /// The same step, with whatever rules only fire before the first seed falls.
    pub(super) fn joined(&mut self, mut step: Step, is_hand_empty: bool) -> Step {
        if let Step::Lift { fired, next, .. } | Step::Scoop { fired, next, .. } = &mut step {
            while let Step::Fire { rule, ends: false, next: later } = self.steps[*next as usize] {
                (*fired, *next) = (*fired | rule_bit(rule), later);
            }
        }
        if let Step::Scoop { rule, fired, start, next, empty } = step
            && let Step::Drop(laps @ 1..) = self.steps[next as usize]
            && is_hand_empty
            && !self.program.uses.sown
            && let course = self.tables[(laps / (self.total as u32 + 1) - 1) as usize].clone()
            && let Ok(laps) = self.table(Course { lifted: Some(start), ..course })
        {
            return Step::Relay {
                relay: Relay { laps, fired: fired | rule_bit(rule) },
                start,
                empty,
            };
        }
        step
    }

    fn course(&mut self, start: u8, inside: bool, known: Known) -> Worked<Course> {
        let way = Way::from_index(Self::settled(self.fact(Fact::Direction, known)?)?);
        let origin = Self::settled(self.fact(Fact::Origin, known)?);
        let known =
            Known { way: Some(way), origin: origin.ok().and_then(Cell::from_index), ..known };
        let (program, first) = (self.program, self.layout.cell(start));
        let is_open = !self.setting.closed.contains(first);
        let mut lanes = Vec::from_iter((inside && is_open).then_some((start, FAIL)));
        let (again, mut cell) = (lanes.len(), first);
        for _ in 0..self.layout.cells.len() {
            cell = program.table.tracks.next(known.turn, way, cell);
            let is_skipped = match &program.skips {
                _ if self.setting.closed.contains(cell) => DONE,
                Some(skips) => self.apart(|it| it.test(skips, known.about(cell), DONE, FAIL)),
                None => FAIL,
            };
            if let (Step::If(Check::Is(Reading::Origin, _), ..), Err(doubt)) =
                (&self.steps[is_skipped as usize], origin)
            {
                return Err(doubt);
            }
            lanes.extend((is_skipped != DONE).then_some((self.lane_of(cell)?, is_skipped)));
            if cell == first
                && lanes.len() > again
                && !program.table.tracks.off_track.contains(cell)
            {
                return Ok(Course { turn: known.turn, way, lanes, again, lifted: None });
            }
            if cell == first {
                break;
            }
        }
        // The general engine has a lap that does not come round, but other cases may.
        Ok(Course { turn: known.turn, way, lanes: Vec::new(), again, lifted: None })
    }

    /// Where a course's table will start among the laps, unless it has to be walked.
    fn table(&mut self, course: Course) -> Result<u32, Course> {
        let has_say = !self.program.at(Moment::OnDropping).is_empty()
            || self.program.dropping.is_some()
            || course.lanes.iter().any(|it| it.1 != FAIL);
        match course.lanes.is_empty() {
            true => Ok(0),
            false if has_say => Err(course),
            false => Ok((self.tables.number(course) + 1) * (self.total as u32 + 1)),
        }
    }

    /// Builds every table and route that has been called for, and those that their landings call for.
    pub(super) fn finish_laps<const V: usize>(&mut self) -> (Vec<Lap<V>>, Vec<Route>) {
        let size = self.total as usize + 1;
        let (mut laps, mut routes) = (vec![Lap::UNPLAYABLE; size], Vec::new());
        loop {
            if let Some(course) = self.tables.all.get(laps.len() / size - 1).cloned() {
                self.add_laps(&course, &mut laps);
            } else if let Some(course) = self.routes.all.get(routes.len()).cloned() {
                let stops = Vec::from_iter(course.lanes.iter().map(|&it| self.stop(it, &course)));
                let is_even = stops.iter().all(|it| (it.is_skipped, it.handful) == (FAIL, DONE));
                routes.push(Route { stops, again: course.again, is_even });
            } else {
                return (laps, routes);
            }
        }
    }

    fn add_laps<const V: usize>(&mut self, course: &Course, laps: &mut Vec<Lap<V>>) {
        laps.push(Lap::UNPLAYABLE);
        let landings = Vec::from_iter(course.lanes.iter().map(|it| self.landing(it.0, course).0));
        let mut change = Board::EMPTY;
        let sown = landings[..course.again].iter().chain(landings[course.again..].iter().cycle());
        for &landing in sown.take(self.total as usize) {
            *change.at_mut(landing.last) = change.at(landing.last).wrapping_add(1);
            if let Some(lifted) = course.lifted {
                *change.at_mut(lifted) = change.at(lifted).wrapping_sub(1);
            }
            laps.push(Lap { change, landing, gain: change.at(landing.telling) });
        }
    }

    fn after_seed(&self, last: u8, course: &Course) -> Known {
        let way = Some(course.way).filter(|_| !self.steers);
        Known { way, last: Some(self.layout.cell(last)), ..Known::only(course.turn) }
    }

    fn stop(&mut self, (lane, is_skipped): (u8, Next), course: &Course) -> Stop {
        let (known, cell) = (self.after_seed(lane, course), self.layout.cell(lane));
        let handfuls = self.program.dropping.as_ref().filter(|_| cell.is_pit());
        let (dropping, busy) = self.droppings.get(&known).copied().unwrap_or_else(|| {
            let program = if cell.is_pit() {
                self.moment(Moment::OnDropping, known, DONE, BAIL)
            } else {
                DONE
            };
            let busy = match handfuls {
                Some(_) if program != DONE => Landings::MAX,
                _ => other_than(&self.effects(program, lane, lane), Effect::Quiet(NO_RULE)),
            };
            *self.droppings.entry(known).or_insert((program, busy))
        });
        let before = Known { last: None, ..known }.about(cell);
        let handful =
            handfuls.map_or(DONE, |it| self.set(number::SPARE, it, before, NO_RULE, DONE));
        Stop { lane, is_skipped, handful, dropping, busy, landing: self.landing(lane, course).1 }
    }

    /// All that follows the last lap.
    pub(super) fn after_moving(&mut self, known: Known) -> Next {
        match self.moment(Moment::AfterMoving, known, DONE, BAIL) {
            DONE => DONE,
            next => self.step(Step::Sown(next)),
        }
    }

    /// Also gives the program for any count.
    fn landing(&mut self, last: u8, course: &Course) -> (Landing, Next) {
        let known = self.after_seed(last, course);
        if let Some(&landing) = self.landings.get(&(known, course.way)) {
            return landing;
        }
        let program = self.unsteered.get(&known).copied().unwrap_or_else(|| {
            let over = self.after_moving(known);
            let over = self.moment(Moment::AfterSowing, known, over, BAIL);
            let is_pit = self.layout.cell(last).is_pit();
            let moment = if is_pit { Moment::OnLanding } else { Moment::OnLandingInStore };
            let program = self.moment(moment, known, over, over);
            *self.unsteered.entry(known).or_insert(program)
        });
        let settled = Settled { way: Some(course.way as i32), is_hand_empty: true };
        let program = self.knowing(settled, program);

        let telling = self.relayed(program, last, MOST_FORKS).unwrap_or(last);
        let effects = self.effects(program, last, telling);
        let quiet = effects.iter().find_map(|it| match it.1 {
            Effect::Quiet(rule) => Some(rule),
            _ => None,
        });
        let relay = effects.iter().rev().find_map(|it| match it.1 {
            Effect::Relay(relay) => Some(relay),
            _ => None,
        });
        let (rule, relay) = (quiet.unwrap_or(NO_RULE), relay.unwrap_or_default());
        let busy = other_than(&effects, Effect::Quiet(rule));
        let relays = !other_than(&effects, Effect::Relay(relay)) & busy;
        let counts = Passing::of_landings(busy);
        let narrow = |at, lane| self.given(&Check::Holds(lane, counts), true, at, FORKS_NARROWED);
        let lanes = (telling == last).then_some(NO_LANE).into_iter().chain([telling]);
        let when_busy = lanes.fold(program, narrow);
        let relay = self.relays.number(relay);
        let landing = Landing { program: when_busy, busy, relays, relay, rule, last, telling };
        *self.landings.entry((known, course.way)).or_insert((landing, program))
    }

    /// A pit that a program may sow on from before it does anything else, the last one if it can.
    fn relayed(&self, at: Next, last: u8, forks: u32) -> Option<u8> {
        match self.steps[at as usize] {
            Step::Relay { start, .. } => Some(start),
            Step::If(_, yes, no) if forks > 0 => {
                let starts = [yes, no].map(|it| self.relayed(it, last, forks - 1));
                starts.into_iter().flatten().max_by_key(|&it| it == last)
            }
            _ => None,
        }
    }

    /// What a program comes to with each count that a pit can have once a seed has fallen in `last`.
    fn effects(&self, program: Next, last: u8, pit: u8) -> Vec<(u8, Effect)> {
        let lanes = [pit, if pit == last { NO_LANE } else { pit }];
        let counts = u8::from(pit == last)..=self.total as u8;
        counts
            .map(|count| (count, self.effect(program, lanes, count, MOST_FORKS, MOST_STEPS)))
            .collect()
    }

    /// `lanes` are the names under which checks ask for the count.
    fn effect(&self, at: Next, lanes: [u8; 2], count: u8, forks: u32, steps: u32) -> Effect {
        let onward = |next| self.effect(next, lanes, count, forks, steps - 1);
        let forked = |next| self.effect(next, lanes, count, forks - 1, steps - 1);
        match self.steps[at as usize] {
            _ if steps == 0 => Effect::Busy,
            Step::Exit(Exit::Done) => Effect::Quiet(NO_RULE),
            Step::Relay { start, empty, .. } if start == lanes[0] && count == 0 => onward(empty),
            Step::Relay { relay, start, .. } if start == lanes[0] => Effect::Relay(relay),
            Step::Sown(next) => onward(next),
            Step::Again { rule, next } => match onward(next) {
                Effect::Quiet(_) => Effect::Quiet(rule),
                _ => Effect::Busy,
            },
            Step::If(Check::Holds(lane, passing), yes, no) if lanes.contains(&lane) => {
                onward(if passing.has(count) { yes } else { no })
            }
            Step::If(_, yes, no) if forks > 0 => match forked(yes) {
                Effect::Busy => Effect::Busy,
                effect if effect == forked(no) => effect,
                _ => Effect::Busy,
            },
            _ => Effect::Busy,
        }
    }
}

/// The counts at which the effect is another than this.
fn other_than(effects: &[(u8, Effect)], effect: Effect) -> Landings {
    effects.iter().filter(|it| it.1 != effect).fold(0, |counts, it| counts | landing_bit(it.0))
}

impl<const V: usize> Lap<V> {
    const UNPLAYABLE: Self = Lap {
        change: Board::EMPTY,
        landing: Landing {
            program: BAIL,
            busy: Landings::MAX,
            relays: 0,
            relay: 0,
            rule: NO_RULE,
            last: 0,
            telling: 0,
        },
        gain: 0,
    };
}
