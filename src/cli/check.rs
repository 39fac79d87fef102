//! `sow check`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::Common;
use super::output::{Console, Failure, Verdict};
use crate::analysis::check::{Checkup, Finding, check};
use crate::report::json::{finding_json, ruleset_json};
use crate::report::{diagram, wrapped};

/// More moves than this are left to `--json`.
const MOVES_SHOWN: usize = 600;

#[derive(Args)]
pub(super) struct Arguments {
    /// Files or built-in games
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    /// Play this many random games, however long they take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The seed of the random games
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    for path in &super::files::matching(&arguments.rules) {
        let loaded = common.load(path);
        let ruleset = loaded.as_ref().ok().map(ruleset_json);
        let checkup = match loaded {
            Ok(rules) => check(&rules, arguments.games, arguments.seed),
            Err(error) => Checkup::from(error),
        };
        checkup.findings.iter().for_each(|finding| report(finding, console));
        let errors = checkup.errors();
        console.note(match errors {
            _ if checkup.is_invalid => Verdict::Unreadable,
            0 => Verdict::Agrees,
            _ => Verdict::Disagrees,
        });

        let name = super::shown(path);
        if common.json {
            let findings = checkup.findings.iter().map(finding_json);
            console.json(&json!({
                "file": name, "ruleset": ruleset, "ok": errors == 0, "examples": checkup.examples, "games": checkup.games,
                "seed": arguments.seed, "findings": findings.collect::<Vec<_>>(),
            }))?;
        } else {
            console.print(&format!("{name}: {checkup}\n"))?;
        }
    }
    Ok(())
}

fn report(finding: &Finding, console: &mut Console) {
    console.report(&finding.problem);
    let Some(game) = &finding.game else { return };
    let moves = match finding.moves.len() {
        0 => String::new(),
        1..=MOVES_SHOWN => wrapped("    Moves: ", &finding.moves.join(" ")),
        plies => format!("    Moves: {plies} of them, which --json lists\n"),
    };
    console.aside(&format!("{moves}{}\n", diagram::position(game, "    ")));
}
