//! Builds a [`Plan`]: the steps and tables that its parts share.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::board::{Board, Layout, Mask};
use super::hindsight::Settled;
use super::laps::Course;
use super::memory::{number, set};
use super::plain::are_plain;
use super::plan::{
    BAIL, Check, DONE, Edit, Exit, Expression, General, Group, Horizon, Landing, Landings, Local,
    NO_LANE, NO_RULE, Next, Pair, Plan, Question, Reading, Relay, Setting, Step, landing_bit,
};
use super::skimming::Fork;
use crate::board::{Cell, Player, Way};
use crate::limits;
use crate::program::{ActionKind, Pits, Program, Test, Value, has_action};
use crate::syntax::ast::Lifetime;
use crate::syntax::moment::Moment;

/// Past this much building, whatever is left goes to the general engine.
const MOST_EFFORT: usize = 1_000_000;
/// The conditions that are looked through to find one that has just been settled.
const MOST_FORKS: u32 = 2;

/// What is known when a rule is worked out ahead. A fact of the move that is `None` is read in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Known {
    /// Who is moving, and who `mover` is to the rule.
    pub(super) turn: Player,
    pub(super) mover: Player,
    pub(super) pit: Option<Cell>,
    pub(super) locals: [Local; limits::LOCALS],
    /// The moment, if it is one that begins a move.
    pub(super) opening: Option<Moment>,
    pub(super) way: Option<Way>,
    pub(super) origin: Option<Cell>,
    pub(super) lap_start: Option<Cell>,
    pub(super) last: Option<Cell>,
}

impl Known {
    pub(super) fn only(turn: Player) -> Known {
        let (pit, opening, way, origin, lap_start, last) = Default::default();
        let locals = [Local::Number(0, 0); limits::LOCALS];
        Known { turn, mover: turn, pit, locals, opening, way, origin, lap_start, last }
    }

    pub(super) fn seen_by(self, mover: Player) -> Known {
        Known { mover, ..self }
    }

    pub(super) fn about(self, pit: Cell) -> Known {
        Known { pit: Some(pit), ..self }
    }
}

/// The value of a reading in the case that is being built, which is one of so many.
pub(super) struct Assumed {
    pub(super) reading: Reading,
    pub(super) value: i32,
    pub(super) cases: usize,
}

/// Things in the order in which they were first met.
pub(super) struct Numbered<T> {
    pub(super) all: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Numbered { all: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    pub(super) fn number(&mut self, thing: T) -> u32 {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.all.push(thing.clone());
            self.all.len() as u32 - 1
        })
    }
}

impl<T> std::ops::Index<usize> for Numbered<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.all[number]
    }
}

/// How a lap begins: what is known, whether it starts inside its pit, and for a relay its rule and
/// what follows if the pit is empty.
pub(super) type Sowing = (Known, bool, Option<(u8, Next)>);

pub(super) struct Builder<'a> {
    pub(super) program: &'a Program,
    pub(super) layout: &'a Layout,
    pub(super) setting: Setting,
    pub(super) total: i32,
    /// Some rule changes the direction in mid-move.
    pub(super) steers: bool,
    /// Some rule moves seeds to the hand, which a relay may then not find empty.
    pub(super) fills_hand: bool,
    /// The lanes from which each player's moves may begin.
    pub(super) origins: Pair<Mask>,
    pub(super) assumed: Vec<Assumed>,
    /// The first set that is free.
    pub(super) spare: u8,
    /// Set on meeting what may depend on the outcome of a move.
    pub(super) looks_ahead: bool,
    pub(super) steps: Numbered<Step>,
    pub(super) tables: Numbered<Course>,
    pub(super) relays: Numbered<Relay>,
    pub(super) routes: Numbered<Course>,
    pub(super) questions: Vec<Question>,
    pub(super) sowings: FxHashMap<Sowing, Result<Next, Next>>,
    pub(super) landings: FxHashMap<(Known, Way), (Landing, Next)>,
    /// What follows a last seed, in whichever direction it was sown.
    pub(super) unsteered: FxHashMap<Known, Next>,
    pub(super) droppings: FxHashMap<Known, (Next, Landings)>,
    pub(super) shortened: FxHashMap<(Settled, Next), Next>,
    /// For the first of some pits, by their address and the first free set.
    pub(super) searches: FxHashMap<(usize, Known, u8), Next>,
    general: Vec<General>,
    /// By an expression's kind and address.
    general_numbers: FxHashMap<(u8, usize, Known), u32>,
    effort: usize,
}

