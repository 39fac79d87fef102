//! What the language's own words come to, and at which moments they have a meaning.

use super::expressions::Term;
use super::{Context, Lowered, Lowerer};
use crate::board::{ByPlayer, Cell, PitList};
use crate::diagnostic::Span;
use crate::model::Action;
use crate::model::expr::Expr;
use crate::model::words::{BuiltIn, Member};
use crate::program::{EITHER_WAY, Fact, NOTHING, Pits, Tense, Test, Type, Value};
use crate::syntax::ast::ActionKind;
use crate::syntax::moment::Moment;

impl Lowerer<'_> {
    /// Refuses a word that speaks of a move, at a moment before `from` or after the move.
    fn during_move(&mut self, name: &str, from: Moment, span: Span) -> Lowered<()> {
        self.sees_move = true;
        match self.context {
            Context::LookAhead | Context::Anywhere => Ok(()),
            Context::Rule(moment) if (from..=Moment::AfterMoving).contains(&moment) => Ok(()),
            Context::Rule(Moment::BeforeMoving) => {
                let help = "to look at the move's outcome, put `afterwards` before the condition";
                self.fail(span, format!("`{name}` is not known before moving"), help)
            }
            _ => {
                let help = format!("it is known from `{}` to `after moving`", from.words());
                self.fail(span, format!("`{name}` is not known at this moment"), &help)
            }
        }
    }

    /// Refuses a word for the history of the game where no such history is kept.
    fn during_game(&mut self, name: &str, span: Span) -> Lowered<()> {
        if matches!(self.context, Context::SetUp | Context::Example) {
            return self.fail(span, format!("`{name}` is known only to rules"), "");
        }
        Ok(())
    }

    fn refuse_if_untimely(&mut self, word: BuiltIn, span: Span) -> Lowered<()> {
        use BuiltIn::*;
        let (name, is_anywhere) = (word.written(), self.context == Context::Anywhere);
        match word {
            Origin => self.during_move(name, Moment::BeforeMoving, span),
            Hand | Captured => self.during_move(name, Moment::AsAMove, span),
            Last | LapStart | LapNumber | SownPits | Endless => {
                self.during_move(name, Moment::OnLifting, span)
            }
            MoveNumber | TurnNumber | LastMover | Starter => self.during_game(name, span),
            Pit if !self.pit_is_bound => {
                let help = "`pit` is each pit in turn after `where`, `while` and `for each pit in`; \
                            the pit of the last seed is `last`, and the pit played is `origin`";
                self.fail(span, "it is not clear which pit is meant", help)
            }
            Winner | Loser
                if self.context != Context::Rule(Moment::BetweenRounds) && !is_anywhere =>
            {
                let message = format!("a round's `{name}` is known only between rounds");
                self.fail(span, message, "whoever is ahead now is `leader`, the other `trailer`")
            }
            Leader | Trailer | Winner | Loser => self.count_scoring(span),
            EitherWay if !self.may_ask_way && !is_anywhere => {
                self.fail(span, "`either way` goes only after `sow` or `go`", "")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn built_in(&mut self, word: BuiltIn, span: Span) -> Lowered<Term> {
        use BuiltIn::*;
        self.refuse_if_untimely(word, span)?;
        self.uses.last_mover |= word == LastMover;
        self.uses.sown |= word == SownPits;
        self.uses.starter |= word == Starter;
        Ok(Term::Single(match word {
            True | False => return Ok(Term::Truth(Test::Fixed(word == True))),
            Endless => return Ok(Term::of(&Type::Truth, Value::Fact(Fact::Endless))),
            Board => {
                let orders = self.table(span)?.tracks.orders.clone();
                return Ok(Term::Group(Pits::of_player(Value::MOVER, orders)));
            }
            SownPits => return Ok(Term::Group(Pits::Sown)),
            ClaimedPits => return Ok(Term::Group(Pits::Claimed)),
            ClosedPits => return Ok(Term::Group(Pits::Closed)),
            Mover => Value::MOVER,
            Opponent => Value::MOVER.other(),
            South | Anticlockwise => Value::Fixed(0),
            North | Clockwise => Value::Fixed(1),
            Nobody | Nowhere => Value::Fixed(NOTHING),
            Leader => Value::Fact(Fact::Leader),
            Trailer => Value::Fact(Fact::Leader).other(),
            Winner => Value::Fact(Fact::RoundWinner),
            Loser => Value::Fact(Fact::RoundWinner).other(),
            Starter => Value::Fact(Fact::Starter),
            LastMover => Value::Fact(Fact::LastMover),
            EitherWay => Value::Fixed(EITHER_WAY),
            Direction | Forward => self.direction(span)?,
            Backward => self.direction(span)?.other(),
            Pit => Value::Fact(Fact::Pit),
            Origin => Value::Fact(Fact::Origin),
            Last => Value::Fact(Fact::Last),
            LapStart => Value::Fact(Fact::LapStart),
            Hand => Value::Fixed(Cell::HAND.0.into()),
            Captured => Value::Fact(Fact::Captured),
            LapNumber => Value::Fact(Fact::LapNumber),
            RoundNumber => Value::Fact(Fact::RoundNumber),
            TotalSeeds => Value::Fact(Fact::TotalSeeds),
            MoveNumber => Value::Fact(Fact::MoveNumber),
            TurnNumber => Value::TurnNumber(Value::MOVER.into()),
        }))
    }

    /// A score may be any expression, so asking for one costs as much.
    fn count_scoring(&mut self, span: Span) -> Lowered<()> {
        if self.score_steps == 0 {
            return self.fail(
                span,
                "the score is not known yet here",
                "count seeds, as in `seeds in own store`",
            );
        }
        self.uses.more_than_margin = true;
        self.steps = self.steps.saturating_add(self.repeats.saturating_mul(2 * self.score_steps));
        Ok(())
    }

    /// Whether any rule, at a moment that passes the test, has such an action.
    fn has_action(&self, at: fn(Moment) -> bool, wanted: fn(&ActionKind<Expr>) -> bool) -> bool {
        fn search(actions: &[Action], wanted: fn(&ActionKind<Expr>) -> bool) -> bool {
            let has = |it: &Action| {
                wanted(&it.kind) || it.kind.bodies().iter().any(|it| search(it, wanted))
            };
            actions.iter().any(has)
        }
        self.model.rules.iter().any(|rule| at(rule.item.moment) && search(&rule.item.body, wanted))
    }

    fn direction(&mut self, span: Span) -> Lowered<Value> {
        let usual = self.usual_way.map(|way| Value::Fixed(way as i32));
        let turns_at = |at| self.has_action(at, |action| matches!(action, ActionKind::Go(_)));
        match (self.context, usual) {
            (Context::Rule(Moment::BeforeMoving), usual) => {
                if let Some(usual) = usual.filter(|_| !turns_at(|at| at == Moment::OnStarting)) {
                    return Ok(usual);
                }
                self.sees_move = true;
                Ok(Value::At(Tense::Afterwards, Box::new(Value::Fact(Fact::FirstDirection))))
            }
            (_, Some(usual)) if !turns_at(|_| true) => Ok(usual),
            (Context::LookAhead | Context::Anywhere, _) => Ok(Value::Fact(Fact::Direction)),
            (Context::Rule(moment), _) if moment.knows_move() => Ok(Value::Fact(Fact::Direction)),
            (_, Some(usual)) => Ok(usual),
            _ => {
                let help = "say `clockwise` or `anticlockwise`, as in `pit 1 clockwise from A`";
                self.fail(span, "no direction of sowing is known at this moment", help)
            }
        }
    }

    pub(super) fn member(&mut self, player: &Expr, member: Member, whole: &Expr) -> Lowered<Term> {
        let (player, span) = (self.value(player)?, whole.span);
        let grid = self.table(span)?.grid;
        self.uses.more_than_margin |= member == Member::Store && self.context != Context::SetUp;
        self.uses.reserves |= member == Member::Reserve;
        Ok(match member {
            Member::Row if grid.rows > 3 => {
                let help = "write `side` for all of them, or `inner row` or `outer row`";
                return self.fail(span, "each player has several rows on this board", help);
            }
            Member::MiddleRow if grid.rows % 2 == 0 => {
                return self.fail(span, "this board has no middle row", "");
            }
            Member::Row | Member::OuterRow => self.row(player, 0, span)?,
            Member::InnerRow => self.row(player, grid.depth() as i64 - 1, span)?,
            Member::MiddleRow => self.row(player, grid.rows as i64 / 2, span)?,
            Member::RowNumber(number) => self.row(player, i64::from(number) - 1, span)?,
            Member::Side => Term::Group(self.side(player, span)?),
            Member::Claims => Term::Group(Pits::Claims(Box::new(player))),
            Member::Store => Term::Single(player.heap(Cell::store)),
            Member::Reserve => Term::Single(player.heap(Cell::reserve)),
            Member::Score => {
                self.count_scoring(span)?;
                Term::Single(Value::Score(Box::new(player)))
            }
            Member::Opponent => Term::Single(player.other()),
            Member::TurnNumber => {
                self.during_game("turn number", span)?;
                Term::Single(Value::TurnNumber(Box::new(player)))
            }
            Member::Memory(at) => {
                Term::of(&whole.ty, Value::PlayersVariable(self.slot(at, span)?, player.into()))
            }
        })
    }

    pub(super) fn side(&mut self, player: Value, span: Span) -> Lowered<Pits> {
        let gives = self.has_action(|_| true, |action| matches!(action, ActionKind::Give { .. }));
        if gives && self.context != Context::SetUp {
            return Ok(Pits::Side(Box::new(player)));
        }
        let sides: ByPlayer<PitList> = self.table(span)?.sides.clone();
        Ok(Pits::of_player(player, sides))
    }
}
