//! Lowers logic, arithmetic and time. Words, places and predicates have their own files.

use super::{Context, Lowered, Lowerer, Reported};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::expr::{Expr, ExprKind};
use crate::program::{Pits, Sort, Tense, Test, Type, Value};
use crate::syntax::moment::Moment;

/// An expression in one of the engine's three forms.
pub(super) enum Term {
    Single(Value),
    Truth(Test),
    Group(Pits),
}

impl Term {
    pub(super) fn of(ty: &Type, value: Value) -> Term {
        match (ty, value) {
            (Type::Truth, value) => Term::Truth(Test::equal(value, Value::Fixed(1))),
            (_, value) => Term::Single(value),
        }
    }
}

/// A term has another form than the one asked for only after a mistake in the model.
impl Lowerer<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Lowered<Value> {
        match self.term(expr)? {
            Term::Single(value) => Ok(value),
            Term::Truth(test) => Ok(Value::truth(test)),
            Term::Group(_) => Err(Reported),
        }
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Lowered<Test> {
        let Term::Truth(test) = self.term(expr)? else { return Err(Reported) };
        Ok(test)
    }

    pub(super) fn pits(&mut self, expr: &Expr) -> Lowered<Pits> {
        match self.term(expr)? {
            Term::Single(place) if expr.ty.is_places() => Ok(Pits::One(Box::new(place))),
            Term::Group(pits) => Ok(pits),
            _ => Err(Reported),
        }
    }

    pub(super) fn fixed_number(&mut self, expr: &Expr) -> Lowered<i32> {
        match self.value(expr)?.fixed() {
            Some(number) => Ok(number),
            None => self.fail(expr.span, "this number must be fixed", "use a number or an option"),
        }
    }

