//! The tree of a file of claims, and how it is built.

use std::ops::RangeInclusive;

use super::ast::{Example, Expr, Word};
use super::expressions::expression;
use super::layout::{self, Line};
use super::node::{Node, Rule};
use super::statements::{example, nothing_under};
use crate::text::problem::Mistake;

/// What a stretch of a description says about how the game behaves.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) quote: Word,
    pub(crate) by_reader: bool,
    pub(crate) is_background: bool,
    pub(crate) is_optional: bool,
    /// Why it is set aside, if it is.
    pub(crate) aside: Option<String>,
    pub(crate) unread: Vec<String>,
    pub(crate) checks: Vec<Check>,
    /// Ways to take the sentence, of which a ruleset need follow only one.
    pub(crate) readings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub(crate) kind: CheckKind,
    /// The reading that it belongs to; `None` if to all.
    pub(crate) reading: Option<usize>,
}

/// Sizes that are alternatives. None at all stands for any.
pub(crate) type Sizes = Vec<RangeInclusive<usize>>;

#[derive(Clone, Debug)]
pub(crate) enum CheckKind {
    Board { rows: Sizes, columns: Sizes },
    Players(usize),
    Store { on_right: bool },
    Example(Example),
    Property(Box<Property>),
}

/// Whenever this, then that.
#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub(crate) hedge: Hedge,
    pub(crate) occasion: Occasion,
    /// It is tried only where play has gone round in a circle.
    pub(crate) on_repetition: bool,
    pub(crate) each_player: bool,
    pub(crate) guard: Option<Said>,
    pub(crate) exceptions: Vec<Effect>,
    pub(crate) mode: Mode,
    pub(crate) effect: Effect,
    /// Only positions where some legal move has the effect are cases.
    pub(crate) if_possible: bool,
}

/// How much a failure proves, where something not understood may make exceptions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hedge {
    Always,
    Usually,
    Perhaps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occasion {
    Start,
    Moving,
    Lifting,
    Dropping,
    Landing,
    BetweenMoves,
    RoundStart,
    GameEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Expect,
    Never,
    Sometimes,
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub(crate) verb: Verb,
    pub(crate) player: Option<Said>,
    /// The pits that it is done to, or the condition that is true.
    pub(crate) object: Option<Said>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Capture,
    /// So many seeds from each of the pits, and no more.
    CaptureSeeds(u16),
    /// At least so many of the pits.
    CapturePits(u16),
    NoCapture,
    Stored,
    Claim,
    Relay,
    Choice,
    MoveAgain,
    TurnEnds,
    Clockwise,
    Anticlockwise,
    OneByOne,
    SowInto,
    SowAlong,
    BeginIn,
    SowOnIn,
    TurnBack,
    LayOut,
    SetMove,
    Lot,
    Reach,
    Swap,
    Pass,
    PlayEnds,
    PlayGoesOn,
    /// The position has come up just so many times.
    Occurrence(u16),
    NewRound,
    Wins,
    Draw,
    Afterwards,
    IsTrue,
}

/// An expression with its text, which a draft copies.
#[derive(Clone, Debug)]
pub(crate) struct Said {
    pub(crate) expr: Expr,
    pub(crate) text: String,
}

const OCCASIONS: [(&str, Occasion); 9] = [
    ("at start", Occasion::Start),
    ("on moving", Occasion::Moving),
    ("on lifting", Occasion::Lifting),
    ("on dropping", Occasion::Dropping),
    ("on landing", Occasion::Landing),
    ("between moves", Occasion::BetweenMoves),
    ("on repetition", Occasion::BetweenMoves),
    ("at round start", Occasion::RoundStart),
    ("at game end", Occasion::GameEnd),
];

const VERBS: [(&str, Verb); 27] = [
    ("capture", Verb::Capture),
    ("captures are stored", Verb::Stored),
    ("claim", Verb::Claim),
    ("relay", Verb::Relay),
    ("relay from", Verb::Relay),
    ("choice", Verb::Choice),
    ("move again", Verb::MoveAgain),
    ("turn ends", Verb::TurnEnds),
    ("sow clockwise", Verb::Clockwise),
    ("sow anticlockwise", Verb::Anticlockwise),
    ("sow one by one", Verb::OneByOne),
    ("sow into", Verb::SowInto),
    ("begin in", Verb::BeginIn),
    ("sow along", Verb::SowAlong),
    ("sow on in", Verb::SowOnIn),
    ("turn back", Verb::TurnBack),
    ("lay out", Verb::LayOut),
    ("set move", Verb::SetMove),
    ("lot", Verb::Lot),
    ("reach", Verb::Reach),
    ("swap seats", Verb::Swap),
    ("pass", Verb::Pass),
    ("play ends", Verb::PlayEnds),
    ("play goes on", Verb::PlayGoesOn),
    ("capture nothing", Verb::NoCapture),
    ("new round", Verb::NewRound),
    ("draw", Verb::Draw),
];

