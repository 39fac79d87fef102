//! `sow explain`, `sow show` and `sow perft`: looking at one ruleset.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::Common;
use super::effort::Threads;
use super::output::{Console, Failure};
use super::setup::Setup;
use crate::analysis;
use crate::diagnostic::Problem;
use crate::disk::is_standard_stream;
use crate::report::drawing::key::figure;
use crate::report::json::{game_json, ruleset_json};
use crate::report::{diagram, explanation};
use crate::text::words::count;

#[derive(Args)]
pub(super) struct Show {
    #[command(flatten)]
    setup: Setup,
    /// Write a black-and-white figure to this file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Perft {
    #[command(flatten)]
    setup: Setup,
    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=200))]
    depth: u32,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn explain(rules: &Path, common: &Common, console: &mut Console) -> Result<(), Failure> {
    let rules = common.load(rules)?;
    let text = explanation::text(&explanation::sections(&rules));
    if common.json {
        console.json(&json!({ "ruleset": ruleset_json(&rules), "text": text }))
    } else {
        console.print(&text)
    }
}

pub(super) fn show(
    arguments: &Show,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let Some((game, scene)) =
        arguments.setup.game(&common.load(&arguments.setup.rules)?, console)?
    else {
        return Ok(());
    };
    match &arguments.svg {
        Some(path) if !is_standard_stream(path) => {
            let outputs = common.outputs(Some(&game.rules), [arguments.setup.rules.clone()]);
            outputs.create(path)?.finish_with(&figure(&game, &scene))?;
        }
        Some(_) if common.json => {
            let problem = Problem::new("the figure and the JSON cannot both go to standard output");
            return Err(problem.with_help("give --svg the name of a file").into());
        }
        Some(_) => return console.print(&figure(&game, &scene)),
        None => {}
    }
    if !common.json {
        return console.print(&format!(
            "{}\n{}",
            game.rules.title(),
            diagram::position(&game, "  ")
        ));
    }
    let mut json = game_json(&game);
    json["legal"] = game.legal_moves().iter().map(|legal| game.notation(legal)).collect();
    console.json(&json)
}

pub(super) fn perft(
    arguments: &Perft,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let Some((game, _)) = arguments.setup.game(&common.load(&arguments.setup.rules)?, console)?
    else {
        return Ok(());
    };
    let counted = arguments
        .threads
        .run(|progress| analysis::perft::perft(&game, arguments.depth, progress))?;
    if counted.undecided > 0 {
        let lines = count(counted.undecided, "shorter line");
        let message =
            format!("{lines} ran into a gap in the rules or were cut off, and are not counted");
        console.report(&Problem::new(message).with_help("`sow check` shows gaps").warning());
    }
    if common.json {
        console.json(&json!({
            "ruleset": ruleset_json(&game.rules), "depth": arguments.depth,
            "leaves": counted.leaves, "unfollowed": counted.undecided,
        }))
    } else {
        console.print(&format!("{}\n", counted.leaves))
    }
}
