//! Works out conditions as far as what is known allows.

use smallvec::SmallVec;

use super::board::lanes;
use super::builder::{Builder, Known};
use super::plan::{
    BAIL, Between, Check, DONE, Edit, FAIL, Group, NO_LANE, Next, Passing, Reading, Step,
};
use super::values::{Doubt, Term, Worked};
use crate::program::{Counts, NOTHING, Pits, Tense, Test, Value};

impl Builder<'_> {
    /// `None` if the condition depends on how play goes.
    pub(super) fn truth(&mut self, test: &Test, known: Known) -> Option<bool> {
        let answer = self.test(test, known, DONE, FAIL);
        [DONE, FAIL].contains(&answer).then_some(answer == DONE)
    }

    /// A program that goes on to `yes` if the test holds, and else to `no`.
    pub(super) fn test(&mut self, test: &Test, known: Known, yes: Next, no: Next) -> Next {
        match test {
            _ if yes == no => return yes,
            Test::Fixed(truth) => return if *truth { yes } else { no },
            Test::Not(test) => return self.test(test, known, no, yes),
            Test::And(left, right) => {
                return self.either(left, known, &|it| it.test(right, known, yes, no), &|_| no);
            }
            Test::Or(left, right) => {
                return self.either(left, known, &|_| yes, &|it| it.test(right, known, yes, no));
            }
            _ => {}
        }
        let shaped = self.split(known, &|it| match it.simple_test(test, known, yes, no) {
            // Who leads is asked last, as the rest is usually false and cheaper to find so.
            Err(Doubt::About(Reading::Leader)) => Ok((NOTHING..=1).fold(no, |other, leader| {
                let leads = Check::Is(Reading::Leader, Between::new(leader, leader));
                let confirmed = it.branch(leads, yes, other);
                it.assuming(Reading::Leader, leader, 3, |it| it.test(test, known, confirmed, other))
            })),
            built => built,
        });
        shaped.unwrap_or_else(|| match self.general_test(test, known) {
            Some(reading) => self.branch(Check::Is(reading, Between::new(1, 1)), yes, no),
            None => BAIL,
        })
    }

    /// The same, where what follows is built only if it can be reached.
    pub(super) fn either(
        &mut self,
        test: &Test,
        known: Known,
        yes: &dyn Fn(&mut Self) -> Next,
        no: &dyn Fn(&mut Self) -> Next,
    ) -> Next {
        match self.test(test, known, DONE, FAIL) {
            DONE => yes(self),
            FAIL => no(self),
            program => match (yes(self), no(self)) {
                (yes, no) if yes == no => yes,
                (yes, no) => self
                    .grafted(program, yes, no)
                    .unwrap_or_else(|| self.test(test, known, yes, no)),
            },
        }
    }

    pub(super) fn ranges(
        &mut self,
        counts: &Counts,
        known: Known,
    ) -> Worked<SmallVec<[Between; 2]>> {
        let mut ranges = SmallVec::new();
        for bounds in &counts.alternatives {
            let (least, most) =
                (self.number(&bounds.least, known)?, self.number(&bounds.most, known)?);
            ranges.push(Between { least, most, parity: bounds.parity.map(|it| it == 1) });
        }
        Ok(ranges)
    }

    /// Branches on whether a term is among some numbers.
    pub(super) fn is(
        &mut self,
        (reading, plus): Term,
        wanted: &[Between],
        yes: Next,
        no: Next,
    ) -> Next {
        let plus = if reading == Reading::Held { plus - 1 } else { plus };
        let shift = |range: &Between| Between {
            least: range.least.saturating_sub(plus),
            most: range.most.saturating_sub(plus),
            parity: range.parity.map(|odd| odd != (plus & 1 == 1)),
        };
        let wanted: SmallVec<[Between; 2]> = wanted.iter().map(shift).collect();
        let mut passing = Passing::of(&wanted);
        let check = match reading {
            Reading::Zero => return if wanted.iter().any(|it| it.has(0)) { yes } else { no },
            Reading::Seeds(_) if passing.0 == [u64::MAX; 4] => return yes,
            Reading::Seeds(_) if passing.0 == [0; 4] => return no,
            Reading::Seeds(Group { lanes, set: 0 }) if lanes.is_power_of_two() => {
                Check::Holds(lanes.trailing_zeros() as u8, passing)
            }
            Reading::Seeds(group) if passing.0 == [1, 0, 0, 0] => Check::Empty(group),
            Reading::Seeds(group) if passing.0 == [!1, !0, !0, !0] => {
                return self.branch(Check::Empty(group), no, yes);
            }
            Reading::Seeds(group) => Check::Sum(group, passing),
            Reading::Held => {
                // Before any seed has fallen, the last pit held none.
                passing.0[0] = passing.0[0] & !1 | u64::from(passing.has(1));
                Check::Holds(NO_LANE, passing)
            }
            _ => {
                let before = |other, &range| self.branch(Check::Is(reading, range), yes, other);
                return wanted.iter().fold(no, before);
            }
        };
        self.branch(check, yes, no)
    }

    pub(super) fn exists(&mut self, group: Group, yes: Next, no: Next) -> Next {
        match group.fixed() {
            Some(0) => no,
            Some(_) => yes,
            None => self.branch(Check::Exists(group), yes, no),
        }
    }

    /// Branches on the seeds in a group, or on the number of its pits.
    fn measure_is(
        &mut self,
        (measure, pits): (fn(Group) -> Reading, &Pits),
        known: Known,
        wanted: &[Between],
        (yes, no): (Next, Next),
    ) -> Next {
        self.cases(pits, known, &|it, group| it.is(it.read(measure(group)), wanted, yes, no))
    }

    fn simple_test(&mut self, test: &Test, known: Known, yes: Next, no: Next) -> Worked<Next> {
        let exactly = |number| [Between::new(number, number)];
        Ok(match test {
            Test::Equal(left, right) => match (self.term(left, known)?, self.term(right, known)?) {
                (term, (Reading::Zero, number)) | ((Reading::Zero, number), term) => {
                    self.is(term, &exactly(number), yes, no)
                }
                (_, (reading, _)) => return Err(Doubt::About(reading)),
            },
            Test::Matches(value, counts) => {
                let wanted = self.ranges(counts, known)?;
                match (self.term(value, known), value) {
                    (Err(Doubt::NoShape), Value::SeedsIn(pits)) => {
                        self.measure_is((Reading::Seeds, pits), known, &wanted, (yes, no))
                    }
                    (Err(Doubt::NoShape), Value::Count(pits)) => {
                        self.measure_is((Reading::Count, pits), known, &wanted, (yes, no))
                    }
                    (term, _) => self.is(term?, &wanted, yes, no),
                }
            }
            Test::Holds(place, counts) => {
                let Some(place) = self.cell(place, known)? else { return Ok(no) };
                let wanted = self.ranges(counts, known)?;
                self.is(self.seeds_at(Some(place))?, &wanted, yes, no)
            }
            Test::Empty(pits) => match self.seeds_in(pits, known) {
                Err(Doubt::NoShape) => {
                    self.measure_is((Reading::Seeds, pits), known, &exactly(0), (yes, no))
                }
                term => self.is(term?, &exactly(0), yes, no),
            },
            Test::In(pit, pits) => match self.lane(pit, known)? {
                Some(lane) => self.contains(pits, lane, known, yes, no),
                None => no,
            },
            Test::Any(Pits::Where(pits, test)) if self.group(pits, known).is_ok_and(is_few) => {
                lanes(self.group(pits, known)?.lanes).fold(no, |others, lane| {
                    let tested = self.test(test, self.about(lane, known), yes, others);
                    self.contains(pits, lane, known, tested, others)
                })
            }
            Test::Any(pits) => {
                let program = self.cases(pits, known, &|it, group| it.exists(group, yes, no));
                self.without_gathering(program, yes, no).unwrap_or(program)
            }
            Test::Of(pit, test) => match self.cell(pit, known)? {
                Some(pit) => self.test(test, known.about(pit), yes, no),
                None => no,
            },
            Test::At(Tense::Afterwards, test) => {
                self.looks_ahead = true;
                let known = Known { way: None, lap_start: None, last: None, ..known };
                let inner = self.apart(|it| it.test(test, known, DONE, FAIL));
                self.branch(Check::Afterwards(inner), yes, no)
            }
            Test::At(Tense::Beforehand, test) => {
                let inner = self.apart(|it| it.test(test, known, DONE, FAIL));
                self.branch(Check::Beforehand(inner), yes, no)
            }
            Test::CouldMove(who, test) => {
                let Some(who) = self.player(who, known)? else { return Ok(no) };
                let known = Known { pit: known.pit, locals: known.locals, ..Known::only(who) };
                let inner = self.apart(|it| it.test(test, known, DONE, FAIL));
                self.branch(Check::Could(who, inner), yes, no)
            }
            Test::Stuck(who) => match self.player(who, known)? {
                Some(who) => self.branch(Check::Stuck(who), yes, no),
                None => no,
            },
            _ => return Err(Doubt::NoShape),
        })
    }

    /// One check for a program that gathers pits by their counts, only to ask whether there are any.
    fn without_gathering(&mut self, program: Next, yes: Next, no: Next) -> Option<Next> {
        let Step::Edit { set, edit: Edit::Replace, pits, holding, next, .. } =
            self.steps[program as usize]
        else {
            return None;
        };
        let gathered = Group { lanes: pits.lanes, set };
        let is_so = set == self.spare
            && ![yes, no].contains(&program)
            && next == self.exists(gathered, yes, no);
        is_so.then(|| self.branch(Check::Any(pits, holding), yes, no))
    }

    pub(super) fn contains(
        &mut self,
        pits: &Pits,
        lane: u8,
        known: Known,
        yes: Next,
        no: Next,
    ) -> Next {
        match pits {
            Pits::Where(pits, _)
                if self.group(pits, known).is_ok_and(|it| it.lanes >> lane & 1 == 0) =>
            {
                no
            }
            Pits::Where(pits, test) => {
                let tested = self.test(test, self.about(lane, known), yes, no);
                self.contains(pits, lane, known, tested, no)
            }
            Pits::Reversed(pits) => self.contains(pits, lane, known, yes, no),
            Pits::Union(left, right) => {
                let rest = self.contains(right, lane, known, yes, no);
                self.contains(left, lane, known, yes, rest)
            }
            Pits::Except(left, right) => {
                let rest = self.contains(right, lane, known, no, yes);
                self.contains(left, lane, known, rest, no)
            }
            _ => self.cases(pits, known, &|it, group| it.exists(group.within(1 << lane), yes, no)),
        }
    }
}

/// So few pits are tested one after another, and the first that passes ends the search.
fn is_few(group: Group) -> bool {
    group.lanes.count_ones() <= 2
}