impl Verb {
    /// Whether it can be seen on that occasion.
    fn suits(self, occasion: Occasion) -> bool {
        use Occasion::{BetweenMoves, Dropping, GameEnd, Landing, Lifting, Moving};
        let in_move = matches!(occasion, Moving | Lifting | Dropping | Landing);
        let after_move = occasion == BetweenMoves;
        match self {
            Verb::IsTrue => true,
            Verb::Clockwise | Verb::Anticlockwise | Verb::OneByOne => occasion == Lifting,
            Verb::SowInto | Verb::SowAlong | Verb::BeginIn => occasion == Lifting,
            Verb::Reach => matches!(occasion, Moving | Lifting),
            Verb::Relay | Verb::SowOnIn | Verb::TurnBack => occasion == Landing,
            Verb::SetMove => occasion == Moving,
            Verb::Lot => in_move || occasion == Occasion::RoundStart,
            Verb::LayOut => occasion == Occasion::Start,
            Verb::Wins | Verb::Draw => in_move || after_move || occasion == GameEnd,
            Verb::Capture | Verb::NoCapture | Verb::Pass => in_move || after_move,
            Verb::PlayEnds | Verb::PlayGoesOn | Verb::NewRound => in_move || after_move,
            Verb::Occurrence(_) => occasion == Occasion::BetweenMoves,
            _ => in_move,
        }
    }
}

/// Parses all that it can of a file, and records a mistake for every line that it cannot.
pub(crate) fn parse(file: usize, text: &str, mistakes: &mut Vec<Mistake>) -> Vec<Claim> {
    let mut claims = Vec::new();
    for line in layout::lines(file, text, mistakes) {
        let Some(node) = Node::parse(Rule::quote_line, &line, mistakes) else { continue };
        let mut parts = node.parts();
        let mut claim = Claim {
            quote: parts.one().quoted(),
            by_reader: parts.flag(Rule::by_reader),
            is_background: false,
            is_optional: false,
            aside: None,
            unread: Vec::new(),
            checks: Vec::new(),
            readings: Vec::new(),
        };
        let known = mistakes.len();
        line.children.iter().for_each(|child| add(&mut claim, child, None, mistakes));
        let is_excused = claim.is_background || claim.aside.is_some();
        if is_excused && !claim.checks.is_empty() {
            let message = "a sentence that is background or set aside can have no checks";
            mistakes.push(Mistake::new(claim.quote.span, message));
        } else if line.children.is_empty() && mistakes.len() == known {
            let help = "indent a fact, an example or a property below it, or `background`";
            mistakes.push(Mistake::new(claim.quote.span, "this claim says nothing").help(help));
        }
        claims.push(claim);
    }
    claims
}

fn add(claim: &mut Claim, line: &Line, reading: Option<usize>, mistakes: &mut Vec<Mistake>) {
    let Some(node) = Node::parse(Rule::claim_line, line, mistakes) else { return };
    let mut parts = node.parts();
    let mut check = |kind| claim.checks.push(Check { kind, reading });
    match node.rule() {
        Rule::property => {
            let found = properties(&node, line, mistakes);
            return found.into_iter().for_each(|it| check(CheckKind::Property(it.into())));
        }
        Rule::example => {
            let title = parts.one().quoted();
            return check(CheckKind::Example(example(title, line, &mut Vec::new(), mistakes)));
        }
        Rule::reading if reading.is_some() || line.children.is_empty() => {
            let message = "a reading needs checks indented below it, and holds no other reading";
            return mistakes.push(Mistake::new(node.span(), message));
        }
        Rule::reading => {
            let reading = Some(claim.readings.len());
            claim.readings.push(parts.one().quoted().text);
            return line.children.iter().for_each(|child| add(claim, child, reading, mistakes));
        }
        Rule::size => {
            check(CheckKind::Board { rows: sizes(&parts.one()), columns: sizes(&parts.one()) });
        }
        Rule::players => check(CheckKind::Players(parts.one().integer() as usize)),
        Rule::store_side => check(CheckKind::Store { on_right: parts.flag(Rule::right) }),
        Rule::aside => claim.aside = Some(parts.one().quoted().text),
        Rule::unread => claim.unread.push(parts.one().quoted().text),
        _ if node.lower() == "optional" => claim.is_optional = true,
        _ => claim.is_background = true,
    }
    nothing_under(line, mistakes);
}

