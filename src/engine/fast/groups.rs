//! Works out groups of pits: as fixed lanes where they are known, and else gathered in play.

use super::board::{Mask, lanes};
use super::builder::{Builder, Known};
use super::memory::{number, set};
use super::plan::{BAIL, Check, DONE, Edit, FAIL, Group, Local, NO_RULE, Next, Reading, Step};
use super::values::{Doubt, Term, Worked};
use crate::board::{Cell, Way};
use crate::program::{FixedPits, NOTHING, Pits, Test, Value};

/// Builds what follows once a group is known.
pub(super) type Then<'a, 'b> = &'a dyn Fn(&mut Builder<'b>, Group) -> Next;

/// The first of so few pits that passes a test is found by trying each.
const FEW_PITS: usize = 4;

pub(super) const ANY_COUNT: [u8; 2] = [0, u8::MAX];

fn mask_of(lanes: &[u8]) -> Mask {
    lanes.iter().fold(0, |mask, lane| mask | 1 << lane)
}

impl<'b> Builder<'b> {
    pub(super) fn lanes_of(&self, cells: &[Cell]) -> Worked<Mask> {
        self.in_lanes(cells).map(|it| mask_of(&it))
    }

    fn in_lanes(&self, cells: &[Cell]) -> Worked<Vec<u8>> {
        cells.iter().map(|&cell| self.lane_of(cell)).collect()
    }

    pub(super) fn about(&self, lane: u8, known: Known) -> Known {
        known.about(self.layout.cell(lane))
    }

    fn fixed(&mut self, pits: &Pits, known: Known) -> Worked<Mask> {
        self.group(pits, known)?.fixed().ok_or(Doubt::NoShape)
    }

    /// A group that does not depend on the seeds.
    pub(super) fn group(&mut self, pits: &Pits, known: Known) -> Worked<Group> {
        let (all, uses) = (self.layout.pits(), self.program.uses);
        let mut of_player = |first: u8, who| {
            let set = self.player(who, known)?.map(|it| first + it as u8);
            Ok(set.map_or(Group::of(0), |set| Group { lanes: all, set }))
        };
        Ok(Group::of(match pits {
            Pits::Claims(_) | Pits::Claimed if !uses.claims => 0,
            Pits::Side(who) => return of_player(set::SIDES, who),
            Pits::Claims(who) => return of_player(set::CLAIMS, who),
            Pits::Claimed => return Ok(Group { lanes: all, set: set::CLAIMED }),
            Pits::Marked(mark) => {
                let lanes = all & self.layout.marks[*mark];
                return Ok(Group { lanes, set: set::MARKS + *mark as u8 });
            }
            Pits::Local(slot) => {
                let Local::Pits(lanes) = known.locals[*slot] else { return Err(Doubt::NoShape) };
                return Ok(Group { lanes, set: set::LOCALS + *slot as u8 });
            }
            Pits::Closed => self.layout.mask(self.setting.closed).ok_or(Doubt::NoShape)?,
            Pits::Reversed(pits) => return self.group(pits, known),
            Pits::Union(left, right) => match (self.group(left, known)?, self.group(right, known)?)
            {
                (only, Group { lanes: 0, .. }) | (Group { lanes: 0, .. }, only) => return Ok(only),
                (left, right) if left.set == right.set => {
                    return Ok(Group { lanes: left.lanes | right.lanes, ..left });
                }
                _ => return Err(Doubt::NoShape),
            },
            Pits::Except(left, right) => {
                return Ok(self.group(left, known)?.within(!self.fixed(right, known)?));
            }
            Pits::Where(pits, test) => {
                let mut group = self.group(pits, known)?;
                for lane in lanes(group.lanes) {
                    let is_kept =
                        self.truth(test, self.about(lane, known)).ok_or(Doubt::NoShape)?;
                    group.lanes &= !(Mask::from(!is_kept) << lane);
                }
                return Ok(group);
            }
            Pits::If(test, then, otherwise) => {
                let taken = if self.decide(test, known)? { then } else { otherwise };
                return self.group(taken, known);
            }
            Pits::ByPlayer(..) | Pits::One(_) | Pits::Mapped(..) | Pits::Numbered(..) => {
                mask_of(&self.order(pits, known)?)
            }
            Pits::Sown => return Ok(Group { lanes: all, set: set::SOWN }),
            Pits::Run { whilst, .. } if matches!(**whilst, Test::Fixed(true)) => {
                mask_of(&self.order(pits, known)?)
            }
            Pits::Run { .. } => return Err(Doubt::NoShape),
        }))
    }

    /// The lanes of a fixed group, in its order.
    pub(super) fn list(&mut self, pits: &Pits, known: Known) -> Worked<Vec<u8>> {
        let (members, mut order) = (self.fixed(pits, known)?, self.order(pits, known)?);
        order.retain(|lane| members >> lane & 1 == 1);
        Ok(order)
    }

