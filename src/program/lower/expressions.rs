//! Gives an expression its type: logic, arithmetic and time. Names and places have their own files.

use super::terms::Term;
use super::{Context, Lowered, Lowerer, Reported};
use crate::limits;
use crate::program::{Kind, Pits, Tense, Test, Value};
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::moment::Moment;

impl Lowerer<'_> {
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
            self.settled.conditions.insert(expr.span, truth);
            self.uses = used;
        }
        term
    }

    fn compose(&mut self, expr: &Expr) -> Lowered<Term> {
        let span = expr.span;
        Ok(match &*expr.kind {
            ExprKind::Number(number) => Term::Single(Kind::Number, Value::Fixed(*number)),
            ExprKind::Name(name) => self.name(name, span)?,
            ExprKind::PitName(name) => self.pit_name(name, span)?,
            ExprKind::Member(player, member) => self.member(player, member)?,
            ExprKind::Row(player, number) => {
                let player = self.player(player)?;
                self.row(player, i64::from(*number) - 1, span)?
            }
            ExprKind::Prefix(prefix, operand) => self.prefixed(*prefix, operand)?,
            ExprKind::Numbered(ranges, pits) => self.numbered(ranges, pits)?,
            ExprKind::Step { count, way, from } => self.step(count.as_ref(), way, from)?,
            ExprKind::Run { way, from, stride, whilst } => {
                self.run(way, from, *stride, whilst.as_ref())?
            }
            ExprKind::Arithmetic(sign, left, right) => {
                let (left, right) = (self.number(left), self.number(right));
                match left?.combine(*sign, right?) {
                    Some(value) => Term::Single(Kind::Number, value),
                    None => return self.fail(span, "this divides by zero or is too large", ""),
                }
            }
            ExprKind::And(left, right) => self.and(left, right)?,
            ExprKind::Or(left, right) => {
                let (left, right) = (self.test(left), self.test(right));
                Term::Truth(left?.or(right?))
            }
            ExprKind::Except(left, right) => {
                let (left, right) = (self.pits(left), self.pits(right));
                Term::Pits(left?.except(right?))
            }
            ExprKind::Where(pits, test) => {
                let (pits, test) = (self.pits(pits), self.for_every_pit(|it| it.test(test)));
                Term::Pits(Pits::Where(Box::new(pits?), Box::new(test?)))
            }
            ExprKind::Not(test) => Term::Truth(self.test(test)?.negated()),
            ExprKind::Afterwards(inner) => self.in_tense(Tense::Afterwards, inner, expr)?,
            ExprKind::Beforehand(inner) => self.in_tense(Tense::Beforehand, inner, expr)?,
            ExprKind::Test(subject, predicate) => {
                let term = self.term(subject)?;
                Term::Truth(self.predicate(term, subject.span, predicate)?)
            }
            ExprKind::Quantified(quantifier, pits, predicate) => {
                Term::Truth(self.quantified(*quantifier, pits, predicate)?)
            }
            ExprKind::Conditional(test, then, otherwise) => {
                self.conditional(test, then, otherwise)?
            }
        })
    }

    /// `and` joins two conditions, or two groups of places.
    fn and(&mut self, left: &Expr, right: &Expr) -> Lowered<Term> {
        let (first, second) = (self.term(left), self.term(right));
        let (first, second) = (first?, second?);
        if !first.is_places() || matches!(second, Term::Truth(_)) {
            let (first, second) =
                (self.need_test(first, left.span), self.need_test(second, right.span));
            return Ok(Term::Truth(first?.and(second?)));
        }
        let group = if first.is_pits() && second.is_pits() { Term::Pits } else { Term::Places };
        Ok(group(self.need_places(first, left.span)?.union(self.need_places(second, right.span)?)))
    }

    fn conditional(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> Lowered<Term> {
        let may_ask = std::mem::take(&mut self.may_ask_way);
        let test = self.test(test);
        self.may_ask_way = may_ask;
        let first = self.term(then)?;
        match first.into_single() {
            Ok((kind @ Kind::Counter(_), value)) => {
                self.mismatch(then.span, &Term::Single(kind, value), "a number")
            }
            Ok((kind, first)) => {
                let second = self.value(otherwise, &kind)?;
                Ok(Term::single(kind, Value::choice(test?, first, second)))
            }
            Err(first) => {
                let (first, second) = (self.need_pits(first, then.span)?, self.pits(otherwise)?);
                Ok(Term::Pits(match test? {
                    Test::Fixed(true) => first,
                    Test::Fixed(false) => second,
                    test => Pits::If(Box::new(test), Box::new(first), Box::new(second)),
                }))
            }
        }
    }

    fn in_tense(&mut self, tense: Tense, inner: &Expr, whole: &Expr) -> Lowered<Term> {
        let context = match (tense, self.context) {
            (Tense::Afterwards, Context::Rule(Moment::BeforeMoving) | Context::Anywhere)
                if !self.in_tense =>
            {
                Context::LookAhead
            }
            (Tense::Afterwards, _) => {
                let message = "`afterwards` cannot be used here";
                let help = "it looks one move ahead, and only in a rule that is `before moving`";
                return self.fail(whole.span, message, help);
            }
            (Tense::Beforehand, Context::LookAhead | Context::Anywhere) => self.context,
            (Tense::Beforehand, Context::Rule(moment)) if moment.knows_move() => self.context,
            (Tense::Beforehand, _) => {
                let help = "it looks back to the start of a move, so a move must be under way";
                return self.fail(whole.span, "`beforehand` cannot be used here", help);
            }
        };
        self.sees_move = true;
        let outer = std::mem::replace(&mut self.in_tense, true);
        let term = self.within(context, |it| it.term(inner));
        self.in_tense = outer;
        match term? {
            Term::Truth(Test::Fixed(truth)) => Ok(Term::Truth(Test::Fixed(truth))),
            Term::Truth(test) => Ok(Term::Truth(Test::At(tense, Box::new(test)))),
            Term::Single(kind, value) => Ok(Term::Single(kind, Value::At(tense, Box::new(value)))),
            group => self.mismatch(inner.span, &group, "a condition"),
        }
    }
}
