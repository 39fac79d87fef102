//! The positions that claims are tried on: reached by seeded play, or constructed.

use std::sync::OnceLock;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use super::ply::Ply;
use crate::board::{Cell, PitSet, Player};
use crate::engine::Game;
use crate::engine::event::{Observer, Unobserved};
use crate::engine::moves::Opening;
use crate::engine::position::Position;
use crate::program::{Program, Ruleset, Sort};

/// Steps allowed in one ply. A ply that needs more is no evidence either way.
pub(crate) const PLY_STEPS: u64 = 1_000_000;
/// What a ply or a list of moves that was given up counts as, so that a few do not spend a budget.
pub(crate) const LOST_WORK: u64 = PLY_STEPS / 10;
/// Steps of work for making one case smaller.
const SHRINKING_WORK: u64 = 1_000_000;
const REACHED: usize = 2500;
pub(crate) const PLAYOUT_WORK: u64 = 3_000_000;
const LONGEST_PLAYOUT: usize = 500;
/// Positions that are constructed for what the usual ones seldom try.
const SPARES: usize = 20_000;
const GRAND_SLAMS: usize = 300;
const GRAND_SLAM_WORK: u64 = 500_000;

/// How far a round has come. A position counts only as far as its own rules look.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    moves: u16,
    turns: [u16; Player::MOST],
    last_mover: Option<Player>,
    starter: Option<Player>,
}

impl Clock {
    pub(crate) fn tick(mut self, mover: Player, moves_again: bool) -> Clock {
        self.moves += 1;
        self.turns[mover] += u16::from(!moves_again);
        Clock { last_mover: Some(mover), starter: self.starter.or(Some(mover)), ..self }
    }

    pub(crate) fn set_in(self, position: &Position) -> Position {
        let Clock { moves, turns, last_mover, starter } = self;
        let starter = starter.unwrap_or(position.mover);
        Position { moves, turns, last_mover, starter, ..*position }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) position: Position,
    pub(crate) clock: Clock,
    /// The playout that reached it and after how many plies; `None` if it was constructed.
    pub(crate) route: Option<(usize, usize)>,
    /// The pit whose move would capture all of the opponent's seeds, if the case was made for that.
    pub(crate) grand_slam: Option<Cell>,
}

impl Case {
    /// A position that was set up, with the moves and turns that it states.
    pub(crate) fn of(position: Position) -> Case {
        let Position { moves, turns, last_mover, starter, .. } = position;
        let clock = Clock { moves, turns, last_mover, starter: Some(starter) };
        Case { position, clock, route: None, grand_slam: None }
    }

    /// Whether play goes on from here as it stands, given the game taken up at it.
    pub(crate) fn is_live(&self, game: &Game) -> bool {
        game.outcome().is_none() && game.now == self.position
    }

    pub(crate) fn taken_up(&self, rules: &Ruleset) -> Game {
        self.watched(rules, &mut Unobserved)
    }

    pub(super) fn watched(&self, rules: &Ruleset, observer: &mut impl Observer) -> Game {
        Game::begin(rules, Some(self.position), PLY_STEPS, observer)
    }

    pub(crate) fn seeds_on_board(&self, rules: &Ruleset) -> i32 {
        self.position.sum(rules.program.table.tracks.pits)
    }

    /// Whether the player who is not to move has seeds, but in at most two pits.
    pub(crate) fn is_near_end(&self) -> bool {
        let side = self.position.other_sides(self.position.mover);
        (1..=2).contains(&side.iter().filter(|&pit| self.position.at(pit) > 0).count())
    }

