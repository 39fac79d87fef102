//! What each name means, and at which moments it has a meaning.

use super::terms::Term;
use super::{Context, Lowered, Lowerer, Reported};
use crate::board::{Cell, PitList, Player};
use crate::diagnostic::Span;
use crate::model::options::{Allowed, GameOption, Setting};
use crate::program::{Counter, EITHER_WAY, Fact, Kind, NOTHING, Pits, Tense, Test, Value};
use crate::syntax::ast::{Action, ActionKind, Expr, Word};
use crate::syntax::moment::Moment;
use crate::text::words::{did_you_mean, near, one_of};

#[rustfmt::skip]
const BUILT_IN: [&str; 32] = [
    "true", "false", "mover", "opponent", "south", "north", "nobody", "leader", "trailer", "winner",
    "loser", "starter", "clockwise", "anticlockwise", "counterclockwise", "direction", "forward",
    "backward", "pit", "origin", "last", "nowhere", "hand", "board", "captured", "endless",
    "empty", "claimed", "closed", "stuck", "even", "odd",
];

/// Words that are kept from being names, since people will write them for these.
const SYNONYMS: [(&str, &str); 3] =
    [("counterclockwise", "anticlockwise"), ("even", "an even number"), ("odd", "an odd number")];

/// Words that start a phrase, and so would not be read as a name.
const PHRASE_WORDS: [&str; 10] = [
    "opposite",
    "behind",
    "facing",
    "reversed",
    "run",
    "afterwards",
    "beforehand",
    "every",
    "some",
    "no",
];

#[rustfmt::skip]
const MEMBERS: [&str; 11] = [
    "row", "inner row", "outer row", "middle row", "side", "store", "reserve", "claims", "score",
    "opponent", "turn number",
];

impl<'a> Lowerer<'a> {
    fn known_names(&self) -> impl Iterator<Item = &str> {
        let locals = self.locals.iter().map(|(name, _)| name.as_str());
        locals.chain(self.document.names().map(|name| name.text.as_str())).chain(BUILT_IN)
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.known_names().any(|known| known == name)
    }

    /// Refuses a name that the language already uses.
    pub(super) fn check_name(&mut self, name: &Word) -> Lowered<()> {
        let text = name.text.as_str();
        if BUILT_IN.contains(&text) || PHRASE_WORDS.contains(&text) || MEMBERS.contains(&text) {
            return self.fail(
                name.span,
                format!("`{text}` is a word of the language"),
                "use another name",
            );
        }
        if text.chars().skip(1).all(|c| c.is_ascii_digit()) {
            return self.fail(name.span, format!("`{text}` looks like a pit"), "use a whole word");
        }
        Ok(())
    }

    pub(super) fn name(&mut self, name: &str, span: Span) -> Lowered<Term> {
        if let Some((_, term)) = self.locals.iter().rev().find(|(local, _)| local == name) {
            return term.clone().ok_or(Reported);
        }
        if let Some(term) = self.built_in(name, span)? {
            return Ok(term);
        }
        if let Some(option) = self.options.iter().find(|option| option.name.text == name) {
            self.settled.options_used.insert(name.into());
            return Ok(option_term(option));
        }
        if let Some(definition) = self.document.definitions.iter().find(|it| it.item.0.text == name)
        {
            return self.expand(&definition.item, span);
        }
        if let Some(mark) = self.marks.iter().position(|mark| mark.name == name) {
            return Ok(Term::Pits(Pits::Marked(mark)));
        }
        if let Some(slot) = self.variables.iter().position(|variable| variable.name == name) {
            if self.variables[slot].owner.is_some() {
                let help = format!("write `own {name}` or `opponent's {name}`");
                return self.fail(span, format!("each player has a `{name}`: say whose"), &help);
            }
            return Ok(Term::single(self.variables[slot].kind.clone(), Value::Variable(slot)));
        }
        self.unknown(name, span)
    }

    fn unknown<T>(&mut self, name: &str, span: Span) -> Lowered<T> {
        if self.document.was_broken(name) {
            return Err(Reported);
        }
        if self.document.names().any(|known| known.text == name) {
            if self.context != Context::SetUp {
                return Err(Reported);
            }
            return self.fail(span, format!("`{name}` has no value before the game starts"), "");
        }
        let help = if MEMBERS.contains(&name) {
            format!("say whose, as in `own {name}` or `opponent's {name}`")
        } else if let Some((_, ours)) = SYNONYMS.iter().find(|it| it.0 == name) {
            format!("write `{ours}`")
        } else if PHRASE_WORDS[..4].contains(&name) {
            format!("say of what, as in `{name} last`")
        } else if self.document.sources[span.file].name == "blocks.sow" {
            format!("this building block needs an option or a definition called `{name}`")
        } else if near(name, self.known_names()).is_empty() {
            format!("give it a meaning with `option {name} = …` or `define {name} = …`")
        } else {
            did_you_mean(name, self.known_names())
        };
        self.fail(span, format!("`{name}` has no meaning here"), &help)
    }

