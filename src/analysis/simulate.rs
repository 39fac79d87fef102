//! Plays many games and counts what happens.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::model::options::option_name;
use crate::parallel;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::players::{Strategy, searched_choice};
use super::progress::Progress;
use super::totals::{Line, Totals};
use crate::diagnostic::Problem;
use crate::engine::event::Unobserved;
use crate::engine::runner::{Dice, Job, NO_RULE, Runner, Standing, Tally};
use crate::engine::{Game, Move, Outcome};
use crate::program::RuleId;

/// Games that share one stream of random numbers, whichever thread plays them.
const RANDOM_BATCH: u64 = 256;
const SEARCHED_BATCH: u64 = 4;
/// The sets of rules that a batch counts apart.
const RECENT: usize = 128;
/// Plies that may be held in memory until their games are handed over, in order.
const KEPT_PLIES: u64 = 640_000;
/// Batches that are shared out among the threads at once, where no game is kept.
const SHARED_BATCHES: u64 = 512;
/// Telling repeated games among more than these would take too much memory.
const COMPARED_GAMES: u64 = 1_000_000;

/// Which games to play. The default is that of `sow simulate`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// How many, for each combination of a sweep.
    pub games: u64,
    /// The same seed gives the same games.
    pub seed: u64,
    /// For the people who begin as South and as North.
    pub players: [Strategy; 2],
    /// Each game opens with this many random plies, whoever plays.
    pub random_plies: u32,
    /// A game is cut off after this many plies.
    pub most_plies: u32,
    /// A game is cut off in a move of more laps than this.
    pub most_laps: u32,
    /// Options to vary: `seeds=3..6`, `seeds=3,5`, or a name alone for all its values.
    pub sweep: Vec<String>,
    /// Without a number, one for each core.
    pub threads: Option<usize>,
}

impl Default for Simulation {
    fn default() -> Simulation {
        Simulation {
            games: 10_000,
            seed: 1,
            players: [Strategy::Random; 2],
            random_plies: 0,
            most_plies: 10_000,
            most_laps: 1000,
            sweep: Vec::new(),
            threads: None,
        }
    }
}

impl Simulation {
    /// Whether it varies this option.
    pub fn sweeps(&self, option: &str) -> bool {
        self.sweep
            .iter()
            .filter_map(|it| it.split('=').next())
            .any(|it| option_name(it) == option_name(option))
    }

    fn is_random(&self) -> bool {
        self.players == [Strategy::Random; 2]
    }
}

/// Is given the moves of each game, in order. An error stops the simulation.
pub(crate) type Keeper<'a> = &'a mut (dyn FnMut(Vec<Move>) -> Result<(), Problem> + Send);

/// The result depends on the seed, and not on the number of threads.
pub(crate) fn simulate(
    start: &Game,
    simulation: &Simulation,
    keeper: Option<Keeper>,
    progress: &dyn Progress,
) -> Result<Totals, Problem> {
    start
        .run(Some(simulation.most_laps), Simulate { simulation, keeper, progress })
        .map(Totals::finished)
}

/// The moves of a simulated game as far as a replay can follow them. A replay has no limit on
/// laps, so it may meet more choices than it can list where the simulation met few.
pub(crate) fn replayable(start: &Game, moves: &[Move]) -> Vec<Move> {
    let mut game = start.clone();
    let follow = |ply: &Move| {
        let values = |it: &Move| Vec::from_iter(it.answers.iter().map(|it| it.value));
        let is_it = |it: &&Move| it.opening == ply.opening && values(it) == values(ply);
        let legal = game.legal_moves().iter().find(is_it)?.clone();
        game.play_legal(&legal, &mut Unobserved);
        (!matches!(game.outcome(), Some(Outcome::CutOff | Outcome::Unsettled(_)))).then_some(legal)
    };
    moves.iter().map_while(follow).collect()
}

struct Simulate<'a, 'k> {
    simulation: &'a Simulation,
    keeper: Option<Keeper<'k>>,
    progress: &'a dyn Progress,
}

impl Job for Simulate<'_, '_> {
    type Output = Result<Totals, Problem>;

    fn run<const V: usize>(self, mut runner: Runner<V>) -> Self::Output {
        let Simulate { simulation, mut keeper, progress } = self;
        let size = if simulation.is_random() { RANDOM_BATCH } else { SEARCHED_BATCH };
        let batches = simulation.games.div_ceil(size);
        let rules = runner.program().rules.len();
        let batch = |runner: &mut Runner<V>, index: u64, keeper: Option<Keeper>| {
            let stream = (u128::from(simulation.seed) << 64 | u128::from(index)).to_le_bytes();
            let mut random = Pcg64Mcg::seed_from_u64(xxhash_rust::xxh3::xxh3_64(&stream));
            let compares = !simulation.is_random() && index * size < COMPARED_GAMES;
            let (dice, totals) = (fastrand::Rng::with_seed(random.random()), Totals::new(rules));
            let (recent, alone) = ([(0, 0); RECENT], [0; 64]);
            let mut batch =
                Batch { simulation, random, dice, totals, recent, alone, compares, keeper };
            let games = size.min(simulation.games - index * size);
            batch.play(runner, games)?;
            progress.advance(games);
            Ok(batch.totals)
        };
        let mut all = Totals::new(rules);
        let is_keeping = keeper.is_some();
        let at_once = if is_keeping {
            KEPT_PLIES / (size * u64::from(simulation.most_plies))
        } else {
            SHARED_BATCHES
        };
        if let Some(keeper) = keeper.as_mut().filter(|_| at_once < 2) {
            let add =
                |all: Totals, index| Ok(all.plus(batch(&mut runner, index, Some(&mut **keeper))?));
            return (0..batches).try_fold(all, add);
        }
        let held = |runner: &mut _, index| {
            let mut games = Vec::new();
            let mut hold = |game| {
                games.push(game);
                Ok(())
            };
            (batch(runner, index, is_keeping.then_some(&mut hold)), games)
        };
        for first in (0..batches).step_by(at_once as usize) {
            let some = first..batches.min(first + at_once);
            for (totals, games) in parallel::map_with(some, runner.clone(), held) {
                all = all.plus(totals?);
                games
                    .into_iter()
                    .try_for_each(|game| keeper.as_mut().map_or(Ok(()), |keep| keep(game)))?;
            }
        }
        Ok(all)
    }
}

