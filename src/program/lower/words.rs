//! What the language's own words come to, and at which moments they have a meaning.

use super::expressions::Term;
use super::{Context, Lowered, Lowerer, Reported};
use crate::board::{ByPlayer, Cell, PitList, Player};
use crate::diagnostic::Span;

use crate::model::expr::Expr;
use crate::model::words::{BuiltIn, Member};
use crate::program::{EITHER_WAY, Fact, NOTHING, Pits, Tense, Test, Type, Value};
use crate::syntax::ast::{ActionKind, Arithmetic, has_action};
use crate::syntax::moment::Moment;

impl Lowerer<'_> {
    /// Refuses a word that speaks of a move, at a moment before `from` or after the move.
    pub(super) fn during_move(&mut self, name: &str, from: Moment, span: Span) -> Lowered<()> {
        self.sees_move = true;
        match self.context {
            Context::LookAhead | Context::Reply | Context::Anywhere => Ok(()),
            Context::Rule(moment) if (from..=Moment::AfterMoving).contains(&moment) => Ok(()),
            Context::Rule(Moment::BeforeMoving) => {
                let help = "the pit that would be played is `origin`; to look at the move's outcome, put `afterwards` before the condition";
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
            Opponent => self.one_opponent(span),
            East | West | Centre
                if Player::named(name).is_some_and(|it| it.index() >= self.seats()) =>
            {
                let help =
                    "the players are south, north, east, west and centre, as far as `players` says";
                self.fail(span, format!("nobody sits {name} in this game"), help)
            }
            NextMover
                if !matches!(
                    self.context,
                    Context::Rule(Moment::BetweenMoves | Moment::OnRepetition) | Context::Anywhere
                ) =>
            {
                let help = "write `mover`, or `player after mover`";
                self.fail(span, "`next mover` is known only between moves", help)
            }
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
        self.uses.round_number |= word == RoundNumber;
        self.uses.origin |= word == Origin;
        self.uses.lap_start |= word == LapStart;
        self.uses.captured |= word == Captured;
        let is_pair = self.seats() == 2;
        Ok(Term::Single(match word {
            True | False => return Ok(Term::Truth(Test::Fixed(word == True))),
            Endless => return Ok(Term::of(&Type::Truth, Value::Fact(Fact::Endless))),
            Board => {
                let orders = self.table(span)?.tracks.orders.clone();
                return Ok(Term::Group(Pits::of_mover(orders)));
            }
            SownPits => return Ok(Term::Group(Pits::Sown)),
            ClaimedPits => return Ok(Term::Group(Pits::Claimed)),
            ClosedPits => return Ok(Term::Group(Pits::Closed)),
            Racing => return Ok(Term::of(&Type::Truth, Value::Fact(Fact::Racing))),
            Mover => self.mover(),
            NextMover => Value::Fact(Fact::ToMove),
            Opponent => self.mover().other(),
            South | Anticlockwise => Value::Fixed(0),
            North | Clockwise => Value::Fixed(1),
            East => Value::Fixed(2),
            West => Value::Fixed(3),
            Centre => Value::Fixed(4),
            Nobody | Nowhere => Value::Fixed(NOTHING),
            Leader => Value::Fact(Fact::Leader),
            Trailer if is_pair => Value::Fact(Fact::Leader).other(),
            Trailer => Value::Fact(Fact::Trailer),
            Winner => Value::Fact(Fact::RoundWinner),
            Loser => Value::Fact(Fact::RoundLoser),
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
            TotalWorth if self.kinds.is_empty() => Value::Fact(Fact::TotalSeeds),
            TotalWorth => {
                let extra =
                    self.kinds.iter().map(|it| (it.worth - 1) * it.seeds.len() as i32).sum();
                let total = Value::Fact(Fact::TotalSeeds).into();
                Value::Arithmetic(Arithmetic::Add, total, Value::Fixed(extra).into())
            }
            MoveNumber => Value::Fact(Fact::MoveNumber),
            TurnNumber => Value::TurnNumber(self.mover().into()),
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
        self.steps = self
            .steps
            .saturating_add(self.repeats.saturating_mul(self.seats() as u64 * self.score_steps));
        Ok(())
    }

    /// Whether any rule, at a moment that passes the test, has such an action.
    pub(super) fn has_action(
        &self,
        at: fn(Moment) -> bool,
        wanted: fn(&ActionKind<Expr>) -> bool,
    ) -> bool {
        self.model
            .rules
            .iter()
            .any(|rule| at(rule.item.moment) && has_action(&rule.item.body, &wanted))
    }

    fn one_opponent(&mut self, span: Span) -> Lowered<()> {
        let help = "write `player after mover`, or `owner of last`. `opponent's side`, `opponent's claims` \
                    and `opponent is stuck` speak of all the others together";
        self.for_two(span, "it is not clear which opponent is meant", help)
    }

    /// One player, or for `opponent` all the others.
    pub(super) fn players(&mut self, player: &Expr) -> Lowered<Vec<Value>> {
        let seats = self.seats();
        if !player.is(BuiltIn::Opponent) || seats == 2 {
            return Ok(vec![self.value(player)?]);
        }
        let later = |turns| Value::each(ByPlayer::new(seats, |it| it.later(turns, seats) as i32));
        Ok((1..seats).map(later).collect())
    }

    fn direction(&mut self, span: Span) -> Lowered<Value> {
        let usual = self.usual_way.map(|way| Value::Fixed(way as i32));
        let turns_at = |at| self.has_action(at, |action| matches!(action, ActionKind::Go(_)));
        match (self.context, usual) {
            (Context::Rule(Moment::BeforeMoving), usual) => {
                if let Some(usual) = usual.filter(|_| !turns_at(|at| at == Moment::OnStarting)) {
                    return Ok(usual);
                }
                (self.sees_move, self.uses.first_direction) = (true, true);
                self.foresight.sees_outcome = true;
                Ok(Value::At(Tense::Afterwards, Box::new(Value::Fact(Fact::FirstDirection))))
            }
            (_, Some(usual)) if !turns_at(|_| true) => Ok(usual),
            (Context::LookAhead | Context::Reply | Context::Anywhere, _) => {
                Ok(Value::Fact(Fact::Direction))
            }
            (Context::Rule(moment), _) if moment.knows_move() => Ok(Value::Fact(Fact::Direction)),
            (_, Some(usual)) => Ok(usual),
            _ => {
                let help = "say `clockwise` or `anticlockwise`, as in `pit 1 clockwise from A`";
                self.fail(span, "no direction of sowing is known at this moment", help)
            }
        }
    }

    pub(super) fn member(&mut self, player: &Expr, member: Member, whole: &Expr) -> Lowered<Term> {
        let span = whole.span;
        if let Member::Side | Member::Claims = member {
            let mut groups = Vec::new();
            for player in self.players(player)? {
                groups.push(if member == Member::Side {
                    self.side(player, span)?
                } else {
                    Pits::Claims(player.into())
                });
            }
            return groups.into_iter().reduce(Pits::union).map(Term::Group).ok_or(Reported);
        }
        let (player, grid) = (self.value(player)?, self.table(span)?.grid);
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
            Member::Side | Member::Claims => return Err(Reported),
            Member::Store => Term::Single(player.store()),
            Member::Reserve => {
                self.for_two(
                    span,
                    "there are no reserves",
                    "keep the seeds in the store, or in a pit off the track",
                )?;
                Term::Single(
                    player.lookup(Player::PAIR.map(|it| Value::cell(grid.reserve(it))), NOTHING),
                )
            }
            Member::RoundsWon => {
                Term::Single(Value::PlayersVariable(self.rounds_won(span)?, player.into()))
            }
            Member::Score => {
                self.count_scoring(span)?;
                Term::Single(Value::Score(Box::new(player)))
            }
            Member::Opponent => self.one_opponent(span).map(|()| Term::Single(player.other()))?,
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
