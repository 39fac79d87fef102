//! A ruleset worked out for a packed board: sowing tables, and small branching programs.

use super::board::{Board, Layout, Mask, lanes};
use super::memory::{Memory, set};
use super::skimming::Fork;
use crate::board::{Cell, PitSet, Player};
use crate::limits;
use crate::program::{Pits, Test, Type, Value};

/// Where a branching program goes next: an index into [`Plan::steps`].
pub(super) type Next = u32;
/// The bit that stands for the declarations among the rules that fired.
pub(crate) const NO_RULE: u8 = 63;
/// The lane of `nowhere`.
pub(super) const NO_LANE: u8 = u8::MAX;

pub(super) const DONE: Next = 0;
pub(super) const FAIL: Next = 1;
pub(super) const EXEMPT: Next = 2;
pub(super) const BAIL: Next = 3;
pub(super) const CUT_OFF: Next = 4;

#[inline(always)]
pub(in crate::engine) fn rule_bit(rule: u8) -> u64 {
    1 << (rule & 63) & !(1 << NO_RULE)
}

/// What a plan takes for granted, beyond its ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Setting {
    pub(in crate::engine) closed: PitSet,
    /// Moves or turns are still being counted, or nobody has moved yet.
    pub(in crate::engine) is_opening: bool,
}

/// One `T` for each of two players, as no more play packed.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Pair<T>(pub(in crate::engine) [T; 2]);

impl<T> std::ops::Index<Player> for Pair<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, player: Player) -> &T {
        &self.0[player.index() & 1]
    }
}

/// The counts from 0 to 255 that pass a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Passing(pub(super) [u64; 4]);

impl Passing {
    pub(super) fn of(ranges: &[Between]) -> Passing {
        let below = |end: i64| u64::MAX.checked_shr(64 - end.clamp(0, 64) as u32).unwrap_or(0);
        let word = |range: &Between, first: i64| {
            let alike = range.parity.map_or(u64::MAX, |odd| 0x5555_5555_5555_5555 << u8::from(odd));
            below(i64::from(range.most) + 1 - first)
                & !below(i64::from(range.least) - first)
                & alike
        };
        Passing(
            [0, 64, 128, 192].map(|first| ranges.iter().fold(0, |all, it| all | word(it, first))),
        )
    }

    pub(super) fn of_landings(counts: Landings) -> Passing {
        let large = if counts & landing_bit(u8::MAX) == 0 { 0 } else { u64::MAX };
        Passing([u64::from(counts) | large << Landings::BITS, large, large, large])
    }

    #[inline(always)]
    pub(super) fn has(&self, count: u8) -> bool {
        self.0[usize::from(count >> 6)] >> (count & 63) & 1 == 1
    }
}

/// The numbers from one to another, or the odd or even ones among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Between {
    pub(super) least: i32,
    pub(super) most: i32,
    pub(super) parity: Option<bool>,
}

impl Between {
    pub(super) fn new(least: i32, most: i32) -> Between {
        Between { least, most, parity: None }
    }

    #[inline(always)]
    pub(super) fn has(self, number: i32) -> bool {
        (self.least..=self.most).contains(&number)
            && self.parity.is_none_or(|odd| odd == (number & 1 == 1))
    }
}

/// A bit for each count of a pit; the highest stands for all from 15 on.
pub(super) type Landings = u16;

#[inline(always)]
pub(super) fn landing_bit(count: u8) -> Landings {
    1 << count.min(15)
}

/// Some lanes, perhaps narrowed to one of the sets in [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub(super) lanes: Mask,
    pub(super) set: u8,
}

impl Group {
    pub(super) fn of(lanes: Mask) -> Group {
        Group { lanes, set: 0 }
    }

    pub(super) fn within(self, lanes: Mask) -> Group {
        Group { lanes: self.lanes & lanes, ..self }
    }

    pub(super) fn fixed(self) -> Option<Mask> {
        (self.set == 0 || self.lanes == 0).then_some(self.lanes)
    }

    #[inline(always)]
    pub(super) fn among(self, memory: &Memory) -> Mask {
        self.lanes & memory.set(self.set)
    }
}

