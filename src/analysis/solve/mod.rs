//! Finds the value of a position under best play, or bounds on it.
//!
//! A short search settles most small games. If it does not, and the rules end a game that circles,
//! every position is listed (`graph`) and valued from the ends back (`circling`, `retrograde`).
//! Otherwise a long search follows (`narrowing`, `search`), with every thread and all the memory.

mod circling;
mod endgames;
mod graph;
mod narrowing;
mod retrograde;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use memmap2::MmapMut;
use web_time::Instant;

use self::endgames::Endgames;
use self::graph::Graph;
use self::narrowing::Solver;
use self::search::{BEYOND, Search, Team};
use self::table::Table;
use super::progress::Progress;
use crate::board::Player;
use crate::diagnostic::Problem;
use crate::engine::history::History;
use crate::engine::runner::{Job, Node, Runner, Standing};
use crate::engine::{Game, Move};
use crate::parallel;
use crate::syntax::moment::Moment;

const SHORT_SEARCH_BYTES: usize = 8 << 20;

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
    Circles,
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
            Obstacle::Circles => "some circles of play could not be settled",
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
    /// The most memory for tables of positions. Less is slower, and no less exact.
    pub bytes: usize,
    /// Also find the value of each legal move.
    pub each_move: bool,
    /// Without a number, one for each core.
    pub threads: Option<usize>,
    /// The positions that are searched before anything is set up for a long task.
    short_search: u64,
}

impl Default for SolveOptions {
    fn default() -> SolveOptions {
        SolveOptions {
            time: Duration::from_secs(300),
            bytes: 512 << 20,
            each_move: false,
            threads: None,
            short_search: 400_000,
        }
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

impl Solution {
    /// Adds what an earlier search has proved.
    fn with(mut self, earlier: Solution) -> Solution {
        self.positions += earlier.positions;
        self.value.narrow(earlier.value);
        self.moves.iter_mut().zip(earlier.moves).for_each(|(it, earlier)| it.1.narrow(earlier.1));
        if self.line.is_empty() {
            self.line = earlier.line;
        }
        if self.is_exact() {
            self.obstacles.clear();
        }
        self
    }

    fn is_exact(&self) -> bool {
        self.moves.iter().map(|it| it.1).chain([self.value]).all(|it| it.exact().is_some())
    }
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
    game.run(None, Solve { game, options, deadline: Instant::now() + options.time, progress })
}

struct Solve<'a> {
    game: &'a Game,
    options: SolveOptions,
    deadline: Instant,
    progress: &'a dyn Progress,
}

impl Job for Solve<'_> {
    type Output = Result<Solution, Problem>;

    fn run<const V: usize>(self, mut runner: Runner<V>) -> Self::Output {
        runner.forget_past();
        let (mut solution, is_cut_short) = self.search(&mut runner, Effort::Short)?;
        if solution.is_exact() || Instant::now() > self.deadline {
            return Ok(solution);
        }
        runner.pack_root();
        let may_circle = is_cut_short
            || [Obstacle::Repetition, Obstacle::Depth]
                .iter()
                .any(|it| solution.obstacles.contains(it));
        // If the positions are too many, the search needs the rest of the time.
        let graph = |runner| {
            Graph::new(
                runner,
                self.options.bytes,
                self.deadline - self.options.time / 2,
                self.progress,
            )
        };
        if let Some(graph) =
            (may_circle && !runner.has_lots(&runner.root)).then(|| graph(runner.clone())).flatten()
        {
            circling::narrow(&mut solution, &graph, runner, self.deadline, self.progress);
        } else if is_cut_short {
            solution = self.search(&mut runner, Effort::Mirrored)?.0.with(solution);
        }
        Ok(solution)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// One thread and little memory.
    Short,
    /// A long search, in which the two sides share what is proved if the rules allow.
    Mirrored,
    Long,
}

impl Solve<'_> {
    /// Also says whether it was stopped.
    fn search<const V: usize>(
        &self,
        runner: &mut Runner<V>,
        effort: Effort,
    ) -> Result<(Solution, bool), Problem> {
        let (program, is_short) = (self.game.program(), effort == Effort::Short);
        let scores_stores = self.game.rules.model.declaration("score").is_none()
            && program.kinds.is_empty()
            && program.decision.match_score.is_none();
        let stores_are_inert =
            scores_stores && !program.uses.more_than_margin && !program.uses.rounds;
        let has_endgames = stores_are_inert
            && runner.has_only_seeds()
            && program.first_repetition().is_none()
            && !program.table.solitaire;
        let is_mirrored = effort == Effort::Mirrored
            && has_endgames
            && program.sows_stores()
            && runner.is_symmetric();

        let bytes =
            if is_short { self.options.bytes.min(SHORT_SEARCH_BYTES) } else { self.options.bytes };
        let for_endgames = if has_endgames { bytes / 4 } else { 0 };
        let mut memory = zeroed(bytes.max(2 * table::LEAST_BYTES))?;
        let for_table = memory.len() - for_endgames;
        let (for_table, for_endgames) = memory.split_at_mut(for_table);
        let team = Team::new(if is_short { 1 } else { parallel::threads() });
        let search = Search {
            runner: runner.clone(),
            table: Table::new(for_table),
            endgames: Endgames::new(for_endgames, program.table.tracks.pits.len(), is_mirrored),
            team: &team,
            path: History::default(),
            repetition_rules: program.at(Moment::OnRepetition),
            widest: if scores_stores { self.game.now.total().max(1) } else { BEYOND },
            stores_are_inert,
            has_strayed: false,
            candidates: Vec::new(),
            pass: 0,
            positions: 0,
            most_positions: u64::MAX,
            deadline: self.deadline,
            obstacles: BTreeSet::new(),
        };
        let most_positions = if is_short { self.options.short_search } else { u64::MAX };
        let mut solver = Solver::new(search, most_positions, self.progress);
        let solution = solver.solution(self.options.each_move);
        let (is_stopped, has_strayed) = (solver.is_stopped(), solver.search.has_strayed);
        *runner = solver.search.runner;
        if has_strayed {
            drop(memory);
            let (again, is_stopped) = self.search(runner, Effort::Long)?;
            return Ok((again.with(solution), is_stopped));
        }
        Ok((solution, is_stopped))
    }
}

/// Mapped rather than allocated, so that it can be had in huge pages: look-ups land anywhere, and
/// finding their pages would otherwise take longer than the search itself.
fn zeroed(bytes: usize) -> Result<MmapMut, Problem> {
    let memory = MmapMut::map_anon(bytes)
        .map_err(|error| Problem::new(format!("cannot get memory to solve in: {error}")))?;
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// South's margin where play goes no further. A win is worth at least 1, even if not by the score.
#[inline]
fn result<const V: usize>(runner: &Runner<V>, node: &Node<V>) -> Result<i32, Obstacle> {
    let scores = runner.scores(node);
    let margin = scores[Player::South].saturating_sub(scores[Player::North]);
    match node.standing {
        Standing::Playing => Err(Obstacle::Lot),
        Standing::Undecided => Err(Obstacle::NoResult),
        _ if margin.saturating_abs() > BEYOND => Err(Obstacle::HugeScore),
        Standing::Won(Player::South) => Ok(margin.max(1)),
        Standing::Won(_) => Ok(margin.min(-1)),
        Standing::Lost => Ok(-1),
        Standing::Drawn => Ok(0),
    }
}
