//! `sow simulate`

use std::fmt;

use serde::{Serialize, Serializer};

use super::Report;
use super::show::Start;
use super::simulation_data::{Figures, csv};
use crate::analysis::progress::Progress;
use crate::analysis::simulate::{self, Keeper, Simulation};
use crate::analysis::sweep::{Run, combinations};
use crate::diagnostic::{Error, Problem};
use crate::engine::{Game, Move};
use crate::parallel;
use crate::program::Ruleset;
use crate::records::writing::{Form, Remarks};
use crate::report::{pages, simulation};
use crate::text::words::wrapped;

/// Is given the text of each game as it ends, in a form. An error stops the simulation.
pub type Saver<'a> = (Form, &'a mut (dyn FnMut(&str) -> Result<(), Problem> + Send));

/// Who won in a [`simulate()`], how, and by which rules.
pub struct Statistics {
    rules: Ruleset,
    origin: String,
    simulation: Simulation,
    runs: Vec<Run>,
}

/// Plays many games, for each combination of a sweep. A seed gives the same games on any number of threads.
///
/// ```
/// let mut simulation = sowlang::Simulation::default();
/// simulation.games = 100;
/// let kalah = sowlang::Ruleset::load("kalah")?;
/// let statistics = sowlang::simulate(&kalah, &Default::default(), &simulation, None, &())?;
/// assert!(statistics.wins(sowlang::Player::South) > 30);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn simulate(
    rules: &Ruleset,
    start: &Start,
    simulation: &Simulation,
    mut saver: Option<Saver>,
    progress: &dyn Progress,
) -> Result<Statistics, Error> {
    if simulation.most_plies == 0 || simulation.most_laps == 0 {
        return Err(Problem::new("a game needs at least one ply, and a move one lap").into());
    }
    let combinations = combinations(rules, &simulation.sweep)?;
    let starts =
        combinations.iter().map(|it| start.game(&it.rules)).collect::<Result<Vec<_>, _>>()?;
    progress.expect(simulation.games.saturating_mul(starts.len() as u64));
    let play = |start: &Game| {
        let mut keeper = saver.as_mut().map(|(form, save)| {
            let (.., gap) = form.about();
            move |moves: Vec<Move>| {
                let moves = simulate::replayable(start, &moves);
                save(&(form.write(start, &moves, &Remarks::default())? + gap))
            }
        });
        simulate::simulate(start, simulation, keeper.as_mut().map(|it| it as Keeper), progress)
    };
    let totals: Result<Vec<_>, _> =
        parallel::on_threads(simulation.threads, || starts.iter().map(play).collect())?;
    let runs = combinations.into_iter().zip(totals?).collect();
    Ok(Statistics {
        rules: rules.clone(),
        origin: origin(start, &starts),
        simulation: simulation.clone(),
        runs,
    })
}

impl Statistics {
    /// The games that one side of the board won, in all combinations.
    pub fn wins(&self, side: crate::board::Player) -> u64 {
        self.runs.iter().map(|it| it.1.wins[side]).sum()
    }

    /// A row for each combination, with counts, shares and intervals.
    pub fn csv(&self) -> String {
        csv(&self.runs).expect("writing to memory cannot fail")
    }

    /// A whole web page, which needs no network.
    pub fn page(&self) -> String {
        let report =
            pages::simulation::report(&self.rules, &self.origin, &self.simulation, &self.runs);
        pages::page(&format!("{} in self-play", self.rules.title()), &report.into_string(), None)
    }
}

/// Where the games began, unless at the ruleset's own start. A sweep may give the same moves several outcomes.
fn origin(Start { position, moves }: &Start, games: &[Game]) -> String {
    let (first, moves) = (games[0].position(), moves.trim());
    match position {
        None if moves.is_empty() => String::new(),
        _ if games.iter().all(|it| it.position() == first) => format!(" from {first}"),
        None => format!(" after {moves}"),
        Some(position) => format!(" from {} {moves}", position.trim()).trim_end().into(),
    }
}

impl Serialize for Statistics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Sweep<'a> {
            games: u64,
            plies: u64,
            sweep: Vec<Figures<'a>>,
        }
        let sweep: Vec<_> =
            self.runs.iter().map(|run| Figures::new(run, &self.simulation)).collect();
        if self.simulation.sweep.is_empty() {
            return sweep[0].serialize(serializer);
        }
        let totals = || self.runs.iter().map(|it| &it.1);
        Sweep {
            games: totals().map(|it| it.games).sum(),
            plies: totals().map(|it| it.plies).sum(),
            sweep,
        }
        .serialize(serializer)
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Statistics { rules, simulation, runs, .. } = self;
        f.write_str(&simulation::heading(rules, &self.origin, simulation))?;
        if simulation.sweep.is_empty() {
            return f.write_str(&simulation::report(rules, simulation, &runs[0].1));
        }
        let table =
            simulation::aligned(&simulation::sweep_table(rules, runs), simulation.sweep.len());
        let caution = simulation::sweep_caution(runs)
            .map(|it| wrapped("", &format!("{it} {}", simulation::VARYING)));
        write!(f, "\n{table}\n{}\n{}", simulation::SWEEP_KEY, caution.unwrap_or_default())
    }
}

impl Report for Statistics {}
