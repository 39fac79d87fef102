//! Turns a model into a program, under some values of its options.
//!
//! Names and types are sound by now. What can still be wrong needs the board, a number or the moment.

mod actions;
mod decision;
mod declarations;
mod expressions;
mod fold;
mod places;
mod predicates;
mod set_up;
mod table;
mod words;

use rustc_hash::FxHashMap;

use super::{Foresight, Kind, Mark, Pits, Program, Ruleset, Table, Test, Uses, Value, Variable};
use crate::board::Way;
use crate::diagnostic::{Mistake, Span};
use crate::model::Model;
use crate::model::expr::{Expr, Type};
use crate::model::options::GameOption;
use crate::syntax::ast;
use crate::syntax::moment::Moment;

/// The declaration of one kind, if the model has it.
macro_rules! declared {
    ($lowerer:expr, $pattern:pat => $parts:expr) => {
        $lowerer.model.declarations.iter().find_map(|declaration| match &declaration.item {
            $pattern => Some(($parts, declaration.span)),
            _ => None,
        })
    };
}
use declared;

/// A mistake that has been recorded already.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Lowered<T> = Result<T, Reported>;

/// The conditions that the options decide once and for all.
pub(crate) type Settled = FxHashMap<Span, bool>;

/// Where an expression stands, which decides what it may speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    /// Declarations about the board, before there is a position.
    SetUp,
    /// A position with no move under way.
    Position,
    Example,
    Rule(Moment),
    /// Inside `afterwards`.
    LookAhead,
    /// Inside `could move so that`.
    Reply,
    /// A definition, checked on its own.
    Anywhere,
}

struct Lowerer<'a> {
    model: &'a Model,
    options: &'a [GameOption],
    table: Option<Table>,
    variables: Vec<Variable>,
    marks: Vec<Mark>,
    kinds: Vec<Kind>,
    /// The direction in the `sow` line, if that is always the same.
    usual_way: Option<Way>,

    context: Context,
    pit_is_bound: bool,
    may_ask_way: bool,
    in_tense: bool,
    /// Each has the slot of its place here.
    locals: Vec<String>,

    uses: Uses,
    /// Whether the expression in hand differs from one move to another.
    sees_move: bool,
    foresight: Foresight,
    /// The position is fixed already, so nothing can be added to it.
    is_outside: bool,
    depth: usize,
    words: usize,
    /// How often the expression in hand may be worked out at one moment, and the sum of that.
    repeats: u64,
    steps: u64,
    score_steps: u64,

    settled: Settled,
    mistakes: Vec<Mistake>,
}

/// `mistakes` are those that the model came with.
pub(super) fn lower(
    model: &Model,
    options: &[GameOption],
    mistakes: Vec<Mistake>,
) -> Result<(Program, Settled), Vec<Mistake>> {
    let mut lowerer = Lowerer { mistakes, ..Lowerer::new(model, options) };
    let program = lowerer.program();
    if options.iter().map(|it| &it.value).eq(model.options.iter().map(|it| &it.value)) {
        for test in &model.expectations {
            let _ = lowerer.within(Context::Example, |it| it.test(test));
        }
    }
    match program {
        Ok(program) if lowerer.mistakes.is_empty() => Ok((program, lowerer.settled)),
        _ => Err(lowerer.mistakes),
    }
}

/// Lowers what an example or a claim says of finished rules. It may speak of what its context knows.
#[derive(Clone, Copy)]
pub(crate) struct Outside<'a> {
    pub(crate) rules: &'a Ruleset,
    context: Context,
}

impl Ruleset {
    pub(crate) fn at(&self, context: Context) -> Outside<'_> {
        Outside { rules: self, context }
    }
}

