//! Finds the value of a position under best play, or bounds on it.

mod search;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use web_time::Instant;

use self::search::{BEYOND, Search, Successor};
use self::table::Table;
use super::progress::Progress;
use crate::diagnostic::Problem;
use crate::engine::history::History;
use crate::engine::runner::{Job, Runner};
use crate::engine::{Game, Move};
use crate::syntax::moment::Moment;

/// The longest line that is followed.
const DEEPEST: u32 = 2000;
/// Where lines may be long, the limit starts here and grows by half.
const FIRST_DEPTH: u32 = 12;
/// Positions for the search that follows repetitions, which has no table and suits only tiny games.
const POSITIONS_WITHOUT_TABLE: u64 = 3_000_000;

/// The value lies from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) least: i32,
    pub(crate) most: i32,
}

impl Bounds {
    fn exactly(value: i32) -> Bounds {
        Bounds { least: value, most: value }
    }

    pub(crate) fn exact(self) -> Option<i32> {
        (self.least == self.most).then_some(self.least)
    }

    /// Each bound, where there is one.
    pub(crate) fn known(self) -> [Option<i32>; 2] {
        [self.least, self.most].map(|bound| Some(bound).filter(|bound| bound.abs() < BEYOND))
    }

    #[inline]
    fn settles(self, threshold: i32) -> bool {
        self.least >= threshold || self.most < threshold
    }

    #[inline]
    fn narrow(&mut self, other: Bounds) {
        *self = Bounds { least: self.least.max(other.least), most: self.most.min(other.most) };
    }

    /// As the same person sees them, or as the other does.
    #[inline]
    fn seen(self, by_same_person: bool) -> Bounds {
        if by_same_person { self } else { Bounds { least: -self.most, most: -self.least } }
    }
}

/// What can keep a value from being exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Time,
    Repetition,
    NoResult,
    Lot,
    Depth,
    HugeScore,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Obstacle::Time => "the time ran out",
            Obstacle::Repetition => "some lines repeat a position",
            Obstacle::NoResult => "some lines stop with no result",
            Obstacle::Lot => "some lines depend on a lot",
            Obstacle::Depth => "some lines were too long to follow",
            Obstacle::HugeScore => "some margins are over 32,000",
        })
    }
}

/// The bounds on a search. The default is that of `sow solve`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// After this it settles for bounds.
    pub time: Duration,
    /// The most memory for the table of positions. Less is slower, and no less exact.
    pub bytes: usize,
    /// Also find the value of each legal move.
    pub each_move: bool,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions { time: Duration::from_secs(300), bytes: 512 << 20, each_move: false }
    }
}

/// Values are the final margin of the person who now sits South.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub(crate) value: Bounds,
    pub(crate) moves: Vec<(Move, Bounds)>,
    /// Best play by both, if the value is exact. It may stop before the end.
    pub(crate) line: Vec<Move>,
    /// Why something is not exact.
    pub(crate) obstacles: BTreeSet<Obstacle>,
    pub(crate) positions: u64,
}

/// The game is taken to begin here: positions before this one do not count as repetitions.
pub(crate) fn solve(
    game: &Game,
    options: SolveOptions,
    progress: &dyn Progress,
) -> Result<Solution, Problem> {
    let program = game.program();
    if program.table.grid.seats > 2 {
        let help = "what is best for one player then depends on whom the others favour; try `sow simulate`";
        return Err(
            Problem::new("a game for more than two players has no exact value").with_help(help)
        );
    } else if game.now.race.is_some() || program.race.is_some() && program.uses.rounds {
        let help = "neither player knows the other's pick; solve from a position after the race, in a game of one round";
        return Err(
            Problem::new("a game with a race still to come has no exact value").with_help(help)
        );
    }
    let table = Table::new(options.bytes)
        .map_err(|error| Problem::new(format!("cannot get memory to solve in: {error}")))?;
    Ok(game.run(None, Solve { game, options, table, progress }))
}

struct Solve<'a> {
    game: &'a Game,
    options: SolveOptions,
    table: Table,
    progress: &'a dyn Progress,
}

impl Job for Solve<'_> {
    type Output = Solution;

    fn run<const V: usize>(self, runner: Runner<V>) -> Solution {
        let program = self.game.program();
        let scores_stores = self.game.rules.model.declaration("score").is_none()
            && program.kinds.is_empty()
            && program.decision.match_score.is_none();
        let search = Search {
            table: self.table,
            path: History::default(),
            widest: if scores_stores { self.game.now.total().max(1) } else { BEYOND },
            stores_are_inert: scores_stores
                && !program.uses.more_than_margin
                && !program.uses.rounds,
            follows_repetitions: false,
            pass: 0,
            positions: 0,
            most_positions: u64::MAX,
            deadline: Instant::now() + self.options.time,
            obstacles: BTreeSet::new(),
            runner,
        };
        let mut solver = Solver { search, progress: self.progress, depth: 0 };
        let solution = solver.solution(self.options.each_move);
        let has_rule = !program.at(Moment::OnRepetition).is_empty();
        if !has_rule
            || !solution.obstacles.contains(&Obstacle::Repetition)
            || solver.search.is_stopped()
        {
            return solution;
        }
        solver.search.follows_repetitions = true;
        solver.search.most_positions = solver.search.positions + POSITIONS_WITHOUT_TABLE;
        let followed = solver.solution(self.options.each_move);
        let is_exact = |it: &Bounds| it.exact().is_some();
        if is_exact(&followed.value) && followed.moves.iter().all(|(_, it)| is_exact(it)) {
            followed
        } else {
            solution
        }
    }
}

struct Solver<'a, const V: usize> {
    search: Search<V>,
    progress: &'a dyn Progress,
    /// The depth limit that the latest value needed.
    depth: u32,
}