    /// Empties pits into the stores for as long as the case still shows what it did.
    /// `shows` takes what it spends from the work that is left.
    pub(crate) fn shrunk(
        mut self,
        rules: &Ruleset,
        mut shows: impl FnMut(&Case, &mut u64) -> bool,
    ) -> Case {
        let mut work = SHRINKING_WORK;
        let pits = rules.program.table.tracks.pits;
        let circuit = pits.len() as u16;
        for pit in (0..3).flat_map(|_| pits.iter()) {
            let seeds = self.position.count(&rules.program, Sort::Plain, pit);
            let mut stores = stores(&rules.program);
            stores.sort_by_key(|&store| self.position.at(store));
            let amounts = [seeds, seeds.saturating_sub(1), circuit, circuit - 1, seeds / 2, 1];
            let amounts = amounts.into_iter().filter(|amount| (1..=seeds).contains(amount));
            let mut smaller =
                amounts.flat_map(|it| stores.iter().map(move |&store| (it, store))).map(|it| {
                    let mut case = Case { route: None, ..self };
                    case.position.shift(it.0, pit, it.1);
                    case
                });
            self = smaller.find(|case| work > 0 && shows(case, &mut work)).unwrap_or(self);
        }
        self
    }
}

/// The cases of one ruleset. They depend on it and on the seed, and never on what is claimed.
pub(crate) struct Cases {
    /// Reached and constructed, mixed so that any beginning of the list has both.
    pub(crate) all: Vec<Case>,
    /// Reached cases from which the next ply ended a round or the game.
    pub(crate) endings: Vec<Case>,
    /// Constructed with a handful of seeds, where most endings lie and play seldom comes.
    pub(crate) sparse: Vec<Case>,
    pub(crate) seed: u64,
    playouts: Vec<Vec<usize>>,
    generator: Generator,
    spares: OnceLock<[Vec<Case>; 2]>,
    grand_slams: OnceLock<Vec<Case>>,
}

#[derive(Clone)]
struct Generator {
    /// Reached cases past the opening, whose remembered state constructed ones borrow.
    models: Vec<Case>,
    random: Pcg64Mcg,
}

impl Cases {
    pub(crate) fn gather(rules: &Ruleset, seed: u64, work: u64) -> Cases {
        let mut cases = Cases {
            all: vec![],
            endings: vec![],
            sparse: vec![],
            seed,
            playouts: vec![],
            generator: Generator { models: vec![], random: Pcg64Mcg::seed_from_u64(seed) },
            spares: OnceLock::new(),
            grand_slams: OnceLock::new(),
        };
        let mut reached = cases.play(rules, work);
        let generator = &mut cases.generator;
        // The opening comes first, so that the shortest counterexamples are found.
        let plies = |case: &Case| case.route.map_or(0, |route| route.1);
        reached.sort_by_cached_key(|case| (plies(case).min(4), generator.random.random::<u32>()));
        let is_late = |case: &&Case| {
            case.clock.turns[..rules.program.table.grid.seats].iter().all(|&turns| turns >= 2)
        };
        generator.models = reached.iter().filter(is_late).copied().collect();
        if generator.models.is_empty() {
            generator.models.clone_from(&reached);
        }
        for index in 0..REACHED {
            cases.all.extend(reached.get(index));
            cases.all.extend((0..2).filter_map(|_| generator.construct(rules, Generator::heap_up)));
            cases.sparse.extend(generator.construct(rules, Generator::scatter));
        }
        cases
    }

