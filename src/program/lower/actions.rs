//! Lowers rules and their actions.

use super::{Context, Lowered, Lowerer, Reported};
use crate::board::Cell;
use crate::diagnostic::Span;
use crate::model::expr::{Expr, ExprKind};
use crate::model::words::{BuiltIn, Member};
use crate::program::{
    Action, ActionKind, Choices, Demand, EITHER_WAY, Fact, Filter, NOTHING, Portion, Rule, RuleId,
    Test, Type, Value,
};
use crate::syntax::ast::{ActionKind as Written, PitChange, Plain, Several, Spread, Word};
use crate::syntax::moment::Moment;
use crate::{limits, model};

impl Lowerer<'_> {
    /// A rule that is `before moving` leaves its work in `filters`.
    pub(super) fn rule(
        &mut self,
        rule: &model::Rule,
        id: RuleId,
        filters: &mut Vec<Filter>,
    ) -> Rule {
        let moment = rule.moment;
        let occurrences = rule.occurrences.as_ref().and_then(|times| {
            match self.within(Context::SetUp, |it| it.fixed_number(times)).ok()? {
                number @ 2.. => Some(number as u32),
                _ => self.fail(times.span, "a position repeats from its 2nd time on", "").ok(),
            }
        });
        let was_more_than_margin = self.uses.more_than_margin;
        (self.sees_move, self.foresight) = Default::default();
        let context =
            if moment.is_named_move() { Context::Position } else { Context::Rule(moment) };
        let guard = rule.guard.as_ref().map(|guard| self.within(context, |it| it.test(guard)));
        let guard = guard.and_then(Result::ok).unwrap_or(Test::Fixed(true));
        let body = self.unless_dead(guard.is(false), |it| {
            it.within(Context::Rule(moment), |it| {
                if moment != Moment::BeforeMoving {
                    return it.block(&rule.body, moment);
                }
                it.filters(&rule.body, id, &guard, !it.sees_move, filters);
                Vec::new()
            })
        });
        // To call level scores a draw is to say what the margin says.
        if let (
            Test::Equal(Value::Fact(Fact::Leader), Value::Fixed(NOTHING)),
            [Action { kind: ActionKind::Draw, .. }],
        ) = (&guard, &body[..])
            && moment == Moment::AtGameEnd
        {
            self.uses.more_than_margin = was_more_than_margin;
        }
        let (guard, body) = match &rule.player {
            Some(player) => self.for_player(player, moment, guard, body),
            None => (guard, body),
        };
        let Word { text: name, span } = rule.name.clone();
        Rule { name, span, moment, guard, body, occurrences: occurrences.unwrap_or_default() }
    }

    /// The guard and the body of a rule whose heading says who `mover` is.
    fn for_player(
        &mut self,
        player: &Expr,
        moment: Moment,
        guard: Test,
        body: Vec<Action>,
    ) -> (Test, Vec<Action>) {
        let span = player.span;
        let who = match moment == Moment::BeforeMoving || moment.is_named_move() {
            true => self.fail(span, "this rule is always for the player to move", "leave this out"),
            false => self.within(Context::Rule(moment), |it| it.value(player)),
        };
        match who {
            Ok(who) if !player.is(BuiltIn::NextMover) && !guard.is(false) && !body.is_empty() => {
                let body = vec![Action { kind: ActionKind::If(guard, body, Vec::new()), span }];
                (Test::Fixed(true), vec![Action { kind: ActionKind::ForPlayer(who, body), span }])
            }
            _ => (guard, body),
        }
    }

    fn filters(
        &mut self,
        actions: &[model::Action],
        rule: RuleId,
        guard: &Test,
        guard_is_shared: bool,
        filters: &mut Vec<Filter>,
    ) {
        let outer_foresight = self.foresight;
        for action in actions {
            self.foresight = outer_foresight;
            let demand = match &action.kind {
                Written::If { condition, then, otherwise } => {
                    self.sees_move = false;
                    let test = self.test(condition).unwrap_or(Test::Fixed(true));
                    let shared = guard_is_shared && !self.sees_move;
                    let foresight = self.foresight;
                    for (test, body) in [(test.clone(), then), (test.negated(), otherwise)] {
                        self.foresight = foresight;
                        let guard = guard.clone().and(test);
                        let lower = |it: &mut Self| it.filters(body, rule, &guard, shared, filters);
                        self.unless_dead(guard.is(false), lower);
                    }
                    continue;
                }
                Written::Require(test) => self.test(test).map(Demand::Require),
                Written::Prefer(test) => self.test(test).map(Demand::Prefer),
                Written::PreferExtreme { highest, measure } => self
                    .value(measure)
                    .map(|it| Demand::Highest(if *highest { it } else { it.negated() })),
                _ => Err(Reported),
            };
            if let Ok(demand) = demand
                && !guard.is(false)
            {
                let (span, guard, foresight) = (action.span, guard.clone(), self.foresight);
                filters.push(Filter { rule, span, guard, guard_is_shared, foresight, demand });
            }
        }
    }

    fn block(&mut self, actions: &[model::Action], moment: Moment) -> Vec<Action> {
        let (outer_locals, mut lowered) = (self.locals.len(), Vec::new());
        for action in actions {
            match self.action(&action.kind, action.span, moment) {
                Ok(
                    ActionKind::If(Test::Fixed(true), taken, _)
                    | ActionKind::If(Test::Fixed(false), _, taken),
                ) => {
                    lowered.extend(taken);
                }
                Ok(kind) => lowered.push(Action { kind, span: action.span }),
                Err(Reported) => {}
            }
        }
        self.locals.truncate(outer_locals);
        lowered
    }

    fn action(
        &mut self,
        action: &Written<Expr>,
        span: Span,
        moment: Moment,
    ) -> Lowered<ActionKind> {
        self.uses.more_than_margin |= matches!(
            action,
            Written::Wins(_)
                | Written::Loses(_)
                | Written::Plain(Plain::Draw | Plain::SwapSeats | Plain::SetUpAgain)
        );
        Ok(match action {
            Written::If { condition, then, otherwise } => {
                let test = self.test(condition);
                let never = |truth: bool| test.as_ref().is_ok_and(|test| test.is(!truth));
                let then = self.unless_dead(never(true), |it| it.block(then, moment));
                let otherwise = self.unless_dead(never(false), |it| it.block(otherwise, moment));
                ActionKind::If(test?, then, otherwise)
            }
            Written::ForPlayers(body) => {
                ActionKind::ForPlayers(self.repeated(self.seats(), |it| it.block(body, moment)))
            }
            Written::ForPlayer { player, body } => {
                let (player, body) = (self.value(player), self.block(body, moment));
                ActionKind::ForPlayer(player?, body)
            }
            Written::ForPits { name, pits, body } if name.text == "pit" => {
                let (pits, body) =
                    (self.pits(pits), self.for_every_pit(|it| it.block(body, moment)));
                ActionKind::ForPits(None, pits?, body)
            }
            Written::ForPits { name, pits, body } => {
                let (pits, times) = (self.pits(pits), self.table(name.span)?.grid.pits());
                let (slot, body) =
                    (self.bind(name), self.repeated(times, |it| it.block(body, moment)));
                self.locals.pop();
                ActionKind::ForPits(Some(slot), pits?, body)
            }
            Written::Repeat { times, body } => {
                let times = self.value(times);
                let most =
                    times.as_ref().ok().and_then(Value::fixed).unwrap_or(limits::PITS as i32);
                let body = self.repeated(most.max(0) as usize, |it| it.block(body, moment));
                ActionKind::Repeat(times?, body)
            }
            Written::Let { name, value } if value.ty.is_group() => {
                ActionKind::LetPits(self.bind(name), self.pits(value)?)
            }
            Written::Let { name, value } => ActionKind::Let(self.bind(name), self.value(value)?),
            Written::Choose { name, several, from, to, is_optional, by_lot } => {
                self.asks(moment);
                let slot = self.bind(name);
                let from = match (&from.ty, to, several) {
                    (_, _, Some(several)) => self.several(several, from, *is_optional)?,
                    (Type::Player, ..) => Choices::Players,
                    (_, Some(to), _) => Choices::Numbers(self.value(from)?, self.value(to)?),
                    (Type::Word(words), ..) => Choices::Words(words.clone()),
                    _ if *is_optional => Choices::PitsOrNone(self.pits(from)?),
                    _ => Choices::Pits(self.pits(from)?),
                };
                ActionKind::Choose { slot, from, by_lot: *by_lot }
            }
            Written::Require(test) => {
                self.asks(moment);
                ActionKind::Require(self.test(test)?)
            }
            Written::Prefer(_) | Written::PreferExtreme { .. } => return Err(Reported),
            Written::Capture { player, seeds } => {
                let player = player.as_ref().map_or(Ok(self.mover()), |it| self.value(it));
                ActionKind::Capture(player?, self.portion(seeds)?)
            }
            Written::Discard(seeds) => {
                self.uses.discards = true;
                ActionKind::Move(self.portion(seeds)?, Value::Fixed(Cell::OUT.0.into()))
            }
            Written::Move { seeds, to } => ActionKind::Move(self.portion(seeds)?, self.value(to)?),
            Written::Fill { pits, share, from } => ActionKind::Fill {
                pits: self.pits(pits)?,
                share: self.value(share)?,
                from: self.value(from)?,
            },
            Written::Change { change, pits } => {
                self.uses.claims |= *change == PitChange::Claim;
                self.uses.closing |= *change == PitChange::Close;
                ActionKind::Change(*change, self.pits(pits)?)
            }
            Written::Give { pits, to } => {
                self.uses.giving = true;
                ActionKind::Give(self.pits(pits)?, self.value(to)?)
            }
            Written::Mark { pits, mark, on } => {
                ActionKind::Mark { pits: self.pits(pits)?, mark: self.memory(mark)?.0, on: *on }
            }
            Written::Set { variable, value } => {
                let (slot, player) = self.memory(variable)?;
                ActionKind::Set { slot, player, value: self.value(value)? }
            }
            Written::Go(way) => {
                let way = self.way_or_choice(way)?;
                if way.may_be_either_way() {
                    self.asks(moment);
                }
                ActionKind::Go(way)
            }
            Written::Relay(pit) => ActionKind::Relay(self.value(pit)?),
            Written::Sow { seeds, inside, at } => ActionKind::Sow {
                seeds: self.portion(seeds)?,
                inside: *inside,
                at: self.value(at)?,
            },
            Written::Wins(player) => ActionKind::Wins(self.value(player)?),
            Written::Loses(player) => {
                let help = "say who wins, or write `end game` to leave it to the score";
                self.for_two(player.span, "one player's loss decides nothing", help)?;
                ActionKind::Loses(self.value(player)?)
            }
            Written::Starts(player) => ActionKind::Starts(self.value(player)?),
            Written::Unknown(why) => ActionKind::Unknown(why.as_str().into()),
            Written::Plain(plain) => {
                self.uses.rounds |= *plain == Plain::EndRound;
                match plain {
                    Plain::MoveAgain => ActionKind::MoveAgain,
                    Plain::Stop => ActionKind::Stop,
                    Plain::Pass => ActionKind::Pass,
                    Plain::SwapSeats => {
                        self.for_two(span, "it is not clear who would change seats", "")?;
                        ActionKind::SwapSeats
                    }
                    Plain::SetUpAgain => ActionKind::SetUpAgain,
                    Plain::Draw => ActionKind::Draw,
                    Plain::EndGame => ActionKind::EndGame,
                    Plain::EndRound => ActionKind::EndRound,
                }
            }
        })
    }

    fn asks(&mut self, moment: Moment) {
        self.uses.asks_early |= moment <= Moment::OnStarting;
        self.uses.asks_from_pits |= !moment.is_named_move();
        self.uses.asks_late |= moment > Moment::OnStarting;
    }

    fn portion(&mut self, portion: &model::Portion) -> Lowered<Portion> {
        let count = portion.count.as_ref().map(|count| self.value(count)).transpose();
        let (sort, in_all) = (self.sort(portion.kind.as_ref())?, portion.spread == Spread::InAll);
        Ok(Portion { from: self.pits(&portion.from)?, count: count?, in_all, sort })
    }

    fn several(&mut self, several: &Several<Expr>, from: &Expr, or_none: bool) -> Lowered<Choices> {
        let count = self.value(&several.count)?;
        if count.fixed().is_some_and(|it| it > limits::PITS_CHOSEN as i32) {
            let message = format!("at most {} pits can be chosen at once", limits::PITS_CHOSEN);
            return self.fail(several.count.span, message, "choose again on another line");
        }
        Ok(Choices::Several { from: self.pits(from)?, count, or_fewer: several.or_fewer, or_none })
    }

    /// Gives a name a slot until the end of its block.
    fn bind(&mut self, name: &Word) -> usize {
        self.locals.push(name.text.clone());
        self.locals.len() - 1
    }

    /// The slot of a mark or a remembered value, and whose it is if each player has one.
    fn memory(&mut self, memory: &Expr) -> Lowered<(usize, Option<Value>)> {
        match &*memory.kind {
            ExprKind::Memory(at) => Ok((self.slot(*at, memory.span)?, None)),
            ExprKind::Member(player, Member::Memory(at)) => {
                Ok((self.slot(*at, memory.span)?, Some(self.value(player)?)))
            }
            _ => Err(Reported),
        }
    }
}

impl Value {
    pub(super) fn may_be_either_way(&self) -> bool {
        match self {
            Value::If(_, then, otherwise) => {
                then.may_be_either_way() || otherwise.may_be_either_way()
            }
            Value::At(_, way) => way.may_be_either_way(),
            way => way.fixed() == Some(EITHER_WAY),
        }
    }
}