    /// The lane at this place in a group's order, counted from 0.
    pub(super) fn nth(&mut self, index: usize, pits: &Pits, known: Known) -> Worked<Option<u8>> {
        let order = match self.list(pits, known) {
            Err(Doubt::NoShape) if index == 0 => self.order(pits, known)?,
            list => return Ok(list?.get(index).copied()),
        };
        if order.len() > FEW_PITS {
            return Err(Doubt::NoShape);
        }
        for lane in order {
            let program = self.contains(pits, lane, known, DONE, FAIL);
            if self.passes(program)? {
                return Ok(Some(lane));
            }
        }
        Ok(None)
    }

    /// The first pit of a group that is known only in play.
    pub(super) fn first(&mut self, pits: &Pits, known: Known) -> Worked<Term> {
        let order = self.order(pits, known)?;
        let found = |it: &mut Self, pit| it.put(number::SPARE, (Reading::Zero, pit), NO_RULE, DONE);
        let search = |it: &mut Self| {
            order.iter().rev().fold(found(it, NOTHING), |later, &lane| {
                let this = found(it, it.layout.cell(lane).0.into());
                it.contains(pits, lane, known, this, later)
            })
        };
        // It is asked for again in each case, so it is kept unless a case says where to look.
        let program = if self.apart(|it| it.order(pits, known).is_ok()) {
            let key = (std::ptr::from_ref(pits).addr(), known, self.spare);
            let program = self.searches.get(&key).copied().unwrap_or_else(|| self.apart(search));
            *self.searches.entry(key).or_insert(program)
        } else {
            search(self)
        };
        Ok(self.read(Reading::Found(program, mask_of(&order))))
    }

    /// Every lane that may be in a group, in the order in which it then is.
    pub(super) fn order(&mut self, pits: &Pits, known: Known) -> Worked<Vec<u8>> {
        let orders = &self.program.table.tracks.orders;
        Ok(match pits {
            Pits::ByPlayer(who, fixed) => match self.player(who, known)? {
                Some(who) => self.in_lanes(&fixed[who].list)?,
                None => Vec::new(),
            },
            Pits::One(place) => self.lane(place, known)?.into_iter().collect(),
            Pits::Side(who) | Pits::Claims(who) => {
                let who = self.player(who, known)?;
                self.in_lanes(&orders[who.unwrap_or(known.mover)])?
            }
            Pits::Claimed | Pits::Closed | Pits::Sown | Pits::Marked(_) | Pits::Local(_) => {
                self.in_lanes(&orders[known.mover])?
            }
            Pits::Union(left, right) => {
                let rest = self.order(right, known)?;
                let mut all = self.order(left, known)?;
                if mask_of(&all) & mask_of(&rest) != 0 {
                    all = self.list(left, known)?;
                }
                let first = mask_of(&all);
                all.extend(rest.into_iter().filter(|lane| first >> lane & 1 == 0));
                all
            }
            Pits::Except(pits, _) | Pits::Where(pits, _) => self.order(pits, known)?,
            Pits::Reversed(pits) => self.order(pits, known)?.into_iter().rev().collect(),
            Pits::Mapped(table, pits) => {
                let pits = self.list(pits, known)?.into_iter().map(|lane| self.layout.cell(lane));
                self.in_lanes(&FixedPits::images(table, &pits.collect::<Vec<_>>()))?
            }
            Pits::Numbered(numbers, pits) => {
                let wanted = self.ranges(numbers, known)?;
                let numbered = (1..).zip(self.list(pits, known)?);
                numbered
                    .filter(|it| wanted.iter().any(|range| range.has(it.0)))
                    .map(|it| it.1)
                    .collect()
            }
            Pits::Run { way, from, stride, .. } => self.run(way, from, *stride, known)?,
            Pits::If(test, then, otherwise) => {
                let taken = if self.decide(test, known)? { then } else { otherwise };
                self.order(taken, known)?
            }
        })
    }

    /// The lanes that a run would visit if nothing stopped it.
    fn run(&mut self, way: &Value, from: &Value, stride: i32, known: Known) -> Worked<Vec<u8>> {
        let way = Way::from_index(self.number(way, known)?);
        let (mut pit, mut run) = (self.cell(from, known)?, Vec::new());
        while let Some(here) = pit
            && !run.contains(&self.lane_of(here)?)
        {
            run.push(self.lane_of(here)?);
            pit = self.walk(here, way, stride, known);
        }
        Ok(run)
    }

    /// Finds what a group is in play, and goes on with `then` in each case.
    pub(super) fn cases(&mut self, pits: &Pits, known: Known, then: Then<'_, 'b>) -> Next {
        let shaped = self.split(known, &|it| match it.group(pits, known) {
            Ok(group) => Ok(then(it, group)),
            Err(Doubt::NoShape) => it.gathered(pits, known, then),
            Err(doubt) => Err(doubt),
        });
        shaped.unwrap_or_else(|| {
            let Some(general) = self.general_pits(pits, known) else { return BAIL };
            self.with_spare(|it, set| {
                let next = then(it, Group { lanes: it.layout.all(), set });
                it.step(Step::Gather { set, general, next })
            })
        })
    }