    fn play(&mut self, rules: &Ruleset, budget: u64) -> Vec<Case> {
        let (mut reached, mut seen, mut work) = (Vec::new(), FxHashSet::default(), 0);
        let mut offered = FxHashSet::default();
        while reached.len() < REACHED && work < budget && self.playouts.len() < REACHED {
            let mut game = Game::begin(rules, None, PLY_STEPS, &mut Unobserved);
            let (mut picks, mut clock) = (Vec::new(), Clock::default());
            while game.outcome().is_none() && picks.len() < LONGEST_PLAYOUT && game.work <= budget {
                let (position, route) = (game.now, Some((self.playouts.len(), picks.len())));
                let case = Case { position, clock, route, grand_slam: None };
                let is_wanted = clock.moves < 4 || self.generator.random.random_ratio(1, 3);
                // A named move may be on offer once in a game, and would be said not to exist if missed.
                let named = game.legal_moves().iter().filter_map(|it| match it.opening {
                    Opening::Named(rule) => Some(rule),
                    Opening::Pit(_) => None,
                });
                let is_wanted = named.fold(is_wanted, |is, rule| offered.insert(rule) || is);
                // A ply of a race is no one player's move.
                let is_raced = position.race.is_some();
                if is_wanted && !is_raced && seen.insert(position.fingerprint(&rules.program)) {
                    reached.push(case);
                }
                let pick = self.generator.below(game.legal_moves().len());
                picks.push(pick);
                let is_lot = game.legal_moves()[pick].is_lot_for_players();
                game.play_nth(pick, &mut Unobserved);
                let again =
                    is_raced || game.mover() == position.mover && !rules.program.table.solitaire;
                let is_new_round = game.now.rounds != position.rounds;
                self.endings.extend(
                    (!is_raced && (is_new_round || game.outcome().is_some())).then_some(case),
                );
                if is_raced && game.now.race.is_none() {
                    clock.turns[..2].fill(1);
                }
                clock = if is_new_round {
                    Clock::default()
                } else if is_lot {
                    Clock { last_mover: Some(position.mover), starter: Some(game.mover()), ..clock }
                } else {
                    clock.tick(position.mover, again)
                };
            }
            work += if picks.is_empty() { LOST_WORK } else { game.work };
            self.playouts.push(picks);
        }
        reached
    }

    /// More constructed cases: those near the end, and the others.
    pub(crate) fn spares(&self, rules: &Ruleset) -> &[Vec<Case>; 2] {
        self.spares.get_or_init(|| {
            let mut generator = self.generator.clone();
            let spares = (0..SPARES).filter_map(|it| {
                generator.construct(
                    rules,
                    if it % 3 == 0 { Generator::scatter } else { Generator::heap_up },
                )
            });
            spares.partition::<Vec<_>, _>(Case::is_near_end).into()
        })
    }

    /// A ruleset may forbid a grand slam or let it take nothing, so none need ever be seen. Each is
    /// made from a capture that was seen, by taking away the opponent's seeds that it did not touch.
    pub(crate) fn grand_slams(&self, rules: &Ruleset) -> &[Case] {
        self.grand_slams.get_or_init(|| {
            let (mut found, mut work) = (Vec::new(), 0);
            for case in self.all.iter().filter(|it| it.route.is_none()) {
                if found.len() >= GRAND_SLAMS || work > GRAND_SLAM_WORK {
                    break;
                }
                let game = case.taken_up(rules);
                let moves = game.legal_moves().iter().enumerate().filter(|_| case.is_live(&game));
                for (index, played) in moves.filter(|it| it.1.answers.is_empty()) {
                    let ply = Ply::play(&game, index);
                    work += ply.as_ref().map_or(LOST_WORK, |it| it.after.work + 20);
                    found.extend(ply.and_then(|ply| as_grand_slam(case, &ply, played.origin()?)));
                }
            }
            found
        })
    }

    /// The moves that lead from the start to a case that was reached.
    pub(crate) fn moves_to(&self, rules: &Ruleset, case: &Case) -> Option<Vec<String>> {
        let (playout, plies) = case.route?;
        let mut game = Game::begin(rules, None, PLY_STEPS, &mut Unobserved);
        let written = self.playouts[playout][..plies].iter().map(|&pick| {
            let text = game.notation(&game.legal_moves()[pick]);
            game.play_nth(pick, &mut Unobserved);
            text
        });
        Some(written.collect())
    }
}

