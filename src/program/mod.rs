//! A ruleset in the form that the engine runs.

pub(crate) mod doubts;
mod lower;
mod ruleset;
mod suggestions;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::lower::{Context, Outside};
pub use self::ruleset::Ruleset;
use crate::board::{ByPlayer, Cell, Grid, PitList, PitSet, Player, Tracks};
use crate::diagnostic::Span;
pub(crate) use crate::model::expr::Type;
pub(crate) use crate::syntax::ast::Tense;
use crate::syntax::ast::{Arithmetic, Lifetime, Pace, PitChange};
use crate::syntax::moment::Moment;

/// The value of `nobody` and of `nowhere`.
pub(crate) const NOTHING: i32 = -1;
/// The direction that is the player's to choose.
pub(crate) const EITHER_WAY: i32 = 2;

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) table: Table,
    pub(crate) start: [u16; Cell::COUNT],
    pub(crate) play_from: Pits,
    pub(crate) way: Value,
    /// Whether sowing passes over `pit`.
    pub(crate) skips: Option<Test>,
    /// How many seeds `pit` gets, if not one.
    pub(crate) dropping: Option<Value>,
    pub(crate) score: Value,
    pub(crate) kinds: Vec<Kind>,
    /// Where each special seed lies at first.
    pub(crate) specials: Specials,
    pub(crate) race: Option<Race>,
    pub(crate) decision: Decision,
    pub(crate) rules: Vec<Rule>,
    /// The rules of each moment that the options leave in force, in order.
    pub(crate) schedule: [Vec<RuleId>; Moment::ALL.len()],
    pub(crate) filters: Vec<Filter>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) uses: Uses,
}

/// The place of each special seed. It is counted there among the others, too.
pub(crate) type Specials = [Cell; crate::limits::SPECIAL_SEEDS];

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) worth: i32,
    pub(crate) is_sown_first: bool,
    /// Which of the [`Specials`] are of this kind.
    pub(crate) seeds: Range<usize>,
}

/// Which of the seeds in a place are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Any,
    Plain,
    Special(u8),
}

#[derive(Clone, Debug)]
pub(crate) struct Race {
    /// Whether a round begins with one.
    pub(crate) guard: Test,
    pub(crate) pace: Pace<u16>,
    /// Whoever finishes first has the next move.
    pub(crate) first_starts: bool,
}

/// How a game or a match is decided, beyond its score.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decision {
    pub(crate) is_last_round: Option<Test>,
    /// What counts at the end in place of the score, and what it is counted in.
    pub(crate) match_score: Option<(Value, Option<String>)>,
    /// The higher wins.
    pub(crate) tie_breaks: Vec<Value>,
    /// The first of the variables that count the rounds won, if a rule asks for them.
    pub(crate) rounds_won: Option<usize>,
}

impl Decision {
    /// Whether the score of the last round is all that counts.
    pub(crate) fn is_by_score(&self) -> bool {
        self.match_score.is_none() && self.tie_breaks.is_empty()
    }
}

impl Program {
    pub(crate) fn at(&self, moment: Moment) -> &[RuleId] {
        &self.schedule[moment as usize]
    }

    /// What a packed board holds: the pits along South's track, and if there is room for them all,
    /// two stores and the other heaps that are used.
    pub(crate) fn places(&self) -> impl Iterator<Item = Cell> {
        let pits = self.table.tracks.orders[Player::South].iter().copied();
        let heaps = || {
            let reserves = self.table.grid.reserves().filter(|_| self.uses.reserves);
            let stores = Player::PAIR.map(Cell::store).into_iter();
            stores.chain(reserves).chain(self.uses.discards.then_some(Cell::OUT))
        };
        let has_room = pits.len() + heaps().count() <= u64::BITS as usize;
        pits.chain(heaps().filter(move |_| has_room))
    }