/// A number that is known only in play. Places and players are numbered as in a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    Zero,
    Number(u8),
    Seeds(Group),
    Count(Group),
    Held,
    Hand,
    Laps,
    Captured,
    Way,
    Endless,
    Origin,
    LapStart,
    Last,
    LastMover,
    Leader,
    /// 1 if the program at this step passes, and else 0.
    Passes(Next),
    /// One of these lanes' pits, or none, which the program at this step leaves in the spare number.
    Found(Next, Mask),
    /// An entry of [`Plan::general`].
    General(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum Check {
    /// With no lane, it is of one more than the last pit held before the latest drop.
    Holds(u8, Passing),
    Sum(Group, Passing),
    Empty(Group),
    Exists(Group),
    /// Some pit of the group holds from one count to another.
    Any(Group, [u8; 2]),
    Is(Reading, Between),
    /// The program at this step passes once the move in question is made.
    Afterwards(Next),
    /// It passes on the board as it was before the move.
    Beforehand(Next),
    /// It passes after some move that this player could make.
    Could(Player, Next),
    /// This player would have no move.
    Stuck(Player),
    /// The position is not as it was when this program began.
    Changed,
}

impl Check {
    /// What another check must come to, if this one has come to `truth` and nothing has changed.
    pub(super) fn settles(&self, truth: bool, other: &Check) -> Option<bool> {
        match (self, other) {
            (Check::Holds(lane, known), Check::Holds(same, asked)) if lane == same => {
                let known = known.0.map(|counts| if truth { counts } else { !counts });
                let is_within = |flip: u64| (0..4).all(|it| known[it] & (asked.0[it] ^ flip) == 0);
                [true, false].into_iter().find(|&it| is_within(if it { u64::MAX } else { 0 }))
            }
            _ => (self == other).then_some(truth),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Edit {
    Replace,
    Add,
    Remove,
}

/// A rule's number is kept as its bit in the mask of the rules that fired.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum Step {
    If(Check, Next, Next),
    /// Goes on by the reading. The general engine has any value with no case.
    Switch {
        reading: Reading,
        least: i32,
        cases: Box<[Next]>,
    },
    /// With no `most`, the spare number says how many from each lane. The hand has no lane.
    Take {
        from: Group,
        most: Option<u8>,
        to: u8,
        rule: u8,
        next: Next,
    },
    /// The same from the hand.
    Give {
        most: Option<u8>,
        to: u8,
        rule: u8,
        next: Next,
    },
    Put {
        number: u8,
        reading: Reading,
        plus: i32,
        rule: u8,
        next: Next,
    },
    /// Changes a set by those of the pits whose counts lie between two.
    Edit {
        set: u8,
        edit: Edit,
        pits: Group,
        holding: [u8; 2],
        rule: u8,
        next: Next,
    },
    /// Fills a set from an entry of [`Plan::general`].
    Gather {
        set: u8,
        general: u32,
        next: Next,
    },
    /// Gives pits to one player or none, as claims or as part of a side.
    Claim {
        sets: u8,
        pits: Group,
        by: Option<Player>,
        rule: u8,
        next: Next,
    },
    /// Puts the answer to one of [`Plan::questions`] into a local, or into the direction.
    Choose {
        question: u32,
        among: Group,
        slot: u8,
        rule: u8,
        next: Next,
    },
    Again {
        rule: u8,
        next: Next,
    },
    Fire {
        rule: u8,
        ends: bool,
        next: Next,
    },
    /// The move's first direction is settled, and so is the origin of a named move.
    SetOff {
        origin: u8,
        next: Next,
    },
    /// A whole lap from one pit.
    Relay {
        relay: Relay,
        start: u8,
        empty: Next,
    },
    /// Takes seeds into the hand, and begins a lap with them. The rules `fired` fire if one begins.
    Lift {
        from: Group,
        most: Option<u8>,
        rule: u8,
        fired: u64,
        start: u8,
        next: Next,
        empty: Next,
    },
    /// The same with all the seeds of one pit.
    Scoop {
        rule: u8,
        fired: u64,
        start: u8,
        next: Next,
        empty: Next,
    },
    /// Sows the hand by the table that starts at this lap.
    Drop(u32),
    /// Sows the hand seed by seed, along one of [`Plan::routes`].
    Walk(u32),
    /// The sowing is over, and so is a look ahead.
    Sown(Next),
    Exit(Exit),
}

impl Step {
    pub(super) fn sequels_mut(&mut self) -> Vec<&mut Next> {
        match self {
            Step::Switch { cases, .. } => cases.iter_mut().collect(),
            Step::If(_, one, other)
            | Step::Lift { next: one, empty: other, .. }
            | Step::Scoop { next: one, empty: other, .. } => vec![one, other],
            Step::Take { next, .. }
            | Step::Give { next, .. }
            | Step::Put { next, .. }
            | Step::Edit { next, .. }
            | Step::Gather { next, .. }
            | Step::Claim { next, .. }
            | Step::Choose { next, .. }
            | Step::Again { next, .. }
            | Step::Fire { next, .. }
            | Step::SetOff { next, .. }
            | Step::Relay { empty: next, .. }
            | Step::Sown(next) => vec![next],
            Step::Drop(_) | Step::Walk(_) | Step::Exit(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) enum Exit {
    Done,
    Fail,
    /// A filter does not concern this move.
    Exempt,
    /// The general engine must play this ply.
    Bail,
    /// The move waits at a choice.
    Ask,
    /// This rule's `require` failed in mid-move.
    Refused(u8),
    Pass,
    Won(Option<Player>),
    EndRound,
    EndGame,
    CutOff,
    TooManyMoves,
}

/// The table of laps from a pit, and the rules that fire if it has seeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Relay {
    pub(super) laps: u32,
    pub(super) fired: u64,
}

/// All that follows from sowing so many seeds from one pit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lap<const V: usize> {
    pub(super) change: Board<V>,
    pub(super) landing: Landing,
    /// The change to the telling pit.
    pub(super) gain: u8,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, packed(1))]
pub(super) struct Landing {
    /// For the busy counts alone.
    pub(super) program: Next,
    /// The counts of the telling pit at which rules do more than grant a move by `rule`, if there is one.
    pub(super) busy: Landings,
    /// Those of them at which it only sows on from that pit.
    pub(super) relays: Landings,
    /// How it does, as an index into [`Plan::relays`]. A lap is then 32 bytes.
    pub(super) relay: u32,
    pub(super) rule: u8,
    pub(super) last: u8,
    /// The pit whose count says most about what follows: the last, or one that is relayed instead.
    pub(super) telling: u8,
}

/// A place on the way of a lap in which rules have a say before the last seed falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stop {
    pub(super) lane: u8,
    pub(super) is_skipped: Next,
    /// Puts the seeds to drop into the spare number, unless it is one.
    pub(super) handful: Next,
    pub(super) dropping: Next,
    /// The counts at which `dropping` has to be run.
    pub(super) busy: Landings,
    pub(super) landing: Next,
}

/// The stops of a lap. After the last it goes on from `again`.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub(super) stops: Vec<Stop>,
    pub(super) again: usize,
    /// Every stop gets one seed.
    pub(super) is_even: bool,
}

/// A choice, with every answer that it can have in its order, and the lanes that each picks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Question {
    pub(super) kind: Type,
    pub(super) answers: Vec<(i32, Mask)>,
}