impl<const V: usize> Plan<V> {
    /// Whether any ply of this ruleset could be played packed, with so many seeds.
    pub(in crate::engine) fn suits(program: &Program, total: i32) -> bool {
        let turns_in_lap = |&rule: &usize| has_action(&program.rules[rule].body, &is_go);
        program.places().count() <= 16 * V
            && total <= 255
            && program.rules.len() <= NO_RULE.into()
            && program.table.grid.seats == 2
            && program.kinds.is_empty()
            && program.uses.moves.max(program.uses.turns) < i16::MAX as u16
            && !program.at(Moment::OnDropping).iter().any(turns_in_lap)
    }

    /// About how much memory it takes.
    pub(in crate::engine) fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.laps)
            + size_of_val(&*self.steps)
            + size_of_val(&*self.forks)
    }

    pub(in crate::engine) fn new(program: &Program, total: i32, setting: Setting) -> Plan<V> {
        let layout = Layout::new(program);
        let mut builder = Builder {
            program,
            layout: &layout,
            setting,
            total,
            steers: program.has_action(&is_go),
            fills_hand: program.has_action(&|it| {
 matches!(it, ActionKind::Move(_, Value::Fixed(to)) if *to == i32::from(Cell::HAND.0)) }),
            origins: Pair([layout.pits(); 2]),
            assumed: Vec::new(),
            spare: set::SPARE,
            looks_ahead: false,
            steps: Numbered::default(),
            tables: Numbered::default(),
            relays: Numbered::default(),
            routes: Numbered::default(),
            questions: Vec::new(),
            sowings: FxHashMap::default(),
            landings: FxHashMap::default(),
            unsteered: FxHashMap::default(),
            droppings: FxHashMap::default(),
            shortened: FxHashMap::default(),
            searches: FxHashMap::default(),
            general: Vec::new(),
            general_numbers: FxHashMap::default(),
            effort: 0,
        };
        for exit in [Exit::Done, Exit::Fail, Exit::Exempt, Exit::Bail, Exit::CutOff] {
            builder.step(Step::Exit(exit));
        }
        builder.relays.number(Relay::default());
        let [south, north] = Player::PAIR.map(|it| builder.scored(it));
        let seats = Pair(Player::PAIR.map(|it| builder.seat(it)));
        let (laps, routes) = builder.finish_laps();
        let forgetting = builder.forgetting();
        let Builder { steps: Numbered { all: steps, .. }, relays, questions, general, .. } =
            builder;
        let (uses, requires) =
            (program.uses, |it: &ActionKind| matches!(it, ActionKind::Require(_)));
        let refuses_from = |first: Moment| {
            let moments = Moment::ALL.iter().filter(|it| it.0 >= first && it.0.is_in_move());
            let mut rules = moments.flat_map(|it| program.at(it.0));
            rules.any(|&rule| has_action(&program.rules[rule].body, &requires))
        };
        let writes = |step: &Step| match *step {
            Step::Put { number, .. } => number >= number::MOVE,
            Step::Edit { set, .. } => set < set::LOCALS,
            _ => matches!(step, Step::Claim { .. }),
        };
        Plan {
            pits: Board::each(!layout.stores(), u8::MAX),
            may_ask: horizon(&steps, true, uses.asks_early || uses.asks_late, uses.asks_late),
            may_refuse: refuses_from(Moment::OnStarting)
                .then(|| horizon(&steps, false, true, refuses_from(Moment::OnLifting))),
            has_plain_moves: are_plain(&laps, &steps)
                && seats.0.iter().all(|it| it.lists_plainly() && it.starts_plainly()),
            forks: steps.iter().map(Fork::of).collect(),
            remembers: setting.is_opening || !layout.has_stores() || steps.iter().any(writes),
            scores: south.zip(north).map(|both| Pair(both.into())),
            layout,
            setting,
            seats,
            steps,
            laps,
            relays: relays.all,
            routes,
            questions,
            general,
            forgetting,
        }
    }
}

fn is_go(action: &ActionKind) -> bool {
    matches!(action, ActionKind::Go(_))
}

