//! `sow solve`

use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::Common;
use super::effort::Threads;
use super::output::{Console, Failure};
use super::setup::Setup;
use crate::analysis::solve::{Bounds, Request, Solution, solve};
use crate::engine::Game;
use crate::report::json::ruleset_json;
use crate::report::{diagram, wrapped};
use crate::text::words::{count, list};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// Give the value of each legal move too
    #[arg(long)]
    each_move: bool,
    /// Settle for bounds after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    time: u32,
    /// The most memory for the table of positions, in megabytes
    #[arg(long, value_name = "MB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    memory: u32,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let rules = common.load(&arguments.setup.rules)?;
    let Some(game) = arguments.setup.start(&rules, console)? else { return Ok(()) };
    let request = Request {
        time: Duration::from_secs(arguments.time.into()),
        bytes: (arguments.memory as usize).saturating_mul(1 << 20),
        each_move: arguments.each_move,
    };
    let solution = Threads::default().run(|progress| solve(&game, request, progress))??;
    let mut end = game.clone();
    let mut line = Vec::new();
    for ply in &solution.line {
        line.push(end.notation(ply));
        end.play(ply)?;
    }
    if !common.json {
        return console.print(&text(&game, &solution, &line, &end));
    }
    let mut json = bounds_json(solution.value);
    json["ruleset"] = ruleset_json(&rules);
    json["position"] = game.position().into();
    json["moves"] = json!(line);
    json["why"] = solution.obstacles.iter().map(ToString::to_string).collect();
    json["positions"] = solution.positions.into();
    if arguments.each_move {
        let moves = solution.moves.iter().map(|(ply, value)| {
            let mut json = bounds_json(*value);
            json["move"] = game.notation(ply).into();
            json
        });
        json["move_values"] = moves.collect();
    }
    console.json(&json)
}

fn bounds_json(bounds: Bounds) -> Value {
    let [least, most] = bounds.known();
    json!({ "value": bounds.exact(), "least": least, "most": most })
}

fn bounds_text(bounds: Bounds) -> String {
    let signed = |value: i32| if value == 0 { "0".into() } else { format!("{value:+}") };
    match bounds.known().map(|bound| bound.map(signed)) {
        [Some(least), Some(most)] if least == most => least,
        [Some(least), Some(most)] => format!("between {least} and {most}"),
        [Some(least), None] => format!("at least {least}"),
        [None, Some(most)] => format!("at most {most}"),
        [None, None] => "not known".into(),
    }
}

fn text(game: &Game, solution: &Solution, line: &[String], end: &Game) -> String {
    let Bounds { least, most } = solution.value;
    let verdict = match (least.signum(), most.signum()) {
        (1, _) if game.program().table.solitaire => ": it can be solved",
        (_, -1) if game.program().table.solitaire => ": it cannot be solved",
        (1, _) => ": whoever now sits South wins",
        (_, -1) => ": whoever now sits North wins",
        (0, 0) => ": a draw",
        _ => "",
    };
    let mut text = format!("{}, from {}\n", game.rules.title(), game.position());
    text += &format!(
        "With best play South's final margin is {}{verdict}.\n",
        bounds_text(solution.value)
    );
    if !solution.obstacles.is_empty() {
        text += &wrapped(
            "",
            &format!("Not every value is exact, because {}.", list(&solution.obstacles, "and")),
        );
    }
    for (ply, value) in &solution.moves {
        text += &format!("  {:4} {}\n", game.notation(ply), bounds_text(*value));
    }
    if !line.is_empty() {
        let ending = if end.outcome().is_some() {
            diagram::standing(end)
        } else {
            "It stops before the end".into()
        };
        text += &wrapped("A best line: ", &format!("{} {{{ending}}}", line.join(" ")));
    }
    text + &format!("{} searched.\n", count(solution.positions, "position"))
}