    /// The occurrence of a position from which rules concern themselves with it.
    pub(crate) fn first_repetition(&self) -> Option<u32> {
        self.at(Moment::OnRepetition).iter().map(|&rule| self.rules[rule].occurrences).min()
    }

    pub(crate) fn may_swap_seats(&self) -> bool {
        self.has_action(&|it| matches!(it, ActionKind::SwapSeats))
    }

    pub(crate) fn sows_stores(&self) -> bool {
        self.table.tracks.circuits.iter().flatten().any(|cell| !cell.is_pit())
    }

    /// Whether some rule in force may do such a thing.
    pub(crate) fn has_action(&self, is_such: &dyn Fn(&ActionKind) -> bool) -> bool {
        self.schedule.iter().flatten().any(|&rule| has_action(&self.rules[rule].body, is_such))
    }

    /// Every rule that is a move of its own, even if the options rule it out.
    pub(crate) fn named_moves(&self) -> impl Iterator<Item = (RuleId, &str)> {
        let named = self.rules.iter().enumerate().filter(|(_, rule)| rule.moment.is_named_move());
        named.map(|(id, rule)| (id, rule.name.as_str()))
    }
}

/// The board and who sits at it.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) grid: Grid,
    pub(crate) tracks: Tracks,
    pub(crate) sides: ByPlayer<PitList>,
    pub(crate) solitaire: bool,
    pub(crate) store_on_right: Option<bool>,
}

impl Table {
    pub(crate) fn players(&self) -> &'static [Player] {
        if self.solitaire { &[Player::South] } else { self.grid.seats() }
    }

    /// The next to have a turn, were it no solitaire.
    pub(crate) fn after(&self, player: Player) -> Player {
        player.later(1, self.grid.seats)
    }
}

/// What the rules make use of. A position keeps only that, so that it can repeat.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses {
    /// The highest move, turn and lap numbers that a rule tells from the next.
    pub(crate) moves: u16,
    pub(crate) turns: u16,
    pub(crate) laps: u16,
    pub(crate) last_mover: bool,
    pub(crate) starter: bool,
    pub(crate) claims: bool,
    pub(crate) closing: bool,
    pub(crate) giving: bool,
    pub(crate) reserves: bool,
    pub(crate) discards: bool,
    pub(crate) rounds: bool,
    pub(crate) round_number: bool,
    /// A move may ask or be refused before its first seed is lifted.
    pub(crate) asks_early: bool,
    /// A move may ask or be refused after that.
    pub(crate) asks_late: bool,
    /// One of those is a move from a pit, and not a named move.
    pub(crate) asks_from_pits: bool,
    pub(crate) sown: bool,
    pub(crate) beforehand: bool,
    pub(crate) first_direction: bool,
    pub(crate) origin: bool,
    pub(crate) lap_start: bool,
    pub(crate) captured: bool,
    /// A rule looks at or into a store, names a result that the scores do not, or swaps seats.
    pub(crate) more_than_margin: bool,
}

pub(crate) fn has_action(actions: &[Action], is_such: &dyn Fn(&ActionKind) -> bool) -> bool {
    actions.iter().any(|action| match &action.kind {
        ActionKind::If(_, then, otherwise) => {
            has_action(then, is_such) || has_action(otherwise, is_such)
        }
        ActionKind::ForPlayers(body)
        | ActionKind::ForPlayer(_, body)
        | ActionKind::ForPits(_, _, body)
        | ActionKind::Repeat(_, body) => has_action(body, is_such),
        kind => is_such(kind),
    })
}

pub(crate) type RuleId = usize;

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) moment: Moment,
    pub(crate) guard: Test,
    pub(crate) body: Vec<Action>,
    /// For a repetition rule, the occurrence of a position from which it applies.
    pub(crate) occurrences: u32,
}

