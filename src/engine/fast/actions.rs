//! Works out the actions of rules as far as what is known allows. Programs are built back to front.

use super::board::Mask;
use super::builder::{Builder, Known};
use super::memory::{number, set};
use super::plan::{
    BAIL, Between, Edit, Exit, Group, Local, NO_LANE, NO_RULE, Next, Question, Reading, Relay,
    Step, rule_bit,
};
use super::values::{Doubt, Term, Worked};
use crate::board::{Cell, Player};
use crate::engine::choices::{chosen_pits, groups_of};
use crate::limits;
use crate::program::{
    Action, ActionKind, Choices, EITHER_WAY, NOTHING, Pits, Portion, RuleId, Sort, Type, Value,
};
use crate::syntax::ast::PitChange;
use crate::syntax::moment::Moment;

/// Every seed of a pit.
pub(super) const ALL: Option<u8> = Some(u8::MAX);
const MOST_REPEATS: i32 = 32;
const MOST_ANSWERS: usize = 2000;

/// Where a rule's program goes when it is through, and when it says `stop`.
#[derive(Clone, Copy)]
pub(super) struct Onward {
    pub(super) rule: u8,
    pub(super) next: Next,
    pub(super) stop: Next,
}

impl Builder<'_> {
    pub(super) fn moment(&mut self, moment: Moment, known: Known, next: Next, stop: Next) -> Next {
        let rules = self.program.at(moment).iter().rev();
        rules.fold(next, |next, &rule| self.rule(rule, known, next, stop))
    }

    pub(super) fn rule(&mut self, id: RuleId, known: Known, next: Next, stop: Next) -> Next {
        let rule = &self.program.rules[id];
        let onward = Onward { rule: id as u8, next, stop };
        self.either(&rule.guard, known, &|it| it.block(&rule.body, known, onward), &|_| next)
    }

    /// An action may change anything, so nothing that was assumed before it holds in a block.
    pub(super) fn block(&mut self, actions: &[Action], mut known: Known, onward: Onward) -> Next {
        self.apart(|it| {
            let mut steps = Vec::new();
            for action in actions {
                steps.push((&action.kind, known));
                it.name(&action.kind, &mut known);
            }
            steps.into_iter().rev().fold(onward.next, |next, (kind, known)| {
                let onward = Onward { next, ..onward };
                it.split(known, &|it| it.action(kind, known, onward)).unwrap_or(BAIL)
            })
        })
    }

    /// Notes what can be known of the name that an action gives.
    fn name(&mut self, kind: &ActionKind, known: &mut Known) {
        let any_pit = Local::Number(NOTHING as i16, self.layout.highest_pit().0.max(1).into());
        let (slot, local) = match kind {
            ActionKind::Let(slot, value) => (slot, self.range(value, *known)),
            ActionKind::LetPits(slot, _)
            | ActionKind::Choose { slot, from: Choices::Several { .. }, .. } => {
                (slot, Local::Pits(self.layout.all()))
            }
            ActionKind::Choose { slot, from, .. } => match from {
                Choices::Words(words) => (slot, Local::Number(0, words.len().max(2) as i16 - 1)),
                Choices::Numbers(..) => (slot, Local::Number(0, self.total.max(1) as i16)),
                _ => (slot, any_pit),
            },
            _ => return,
        };
        known.locals[*slot] = local;
    }

    fn action(&mut self, kind: &ActionKind, known: Known, onward: Onward) -> Worked<Next> {
        let Onward { rule, next, stop } = onward;
        let leaving = |it: &mut Self, ends, exit| {
            let next = it.step(Step::Exit(exit));
            it.step(Step::Fire { rule, ends, next })
        };
        let hand_over = |it: &mut Self, sets, pits, by| {
            it.cases(pits, known, &|it, pits| it.step(Step::Claim { sets, pits, by, rule, next }))
        };
        Ok(match kind {
            ActionKind::If(test, then, otherwise) => {
                let block = |actions| move |it: &mut Self| it.block(actions, known, onward);
                self.either(test, known, &block(then), &block(otherwise))
            }
            ActionKind::ForPlayers(body) => {
                let movers = [known.mover, known.mover.opponent()];
                movers[..self.program.table.players().len()].iter().rev().fold(
                    next,
                    |next, &mover| {
                        self.block(body, known.seen_by(mover), Onward { next, ..onward })
                    },
                )
            }
            ActionKind::ForPlayer(who, body) => match self.player(who, known)? {
                Some(mover) => self.block(body, known.seen_by(mover), onward),
                None => next,
            },
            ActionKind::ForPits(slot, pits, body) => {
                self.for_pits(*slot, pits, body, known, onward)?
            }
            ActionKind::Repeat(times, body) => match self.number(times, known)? {
                times @ ..=MOST_REPEATS => (0..times)
                    .fold(next, |next, _| self.block(body, known, Onward { next, ..onward })),
                _ => BAIL,
            },
            ActionKind::Let(slot, value) => self.set(*slot as u8, value, known, NO_RULE, next),
            ActionKind::LetPits(slot, pits) => self.cases(pits, known, &|it, pits| {
                it.edit(set::LOCALS + *slot as u8, Edit::Replace, pits, NO_RULE, next)
            }),
            ActionKind::Set { slot, player, value } => {
                let whose = player.as_ref().map(|who| self.player(who, known)).transpose()?;
                let Some(whose) = whose.unwrap_or(Some(Player::South)) else { return Ok(BAIL) };
                self.set(number::VARIABLES + (slot + whose.index()) as u8, value, known, rule, next)
            }
            ActionKind::Mark { mark, on, pits } => self.cases(pits, known, &|it, pits| {
                let edit = if *on { Edit::Add } else { Edit::Remove };
                it.edit(set::MARKS + *mark as u8, edit, pits, rule, next)
            }),
            ActionKind::Change(change @ (PitChange::Claim | PitChange::Release), pits) => {
                let by = (*change == PitChange::Claim).then_some(known.mover);
                hand_over(self, set::CLAIMS, pits, by)
            }
            ActionKind::Give(pits, to) => match self.player(to, known)? {
                None => next,
                to => hand_over(self, set::SIDES, pits, to),
            },
            ActionKind::Choose { slot, from, by_lot: false } => {
                self.choose(*slot as u8, from, known, onward)?
            }
            ActionKind::Require(test) => {
                let refused = self.step(Step::Exit(Exit::Refused(rule)));
                self.test(test, known, next, refused)
            }
            ActionKind::Capture(who, seeds) => match self.player(who, known)? {
                Some(player) => self.take(seeds, self.layout.store(player), known, onward)?,
                None => next,
            },
            ActionKind::Move(seeds, to) => match self.cell(to, known)? {
                Some(Cell::HAND) if self.fills_hand => self.take(seeds, NO_LANE, known, onward)?,
                Some(to) => self.take(seeds, self.lane_of(to)?, known, onward)?,
                None => next,
            },
            ActionKind::Go(way) => {
                let (way, next) = (self.number(way, known)?, self.fire(rule, next));
                self.go(way, next)
            }
            ActionKind::Relay(pit) => match self.lane(pit, known)? {
                Some(start) => self.sow((Group::of(1 << start), ALL), start, false, known, onward),
                None => stop,
            },
            ActionKind::Sow { seeds, inside, at } => {
                let Some(start) = self.lane(at, known)? else { return Ok(stop) };
                let count = self.count(seeds, known)?;
                let sow = |it: &mut Self, from| {
                    it.taking(count, |it, most| it.sow((from, most), start, *inside, known, onward))
                };
                let next = match self.is_hand(&seeds.from, known) {
                    true => sow(self, Group::of(0)),
                    false => self.cases(&seeds.from, known, &sow),
                };
                self.fire(rule, next)
            }
            ActionKind::Stop => self.fire(rule, stop),
            ActionKind::MoveAgain => self.step(Step::Again { rule, next }),
            ActionKind::Pass => leaving(self, false, Exit::Pass),
            ActionKind::Wins(who) => {
                let winner = self.player(who, known)?;
                leaving(self, true, Exit::Won(winner))
            }
            ActionKind::Loses(who) => {
                let winner = self.player(who, known)?.map(Player::opponent);
                leaving(self, true, Exit::Won(winner))
            }
            ActionKind::Draw => leaving(self, true, Exit::Won(None)),
            ActionKind::EndRound => leaving(self, false, Exit::EndRound),
            ActionKind::EndGame => leaving(self, true, Exit::EndGame),
            // The general engine plays any ply in which one of these happens.
            ActionKind::Choose { .. }
            | ActionKind::Fill { .. }
            | ActionKind::Change(..)
            | ActionKind::SwapSeats
            | ActionKind::Starts(_)
            | ActionKind::Unknown(_)
            | ActionKind::SetUpAgain => BAIL,
        })
    }

    /// Where a lap follows, its own step reports the rule.
    pub(super) fn fire(&mut self, rule: u8, next: Next) -> Next {
        let mut step = self.steps[next as usize].clone();
        let (Step::Relay { relay: Relay { fired, .. }, empty, .. }
        | Step::Lift { fired, empty, .. }
        | Step::Scoop { fired, empty, .. }) = &mut step
        else {
            return self.step(Step::Fire { rule, ends: false, next });
        };
        *fired |= rule_bit(rule);
        *empty = self.step(Step::Fire { rule, ends: false, next: *empty });
        self.step(step)
    }

    /// Notes the direction in which a move begins, if any rule asks.
    pub(super) fn set_off(&mut self, next: Next) -> Next {
        match self.program.uses.first_direction {
            true => self.step(Step::SetOff { origin: NO_LANE, next }),
            false => next,
        }
    }

    pub(super) fn put(&mut self, number: u8, (reading, plus): Term, rule: u8, next: Next) -> Next {
        self.step(Step::Put { number, reading, plus, rule, next })
    }

    pub(super) fn set(
        &mut self,
        number: u8,
        value: &Value,
        known: Known,
        rule: u8,
        next: Next,
    ) -> Next {
        let shaped = self
            .split(known, &|it| it.term(value, known).map(|term| it.put(number, term, rule, next)));
        let general = |it: &mut Self| {
            it.general_value(value, known).map(|reading| it.put(number, (reading, 0), rule, next))
        };
        shaped.or_else(|| general(self)).unwrap_or(BAIL)
    }

    /// Sets the direction, or asks for it.
    pub(super) fn go(&mut self, way: i32, next: Next) -> Next {
        if way != EITHER_WAY {
            return self.put(number::WAY, (Reading::Zero, way & 1), NO_RULE, next);
        }
        let question = Question { kind: Type::Way, answers: vec![(0, 0), (1, 0)] };
        self.ask(question, Group::of(0), number::WAY, NO_RULE, next)
    }

    fn ask(&mut self, question: Question, among: Group, slot: u8, rule: u8, next: Next) -> Next {
        if question.answers.is_empty() || question.answers.len() > MOST_ANSWERS {
            return BAIL;
        }
        let known = self.questions.iter().position(|it| *it == question);
        self.questions.extend(known.is_none().then_some(question));
        let question = known.unwrap_or(self.questions.len() - 1) as u32;
        self.step(Step::Choose { question, among, slot, rule, next })
    }

    fn choose(&mut self, slot: u8, from: &Choices, known: Known, onward: Onward) -> Worked<Next> {
        let Onward { rule, next, .. } = onward;
        let (kind, least, most) = match from {
            Choices::Words(words) => (Type::Word(words.clone()), 0, words.len() as i32 - 1),
            Choices::Numbers(least, most) => {
                (Type::Number, self.number(least, known)?, self.number(most, known)?)
            }
            Choices::Players => return Ok(BAIL),
            Choices::Pits(pits)
            | Choices::PitsOrNone(pits)
            | Choices::Several { from: pits, .. } => {
                let (question, fewest) = self.pit_question(from, pits, known)?;
                return Ok(self.cases(pits, known, &|it, among| {
                    let mut question = question.clone();
                    question.answers.retain(|it| it.1 & !among.lanes == 0);
                    let asked = it.ask(question, among, slot, rule, next);
                    let too_few = match from {
                        Choices::Pits(_) => it.put(slot, (Reading::Zero, NOTHING), NO_RULE, next),
                        _ => BAIL,
                    };
                    let enough = [Between::new(fewest, i32::MAX)];
                    let count = it.read(Reading::Count(among));
                    if fewest == 0 { asked } else { it.is(count, &enough, asked, too_few) }
                }));
            }
        };
        if i16::try_from(least).and(i16::try_from(most)).is_err() {
            return Ok(BAIL);
        }
        let answers = (least..=most).take(MOST_ANSWERS + 1).map(|value| (value, 0)).collect();
        Ok(self.ask(Question { kind, answers }, Group::of(0), slot, rule, next))
    }

    /// A choice among pits, and the fewest pits for which its answers are right.
    fn pit_question(
        &mut self,
        from: &Choices,
        pits: &Pits,
        known: Known,
    ) -> Worked<(Question, i32)> {
        let order = self.order(pits, known)?;
        let cells: Vec<Cell> = order.iter().map(|&lane| self.layout.cell(lane)).collect();
        let Choices::Several { count, or_fewer, or_none, .. } = from else {
            let may_decline = matches!(from, Choices::PitsOrNone(_));
            let pits = cells.iter().zip(order).map(|(pit, lane)| (pit.0.into(), 1 << lane));
            let answers = pits.chain(may_decline.then_some((NOTHING, 0))).collect();
            return Ok((Question { kind: Type::Pit, answers }, (!may_decline).into()));
        };
        let most = (self.number(count, known)?.max(0) as usize).min(cells.len());
        if most > limits::PITS_CHOSEN {
            return Err(Doubt::NoShape);
        }
        let picked = |answer| self.layout.mask(chosen_pits(answer).collect()).unwrap_or(Mask::MAX);
        let answers = groups_of(&cells, most, *or_fewer, *or_none);
        if answers.len() > MOST_ANSWERS {
            return Err(Doubt::NoShape);
        }
        let answers = answers.into_iter().map(|answer| (answer, picked(answer))).collect();
        Ok((Question { kind: Type::Pits, answers }, if *or_fewer { 0 } else { most as i32 }))
    }

    fn for_pits(
        &mut self,
        slot: Option<usize>,
        pits: &Pits,
        body: &[Action],
        known: Known,
        onward: Onward,
    ) -> Worked<Next> {
        let order = self.order(pits, known)?;
        let each = |it: &mut Self, group: Group| {
            let order = order.iter().rev().filter(|&lane| group.lanes >> lane & 1 == 1);
            order.fold(onward.next, |next, &lane| {
                let (mut known, pit) = (known, it.layout.cell(lane));
                match slot {
                    Some(slot) => known.locals[slot] = Local::Number(pit.0.into(), pit.0.into()),
                    None => known.pit = Some(pit),
                }
                let done = it.block(body, known, Onward { next, ..onward });
                it.exists(group.within(1 << lane), done, next)
            })
        };
        Ok(self.cases(pits, known, &|it, group| match group.set {
            0 | set::SPARE.. => each(it, group),
            // The body may change the set, but not which pits it is run for.
            _ => it.with_spare(|it, set| {
                let next = each(it, Group { set, ..group });
                it.edit(set, Edit::Replace, group, NO_RULE, next)
            }),
        }))
    }

    /// How many seeds a portion takes from each of its places.
    fn count(&mut self, seeds: &Portion, known: Known) -> Worked<Term> {
        if seeds.in_all || seeds.sort != Sort::Any {
            return Err(Doubt::NoShape);
        }
        seeds.count.as_ref().map_or(Ok((Reading::Zero, 255)), |count| self.term(count, known))
    }

    /// Hands a count to a step: as a number if it is known, and else through the memory.
    fn taking(&mut self, count: Term, build: impl FnOnce(&mut Self, Option<u8>) -> Next) -> Next {
        let most = Self::settled(count).ok().map(|it| it.clamp(0, 255) as u8);
        let next = build(self, most);
        if most.is_some() { next } else { self.put(number::SPARE, count, NO_RULE, next) }
    }

    fn is_hand(&mut self, places: &Pits, known: Known) -> bool {
        matches!(places, Pits::One(it) if matches!(self.cell(it, known), Ok(Some(Cell::HAND))))
    }

    fn take(&mut self, seeds: &Portion, to: u8, known: Known, onward: Onward) -> Worked<Next> {
        let (count, Onward { rule, next, .. }) = (self.count(seeds, known)?, onward);
        if self.is_hand(&seeds.from, known) && to != NO_LANE {
            return Ok(self.taking(count, |it, most| it.step(Step::Give { most, to, rule, next })));
        }
        let others = !Mask::checked_shl(1, to.into()).unwrap_or(0);
        Ok(self.cases(&seeds.from, known, &|it, group| match group.within(others) {
            Group { lanes: 0, .. } => next,
            from => it.taking(count, |it, most| it.step(Step::Take { from, most, to, rule, next })),
        }))
    }

    /// Lifts seeds and sows them. A move's first lap also settles its direction and origin.
    pub(super) fn sow(
        &mut self,
        seeds: (Group, Option<u8>),
        start: u8,
        inside: bool,
        known: Known,
        onward: Onward,
    ) -> Next {
        let Some(moment) = known.opening else {
            return self.lap(seeds, start, inside, known, onward);
        };
        if !moment.is_named_move() {
            let next = self.lap(seeds, start, inside, known, onward);
            return self.set_off(next);
        }
        let known = Known { origin: Some(self.layout.cell(start)), ..known };
        let next = self.lap(seeds, start, inside, known, onward);
        let next = self.step(Step::SetOff { origin: start, next });
        let asked = self.go(EITHER_WAY, next);
        let open = [Between::new(EITHER_WAY, EITHER_WAY)];
        self.is((Reading::Number(number::WAY), 0), &open, asked, next)
    }
}