    pub(super) fn expand(&mut self, definition: &'a (Word, Expr), span: Span) -> Lowered<Term> {
        let (name, meaning) = definition;
        if self.expanding.contains(&name.text.as_str()) {
            return self.fail(span, format!("`{}` is defined by way of itself", name.text), "");
        }
        self.expanding.push(&name.text);
        let locals = std::mem::take(&mut self.locals);
        let known = self.mistakes.len();
        let term = self.term(meaning);
        self.locals = locals;
        self.expanding.pop();
        if self.context != Context::Anywhere && self.mistakes.len() == known + 1 {
            let line = self.document.sources[span.file].place(span).line;
            let hint = format!("`{}` is used on line {line}", name.text);
            self.mistakes[known] = self.mistakes[known].clone().help(hint);
        }
        term
    }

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

    fn built_in(&mut self, name: &str, span: Span) -> Lowered<Option<Term>> {
        let fact = |kind, fact| Term::single(kind, Value::Fact(fact));
        let fixed = |kind, value| Term::Single(kind, Value::Fixed(value));
        match name {
            "origin" => self.during_move(name, Moment::BeforeMoving, span)?,
            "hand" | "captured" => self.during_move(name, Moment::AsAMove, span)?,
            "last" | "lap start" | "lap number" | "sown pits" | "endless" => {
                self.during_move(name, Moment::OnLifting, span)?;
            }
            "move number" | "turn number" | "last mover" | "starter" => {
                self.during_game(name, span)?
            }
            "pit" if !self.pit_is_bound => {
                let help = "`pit` is each pit in turn after `where`, `while` and `for each pit in`; \
                            the pit of the last seed is `last`, and the pit played is `origin`";
                return self.fail(span, "it is not clear which pit is meant", help);
            }
            "winner" | "loser"
                if !matches!(
                    self.context,
                    Context::Rule(Moment::BetweenRounds) | Context::Anywhere
                ) =>
            {
                let message = format!("a round's `{name}` is known only between rounds");
                return self.fail(
                    span,
                    message,
                    "whoever is ahead now is `leader`, the other `trailer`",
                );
            }
            "either way" if !self.may_ask_way && self.context != Context::Anywhere => {
                return self.fail(span, "`either way` goes only after `sow` or `go`", "");
            }
            "empty" | "claimed" | "closed" | "stuck" => {
                return self.fail(
                    span,
                    format!("`{name}` goes after `is`"),
                    "as in `last is empty`",
                );
            }
            _ => {}
        }
        self.uses.last_mover |= name == "last mover";
        self.uses.sown |= name == "sown pits";
        self.uses.starter |= name == "starter";
        Ok(Some(match name {
            "true" | "false" => Term::Truth(Test::Fixed(name == "true")),
            "mover" => Term::Single(Kind::Player, Value::MOVER),
            "opponent" => Term::Single(Kind::Player, Value::MOVER.other()),
            "south" => fixed(Kind::Player, 0),
            "north" => fixed(Kind::Player, 1),
            "nobody" => fixed(Kind::Player, NOTHING),
            "leader" | "trailer" | "winner" | "loser" => {
                self.count_scoring(span)?;
                let by_round = matches!(name, "winner" | "loser");
                let ahead = Value::Fact(if by_round { Fact::RoundWinner } else { Fact::Leader });
                let is_ahead = matches!(name, "leader" | "winner");
                Term::Single(Kind::Player, if is_ahead { ahead } else { ahead.other() })
            }
            "starter" => fact(Kind::Player, Fact::Starter),
            "last mover" => fact(Kind::Player, Fact::LastMover),
            "anticlockwise" => fixed(Kind::Way, 0),
            "clockwise" => fixed(Kind::Way, 1),
            "either way" => fixed(Kind::Way, EITHER_WAY),
            "direction" | "forward" => Term::Single(Kind::Way, self.direction(span)?),
            "backward" => Term::Single(Kind::Way, self.direction(span)?.other()),
            "pit" => fact(Kind::Pit, Fact::Pit),
            "origin" => fact(Kind::Pit, Fact::Origin),
            "last" => fact(Kind::Pit, Fact::Last),
            "lap start" => fact(Kind::Pit, Fact::LapStart),
            "nowhere" => fixed(Kind::Pit, NOTHING),
            "hand" => fixed(Kind::Heap, Cell::HAND.0.into()),
            "board" => {
                Term::Pits(Pits::of_player(Value::MOVER, self.table(span)?.tracks.orders.clone()))
            }
            "sown pits" => Term::Pits(Pits::Sown),
            "claimed pits" => Term::Pits(Pits::Claimed),
            "closed pits" => Term::Pits(Pits::Closed),
            "captured" => fact(Kind::Number, Fact::Captured),
            "lap number" => fact(Kind::Counter(Counter::Laps), Fact::LapNumber),
            "round number" => fact(Kind::Number, Fact::RoundNumber),
            "total seeds" => fact(Kind::Number, Fact::TotalSeeds),
            "move number" => fact(Kind::Counter(Counter::Moves), Fact::MoveNumber),
            "turn number" => {
                Term::Single(Kind::Counter(Counter::Turns), Value::TurnNumber(Value::MOVER.into()))
            }
            "endless" => fact(Kind::Truth, Fact::Endless),
            _ => return Ok(None),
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
    fn has_action(&self, at: fn(Moment) -> bool, wanted: fn(&ActionKind) -> bool) -> bool {
        fn search(actions: &[Action], wanted: fn(&ActionKind) -> bool) -> bool {
            actions.iter().any(|action| match &action.kind {
                ActionKind::If { then, otherwise, .. } => {
                    search(then, wanted) || search(otherwise, wanted)
                }
                ActionKind::ForPlayers(body)
                | ActionKind::ForPlayer { body, .. }
                | ActionKind::ForPits { body, .. }
                | ActionKind::Repeat { body, .. } => search(body, wanted),
                kind => wanted(kind),
            })
        }
        self.document
            .rules
            .iter()
            .any(|rule| at(rule.item.moment) && search(&rule.item.body, wanted))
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

    pub(super) fn member(&mut self, owner: &Expr, member: &Word) -> Lowered<Term> {
        let player = self.player(owner)?;
        let span = owner.span.to(member.span);
        let grid = self.table(span)?.grid;
        self.uses.more_than_margin |= member.text == "store" && self.context != Context::SetUp;
        Ok(match member.text.as_str() {
            "row" if grid.rows > 3 => {
                let help = "write `side` for all of them, or `inner row` or `outer row`";
                return self.fail(span, "each player has several rows on this board", help);
            }
            "middle row" if grid.rows % 2 == 0 => {
                return self.fail(span, "this board has no middle row", "");
            }
            "row" | "outer row" => self.row(player, 0, span)?,
            "inner row" => self.row(player, grid.depth() as i64 - 1, span)?,
            "middle row" => self.row(player, grid.rows as i64 / 2, span)?,
            "side" => Term::Pits(self.side(player, span)?),
            "claims" => Term::Pits(Pits::Claims(Box::new(player))),
            "store" => Term::Single(Kind::Heap, player.heap(Cell::store)),
            "reserve" => {
                self.uses.reserves = true;
                Term::Single(Kind::Heap, player.heap(Cell::reserve))
            }
            "score" => {
                self.count_scoring(span)?;
                Term::Single(Kind::Number, Value::Score(Box::new(player)))
            }
            "opponent" => Term::Single(Kind::Player, player.other()),
            "turn number" => {
                self.during_game("turn number", span)?;
                Term::Single(Kind::Counter(Counter::Turns), Value::TurnNumber(Box::new(player)))
            }
            _ => {
                let slot = self.players_variable(member)?;
                let kind = self.variables[slot].kind.clone();
                Term::single(kind, Value::PlayersVariable(slot, Box::new(player)))
            }
        })
    }

    pub(super) fn players_variable(&mut self, name: &Word) -> Lowered<usize> {
        let owned =
            || self.variables.iter().enumerate().filter(|(_, it)| it.owner == Some(Player::South));
        if let Some((slot, _)) = owned().find(|(_, variable)| variable.name == name.text) {
            return Ok(slot);
        }
        if self.document.was_broken(&name.text) {
            return Err(Reported);
        }
        let known = || MEMBERS.into_iter().chain(owned().map(|(_, it)| it.name.as_str()));
        let help = match did_you_mean(&name.text, known()) {
            guess if guess.is_empty() => format!("a player has a {}", one_of(known())),
            guess => guess,
        };
        self.fail(name.span, format!("a player has no `{}`", name.text), &help)
    }

    pub(super) fn side(&mut self, player: Value, span: Span) -> Lowered<Pits> {
        let gives = self.has_action(|_| true, |action| matches!(action, ActionKind::Give { .. }));
        if gives && self.context != Context::SetUp {
            return Ok(Pits::Side(Box::new(player)));
        }
        let sides: [PitList; 2] = self.table(span)?.sides.clone();
        Ok(Pits::of_player(player, sides))
    }
}

fn option_term(option: &GameOption) -> Term {
    match (&option.value, &option.allowed) {
        (Setting::Number(number), _) => Term::Single(Kind::Number, Value::Fixed(*number)),
        (Setting::Word(_), Allowed::Among(all)) => {
            let index = all.iter().position(|word| *word == option.value).unwrap_or_default();
            let words = all.iter().map(Setting::to_string).collect();
            Term::Single(Kind::Word(words), Value::Fixed(index as i32))
        }
        (setting, _) => Term::Truth(Test::Fixed(*setting == Setting::Truth(true))),
    }
}