/// One `require` or `prefer`, with the conditions that it stands under.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) rule: RuleId,
    pub(crate) span: Span,
    pub(crate) guard: Test,
    /// The guard is the same for every move, so it is tested once.
    pub(crate) guard_is_shared: bool,
    pub(crate) foresight: Foresight,
    pub(crate) demand: Demand,
}

impl Filter {
    /// Whether it keeps or bars all of a pit's moves together, without weighing each.
    pub(crate) fn goes_by_pit(&self) -> bool {
        !self.foresight.sees_outcome && !matches!(self.demand, Demand::Highest(_))
    }
}

/// How far a filter looks ahead.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Foresight {
    pub(crate) sees_outcome: bool,
    /// It is set aside while replies are listed, or each would look at the replies to it without end.
    pub(crate) sees_replies: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Demand {
    Require(Test),
    /// Like `Require`, unless no move would remain.
    Prefer(Test),
    Highest(Value),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) kind: Type,
    /// Whose it is, if each player has one. They then follow each other in the players' order.
    pub(crate) owner: Option<Player>,
    pub(crate) first: i16,
    pub(crate) lifetime: Lifetime,
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(crate) name: String,
    pub(crate) first: PitSet,
    pub(crate) lifetime: Lifetime,
}

/// One integer, which stands for whatever its expression's type is.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Fixed(i32),
    /// One value for each mover.
    ByMover(ByPlayer<i32>),
    Fact(Fact),
    Local(usize),
    Variable(usize),
    /// The variable at this slot for South, and at the following ones for the others.
    PlayersVariable(usize, Box<Value>),
    /// A table entry, or the second field where there is none.
    Lookup(Box<[i32]>, i32, Box<Value>),
    TurnNumber(Box<Value>),
    Score(Box<Value>),
    Owner(Box<Value>),
    SeedsAt(Box<Value>),
    SeedsIn(Box<Pits>),
    OfSort(Sort, Box<Pits>),
    Worth(Box<Pits>),
    Count(Box<Pits>),
    /// Counts from 1.
    Nth(Box<Value>, Box<Pits>),
    Step {
        count: Box<Value>,
        way: Box<Value>,
        from: Box<Value>,
    },
    Arithmetic(Arithmetic, Box<Value>, Box<Value>),
    If(Box<Test>, Box<Value>, Box<Value>),
    At(Tense, Box<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Pit,
    Origin,
    /// The pit of the latest seed; nowhere if that fell in a store.
    Last,
    /// The pit or store of the latest seed.
    LastPlace,
    Held,
    LapStart,
    LapNumber,
    Captured,
    Direction,
    FirstDirection,
    Endless,
    MoveNumber,
    RoundNumber,
    LastMover,
    /// Whose move it is, whoever `mover` may be to the rule.
    ToMove,
    Starter,
    Leader,
    Trailer,
    RoundWinner,
    RoundLoser,
    TotalSeeds,
    Racing,
}

#[derive(Clone, Debug)]
pub(crate) enum Test {
    Fixed(bool),
    Not(Box<Test>),
    And(Box<Test>, Box<Test>),
    Or(Box<Test>, Box<Test>),
    Equal(Value, Value),
    Matches(Value, Counts),
    /// False of `nowhere`.
    Holds(Value, Counts),
    Empty(Pits),
    In(Value, Pits),
    Any(Pits),
    /// The test, said of this pit.
    Of(Value, Box<Test>),
    Stuck(Value),
    /// The latest seed was of this sort.
    Fell(Sort),
    /// The player has a move that captures from one of these pits.
    CouldCapture(Value, Pits),
    /// The player has a move after which this is true.
    CouldMove(Value, Box<Test>),
    At(Tense, Box<Test>),
}

/// A set of numbers.
#[derive(Clone, Debug)]
pub(crate) struct Counts {
    pub(crate) alternatives: Vec<Bounds>,
    /// The answers for 0 to 63, where the alternatives are fixed.
    pub(crate) small: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub(crate) least: Value,
    pub(crate) most: Value,
    pub(crate) parity: Option<i32>,
}