impl<const V: usize> Solver<'_, V> {
    fn solution(&mut self, each_move: bool) -> Solution {
        let rules = self.search.repetition_rules();
        let root = self.search.glance(self.search.runner.root, false);
        let for_south =
            |at: &Successor<V>, bounds: Bounds| bounds.seen(at.node.is_first_persons_move());
        let (value, mut obstacles) = self.value(&root, 0);
        let line = value.exact().map(|value| self.line(root, value)).unwrap_or_default();

        let (mut moves, bookmark) = (Vec::new(), self.search.runner.bookmark());
        self.search.path.visit(root.fingerprint);
        for choice in self.search.runner.choices(&root.node).filter(|_| each_move) {
            // Merely to play each of thousands of moves can take many seconds.
            self.search.look_at_clock();
            if self.search.is_stopped() {
                obstacles.insert(Obstacle::Time);
                let unknown = Bounds { least: -self.search.widest, most: self.search.widest };
                moves.push((self.search.runner.to_move(&root.node, choice), unknown));
                continue;
            }
            let successor = self.search.successor(&root.node, choice, &rules);
            let is_same_person =
                successor.node.is_first_persons_move() == root.node.is_first_persons_move();
            let (bounds, more) =
                self.value(&successor, value.seen(is_same_person).exact().unwrap_or(0));
            obstacles.extend(more);
            self.search.runner.wind_back(bookmark);
            moves.push((
                self.search.runner.to_move(&root.node, choice),
                for_south(&successor, bounds),
            ));
        }
        self.search.path.truncate(0);
        Solution {
            value: for_south(&root, value),
            moves,
            line,
            obstacles,
            positions: self.search.positions,
        }
    }

    fn probe(&mut self, at: &Successor<V>, threshold: i32) -> Bounds {
        self.search.pass = self.search.pass.checked_add(1).unwrap_or(1);
        self.search.probe(at, threshold, self.depth, &self.search.repetition_rules())
    }

    /// For the person to move; and if that is not exact, why.
    fn value(&mut self, at: &Successor<V>, mut guess: i32) -> (Bounds, BTreeSet<Obstacle>) {
        let mut bounds = at.bounds;
        // Such games nearly always run down, so a limit would only be in the way.
        let runs_down = self.search.stores_are_inert && self.search.runner.program().sows_stores();
        self.depth = if runs_down { DEEPEST } else { FIRST_DEPTH };
        while bounds.exact().is_none() && !self.search.is_stopped() {
            self.search.obstacles.remove(&Obstacle::Depth);
            // The thresholds that could be neither reached nor ruled out at this depth.
            let mut open: Option<(i32, i32)> = None;
            while bounds.exact().is_none() && !self.search.is_stopped() {
                // A probe that settles one threshold may settle those too.
                open = open
                    .map(|(first, last)| (first.max(bounds.least + 1), last.min(bounds.most)))
                    .filter(|(first, last)| first <= last);
                let threshold = match open {
                    None => guess.clamp(bounds.least + 1, bounds.most),
                    Some((first, _)) if bounds.least + 1 < first => {
                        (bounds.least + 1 + first).div_euclid(2).min(first - 1)
                    }
                    Some((_, last)) if last < bounds.most => (last + 1 + bounds.most).div_euclid(2),
                    Some(_) => break,
                };
                bounds.narrow(self.probe(at, threshold));
                self.search.look_at_clock();
                guess = if bounds.least >= threshold {
                    bounds.least + 1
                } else {
                    threshold.min(bounds.most)
                };
                if !bounds.settles(threshold) {
                    open = Some(open.map_or((threshold, threshold), |it| {
                        (it.0.min(threshold), it.1.max(threshold))
                    }));
                }
                let Bounds { least, most } = bounds.seen(at.node.is_first_persons_move());
                self.progress.say(&format!(
                    "between {least} and {most}, {} positions",
                    self.search.positions
                ));
            }
            if bounds.exact().is_some()
                || self.depth == DEEPEST
                || !self.search.obstacles.contains(&Obstacle::Depth)
            {
                break;
            }
            self.depth = (self.depth + self.depth / 2).min(DEEPEST);
        }
        let obstacles = self.search.obstacles.iter().copied().filter(|_| bounds.exact().is_none());
        (bounds, obstacles.collect())
    }

    /// Follows moves that are proved to keep the value.
    fn line(&mut self, mut at: Successor<V>, mut value: i32) -> Vec<Move> {
        let (rules, start) = (self.search.repetition_rules(), self.search.runner.bookmark());
        let mut line = Vec::new();
        'line: while !at.is_leaf && line.len() < DEEPEST as usize {
            if self.search.path.visit(at.fingerprint) > 1 && !self.search.follows_repetitions {
                break;
            }
            let (bookmark, full_depth) = (self.search.runner.bookmark(), self.depth);
            // At no depth only the table answers, which usually has the move from the proof.
            for depth in [0, full_depth] {
                for choice in self.search.runner.choices(&at.node) {
                    let next = self.search.successor(&at.node, choice, &rules);
                    let is_same_person =
                        next.node.is_first_persons_move() == at.node.is_first_persons_move();
                    self.depth = depth;
                    let bounds = self.probe(&next, if is_same_person { value } else { 1 - value });
                    self.depth = full_depth;
                    if bounds.seen(is_same_person).least >= value {
                        line.push(self.search.runner.to_move(&at.node, choice));
                        (at, value) = (next, if is_same_person { value } else { -value });
                        continue 'line;
                    }
                    self.search.runner.wind_back(bookmark);
                }
            }
            break;
        }
        self.search.runner.wind_back(start);
        self.search.path.truncate(0);
        line
    }
}