impl Outside<'_> {
    fn lower<T>(
        self,
        written: &ast::Expr,
        wanted: Type,
        lower: impl FnOnce(&mut Lowerer, &Expr) -> Lowered<T>,
    ) -> Result<T, Vec<Mistake>> {
        let Ruleset { model, options, program, .. } = self.rules;
        let (expr, mistakes) = model.check(written, &wanted);
        let mut lowerer = Lowerer {
            table: Some(program.table.clone()),
            variables: program.variables.clone(),
            marks: program.marks.clone(),
            kinds: program.kinds.clone(),
            usual_way: program.way.fixed().and_then(|way| Way::BOTH.get(way as usize).copied()),
            context: self.context,
            score_steps: 1,
            is_outside: true,
            mistakes,
            ..Lowerer::new(model, options)
        };
        let lowered = lower(&mut lowerer, &expr).ok();
        lowered.filter(|_| lowerer.mistakes.is_empty()).ok_or(lowerer.mistakes)
    }

    pub(crate) fn test(self, written: &ast::Expr) -> Result<Test, Vec<Mistake>> {
        self.lower(written, Type::Truth, |it, expr| it.test(expr))
    }

    pub(crate) fn value(self, written: &ast::Expr, ty: Type) -> Result<Value, Vec<Mistake>> {
        self.lower(written, ty, |it, expr| it.value(expr))
    }

    pub(crate) fn places(self, written: &ast::Expr) -> Result<Pits, Vec<Mistake>> {
        self.lower(written, Type::Places, |it, expr| it.pits(expr))
    }
}

impl<'a> Lowerer<'a> {
    fn new(model: &'a Model, options: &'a [GameOption]) -> Lowerer<'a> {
        Lowerer {
            model,
            options,
            table: None,
            variables: Vec::new(),
            marks: Vec::new(),
            kinds: Vec::new(),
            usual_way: None,
            context: Context::SetUp,
            pit_is_bound: false,
            may_ask_way: false,
            in_tense: false,
            locals: Vec::new(),
            uses: Uses::default(),
            sees_move: false,
            foresight: Foresight::default(),
            is_outside: false,
            depth: 0,
            words: 0,
            repeats: 1,
            steps: 0,
            score_steps: 0,
            settled: Settled::default(),
            mistakes: Vec::new(),
        }
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>, help: &str) -> Lowered<T> {
        self.mistakes.push(Mistake::new(span, message).help(help));
        Err(Reported)
    }

    fn table(&mut self, span: Span) -> Lowered<&Table> {
        if self.table.is_none() {
            return self.fail(span, "the board is not known yet here", "use a number or an option");
        }
        self.table.as_ref().ok_or(Reported)
    }

    fn seats(&self) -> usize {
        self.table.as_ref().map_or(2, |table| table.grid.seats)
    }

    fn mover(&self) -> Value {
        Value::mover(self.seats())
    }

    /// Refuses what makes sense only between two players.
    fn for_two(&mut self, span: Span, what: &str, help: &str) -> Lowered<()> {
        match self.seats() {
            2 => Ok(()),
            seats => self.fail(span, format!("{what} in a game for {seats} players"), help),
        }
    }

    fn within<T>(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let lowered = lower(self);
        self.context = outer;
        lowered
    }

    /// Lowers something in which `pit` has a meaning.
    fn of_pit<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.pit_is_bound, true);
        let lowered = lower(self);
        self.pit_is_bound = outer;
        lowered
    }

    /// Lowers something that is worked out up to `times` times.
    fn repeated<T>(&mut self, times: usize, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.repeats;
        self.repeats = outer.saturating_mul(times.max(1) as u64);
        let lowered = lower(self);
        self.repeats = outer;
        lowered
    }

    fn for_every_pit<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let pits = self.table.as_ref().map_or(1, |table| table.grid.pits());
        self.repeated(pits, |it| it.of_pit(lower))
    }

    /// Checks something that the options may have switched off, and forgets what it then uses.
    fn unless_dead<T>(&mut self, dead: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.uses;
        let lowered = lower(self);
        if dead {
            self.uses = before;
        }
        lowered
    }
}