/// Pits in an order.
#[derive(Clone, Debug)]
pub(crate) enum Pits {
    /// One list for each player that the value may be.
    ByPlayer(Box<Value>, Box<ByPlayer<FixedPits>>),
    One(Box<Value>),
    Side(Box<Value>),
    Claims(Box<Value>),
    Claimed,
    Closed,
    Sown,
    Marked(usize),
    Local(usize),
    Union(Box<Pits>, Box<Pits>),
    Except(Box<Pits>, Box<Pits>),
    Where(Box<Pits>, Box<Test>),
    /// Each pit replaced by its entry in a table.
    Mapped(Box<[FixedPits]>, Box<Pits>),
    Reversed(Box<Pits>),
    /// Those whose place in the order, from 1, is one of these.
    Numbered(Box<Counts>, Box<Pits>),
    Run {
        way: Box<Value>,
        from: Box<Value>,
        stride: i32,
        whilst: Box<Test>,
    },
    If(Box<Test>, Box<Pits>, Box<Pits>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FixedPits {
    pub(crate) list: PitList,
    pub(crate) set: PitSet,
}

impl From<PitList> for FixedPits {
    fn from(list: PitList) -> FixedPits {
        FixedPits { set: list.iter().copied().collect(), list }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) kind: ActionKind,
    pub(crate) span: Span,
}

/// The seeds of some places: all of them, or at most so many.
#[derive(Clone, Debug)]
pub(crate) struct Portion {
    pub(crate) count: Option<Value>,
    /// The count is of all the places together, taken in their order, and not of each.
    pub(crate) in_all: bool,
    pub(crate) sort: Sort,
    pub(crate) from: Pits,
}

#[derive(Clone, Debug)]
pub(crate) enum ActionKind {
    If(Test, Vec<Action>, Vec<Action>),
    ForPlayers(Vec<Action>),
    ForPlayer(Value, Vec<Action>),
    /// Binds a local, or else `pit`.
    ForPits(Option<usize>, Pits, Vec<Action>),
    Repeat(Value, Vec<Action>),
    Let(usize, Value),
    LetPits(usize, Pits),
    Choose {
        slot: usize,
        from: Choices,
        by_lot: bool,
    },
    Require(Test),
    Capture(Value, Portion),
    Move(Portion, Value),
    Fill {
        pits: Pits,
        share: Value,
        from: Value,
    },
    Change(PitChange, Pits),
    Give(Pits, Value),
    Mark {
        mark: usize,
        on: bool,
        pits: Pits,
    },
    Set {
        slot: usize,
        player: Option<Value>,
        value: Value,
    },
    Go(Value),
    Relay(Value),
    Sow {
        seeds: Portion,
        inside: bool,
        at: Value,
    },
    Stop,
    MoveAgain,
    Pass,
    SwapSeats,
    Wins(Value),
    Loses(Value),
    Starts(Value),
    Draw,
    Unknown(Arc<str>),
    EndGame,
    EndRound,
    SetUpAgain,
}

#[derive(Clone, Debug)]
pub(crate) enum Choices {
    Pits(Pits),
    PitsOrNone(Pits),
    Numbers(Value, Value),
    Words(Arc<[String]>),
    Players,
    Several { from: Pits, count: Value, or_fewer: bool, or_none: bool },
}

impl Arithmetic {
    /// `None` on overflow or division by zero. Division rounds down.
    pub(crate) fn apply(self, left: i32, right: i32) -> Option<i32> {
        match self {
            Arithmetic::Add => left.checked_add(right),
            Arithmetic::Subtract => left.checked_sub(right),
            Arithmetic::Multiply => left.checked_mul(right),
            Arithmetic::Divide => left.checked_div_euclid(right),
            Arithmetic::Remainder => left.checked_rem_euclid(right),
        }
    }
}
