//! Typed expressions, and the complaint when one is of the wrong type.

use super::{Lowered, Lowerer};
use crate::diagnostic::Span;
use crate::program::{Kind, Pits, Test, Value};
use crate::syntax::ast::Expr;
use crate::text::words::one_of;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Single(Kind, Value),
    Truth(Test),
    Pits(Pits),
    /// Pits together with stores, reserves or the hand.
    Places(Pits),
}

impl Term {
    pub(super) fn single(kind: Kind, value: Value) -> Term {
        match kind {
            Kind::Truth => Term::Truth(Test::equal(value, Value::Fixed(1))),
            kind => Term::Single(kind, value),
        }
    }

    /// As one integer, unless it is several places.
    pub(super) fn into_single(self) -> Result<(Kind, Value), Term> {
        match self {
            Term::Single(kind, value) => Ok((kind, value)),
            Term::Truth(test) => Ok((Kind::Truth, Value::truth(test))),
            several => Err(several),
        }
    }

    pub(super) fn is_pits(&self) -> bool {
        matches!(self, Term::Single(Kind::Pit, _) | Term::Pits(_))
    }

    pub(super) fn is_places(&self) -> bool {
        self.is_pits() || matches!(self, Term::Single(Kind::Heap, _) | Term::Places(_))
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Term::Single(kind, _) => kind.describe(),
            Term::Truth(_) => Kind::Truth.describe(),
            Term::Pits(_) => "a group of pits".into(),
            Term::Places(_) => "a group that includes a store".into(),
        }
    }
}

impl Kind {
    pub(crate) fn describe(&self) -> String {
        match self {
            Kind::Number => "a number",
            Kind::Truth => "a condition",
            Kind::Player => "a player",
            Kind::Way => "a direction",
            Kind::Pit => "one pit",
            Kind::Heap => "a store, a reserve or the hand",
            Kind::Counter(_) => "a count of moves, turns or laps",
            Kind::Word(words) => return format!("one of {}", one_of(words.iter())),
        }
        .into()
    }
}

impl Lowerer<'_> {
    pub(super) fn mismatch<T>(&mut self, span: Span, found: &Term, wanted: &str) -> Lowered<T> {
        let help = match (wanted, found) {
            (_, Term::Single(Kind::Counter(_), _)) => {
                "it can only be compared with a fixed number, as in `turn number is at most 2`"
            }
            ("a number", found) if found.is_places() => "for its seeds, write `seeds in …`",
            ("a condition", found) if found.is_places() => {
                "say something of it, as in `last holds 2` or `own row is empty`"
            }
            ("a condition", _) => "say something of it, as in `own score is more than 24`",
            ("one pit", Term::Pits(_)) => {
                "pick one with `first pit of …`, or test all with `every pit in …` or `some pit in …`"
            }
            (_, Term::Single(Kind::Heap, _)) => "stores are not pits",
            (_, Term::Single(Kind::Player, _)) => "name a player's things as in `opponent's side`",
            _ => "",
        };
        self.fail(span, format!("this is {}, but {wanted} is needed", found.describe()), help)
    }

    pub(super) fn value(&mut self, expr: &Expr, kind: &Kind) -> Lowered<Value> {
        if let (Kind::Word(words), Some(name)) = (kind, expr.as_name()) {
            if let Some(index) = words.iter().position(|word| word == name) {
                return Ok(Value::Fixed(index as i32));
            }
            if !self.knows(name) {
                let guess =
                    crate::text::words::did_you_mean(name, words.iter().map(String::as_str));
                return self.fail(
                    expr.span,
                    format!("`{name}` is not {}", kind.describe()),
                    &guess,
                );
            }
        }
        let term = self.term(expr)?;
        match term.clone().into_single() {
            Ok((found, value)) if found == *kind => Ok(value),
            _ => self.mismatch(expr.span, &term, &kind.describe()),
        }
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Lowered<Value> {
        self.value(expr, &Kind::Number)
    }

    pub(super) fn fixed_number(&mut self, expr: &Expr) -> Lowered<i32> {
        match self.number(expr)?.fixed() {
            Some(number) => Ok(number),
            None => self.fail(expr.span, "this number must be fixed", "use a number or an option"),
        }
    }

    pub(super) fn player(&mut self, expr: &Expr) -> Lowered<Value> {
        self.value(expr, &Kind::Player)
    }

    pub(super) fn pit(&mut self, expr: &Expr) -> Lowered<Value> {
        self.value(expr, &Kind::Pit)
    }

    /// A direction, or `either way`.
    pub(super) fn way_or_choice(&mut self, expr: &Expr) -> Lowered<Value> {
        self.may_ask_way = true;
        let way = self.value(expr, &Kind::Way);
        self.may_ask_way = false;
        way
    }

    pub(super) fn test(&mut self, expr: &Expr) -> Lowered<Test> {
        let term = self.term(expr)?;
        self.need_test(term, expr.span)
    }

    pub(super) fn need_test(&mut self, term: Term, span: Span) -> Lowered<Test> {
        match term {
            Term::Truth(test) => Ok(test),
            other => self.mismatch(span, &other, "a condition"),
        }
    }

    /// One pit, store, reserve or hand.
    pub(super) fn place(&mut self, expr: &Expr) -> Lowered<Value> {
        match self.term(expr)? {
            Term::Single(Kind::Pit | Kind::Heap, place) => Ok(place),
            other => self.mismatch(expr.span, &other, "one pit"),
        }
    }

    pub(super) fn places(&mut self, expr: &Expr) -> Lowered<Pits> {
        let term = self.term(expr)?;
        self.need_places(term, expr.span)
    }

    pub(super) fn need_places(&mut self, term: Term, span: Span) -> Lowered<Pits> {
        match term {
            Term::Single(Kind::Pit | Kind::Heap, place) => Ok(Pits::One(Box::new(place))),
            Term::Pits(pits) | Term::Places(pits) => Ok(pits),
            other => self.mismatch(span, &other, "a place that holds seeds"),
        }
    }

    pub(super) fn pits(&mut self, expr: &Expr) -> Lowered<Pits> {
        let term = self.term(expr)?;
        self.need_pits(term, expr.span)
    }

    pub(super) fn need_pits(&mut self, term: Term, span: Span) -> Lowered<Pits> {
        if !term.is_pits() {
            return self.mismatch(span, &term, "a pit or a group of pits");
        }
        self.need_places(term, span)
    }
}