    /// A direction, or `either way`.
    pub(super) fn way_or_choice(&mut self, expr: &Expr) -> Lowered<Value> {
        self.may_ask_way = true;
        let way = self.value(expr);
        self.may_ask_way = false;
        way
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Lowered<Term> {
        self.words += 1;
        self.steps = self.steps.saturating_add(self.repeats);
        if self.words == limits::RULE_WORDS {
            let message = format!("written out, the rules pass {} words", limits::RULE_WORDS);
            return self.fail(expr.span, message, "");
        } else if self.words > limits::RULE_WORDS {
            return Err(Reported);
        } else if self.depth >= limits::EXPRESSION_DEPTH {
            let message = format!("this is nested more than {} deep", limits::EXPRESSION_DEPTH);
            return self.fail(expr.span, message, "");
        }
        let used = self.uses;
        self.depth += 1;
        let term = self.compose(expr);
        self.depth -= 1;
        if let Ok(Term::Truth(Test::Fixed(truth))) = term {
            self.settled.insert(expr.span, truth);
            self.uses = used;
        }
        term
    }

    fn compose(&mut self, expr: &Expr) -> Lowered<Term> {
        let Expr { ty, span, .. } = expr;
        Ok(match &*expr.kind {
            _ if *ty == Type::Invalid => return Err(Reported),
            ExprKind::Invalid | ExprKind::Players => return Err(Reported),
            ExprKind::Kind(_) => Term::Single(Value::Fixed(0)),
            ExprKind::Number(number) => Term::Single(Value::Fixed(*number)),
            ExprKind::Word(index) => Term::Single(Value::Fixed(*index as i32)),
            // Where it is a first value, the first of them is meant.
            ExprKind::Words => Term::Single(Value::Fixed(0)),
            ExprKind::BuiltIn(word) => self.built_in(*word, *span)?,
            ExprKind::Option(at) => Term::of(ty, Value::Fixed(self.options[*at].number())),
            ExprKind::Definition(at) => self.definition(*at, *span)?,
            ExprKind::Memory(at) if ty.is_group() => {
                Term::Group(Pits::Marked(self.slot(*at, *span)?))
            }
            ExprKind::Memory(at) => Term::of(ty, Value::Variable(self.slot(*at, *span)?)),
            ExprKind::Local(name) => {
                match self.locals.iter().position(|it| it == name).ok_or(Reported)? {
                    slot if ty.is_group() => Term::Group(Pits::Local(slot)),
                    slot => Term::of(ty, Value::Local(slot)),
                }
            }
            ExprKind::PitName(name) => Term::Single(self.pit_name(name, *span)?),
            ExprKind::Member(player, member) => self.member(player, *member, expr)?,
            ExprKind::Prefix(prefix, operand) => self.prefixed(*prefix, operand)?,
            ExprKind::Numbered(ranges, pits) => self.numbered(ranges, pits)?,
            ExprKind::Step { count, way, from } => {
                let count = count.as_ref().map_or(Ok(Value::Fixed(1)), |it| self.value(it));
                let (way, from) = (self.value(way), self.value(from));
                Term::Single(Value::Step {
                    count: count?.into(),
                    way: way?.into(),
                    from: from?.into(),
                })
            }
            ExprKind::Run { way, from, stride, whilst } => {
                let (way, from) = (self.value(way), self.value(from));
                let whilst = whilst.as_ref().map(|test| self.for_every_pit(|it| it.test(test)));
                let whilst = whilst.unwrap_or(Ok(Test::Fixed(true)))?.into();
                Term::Group(Pits::Run {
                    way: way?.into(),
                    from: from?.into(),
                    stride: *stride,
                    whilst,
                })
            }
            ExprKind::Arithmetic(sign, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                match left?.combine(*sign, right?) {
                    Some(value) => Term::Single(value),
                    None => return self.fail(*span, "this divides by zero or is too large", ""),
                }
            }
            ExprKind::And(left, right) if ty.is_group() => {
                let (left, right) = (self.pits(left), self.pits(right));
                Term::Group(left?.union(right?))
            }
            ExprKind::And(left, right) => {
                let (left, right) = (self.test(left), self.test(right));
                Term::Truth(left?.and(right?))
            }
            ExprKind::Or(left, right) => {
                let (left, right) = (self.test(left), self.test(right));
                Term::Truth(left?.or(right?))
            }
            ExprKind::Except(left, right) => {
                let (left, right) = (self.pits(left), self.pits(right));
                Term::Group(left?.except(right?))
            }
            ExprKind::Where(pits, test) => {
                let (pits, test) = (self.pits(pits), self.for_every_pit(|it| it.test(test)));
                Term::Group(Pits::Where(Box::new(pits?), Box::new(test?)))
            }
            ExprKind::Not(test) => Term::Truth(self.test(test)?.negated()),
            ExprKind::At(tense, inner) => self.in_tense(*tense, inner, *span)?,
            ExprKind::OfKind(kind, places) => {
                Term::Single(Value::OfSort(self.sort(Some(kind))?, self.pits(places)?.into()))
            }
            ExprKind::Fell(kind) => {
                self.during_move("last seed", Moment::OnDropping, *span)?;
                Term::Truth(Test::Fell(self.sort(Some(kind))?))
            }
            ExprKind::CouldCapture(player, pits) => {
                self.looks_at_replies(*span)?;
                Term::Truth(Test::CouldCapture(self.value(player)?, self.pits(pits)?))
            }
            ExprKind::CouldMove(player, test) => {
                self.looks_at_replies(*span)?;
                let (player, outer) =
                    (self.value(player), std::mem::replace(&mut self.in_tense, true));
                let test = self.within(Context::Reply, |it| it.test(test));
                self.in_tense = outer;
                Term::Truth(Test::CouldMove(player?, test?.into()))
            }
            ExprKind::Test(subject, said) => Term::Truth(self.predicate(subject, said)?),
            ExprKind::Quantified(quantifier, pits, said) => {
                Term::Truth(self.quantified(*quantifier, pits, said)?)
            }
            ExprKind::Conditional(test, then, otherwise) => {
                self.conditional(test, then, otherwise)?
            }
        })
    }

    pub(super) fn sort(&mut self, kind: Option<&Expr>) -> Lowered<Sort> {
        match kind.map(|it| &*it.kind) {
            None => Ok(Sort::Any),
            Some(ExprKind::Kind(None)) => Ok(Sort::Plain),
            Some(ExprKind::Kind(Some(at))) => Ok(Sort::Special(*at as u8)),
            Some(_) => Err(Reported),
        }
    }

    /// Finding replies runs the rules of a move, so those rules may not ask for replies in turn.
    fn looks_at_replies(&mut self, span: Span) -> Lowered<()> {
        self.foresight.sees_replies = true;
        match self.context {
            Context::Rule(moment)
                if moment == Moment::BeforeMoving || moment >= Moment::AfterMoving =>
            {
                Ok(())
            }
            Context::LookAhead | Context::Example | Context::Anywhere => Ok(()),
            _ => {
                let help = "it can be asked `before moving` and from `after moving` onwards, and not inside another `could`";
                self.fail(span, "what a player could do cannot be asked here", help)
            }
        }
    }

    /// It is written out wherever it is used, since what it may speak of depends on where that is.
    pub(super) fn definition(&mut self, at: usize, used_at: Span) -> Lowered<Term> {
        let (definition, known) = (&self.model.definitions[at].item, self.mistakes.len());
        let term = self.term(&definition.meaning);
        if self.context != Context::Anywhere && self.mistakes.len() == known + 1 {
            let line = self.model.sources[used_at.file].place(used_at).line;
            let hint = format!("`{}` is used on line {line}", definition.name.text);
            self.mistakes[known] = self.mistakes[known].clone().help(hint);
        }
        term
    }

    /// Where the position keeps a mark or a remembered value.
    pub(super) fn slot(&mut self, memory: usize, span: Span) -> Lowered<usize> {
        let name = &self.model.memories[memory].item.name.text;
        let mark = self.marks.iter().position(|it| it.name == *name);
        match mark.or_else(|| self.variables.iter().position(|it| it.name == *name)) {
            None if self.context == Context::SetUp => {
                self.fail(span, format!("`{name}` has no value before the game starts"), "")
            }
            slot => slot.ok_or(Reported),
        }
    }

    fn conditional(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> Lowered<Term> {
        let may_ask = std::mem::take(&mut self.may_ask_way);
        let test = self.test(test);
        self.may_ask_way = may_ask;
        if !then.ty.is_group() && !otherwise.ty.is_group() {
            let (first, second) = (self.value(then), self.value(otherwise));
            return Ok(Term::of(&then.ty, Value::choice(test?, first?, second?)));
        }
        let (first, second) = (self.pits(then), self.pits(otherwise));
        Ok(Term::Group(match (test?, first?, second?) {
            (Test::Fixed(true), pits, _) | (Test::Fixed(false), _, pits) => pits,
            (test, first, second) => Pits::If(test.into(), first.into(), second.into()),
        }))
    }

    fn in_tense(&mut self, tense: Tense, inner: &Expr, whole: Span) -> Lowered<Term> {
        let context = match (tense, self.context) {
            (Tense::Now, _) => return self.term(inner),
            (Tense::Afterwards, Context::Rule(Moment::BeforeMoving) | Context::Anywhere)
                if !self.in_tense =>
            {
                Context::LookAhead
            }
            (Tense::Afterwards, _) => {
                let help = "it looks one move ahead, and only in a rule that is `before moving`";
                return self.fail(whole, "`afterwards` cannot be used here", help);
            }
            (Tense::Beforehand, Context::LookAhead | Context::Reply | Context::Anywhere) => {
                self.context
            }
            (Tense::Beforehand, Context::Rule(moment)) if moment.knows_move() => self.context,
            (Tense::Beforehand, _) => {
                let help = "it looks back to the start of a move, so a move must be under way";
                return self.fail(whole, "`beforehand` cannot be used here", help);
            }
        };
        self.sees_move = true;
        self.foresight.sees_outcome |= matches!(tense, Tense::Afterwards);
        self.uses.beforehand |= matches!(tense, Tense::Beforehand);
        let outer = std::mem::replace(&mut self.in_tense, true);
        let term = self.within(context, |it| it.term(inner));
        self.in_tense = outer;
        Ok(match term? {
            Term::Truth(test @ Test::Fixed(_)) => Term::Truth(test),
            Term::Truth(test) => Term::Truth(Test::At(tense, Box::new(test))),
            Term::Single(value) => Term::Single(Value::At(tense, Box::new(value))),
            Term::Group(_) => return Err(Reported),
        })
    }
}
