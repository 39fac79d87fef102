//! Runs the steps of a plan's programs.

use super::board::ASIDE;
use super::memory::{number, set};
use super::plan::{BAIL, CUT_OFF, DONE, EXEMPT, Edit, Exit, FAIL, Landing, NO_LANE, Next, Step};
use super::play::Context;
use super::ply::Ply;
use super::skimming::case;

impl<const V: usize> Context<'_, V> {
    #[inline(always)]
    pub(super) fn run(&self, at: Next, ply: &mut Ply<V>) -> Exit {
        match self.plan.skim_ply(at, ply) {
            DONE => Exit::Done,
            FAIL => Exit::Fail,
            EXEMPT => Exit::Exempt,
            at => self.act(at, ply),
        }
    }

    #[inline(never)]
    fn act(&self, mut at: Next, ply: &mut Ply<V>) -> Exit {
        let plan = self.plan;
        loop {
            at = match plan.steps[at as usize] {
                Step::If(ref check, yes, no) => match self.check(check, ply) {
                    Some(true) => yes,
                    Some(false) => no,
                    None => BAIL,
                },
                Step::Switch { ref reading, least, ref cases } => {
                    self.read(reading, ply).map_or(BAIL, |value| case(value, least, cases))
                }
                Step::Take { from, most, to, rule, next } => {
                    let taken = ply.board.take(from.among(&ply.memory), ply.memory.most(most));
                    self.deliver(taken, to, rule, ply);
                    next
                }
                Step::Give { most, to, rule, next } => {
                    let given = ply.sowing.hand.min(ply.memory.most(most));
                    ply.sowing.hand -= given;
                    self.deliver(given, to, rule, ply);
                    next
                }
                Step::Put { number, ref reading, plus, rule, next } => {
                    let value = self.read(reading, ply).and_then(|it| it.checked_add(plus));
                    let Some(Ok(value)) = value.map(i16::try_from) else { return Exit::Bail };
                    let old = std::mem::replace(ply.memory.number_mut(number), value);
                    ply.fire_if(old != value, rule);
                    next
                }
                Step::Edit { set, edit, pits, holding, rule, next } => {
                    let pits = pits.among(&ply.memory) & ply.board.holding(holding);
                    let old = ply.memory.set(set);
                    let new = match edit {
                        Edit::Replace => pits,
                        Edit::Add => old | pits,
                        Edit::Remove => old & !pits,
                    };
                    *ply.memory.set_mut(set) = new;
                    ply.fire_if(old != new, rule);
                    next
                }
                Step::Gather { set, general, next } => {
                    let Some(pits) = self.gather(general, ply) else { return Exit::Bail };
                    *ply.memory.set_mut(set) = pits;
                    next
                }
                Step::Claim { sets, pits, by, rule, next } => {
                    let has_changed = ply.memory.hand_over(sets, pits.among(&ply.memory), by);
                    ply.fire_if(has_changed, rule);
                    next
                }
                Step::Choose { question, among, slot, rule, next } => {
                    let question = &plan.questions[question as usize];
                    let mut open = question.open(among.among(&ply.memory));
                    let answer = match (open.next(), open.next()) {
                        (None, _) => return Exit::Bail,
                        (Some(only), None) => only,
                        _ => {
                            ply.sowing.waits_at = at;
                            let given = self.answers.get(usize::from(ply.sowing.answered));
                            let Some(&given) = given else { return Exit::Ask };
                            ply.sowing.answered += 1;
                            given
                        }
                    };
                    ply.answer(slot, question.answers[usize::from(answer)]);
                    ply.fire_if(true, rule);
                    next
                }
                Step::Again { rule, next } => {
                    ply.move_again(rule);
                    next
                }
                Step::Fire { rule, ends, next } => {
                    ply.fire_if(true, rule);
                    ply.ended_by = ply.ended_by.or(ends.then_some(rule));
                    next
                }
                Step::SetOff { origin, next } => {
                    ply.sowing.origin = if origin == NO_LANE { ply.sowing.origin } else { origin };
                    *ply.memory.number_mut(number::FIRST_WAY) = ply.memory.number(number::WAY) & 1;
                    next
                }
                Step::Relay { start, empty, .. } if ply.board.at(start) == 0 => empty,
                Step::Relay { relay, start, .. } => {
                    ply.fired |= relay.fired;
                    self.relay(relay.laps, start, ply)
                }
                Step::Lift { from, most, rule, fired, start, next, empty } => {
                    let taken = ply.board.take(from.among(&ply.memory), ply.memory.most(most));
                    self.deliver(taken, NO_LANE, rule, ply);
                    self.begin_lap(start, fired, [next, empty], ply)
                }
                Step::Scoop { rule, fired, start, next, empty } => {
                    self.scoop(rule, start, fired, [next, empty], ply)
                }
                Step::Drop(laps) => {
                    let seeds = std::mem::take(&mut ply.sowing.hand);
                    let lap = &plan.laps[laps as usize + usize::from(seeds)];
                    (ply.sowing.last, ply.sowing.landed) =
                        (lap.landing.last, lap.landed(&ply.board));
                    let is_busy = lap.landing.is_busy(lap.telling(&ply.board));
                    ply.board = ply.board.plus(&lap.change);
                    if self.program.uses.sown {
                        *ply.memory.set_mut(set::SOWN) |= lap.change.occupied();
                    }
                    self.end_lap(&lap.landing, is_busy, ply)
                }
                Step::Walk(route) => self.walk_on(route, ply),
                Step::Sown(_) if ply.sowing.is_trial => return Exit::Done,
                Step::Sown(next) => next,
                Step::Exit(exit) => return exit,
            };
            at = plan.skim_ply(at, ply);
        }
    }

    #[inline(always)]
    fn deliver(&self, seeds: u8, to: u8, rule: u8, ply: &mut Ply<V>) {
        match to {
            ..ASIDE => ply.board.add(to, seeds),
            NO_LANE => ply.sowing.hand += seeds,
            _ => ply.memory.store(to - ASIDE, seeds),
        }
        ply.fire_if(seeds > 0, rule);
        ply.sowing.captured +=
            if to == self.plan.layout.store(ply.mover) { seeds.into() } else { 0 };
    }

    #[inline(always)]
    pub(super) fn scoop(
        &self,
        rule: u8,
        start: u8,
        fired: u64,
        sequels: [Next; 2],
        ply: &mut Ply<V>,
    ) -> Next {
        let seeds = ply.board.lift(start);
        ply.sowing.hand += seeds;
        ply.fire_if(seeds > 0, rule);
        self.begin_lap(start, fired, sequels, ply)
    }

    #[inline(always)]
    fn begin_lap(&self, start: u8, fired: u64, [next, empty]: [Next; 2], ply: &mut Ply<V>) -> Next {
        if ply.sowing.hand == 0 {
            return empty;
        } else if ply.sowing.laps >= self.most_laps {
            return CUT_OFF;
        }
        (ply.sowing.laps, ply.sowing.lap_start) = (ply.sowing.laps + 1, start);
        ply.fired |= fired;
        next
    }

    /// Goes on to a landing's program, unless the relay is seen to have come round.
    #[inline(always)]
    pub(super) fn land(&self, program: Next, ply: &mut Ply<V>) -> Next {
        if ply.sowing.laps >= self.watched_lap && self.finds_cycle(ply) { CUT_OFF } else { program }
    }

    /// Sows a pit that has seeds, and on for as long as its laps only relay. Says what is left to run.
    #[inline(always)]
    pub(super) fn relay(&self, table: u32, start: u8, ply: &mut Ply<V>) -> Next {
        if ply.sowing.laps >= self.most_laps {
            ply.sowing.hand = std::mem::take(ply.board.at_mut(start));
            return CUT_OFF;
        }
        ply.sowing.lap_start = start;
        let (most_laps, parts) = (
            self.most_laps.min(self.watched_lap),
            (&mut ply.board, &mut ply.sowing, &mut ply.fired),
        );
        let (landing, is_busy) = self.plan.relay(table, most_laps, parts);
        self.end_lap(landing, is_busy, ply)
    }

    #[inline(always)]
    fn end_lap(&self, landing: &Landing, is_busy: bool, ply: &mut Ply<V>) -> Next {
        if is_busy {
            return self.land(landing.program, ply);
        }
        ply.move_again(landing.rule);
        DONE
    }
}
