//! Checks a draft for sense and turns it into a program.

mod actions;
pub(crate) mod claims;
mod declarations;
mod expressions;
mod fold;
mod names;
mod places;
mod predicates;
mod terms;

use rustc_hash::{FxHashMap, FxHashSet};

use self::terms::Term;
use super::{Mark, Program, Table, Test, Uses, Variable};
use crate::board::Way;
use crate::diagnostic::Mistake;
use crate::diagnostic::Span;
use crate::model::document::Document;
use crate::model::options::GameOption;
use crate::syntax::ast::{Expectation, Expr, Step};
use crate::syntax::moment::Moment;

/// A mistake that has been recorded already.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Lowered<T> = Result<T, Reported>;

/// What the options decide once and for all.
#[derive(Debug, Default)]
pub(crate) struct Settled {
    pub(crate) conditions: FxHashMap<Span, bool>,
    pub(crate) options_used: FxHashSet<String>,
}

/// Where an expression stands, which decides what it may speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Context {
    /// Declarations about the board, before there is a position.
    SetUp,
    /// A position with no move under way.
    Position,
    Example,
    Rule(Moment),
    /// Inside `afterwards`.
    LookAhead,
    /// A definition, checked on its own.
    Anywhere,
}

struct Lowerer<'a> {
    document: &'a Document,
    options: &'a [GameOption],
    table: Option<Table>,
    variables: Vec<Variable>,
    marks: Vec<Mark>,
    /// The direction in the `sow` line, if that is always the same.
    usual_way: Option<Way>,

    context: Context,
    pit_is_bound: bool,
    may_ask_way: bool,
    in_tense: bool,
    /// A name whose value had a mistake is kept without one.
    locals: Vec<(String, Option<Term>)>,
    /// The definitions being written out, outermost first.
    expanding: Vec<&'a str>,

    uses: Uses,
    /// Whether the expression in hand differs from one move to another.
    sees_move: bool,
    depth: usize,
    words: usize,
    /// How often the expression in hand may be worked out at one moment, and the sum of that.
    repeats: u64,
    steps: u64,
    score_steps: u64,

    settled: Settled,
    mistakes: Vec<Mistake>,
}

/// Lowers a draft under these values of its options.
pub(crate) fn lower(
    document: &Document,
    options: &[GameOption],
    with_examples: bool,
) -> Result<(Program, Settled), Vec<Mistake>> {
    let mut lowerer = Lowerer::new(document, options);
    lowerer.mistakes.clone_from(&document.mistakes);
    let program = if document.orphaned { Err(Reported) } else { lowerer.program() };
    if with_examples && lowerer.table.is_some() {
        let examples = document.examples.iter().filter(|example| example.options.is_empty());
        for step in examples.flat_map(|example| &example.steps) {
            if let Step::Expect(Expectation::True(expr), _) = step {
                let _ = lowerer.within(Context::Example, |it| it.test(expr));
            }
        }
    }
    match program {
        Ok(program) if lowerer.mistakes.is_empty() => Ok((program, lowerer.settled)),
        _ => Err(lowerer.mistakes),
    }
}

/// Lowers something said of a position of a finished program.
pub(crate) fn lower_test(
    document: &Document,
    options: &[GameOption],
    program: &Program,
    expr: &Expr,
) -> Result<Test, Vec<Mistake>> {
    let mut lowerer = Lowerer::beside(document, options, program);
    lowerer.test(expr).map_err(|Reported| lowerer.mistakes)
}

impl<'a> Lowerer<'a> {
    /// For expressions that are no part of a program, but speak of it.
    fn beside(document: &'a Document, options: &'a [GameOption], program: &Program) -> Lowerer<'a> {
        Lowerer {
            table: Some(program.table.clone()),
            variables: program.variables.clone(),
            marks: program.marks.clone(),
            usual_way: program.way.fixed().and_then(|way| Way::BOTH.get(way as usize).copied()),
            context: Context::Example,
            score_steps: 1,
            ..Lowerer::new(document, options)
        }
    }

    fn new(document: &'a Document, options: &'a [GameOption]) -> Lowerer<'a> {
        Lowerer {
            document,
            options,
            table: None,
            variables: Vec::new(),
            marks: Vec::new(),
            usual_way: None,
            context: Context::SetUp,
            pit_is_bound: false,
            may_ask_way: false,
            in_tense: false,
            locals: Vec::new(),
            expanding: Vec::new(),
            uses: Uses::default(),
            sees_move: false,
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
