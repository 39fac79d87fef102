//! Lowers rules, and refuses actions at moments where they make no sense.

use super::terms::Term;
use super::{Context, Lowered, Lowerer, Reported};
use crate::board::Cell;
use crate::limits;
use crate::program::{
    Action, ActionKind, Choices, Demand, EITHER_WAY, Fact, Filter, Kind, NOTHING, Pits, Portion,
    Rule, RuleId, Test, Value,
};
use crate::syntax::ast::{self, Arithmetic, Expr, ExprKind, PitChange, Plain, Word};
use crate::syntax::moment::Moment;
use crate::text::words::{did_you_mean, one_of};

impl Lowerer<'_> {
    /// A rule that is `before moving` leaves its work in `filters`.
    pub(super) fn rule(&mut self, rule: &ast::Rule, id: RuleId, filters: &mut Vec<Filter>) -> Rule {
        let moment = rule.moment;
        let occurrences = rule.occurrences.as_ref().and_then(|times| {
            match self.within(Context::SetUp, |it| it.fixed_number(times)).ok()? {
                number @ 2.. => Some(number as u32),
                _ => self.fail(times.span, "a position repeats from its 2nd time on", "").ok(),
            }
        });
        let was_more_than_margin = self.uses.more_than_margin;
        self.sees_move = false;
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
        let Word { text: name, span } = rule.name.clone();
        Rule { name, span, moment, guard, body, occurrences: occurrences.unwrap_or_default() }
    }

    fn filters(
        &mut self,
        actions: &[ast::Action],
        rule: RuleId,
        guard: &Test,
        guard_is_shared: bool,
        filters: &mut Vec<Filter>,
    ) {
        for action in actions {
            let demand = match &action.kind {
                ast::ActionKind::If { condition, then, otherwise } => {
                    self.sees_move = false;
                    let test = self.test(condition).unwrap_or(Test::Fixed(true));
                    let shared = guard_is_shared && !self.sees_move;
                    for (test, body) in [(test.clone(), then), (test.negated(), otherwise)] {
                        let guard = guard.clone().and(test);
                        let lower = |it: &mut Self| it.filters(body, rule, &guard, shared, filters);
                        self.unless_dead(guard.is(false), lower);
                    }
                    continue;
                }
                ast::ActionKind::Require(test) => self.test(test).map(Demand::Require),
                ast::ActionKind::Prefer(test) => self.test(test).map(Demand::Prefer),
                ast::ActionKind::PreferExtreme { highest, measure } => {
                    self.number(measure).map(|it| {
                        let lowest = |it| {
                            Value::Arithmetic(Arithmetic::Subtract, Value::Fixed(0).into(), it)
                        };
                        Demand::Highest(if *highest { it } else { lowest(Box::new(it)) })
                    })
                }
                _ => {
                    let message = "before moving, a rule can only `require` or `prefer`";
                    self.fail(action.span, message, "to act as a move begins, use `on starting`")
                }
            };
            if let Ok(demand) = demand
                && !guard.is(false)
            {
                let (span, guard) = (action.span, guard.clone());
                filters.push(Filter { rule, span, guard, guard_is_shared, demand });
            }
        }
    }

    fn block(&mut self, actions: &[ast::Action], moment: Moment) -> Vec<Action> {
        let outer_locals = self.locals.len();
        let mut lowered = Vec::new();
        for (index, action) in actions.iter().enumerate() {
            if index > 0 && actions[index - 1].kind.is_final() {
                let help = "the line before it is the last thing that happens; move this one up";
                let _: Lowered<()> = self.fail(action.span, "this is never reached", help);
            }
            let timely = self.check_moment(action, moment);
            match self.deed(action, moment) {
                Ok(
                    ActionKind::If(Test::Fixed(true), taken, _)
                    | ActionKind::If(Test::Fixed(false), _, taken),
                ) => {
                    lowered.extend(taken);
                }
                Ok(deed) if timely.is_ok() => {
                    lowered.push(Action { kind: deed, span: action.span })
                }
                _ => {}
            }
        }
        self.locals.truncate(outer_locals);
        lowered
    }

    fn check_moment(&mut self, action: &ast::Action, moment: Moment) -> Lowered<()> {
        let allowed: fn(Moment) -> bool = match &action.kind {
            ast::ActionKind::Prefer(_) | ast::ActionKind::PreferExtreme { .. } => {
                |at| at == Moment::BeforeMoving
            }
            ast::ActionKind::Require(_) => |at| at == Moment::BeforeMoving || at.is_in_move(),
            ast::ActionKind::Choose { .. } | ast::ActionKind::Plain(Plain::SwapSeats) => {
                Moment::is_in_move
            }
            ast::ActionKind::Go(_) => |at| at.is_in_move() && at != Moment::AfterSowing,
            ast::ActionKind::Relay(_)
            | ast::ActionKind::Sow { .. }
            | ast::ActionKind::Plain(Plain::Stop) => Moment::may_sow,
            ast::ActionKind::Plain(Plain::MoveAgain) => {
                |at| at.is_in_move() || at == Moment::AfterMoving
            }
            ast::ActionKind::Plain(Plain::Pass) => |at| at == Moment::WhenStuck,
            ast::ActionKind::Starts(_) => {
                |at| matches!(at, Moment::AtStart | Moment::BetweenRounds)
            }
            ast::ActionKind::Plain(Plain::EndRound) => {
                |at| at.may_end_game() && at < Moment::AtRoundEnd
            }
            ast::ActionKind::Plain(Plain::EndGame) => {
                |at| at.may_end_game() && at != Moment::AtGameEnd
            }
            kind if kind.is_final() => Moment::may_end_game,
            _ => return Ok(()),
        };
        if allowed(moment) {
            return Ok(());
        }
        let moments =
            Moment::ALL.into_iter().filter(|&(at, _)| allowed(at)).map(|(_, words)| words);
        let message = format!("this cannot be done `{}`", moment.words());
        self.fail(
            action.span,
            message,
            &format!("it belongs in a rule that is {}", one_of(moments)),
        )
    }

    fn deed(&mut self, action: &ast::Action, moment: Moment) -> Lowered<ActionKind> {
        self.uses.more_than_margin |= matches!(
            action.kind,
            ast::ActionKind::Wins(_)
                | ast::ActionKind::Loses(_)
                | ast::ActionKind::Plain(Plain::Draw | Plain::SwapSeats)
        );
        Ok(match &action.kind {
            ast::ActionKind::If { condition, then, otherwise } => {
                let test = self.test(condition);
                let never = |truth: bool| test.as_ref().is_ok_and(|test| test.is(!truth));
                let then = self.unless_dead(never(true), |it| it.block(then, moment));
                let otherwise = self.unless_dead(never(false), |it| it.block(otherwise, moment));
                ActionKind::If(test?, then, otherwise)
            }
            ast::ActionKind::ForPlayers(body) => {
                ActionKind::ForPlayers(self.repeated(2, |it| it.block(body, moment)))
            }
            ast::ActionKind::ForPlayer { player, body } => {
                let (player, body) = (self.player(player), self.block(body, moment));
                ActionKind::ForPlayer(player?, body)
            }
            ast::ActionKind::ForPits { name, pits, body } => {
                self.for_pits(name, pits, body, moment)?
            }
            ast::ActionKind::Repeat { times, body } => {
                let times = self.number(times);
                let most =
                    times.as_ref().ok().and_then(Value::fixed).unwrap_or(limits::PITS as i32);
                let body = self.repeated(most.max(0) as usize, |it| it.block(body, moment));
                ActionKind::Repeat(times?, body)
            }
            ast::ActionKind::Let { name, value } => self.let_be(name, value)?,
            ast::ActionKind::Choose { name, from, to, is_optional, by_lot } => {
                self.asks(moment);
                let from = self.choices(from, to.as_ref()).and_then(|from| match from {
                    Choices::Pits(pits) if *is_optional => Ok(Choices::PitsOrNone(pits)),
                    _ if *is_optional => {
                        let help = "add an answer that does nothing, such as 0 or `leave`";
                        self.fail(action.span, "only a choice of pits can be optional", help)
                    }
                    from => Ok(from),
                });
                let kind = from.as_ref().ok().map(|from| match from {
                    Choices::Pits(_) | Choices::PitsOrNone(_) => Kind::Pit,
                    Choices::Numbers(..) => Kind::Number,
                    Choices::Words(words) => Kind::Word(words.clone()),
                });
                let slot = self.bind(name, |slot| Some(Term::Single(kind?, Value::Local(slot))))?;
                ActionKind::Choose { slot, from: from?, by_lot: *by_lot }
            }
            ast::ActionKind::Require(test) => {
                self.asks(moment);
                ActionKind::Require(self.test(test)?)
            }
            ast::ActionKind::Prefer(_) | ast::ActionKind::PreferExtreme { .. } => {
                return Err(Reported);
            }
            ast::ActionKind::Capture { player, seeds } => {
                let player = player.as_ref().map_or(Ok(Value::MOVER), |it| self.player(it));
                let seeds = self.portion(seeds);
                ActionKind::Capture(player?, seeds?)
            }
            ast::ActionKind::Discard(seeds) => {
                ActionKind::Move(self.portion(seeds)?, Value::Fixed(Cell::OUT.0.into()))
            }
            ast::ActionKind::Move { seeds, to } => {
                let (seeds, to) = (self.portion(seeds), self.place(to));
                ActionKind::Move(seeds?, to?)
            }
            ast::ActionKind::Fill { pits, share, from } => {
                let (pits, share, from) = (self.pits(pits), self.number(share), self.place(from));
                ActionKind::Fill { pits: pits?, share: share?, from: from? }
            }
            ast::ActionKind::Change { change, pits } => {
                self.uses.claims |= *change == PitChange::Claim;
                self.uses.closing |= *change == PitChange::Close;
                ActionKind::Change(*change, self.pits(pits)?)
            }
            ast::ActionKind::Give { pits, to } => {
                self.uses.giving = true;
                let (pits, to) = (self.pits(pits), self.player(to));
                ActionKind::Give(pits?, to?)
            }
            ast::ActionKind::Mark { pits, name, on } => {
                let (pits, mark) = (self.pits(pits), self.mark(name));
                ActionKind::Mark { mark: mark?, on: *on, pits: pits? }
            }
            ast::ActionKind::Set { variable, value } => self.set(variable, value)?,
            ast::ActionKind::Go(way) => {
                let way = self.way_or_choice(way)?;
                if way.may_be_either_way() {
                    self.asks(moment);
                }
                ActionKind::Go(way)
            }
            ast::ActionKind::Relay(pit) => ActionKind::Relay(self.pit(pit)?),
            ast::ActionKind::Sow { seeds, inside, at } => {
                let (seeds, at) = (self.portion(seeds), self.pit(at));
                ActionKind::Sow { seeds: seeds?, inside: *inside, at: at? }
            }
            ast::ActionKind::Wins(player) => ActionKind::Wins(self.player(player)?),
            ast::ActionKind::Loses(player) => ActionKind::Loses(self.player(player)?),
            ast::ActionKind::Starts(player) => ActionKind::Starts(self.player(player)?),
            ast::ActionKind::Unknown(why) => ActionKind::Unknown(why.as_str().into()),
            ast::ActionKind::Plain(plain) => {
                self.uses.rounds |= *plain == Plain::EndRound;
                match plain {
                    Plain::MoveAgain => ActionKind::MoveAgain,
                    Plain::Stop => ActionKind::Stop,
                    Plain::Pass => ActionKind::Pass,
                    Plain::SwapSeats => ActionKind::SwapSeats,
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

    fn portion(&mut self, portion: &ast::Portion) -> Lowered<Portion> {
        let count = portion.count.as_ref().map(|count| self.number(count)).transpose();
        let from = self.places(&portion.from);
        Ok(Portion { count: count?, from: from? })
    }

    /// Gives a name a slot until the end of its block.
    fn bind(&mut self, name: &Word, term: impl FnOnce(usize) -> Option<Term>) -> Lowered<usize> {
        let slot = self.locals.len();
        self.check_name(name)?;
        if self.knows(&name.text) {
            let message = format!("the name `{}` is already taken", name.text);
            return self.fail(name.span, message, "use another name");
        }
        self.locals.push((name.text.clone(), term(slot)));
        if slot >= limits::LOCALS {
            let message = format!("at most {} such names can be in use at once", limits::LOCALS);
            return self.fail(name.span, message, "");
        }
        Ok(slot)
    }

    fn let_be(&mut self, name: &Word, value: &Expr) -> Lowered<ActionKind> {
        match self.term(value).map(Term::into_single) {
            Ok(Ok((kind, value))) => {
                let slot = self.bind(name, |slot| Some(Term::single(kind, Value::Local(slot))))?;
                Ok(ActionKind::Let(slot, value))
            }
            Ok(Err(group)) => {
                let slot = self.bind(name, |slot| Some(Term::Pits(Pits::Local(slot))))?;
                Ok(ActionKind::LetPits(slot, self.need_pits(group, value.span)?))
            }
            Err(Reported) => self.bind(name, |_| None).and(Err(Reported)),
        }
    }

    fn for_pits(
        &mut self,
        name: &Word,
        pits: &Expr,
        body: &[ast::Action],
        at: Moment,
    ) -> Lowered<ActionKind> {
        let pits = self.pits(pits);
        if name.text == "pit" {
            let body = self.for_every_pit(|it| it.block(body, at));
            return Ok(ActionKind::ForPits(None, pits?, body));
        }
        let slot = self.bind(name, |slot| Some(Term::Single(Kind::Pit, Value::Local(slot))))?;
        let times = self.table(name.span)?.grid.pits();
        let body = self.repeated(times, |it| it.block(body, at));
        self.locals.pop();
        Ok(ActionKind::ForPits(Some(slot), pits?, body))
    }

    fn choices(&mut self, from: &Expr, to: Option<&Expr>) -> Lowered<Choices> {
        if let Some(to) = to {
            let (least, most) = (self.number(from), self.number(to));
            return Ok(Choices::Numbers(least?, most?));
        }
        match from.as_alternatives() {
            Some(words) => Ok(Choices::Words(words.into())),
            None => Ok(Choices::Pits(self.pits(from)?)),
        }
    }

    fn mark(&mut self, name: &Word) -> Lowered<usize> {
        let names = || self.marks.iter().map(|mark| mark.name.as_str());
        if let Some(mark) = names().position(|known| known == name.text) {
            return Ok(mark);
        }
        let help = match did_you_mean(&name.text, names()) {
            guess if guess.is_empty() => {
                format!("declare it at the left margin: `mark {}`", name.text)
            }
            guess => guess,
        };
        self.fail(name.span, format!("there is no mark `{}`", name.text), &help)
    }

    fn set(&mut self, variable: &Expr, value: &Expr) -> Lowered<ActionKind> {
        let shared = |name: &str| {
            self.variables.iter().position(|known| known.name == name && known.owner.is_none())
        };
        let (slot, player) = match (&*variable.kind, variable.as_name().and_then(shared)) {
            (_, Some(slot)) => (slot, None),
            (ExprKind::Member(player, name), _)
                if self.variables.iter().any(|it| it.name == name.text) =>
            {
                (self.players_variable(name)?, Some(self.player(player)?))
            }
            _ => {
                self.term(variable)?;
                let help = "declare one at the left margin, as in `remember captures_made = 0`";
                return self.fail(variable.span, "only a remembered value can be set", help);
            }
        };
        let kind = self.variables[slot].kind.clone();
        Ok(ActionKind::Set { slot, player, value: self.value(value, &kind)? })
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
