//! `sow simulate`

use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::json;

use super::effort::Threads;
use super::output::{Console, Failure};
use super::setup::Setup;
use super::{Common, Page};
use crate::analysis::players::Strategy;
use crate::analysis::simulate::{Keeper, Simulation, USUAL_LAPS, USUAL_PLIES, simulate};
use crate::analysis::sweep::{Run, combinations};
use crate::analysis::totals::Totals;
use crate::diagnostic::Problem;
use crate::disk::OutputFile;
use crate::engine::{Game, Move};
use crate::model::options::option_name;
use crate::records::writing::{Form, Remarks};
use crate::report::pages;
use crate::report::totals::{csv, run_json};
use crate::report::{simulation, wrapped};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// How many games to play, for each combination of a sweep
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    games: u64,
    /// The same seed gives the same games, on any number of threads
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Who begins as South: random, greedy, search, or search:N for N plies
    #[arg(long, value_name = "PLAYER", default_value = "random")]
    south: Strategy,
    /// Who begins as North
    #[arg(long, value_name = "PLAYER", default_value = "random")]
    north: Strategy,
    /// Open each game with this many random plies, so that searching players do not repeat themselves
    #[arg(long, value_name = "N", default_value_t = 0)]
    random_plies: u32,
    /// Try several values of an option, as in seeds=3..6 or grand_slam; may be repeated
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Vec<String>,
    /// Print a table in CSV
    #[arg(long)]
    csv: bool,
    /// Save the games, as engine traces if FILE ends in .jsonl and else as OGN
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Cut a game off after this many plies
    #[arg(long, value_name = "N", default_value_t = USUAL_PLIES, value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_plies: u32,
    /// Cut a game off in a move of more laps than this
    #[arg(long, value_name = "N", default_value_t = USUAL_LAPS, value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_laps: u32,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    if arguments.csv && common.json {
        return Err(Problem::new("choose --csv or --json").into());
    }
    let rules = common.load(&arguments.setup.rules)?;
    let simulation = Simulation {
        games: arguments.games,
        seed: arguments.seed,
        players: [arguments.south, arguments.north],
        random_plies: arguments.random_plies,
        most_plies: arguments.max_plies,
        most_laps: arguments.max_laps,
    };
    let combinations = combinations(&rules, &arguments.sweep)?;
    let is_set = |name: &&String| common.set.iter().any(|(set, _)| option_name(set) == **name);
    if let Some(name) = combinations[0].settings.iter().map(|it| &it.0).find(is_set) {
        return Err(Problem::new(format!("`{name}` is both set and swept")).into());
    }
    let mut starts = Vec::new();
    for combination in &combinations {
        let Some(start) = arguments.setup.start(&combination.rules, console)? else {
            return Ok(());
        };
        starts.push(start);
    }
    let outputs = common.outputs(Some(&rules), [arguments.setup.rules.clone()]);
    let page = arguments.page.create(&outputs, arguments.save.as_deref())?;
    let file = arguments.save.as_ref().map(|path| outputs.create(path)).transpose()?;
    let totals = play(arguments, &simulation, &starts, file)?;
    let runs: Vec<Run> = combinations.into_iter().zip(totals).collect();
    if let Some(page) = page {
        page.finish_with(&pages::simulation::page(&rules, &simulation, &runs))?;
    }

    let is_sweep = !arguments.sweep.is_empty();
    if arguments.csv {
        console.print(&csv(&runs).map_err(|error| Failure::Output(error.into()))?)
    } else if common.json && is_sweep {
        let sum = |of: fn(&Totals) -> u64| runs.iter().map(|(_, totals)| of(totals)).sum::<u64>();
        let rows: Vec<_> = runs.iter().map(|run| run_json(run, &simulation)).collect();
        console.json(
            &json!({ "games": sum(|it| it.games), "plies": sum(|it| it.plies), "sweep": rows }),
        )
    } else if common.json {
        console.json(&run_json(&runs[0], &simulation))
    } else if is_sweep {
        let table =
            simulation::aligned(&simulation::sweep_table(&rules, &runs), arguments.sweep.len());
        let heading = simulation::heading(&rules, &simulation);
        let caution = runs.iter().find_map(|run| simulation::caution(&run.1));
        let caution = caution
            .map(|it| wrapped("", &format!("Take care with some rows. {it}")))
            .unwrap_or_default();
        console.print(&format!("{heading}\n{table}\n{}\n{caution}", simulation::SWEEP_KEY))
    } else {
        console.print(
            &(simulation::heading(&rules, &simulation)
                + &simulation::report(&rules, &simulation, &runs[0].1)),
        )
    }
}

fn play(
    arguments: &Arguments,
    simulation: &Simulation,
    starts: &[Game],
    mut file: Option<OutputFile>,
) -> Result<Vec<Totals>, Failure> {
    let form = arguments.save.as_deref().map_or(Ok(Form::Ogn), Form::of)?;
    let (is_saving, gap) = (file.is_some(), if form == Form::Ogn { "\n" } else { "" });
    let totals = arguments.threads.run(|progress| {
        progress.expect(simulation.games * starts.len() as u64);
        let one = |start: &Game| {
            let mut save = |moves: Vec<Move>| {
                let text = form.write(start, &moves, &Remarks::default())? + gap;
                file.iter_mut().try_for_each(|file| file.write(&text))
            };
            simulate(start, simulation, is_saving.then_some(&mut save as Keeper), progress)
        };
        starts.iter().map(one).collect::<Result<_, _>>()
    })??;
    file.map(OutputFile::finish).transpose()?;
    Ok(totals)
}