impl Question {
    /// The answers that pick only from these lanes.
    #[inline(always)]
    pub(super) fn open(&self, among: Mask) -> impl Iterator<Item = u16> {
        (0..).zip(&self.answers).filter(move |it| it.1.1 & !among == 0).map(|it| it.0)
    }
}

/// Where something may still happen in a move, so that listing has to follow it.
#[derive(Clone, Debug)]
pub(super) struct Horizon {
    /// For each step, the counts of the last pit at which it may lie ahead.
    pub(super) steps: Vec<Landings>,
    /// It can happen once a lap has begun.
    pub(super) in_laps: bool,
}

impl Horizon {
    #[inline(always)]
    pub(super) fn has(&self, step: Next, landed: u8) -> bool {
        self.steps[step as usize] & landing_bit(landed) != 0
    }
}

/// What is known of a name that a rule has given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Local {
    /// A number from one to another.
    Number(i16, i16),
    Pits(Mask),
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Test(Test),
    Value(Value),
    Pits(Pits),
}

/// An expression that fits no shape, and what it sees that a ply does not hold.
#[derive(Clone, Debug)]
pub(super) struct General {
    pub(super) expression: Expression,
    pub(super) mover: Player,
    pub(super) pit: Option<Cell>,
    pub(super) locals: [Local; limits::LOCALS],
}

/// How a move from one pit begins.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Start {
    pub(super) way: u8,
    /// The first lap's table. If there are rules to run first, one whose laps are all busy.
    pub(super) laps: u32,
    pub(super) program: Option<Next>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NamedMove {
    pub(super) rule: u8,
    pub(super) guard: Next,
    pub(super) program: Next,
}