struct Batch<'a, 'k> {
    simulation: &'a Simulation,
    /// For searches. Random moves are so quick that they need a cheaper generator.
    random: Pcg64Mcg,
    dice: fastrand::Rng,
    totals: Totals,
    /// Sets of rules that fired together, and in how many plies that are not yet in the totals.
    /// To count them rule by rule would take a loop whose length the processor cannot guess.
    recent: [(u64, u64); RECENT],
    alone: [u64; 64],
    /// Its games are compared, to find those that are the same.
    compares: bool,
    keeper: Option<Keeper<'k>>,
}

impl Tally for Batch<'_, '_> {
    #[inline(always)]
    fn fired(&mut self, rules: u64) {
        let place = rules.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2());
        let recent = &mut self.recent[place as usize];
        if recent.0 != rules {
            self.totals.add_firings(std::mem::replace(recent, (rules, 0)));
        }
        recent.1 += 1;
    }

    fn fired_late(&mut self, rule: RuleId) {
        self.totals.firings[rule] += 1;
    }

    fn ended_by(&mut self, rule: RuleId) {
        self.totals.endings[rule] += 1;
    }
}

impl Dice for Batch<'_, '_> {
    #[inline(always)]
    fn roll(&mut self) -> u32 {
        self.dice.u32(..)
    }

    #[inline(always)]
    fn picked(&mut self, among: u32) {
        self.totals.choices += u64::from(among);
    }

    #[inline(always)]
    fn fired_alone(&mut self, rule: u8) {
        self.alone[usize::from(rule & 63)] += 1;
    }
}

impl Batch<'_, '_> {
    #[inline(never)]
    fn play<const V: usize>(&mut self, runner: &mut Runner<V>, games: u64) -> Result<(), Problem> {
        let (start, is_bare) =
            (runner.bookmark(), self.simulation.is_random() && self.keeper.is_none());
        for _ in 0..games {
            if is_bare {
                let (end, plies) = runner.play_out(self.simulation.most_plies, self);
                self.totals.count(runner, &end, plies);
            } else {
                self.play_move_by_move(runner)?;
            }
            runner.wind_back(start);
        }
        self.recent.into_iter().for_each(|it| self.totals.add_firings(it));
        let alone = &self.alone[..NO_RULE.into()];
        self.totals.firings.iter_mut().zip(alone).for_each(|(all, more)| *all += more);
        Ok(())
    }

    /// Plays a game whose moves are searched for or kept.
    #[inline(never)]
    fn play_move_by_move<const V: usize>(&mut self, runner: &mut Runner<V>) -> Result<(), Problem> {
        let Simulation { players, random_plies, most_plies, .. } = *self.simulation;
        let (mut node, start, mut moves) = (runner.root, runner.bookmark(), Vec::new());
        let mut first_round = None;
        while node.standing == Standing::Playing && moves.len() < most_plies as usize {
            let (choice, among) = match players[usize::from(!node.is_first_persons_move())] {
                Strategy::Search(depth) if moves.len() >= random_plies as usize => {
                    searched_choice(runner, &node, depth, &mut self.random)
                }
                _ => node.pick(self.roll()),
            };
            self.picked(among);
            moves.push(runner.to_move(&node, choice));
            node = runner.play(&node, choice, self);
            runner.keep_only(&mut node, start);
            if runner.rounds(&node).first_scores.is_some() {
                first_round.get_or_insert(moves.len());
            }
        }
        self.totals.count(runner, &node, moves.len() as u32);

        let outcome = runner.outcome(&node);
        let is_decided = outcome.as_ref().is_some_and(Outcome::is_result);
        let game = (if is_decided { Line::Decided } else { Line::Undecided }, moves.len());
        let first_round = first_round.or(is_decided.then_some(moves.len()));
        let first_round = first_round.filter(|_| runner.program().uses.rounds);
        let lines = [game].into_iter().chain(first_round.map(|it| (Line::FirstRound, it)));
        for (line, plies) in lines.filter(|_| self.compares && !moves.is_empty()) {
            let mut hasher = DefaultHasher::new();
            moves[..plies].iter().for_each(|it| it.text(runner.program()).hash(&mut hasher));
            *self.totals.lines.entry((line, hasher.finish())).or_default() += 1;
        }
        // A move that passed the limit on laps was not played to its end.
        if outcome == Some(Outcome::CutOff) {
            moves.pop();
        }
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper(moves))
    }
}
