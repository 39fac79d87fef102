//! Lowers the expressions of claims, which speak of a finished program at some moment.

use super::{Context, Lowered, Lowerer, Reported};
use crate::diagnostic::Mistake;
use crate::program::Ruleset;
use crate::program::{Pits, Test, Value};
use crate::syntax::ast::Expr;
use crate::syntax::moment::Moment;

/// What an expression may speak of is what a rule at this moment could.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a>(pub(crate) &'a Ruleset, pub(crate) Moment);

impl Setting<'_> {
    fn lower<T>(self, lower: impl FnOnce(&mut Lowerer) -> Lowered<T>) -> Result<T, Vec<Mistake>> {
        let Setting(rules, moment) = self;
        let mut lowerer = Lowerer::beside(&rules.document, &rules.options, &rules.program);
        lowerer.within(Context::Rule(moment), lower).map_err(|Reported| lowerer.mistakes)
    }

    pub(crate) fn test(self, expr: &Expr) -> Result<Test, Vec<Mistake>> {
        self.lower(|it| it.test(expr))
    }

    pub(crate) fn number(self, expr: &Expr) -> Result<Value, Vec<Mistake>> {
        self.lower(|it| it.number(expr))
    }

    pub(crate) fn player(self, expr: &Expr) -> Result<Value, Vec<Mistake>> {
        self.lower(|it| it.player(expr))
    }

    pub(crate) fn places(self, expr: &Expr) -> Result<Pits, Vec<Mistake>> {
        self.lower(|it| it.term(expr).and_then(|term| it.need_places(term, expr.span)))
    }
}
