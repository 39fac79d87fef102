//! What can be said of a thing: `is`, `is in`, `holds`, `held` and `was empty`.

use super::terms::Term;
use super::{Context, Lowered, Lowerer};
use crate::diagnostic::Span;
use crate::program::{Bounds, Counter, Counts, Fact, Kind, Pits, Test, Value};
use crate::syntax::ast::{Arithmetic, Count, Expr, Predicate, PredicateKind, Quantifier};
use crate::syntax::moment::Moment;

impl Lowerer<'_> {
    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        pits: &Expr,
        predicate: &Predicate,
    ) -> Lowered<Test> {
        let pit = Term::Single(Kind::Pit, Value::Fact(Fact::Pit));
        let test = self.for_every_pit(|it| it.predicate(pit, pits.span, predicate));
        let pits = Box::new(self.pits(pits)?);
        let any = |test: Test| Test::Any(Pits::Where(pits, Box::new(test)));
        Ok(match quantifier {
            Quantifier::Some => any(test?),
            Quantifier::No => any(test?).negated(),
            Quantifier::Every => any(test?.negated()).negated(),
        })
    }

    pub(super) fn predicate(&mut self, subject: Term, at: Span, said: &Predicate) -> Lowered<Test> {
        // Neither `is empty` nor `is not empty` is true of a pit that does not exist.
        let emptiness =
            if said.negated { Counts::between(1, i32::MAX) } else { Counts::between(0, 0) };
        let test = match &said.kind {
            PredicateKind::WasEmpty => return self.held(subject, at, emptiness),
            PredicateKind::Held(pattern) => {
                let counts = self.counts(pattern, true)?;
                self.held(subject, at, counts)?
            }
            PredicateKind::Holds(pattern) => {
                let (places, counts) = (self.need_places(subject, at), self.counts(pattern, true));
                match places? {
                    Pits::One(place) => Test::Holds(*place, counts?),
                    group => Test::Matches(Value::SeedsIn(Box::new(group)), counts?),
                }
            }
            PredicateKind::In(group) => match (subject, self.term(group)?) {
                (Term::Single(Kind::Pit, Value::Fact(Fact::Last)), group_term) => {
                    let fact = if group_term.is_pits() { Fact::Last } else { Fact::LastPlace };
                    Test::In(Value::Fact(fact), self.need_places(group_term, group.span)?)
                }
                (Term::Single(Kind::Pit, pit), pits) => {
                    Test::In(pit, self.need_pits(pits, group.span)?)
                }
                (other, _) => return self.mismatch(at, &other, "one pit"),
            },
            PredicateKind::Is(pattern) => match &pattern[..] {
                [Count::Exactly(word)]
                    if word.as_name() == Some("empty") && subject.is_places() =>
                {
                    match self.need_places(subject, at)? {
                        Pits::One(place) => return Ok(Test::Holds(*place, emptiness)),
                        group => Test::Empty(group),
                    }
                }
                pattern => self.is(subject, at, pattern)?,
            },
        };
        Ok(if said.negated { test.negated() } else { test })
    }

    fn held(&mut self, subject: Term, at: Span, counts: Counts) -> Lowered<Test> {
        if !matches!(subject, Term::Single(Kind::Pit, Value::Fact(Fact::Last))) {
            let message = "`was empty` and `held` are said only of `last`, before its latest seed";
            let help = "for how things stood before the move, write `beforehand origin holds 1`";
            return self.fail(at, message, help);
        }
        let in_pit = Test::Holds(Value::Fact(Fact::Last), Counts::between(0, i32::MAX));
        Ok(in_pit.and(Test::Matches(Value::Fact(Fact::Held), counts)))
    }

    fn is(&mut self, subject: Term, at: Span, pattern: &[Count]) -> Lowered<Test> {
        let (kind, value) = match subject.into_single() {
            Ok((Kind::Number, value)) => {
                return Ok(Test::matches(value, self.counts(pattern, false)?));
            }
            Ok((Kind::Counter(counter), value)) => {
                return self.counter_is(counter, value, at, pattern);
            }
            Ok(single) => single,
            Err(group) if matches!(pattern, [Count::Exactly(it)] if it.as_name().is_some()) => {
                return self.mismatch(at, &group, "one pit");
            }
            Err(_) => return self.holds_instead(at),
        };
        let [Count::Exactly(other)] = pattern else {
            if matches!(kind, Kind::Pit | Kind::Heap) {
                return self.holds_instead(at);
            }
            return self.mismatch(at, &Term::single(kind, value), "a number");
        };
        match (&kind, other.as_name()) {
            (Kind::Pit, Some("claimed")) => Ok(Test::In(value, Pits::Claimed)),
            (Kind::Pit, Some("closed")) => Ok(Test::In(value, Pits::Closed)),
            (Kind::Player, Some("stuck")) => self.stuck(value, other.span),
            (Kind::Pit, name) => {
                // A definition that speaks of `pit` names a kind of pit.
                let is_kind =
                    self.document.definitions.iter().any(|it| Some(&*it.item.0.text) == name);
                let bound = self.pit_is_bound;
                self.pit_is_bound |= is_kind;
                let term = self.term(other);
                self.pit_is_bound = bound;
                match term? {
                    Term::Truth(test) if is_kind => Ok(Test::Of(value, Box::new(test))),
                    Term::Pits(pits) if name.is_some() => Ok(Test::In(value, pits)),
                    Term::Single(Kind::Pit, pit) => Ok(Test::equal(value, pit)),
                    Term::Single(Kind::Number, _) => self.holds_instead(at),
                    Term::Pits(_) | Term::Single(Kind::Heap, _) => {
                        self.fail(other.span, "a pit cannot be this", "write `is in`")
                    }
                    term => self.mismatch(other.span, &term, "one pit"),
                }
            }
            (Kind::Heap, None) => self.holds_instead(at),
            _ => Ok(Test::equal(value, self.value(other, &kind)?)),
        }
    }

    fn holds_instead(&mut self, at: Span) -> Lowered<Test> {
        let help = "for its seeds, write `holds`, as in `own store holds at least 25`";
        self.fail(at, "this is a place, not a number", help)
    }

    fn stuck(&mut self, player: Value, span: Span) -> Lowered<Test> {
        // Finding moves runs the rules of a move, so those rules may not ask for it in turn.
        let allowed = match self.context {
            Context::Rule(moment) => moment >= Moment::AfterMoving && !self.in_tense,
            context => matches!(context, Context::Example | Context::Anywhere),
        };
        if !allowed || self.repeats > 4 {
            let help = "it can be asked from `after moving` onwards, and not once for each pit";
            return self.fail(span, "whether a player is stuck cannot be asked here", help);
        }
        Ok(Test::Stuck(player))
    }

    fn counter_is(
        &mut self,
        counter: Counter,
        value: Value,
        at: Span,
        said: &[Count],
    ) -> Lowered<Test> {
        let counts = self.counts(said, false)?;
        // From this number on the answer no longer changes, so counting can stop.
        let settled_from = counts.alternatives.iter().try_fold(1, |highest, bounds| {
            let (least, most) = (bounds.least.fixed()?, bounds.most.fixed()?);
            let edge = if most == i32::MAX { least } else { most + 1 };
            bounds.parity.is_none().then_some(edge.max(highest))
        });
        let Some(Ok(needed)) = settled_from.map(|number| u16::try_from(number - 1)) else {
            return self.mismatch(at, &Term::Single(Kind::Counter(counter), value), "a number");
        };
        let kept = match counter {
            Counter::Moves => &mut self.uses.moves,
            Counter::Turns => &mut self.uses.turns,
            Counter::Laps => &mut self.uses.laps,
        };
        *kept = needed.max(*kept);
        Ok(Test::Matches(value, counts))
    }

    /// An empty pit does not hold an even number `of_seeds`.
    fn counts(&mut self, pattern: &[Count], of_seeds: bool) -> Lowered<Counts> {
        let (lowest, highest) = (Value::Fixed(i32::MIN), Value::Fixed(i32::MAX));
        let mut alternatives = Vec::new();
        for count in pattern {
            let mut beside =
                |expr: &Expr, sign| match self.number(expr)?.combine(sign, Value::Fixed(1)) {
                    Some(value) => Ok(value),
                    None => self.fail(expr.span, "this number is too large", ""),
                };
            let (least, most) = match count {
                Count::MoreThan(expr) => (beside(expr, Arithmetic::Add)?, highest.clone()),
                Count::FewerThan(expr) => (lowest.clone(), beside(expr, Arithmetic::Subtract)?),
                Count::Exactly(expr) => (self.number(expr)?, self.number(expr)?),
                Count::AtLeast(expr) => (self.number(expr)?, highest.clone()),
                Count::AtMost(expr) => (lowest.clone(), self.number(expr)?),
                Count::Between(one, other) => {
                    (Value::Fixed(*one.min(other)), Value::Fixed(*one.max(other)))
                }
                Count::Even | Count::Odd if of_seeds => (Value::Fixed(1), highest.clone()),
                Count::Even | Count::Odd => (lowest.clone(), highest.clone()),
            };
            let parity = match count {
                Count::Even => Some(0),
                Count::Odd => Some(1),
                _ => None,
            };
            alternatives.push(Bounds { least, most, parity });
        }
        Ok(Counts::new(alternatives))
    }
}