fn as_grand_slam(case: &Case, ply: &Ply, origin: Cell) -> Option<Case> {
    let mut position = case.position;
    let (theirs, program) = (position.other_sides(ply.mover), ply.after.program());
    let taken = ply.takings(0..ply.moved).map(|it| it.1).collect::<PitSet>() & theirs;
    let sown: PitSet = ply.drops(0..ply.moved).map(|it| it.1).collect();
    let spared = theirs - taken;
    for pit in spared.iter() {
        let owner = position.owner(pit)?;
        position.shift(position.count(program, Sort::Plain, pit), pit, Cell::store(owner));
    }
    let takes_all = ply.laps() == 1
        && (spared & sown).is_empty()
        && position.sum(spared) == 0
        && position.sum(taken) > 0;
    takes_all.then_some(Case { position, grand_slam: Some(origin), ..*case })
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit as u32) as usize
    }

    /// Deals the seeds of a reached position afresh: `deal` puts some in the open pits, and the rest
    /// go to the stores.
    fn construct(
        &mut self,
        rules: &Ruleset,
        deal: fn(&mut Generator, PitSet, &mut Position),
    ) -> Option<Case> {
        let model = self.below(self.models.len().max(1));
        let mut case = Case { route: None, ..*self.models.get(model)? };
        let position = &mut case.position;
        let open = rules.program.table.tracks.pits - position.closed - position.claimed();
        let mut stores = stores(&rules.program);
        // Special seeds stay where play has put them.
        for place in open.iter().chain(stores.clone()) {
            position.shift(position.count(&rules.program, Sort::Plain, place), place, Cell::HAND);
        }
        deal(self, open, position);
        let rest = usize::from(position.at(Cell::HAND));
        let first = match self.below(7) {
            0 => rest,
            1 | 2 => self.below(rest + 1),
            3 => (position.total() as usize / 2).saturating_sub(self.below(5)),
            _ => (rest / 2 + self.below(5)).saturating_sub(2),
        };
        stores.truncate(rules.program.table.players().len());
        let richer = if stores.len() == 1 { 0 } else { self.below(stores.len()) };
        stores.rotate_left(richer);
        put(position, first, stores[0]);
        for &store in stores.iter().skip(2) {
            put(position, self.below(rest - first.min(rest) + 1), store);
        }
        put(position, rest, stores[1 % stores.len()]);
        Some(case)
    }

    /// A few small heaps, anywhere.
    fn scatter(&mut self, open: PitSet, position: &mut Position) {
        let pits: Vec<_> = open.iter().collect();
        for _ in 0..if pits.is_empty() { 0 } else { 2 + self.below(3) } {
            let (seeds, pit) = ([1, 1, 1, 2, 2, 3][self.below(6)], self.below(pits.len()));
            put(position, seeds, pits[pit]);
        }
    }

    /// Each side in one of the shapes that rare rules wait for.
    fn heap_up(&mut self, open: PitSet, position: &mut Position) {
        let theirs = position.other_sides(position.mover) & open;
        for (pits, is_own) in [(open - theirs, true), (theirs, false)] {
            let pits: Vec<_> = pits.iter().collect();
            if pits.is_empty() {
                continue;
            }
            // How many pits get seeds, and the most that one gets.
            let (heaps, most) = match self.below(8) {
                0 | 1 if !is_own => (0, 1),
                0..=2 => (1, 3),
                3 => (2, 3),
                4 => (pits.len(), 1),
                5 => (pits.len(), 2),
                6 => (2 * pits.len(), 3),
                _ => (2 * pits.len(), 7),
            };
            if is_own && self.random.random_ratio(1, 3) {
                let (seeds, pit) = (1 + self.below(3 * open.len()), self.below(pits.len()));
                put(position, seeds, pits[pit]);
            }
            for _ in 0..heaps {
                let (seeds, pit) = (1 + self.below(most), pits[self.below(pits.len())]);
                if position.at(pit) == 0 {
                    put(position, seeds, pit);
                }
            }
        }
    }
}

fn stores(program: &Program) -> Vec<Cell> {
    program.table.grid.seats().iter().map(|&it| Cell::store(it)).collect()
}

fn put(position: &mut Position, seeds: usize, into: Cell) {
    position.shift(position.at(Cell::HAND).min(seeds as u16), Cell::HAND, into);
}