#[derive(Clone, Debug)]
pub(super) struct MoveFilter {
    pub(super) rule: u8,
    pub(super) gives_way: bool,
    pub(super) sees_replies: bool,
    /// Whether it applies to any move at all.
    pub(super) guard: Next,
    /// It keeps the moves whose programs leave the highest spare number.
    pub(super) ranks: bool,
    /// A program for each pit. All fail below the first of two counts, and pass above the second.
    pub(super) programs: Vec<Next>,
    pub(super) in_doubt: [u8; 2],
    pub(super) looks_ahead: bool,
    /// It does not go by each pit alone, whatever is chosen in the move.
    pub(super) needs_lines: bool,
}

/// Boards on which nothing happens between moves, no named move is offered, and no filter applies
/// but those that always do.
#[derive(Clone, Debug)]
pub(in crate::engine) struct Calm<const V: usize> {
    /// Each of the `limited` lanes stays below 128 with these seeds added.
    pub(super) margin: Board<V>,
    pub(super) limited: Mask,
    pub(super) occupied: [Mask; 2],
    /// What must pass as well.
    pub(super) rest: Next,
}

/// What there is for each player to move.
#[derive(Clone, Debug)]
pub(super) struct Seat<const V: usize> {
    pub(super) starts: [Start; 64],
    pub(super) calm: Calm<V>,
    /// On a calm board, not every move is just a playable pit with seeds.
    pub(super) is_sifted: bool,
    pub(super) playable: Group,
    /// What has to be run before `playable` is known.
    pub(super) gathering: Next,
    /// The lanes in the order in which moves are listed.
    pub(super) order: Vec<u8>,
    pub(super) only_moves: Vec<NamedMove>,
    pub(super) named_moves: Vec<NamedMove>,
    pub(super) filters: Vec<MoveFilter>,
    pub(super) between_moves: Next,
    pub(super) stuck: Next,
    /// For the first occurrence that a rule acts on.
    pub(super) on_repetition: Next,
    pub(super) at_round_end: Next,
    pub(super) is_last_round: Next,
    pub(super) at_game_end: Next,
}

impl<const V: usize> Seat<V> {
    /// Whether every move from a pit begins with a lap from a table.
    pub(super) fn starts_plainly(&self) -> bool {
        lanes(self.playable.lanes).all(|lane| self.starts[usize::from(lane)].program.is_none())
    }

    #[inline(always)]
    pub(super) fn playable(&self, memory: &Memory) -> Mask {
        self.playable.among(memory) & !memory.set(set::CLAIMED)
    }

    /// Whether a look at the board tells that it is calm, and what the moves then are.
    pub(super) fn lists_plainly(&self) -> bool {
        self.calm.rest == DONE && !self.is_sifted
    }

    /// The program of a named move.
    pub(super) fn named(&self, rule: u8) -> Next {
        let mut moves = self.only_moves.iter().chain(&self.named_moves);
        moves.find(|it| it.rule == rule).map_or(BAIL, |it| it.program)
    }
}

#[derive(Clone, Debug)]
pub(in crate::engine) struct Plan<const V: usize> {
    pub(in crate::engine) layout: Layout,
    pub(in crate::engine) setting: Setting,
    /// All ones, but for the stores.
    pub(in crate::engine) pits: Board<V>,
    pub(super) seats: Pair<Seat<V>>,
    pub(super) steps: Vec<Step>,
    pub(super) forks: Vec<Fork>,
    /// Of choices and refusals, and of refusals alone if a move from a pit can meet one.
    pub(super) may_ask: Horizon,
    pub(super) may_refuse: Option<Horizon>,
    pub(super) laps: Vec<Lap<V>>,
    pub(super) relays: Vec<Relay>,
    pub(super) routes: Vec<Route>,
    pub(super) questions: Vec<Question>,
    pub(super) general: Vec<General>,
    /// Puts back what is remembered for the move.
    pub(super) forgetting: Next,
    /// Most plies are plain moves to calm boards, so those are worth trying first.
    pub(in crate::engine) has_plain_moves: bool,
    /// A ply may change the memory.
    pub(in crate::engine) remembers: bool,
    /// The lanes that each player scores, if that is all there is to it.
    pub(in crate::engine) scores: Option<Pair<Mask>>,
}
