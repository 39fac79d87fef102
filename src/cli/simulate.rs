//! `sow simulate`

use std::path::PathBuf;

use clap::{Args, value_parser};
use sowlang::{Error, Problem, Simulation, Strategy};

use super::console::Console;
use super::progress::{Bar, Threads};
use super::rules::Setup;
use super::{Common, Page};
use crate::disk::form_of;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// How many games to play, for each combination of a sweep
    #[arg(long, value_name = "N", default_value_t = Simulation::default().games, value_parser = value_parser!(u64).range(1..=1 << 40))]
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
    #[arg(long, value_name = "N", default_value_t = Simulation::default().most_plies, value_parser = value_parser!(u32).range(1..=1_000_000))]
    max_plies: u32,
    /// Cut a game off in a move of more laps than this
    #[arg(long, value_name = "N", default_value_t = Simulation::default().most_laps, value_parser = value_parser!(u32).range(1..=1_000_000))]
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
) -> Result<(), Error> {
    if arguments.csv && common.json {
        return Err(Problem::new("choose --csv or --json").into());
    }
    let rules = common.load(&arguments.setup.rules)?;
    let mut simulation = Simulation::default();
    (simulation.games, simulation.seed) = (arguments.games, arguments.seed);
    (simulation.players, simulation.random_plies) =
        ([arguments.south, arguments.north], arguments.random_plies);
    (simulation.most_plies, simulation.most_laps) = (arguments.max_plies, arguments.max_laps);
    (simulation.sweep, simulation.threads) = (arguments.sweep.clone(), arguments.threads.number());
    if let Some((name, _)) = common.set.iter().find(|it| simulation.sweeps(&it.0)) {
        return Err(Problem::new(format!("`{name}` is both set and swept")).into());
    }
    let outputs = common.outputs(Some(&rules), [arguments.setup.rules.clone()]);
    let page = arguments.page.create(&outputs, arguments.save.as_deref())?;
    let mut file = arguments.save.as_deref().map(|path| outputs.create(path)).transpose()?;
    let form = arguments.save.as_deref().map(form_of).transpose()?;
    let mut save = |game: &str| file.iter_mut().try_for_each(|file| file.write(game));
    let saver = form.map(|form| (form, &mut save as _));
    let statistics =
        sowlang::simulate(&rules, &arguments.setup.start(), &simulation, saver, &Bar::new())?;
    file.map(|it| it.finish()).transpose()?;
    page.map(|it| it.finish_sealed(statistics.page())).transpose()?;
    if arguments.csv { console.print(&statistics.csv()) } else { console.show(&statistics) }
}