    /// Lends a set for as long as it takes to build what uses it.
    pub(super) fn with_spare(&mut self, build: impl FnOnce(&mut Self, u8) -> Next) -> Next {
        if self.spare == set::SOWN {
            return BAIL;
        }
        self.spare += 1;
        let built = build(self, self.spare - 1);
        self.spare -= 1;
        built
    }

    pub(super) fn edit(&mut self, set: u8, edit: Edit, pits: Group, rule: u8, next: Next) -> Next {
        self.step(Step::Edit { set, edit, pits, holding: ANY_COUNT, rule, next })
    }

    fn gathered(&mut self, pits: &Pits, known: Known, then: Then<'_, 'b>) -> Worked<Next> {
        Ok(match pits {
            Pits::Run { way, from, stride, whilst } => {
                let run = self.run(way, from, *stride, known)?;
                let whole = then(self, Group::of(mask_of(&run)));
                (0..run.len()).rev().fold(whole, |longer, index| {
                    let stops = then(self, Group::of(mask_of(&run[..index])));
                    self.test(whilst, self.about(run[index], known), longer, stops)
                })
            }
            Pits::Reversed(pits) => self.cases(pits, known, then),
            Pits::Mapped(table, run) if matches!(**run, Pits::Run { .. }) => {
                self.cases(run, known, &|it, group| {
                    let cells = Vec::from_iter(it.layout.places(group.lanes).iter());
                    let images = it.lanes_of(&FixedPits::images(table, &cells)).ok();
                    images
                        .filter(|_| group.set == 0)
                        .map_or(BAIL, |lanes| then(it, Group::of(lanes)))
                })
            }
            Pits::If(test, one, other) => {
                let (one, other) = (self.cases(one, known, then), self.cases(other, known, then));
                self.test(test, known, one, other)
            }
            Pits::Where(pits, test) => self.cases(pits, known, &|it, group| {
                it.with_spare(|it, set| it.sifted(group, test, known, set, then))
            }),
            Pits::Union(left, right) | Pits::Except(left, right) => {
                let edit = if matches!(pits, Pits::Union(..)) { Edit::Add } else { Edit::Remove };
                self.cases(left, known, &|it, left| {
                    it.cases(right, known, &|it, right| match (edit, right.fixed()) {
                        (Edit::Remove, Some(right)) => then(it, left.within(!right)),
                        (Edit::Add, _) if left.set == right.set => {
                            then(it, Group { lanes: left.lanes | right.lanes, ..left })
                        }
                        _ => it.with_spare(|it, set| {
                            let more = if edit == Edit::Add { right.lanes } else { 0 };
                            let next = then(it, Group { lanes: left.lanes | more, set });
                            let next = it.edit(set, edit, right, NO_RULE, next);
                            it.edit(set, Edit::Replace, left, NO_RULE, next)
                        }),
                    })
                })
            }
            _ => return Err(Doubt::NoShape),
        })
    }

    /// Gathers the pits of a group that pass a test. Those that are asked for the same counts are
    /// tested all at once.
    fn sifted(
        &mut self,
        group: Group,
        test: &Test,
        known: Known,
        set: u8,
        then: Then<'_, 'b>,
    ) -> Next {
        let tests =
            lanes(group.lanes).map(|it| (it, self.test(test, self.about(it, known), DONE, FAIL)));
        let tests: Vec<_> = tests.filter(|it| it.1 != FAIL).collect();
        let counts = tests.iter().map(|&(lane, test)| self.counts_asked(lane, test));
        let counts: Vec<_> = counts.collect();
        let holding = counts.iter().flatten().next().copied();
        let (mut alike, mut all) = (0, 0);
        for (&(lane, _), &counts) in tests.iter().zip(&counts) {
            alike |= Mask::from(counts.is_some() && counts == holding) << lane;
            all |= 1 << lane;
        }
        let mut next = then(self, Group { lanes: all, set });
        for lane in lanes(all & !alike) {
            let with = self.edit(set, Edit::Add, Group::of(1 << lane), NO_RULE, next);
            let tested = self.test(test, self.about(lane, known), with, next);
            next = self.exists(group.within(1 << lane), tested, next);
        }
        let (pits, holding) = (group.within(alike), holding.unwrap_or(ANY_COUNT));
        self.step(Step::Edit { set, edit: Edit::Replace, pits, holding, rule: NO_RULE, next })
    }

    /// If a program only asks that a lane hold from one count to another, those two.
    fn counts_asked(&self, lane: u8, program: Next) -> Option<[u8; 2]> {
        let (passing, wanted) = match self.steps[program as usize] {
            _ if program == DONE => return Some(ANY_COUNT),
            Step::If(Check::Holds(at, passing), DONE, FAIL) if at == lane => (passing, true),
            Step::If(Check::Holds(at, passing), FAIL, DONE) if at == lane => (passing, false),
            _ => return None,
        };
        let mut passed = (0..=u8::MAX).filter(|&count| passing.has(count) == wanted);
        let least = passed.next()?;
        let most = passed.try_fold(least, |most, count| (count - 1 == most).then_some(count))?;
        Some([least, most])
    }
}