/// Where a refusal, or also a choice, may lie ahead.
/// `at_all` says whether the rules have one, and `in_laps` whether they do once a lap has begun.
fn horizon(steps: &[Step], with_choices: bool, at_all: bool, in_laps: bool) -> Horizon {
    let always = |is_so: bool| if is_so { Landings::MAX } else { 0 };
    let mut all: Vec<Landings> = Vec::with_capacity(steps.len());
    for step in steps {
        // A step only ever leads to earlier ones.
        let of = |next: &Next| all[*next as usize];
        let concern = match step {
            Step::If(Check::Holds(NO_LANE, passing), yes, no) => {
                (0..=u8::MAX).fold(0, |counts, count| {
                    counts | landing_bit(count) & of(if passing.has(count) { yes } else { no })
                })
            }
            Step::Switch { cases, .. } => {
                cases.iter().filter(|&&it| it != BAIL).fold(0, |counts, it| counts | of(it))
                    | always(at_all && cases.contains(&BAIL))
            }
            Step::Choose { next, .. } => of(next) | always(with_choices),
            Step::Relay { .. }
            | Step::Lift { .. }
            | Step::Scoop { .. }
            | Step::Drop(_)
            | Step::Walk(_) => always(in_laps),
            Step::Exit(Exit::Refused(_) | Exit::Bail) => always(at_all),
            Step::Sown(_) => 0,
            _ => step.clone().sequels_mut().into_iter().fold(0, |counts, it| counts | of(it)),
        };
        all.push(concern);
    }
    Horizon { steps: all, in_laps }
}

impl Builder<'_> {
    /// Counts one piece of work, and says whether there has been too much.
    pub(super) fn is_tired(&mut self) -> bool {
        self.effort += 1;
        self.effort > MOST_EFFORT
    }

    pub(super) fn step(&mut self, step: Step) -> Next {
        self.steps.number(step)
    }

    pub(super) fn branch(&mut self, check: Check, yes: Next, no: Next) -> Next {
        let [yes, no] =
            [(yes, true), (no, false)].map(|it| self.given(&check, it.1, it.0, MOST_FORKS));
        if yes == no { yes } else { self.step(Step::If(check, yes, no)) }
    }

    /// The same program, less those of its first conditions that this answer settles.
    pub(super) fn given(&mut self, check: &Check, truth: bool, at: Next, forks: u32) -> Next {
        let Step::If(later, yes, no) = self.steps[at as usize] else { return at };
        match check.settles(truth, &later) {
            Some(answer) => self.given(check, truth, if answer { yes } else { no }, forks),
            None if forks == 0 => at,
            None => match [yes, no].map(|it| self.given(check, truth, it, forks - 1)) {
                [yes, no] if yes == no => yes,
                same if same == [yes, no] => at,
                [yes, no] => self.step(Step::If(later, yes, no)),
            },
        }
    }

    pub(super) fn assuming<T>(
        &mut self,
        reading: Reading,
        value: i32,
        cases: usize,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.assumed.push(Assumed { reading, value, cases });
        let built = build(self);
        self.assumed.pop();
        built
    }

    /// Builds what is run at another time, when nothing that is assumed now need hold.
    pub(super) fn apart<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.assumed);
        let built = build(self);
        self.assumed = outer;
        built
    }

    pub(super) fn general_test(&mut self, test: &Test, known: Known) -> Option<Reading> {
        let key = (0, std::ptr::from_ref(test).addr(), known);
        self.general(key, || Expression::Test(test.clone())).map(Reading::General)
    }

    pub(super) fn general_value(&mut self, value: &Value, known: Known) -> Option<Reading> {
        let key = (1, std::ptr::from_ref(value).addr(), known);
        self.general(key, || Expression::Value(value.clone())).map(Reading::General)
    }

    pub(super) fn general_pits(&mut self, pits: &Pits, known: Known) -> Option<u32> {
        self.general((2, std::ptr::from_ref(pits).addr(), known), || Expression::Pits(pits.clone()))
    }

    fn general(&mut self, key: (u8, usize, Known), copy: impl Fn() -> Expression) -> Option<u32> {
        if self.is_tired() {
            return None;
        }
        let Known { mover, pit, locals, .. } = key.2;
        Some(*self.general_numbers.entry(key).or_insert_with(|| {
            self.general.push(General { expression: copy(), mover, pit, locals });
            self.general.len() as u32 - 1
        }))
    }

    fn scored(&mut self, player: Player) -> Option<Mask> {
        match self.term(&self.program.score, Known::only(player)) {
            Ok((Reading::Seeds(group), 0)) => group.fixed(),
            _ => None,
        }
    }

    fn forgetting(&mut self) -> Next {
        let (program, mut next) = (self.program, DONE);
        for (slot, variable) in (number::VARIABLES..).zip(&program.variables) {
            if variable.lifetime == Lifetime::Move {
                next = self.put(slot, (Reading::Zero, variable.first.into()), NO_RULE, next);
            }
        }
        for (slot, mark) in (set::MARKS..).zip(&program.marks) {
            if mark.lifetime == Lifetime::Move {
                let first = Group::of(self.layout.mask(mark.first).unwrap_or_default());
                next = self.edit(slot, Edit::Replace, first, NO_RULE, next);
            }
        }
        next
    }
}