fn sizes(node: &Node) -> Sizes {
    let range = |node: Node| {
        let ends: Vec<_> = node.parts().map(|end| end.integer() as usize).collect();
        let (first, last) = (ends[0], ends[ends.len() - 1]);
        first.min(last)..=first.max(last)
    };
    node.parts().map(range).collect()
}

fn said(node: Node) -> Said {
    Said { text: node.raw().into(), expr: expression(node) }
}

fn looked_up<T: Copy>(table: &[(&str, T)], node: &Node) -> T {
    let words = node.lower();
    table.iter().find(|it| it.0 == words).expect("the grammar has only these words").1
}

/// One property for each demand under the line.
fn properties(node: &Node, line: &Line, mistakes: &mut Vec<Mistake>) -> Vec<Property> {
    let mut parts = node.parts();
    let hedges = [("usually", Hedge::Usually), ("perhaps", Hedge::Perhaps)];
    let hedge = parts.optional(Rule::hedge).map_or(Hedge::Always, |it| looked_up(&hedges, &it));
    let when = parts.one();
    let occasion = looked_up(&OCCASIONS, &when);
    let on_repetition = when.lower() == "on repetition";
    let each_player = parts.flag(Rule::each_player);
    let guard = parts.next().map(|guard| said(guard.parts().one()));

    let (known, mut exceptions, mut demands) = (mistakes.len(), Vec::new(), Vec::new());
    for child in &line.children {
        let Some(node) = Node::parse(Rule::demand_line, child, mistakes) else { continue };
        nothing_under(child, mistakes);
        let mut parts = node.parts();
        let modes =
            [("expect", Mode::Expect), ("never", Mode::Never), ("sometimes", Mode::Sometimes)];
        let mode = parts.optional(Rule::mode).map(|it| looked_up(&modes, &it));
        let effect = effect(parts.one());
        if !effect.verb.suits(occasion) {
            let fitting = OCCASIONS.iter().filter(|it| effect.verb.suits(it.1)).map(|it| it.0);
            let message = format!("this cannot be seen `{}`", when.lower());
            let help = format!("put it under {}", crate::text::words::one_of(fitting));
            mistakes.push(Mistake::new(node.span(), message).help(help));
        }
        match mode {
            Some(mode) => demands.push((mode, effect, parts.flag(Rule::if_possible))),
            None => exceptions.push(effect),
        }
    }
    if demands.is_empty() && mistakes.len() == known {
        let help = "indent a line such as `expect capture last` below it";
        mistakes.push(Mistake::new(node.span(), "nothing is expected here").help(help));
    }
    let property = |(mode, effect, if_possible)| {
        let (guard, exceptions) = (guard.clone(), exceptions.clone());
        Property {
            hedge,
            occasion,
            on_repetition,
            each_player,
            guard,
            exceptions,
            mode,
            effect,
            if_possible,
        }
    };
    demands.into_iter().map(property).collect()
}

fn effect(node: Node) -> Effect {
    let mut parts = node.parts();
    let (verb, player, object) = match node.rule() {
        Rule::bare_effect => (looked_up(&VERBS, &node), None, None),
        Rule::pits_effect => (looked_up(&VERBS, &parts.one()), None, parts.next()),
        Rule::part_effect => {
            let number = parts.one().integer().try_into().unwrap_or(u16::MAX);
            let is_seeds = parts.one().lower() == "from";
            let verb = if is_seeds { Verb::CaptureSeeds } else { Verb::CapturePits };
            (verb(number), None, parts.next())
        }
        Rule::nth_effect => {
            (Verb::Occurrence(parts.one().integer().try_into().unwrap_or(u16::MAX)), None, None)
        }
        Rule::later_effect => (Verb::Afterwards, None, parts.next()),
        Rule::players_effect => match (parts.next(), parts.optional_expression()) {
            (player, None) => (Verb::Wins, player, None),
            (player, pits) => (Verb::Capture, player, pits),
        },
        _ => (Verb::IsTrue, None, Some(node)),
    };
    Effect { verb, player: player.map(said), object: object.map(said) }
}
