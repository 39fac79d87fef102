//! `sow check`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::analysis::check::{self, Finding};
use crate::diagnostic::{Error, Problem, Status};
use crate::engine::Game;
use crate::program::Ruleset;
use crate::report::diagram;
use crate::text::words::{count, wrapped};

/// More moves than this are left to the JSON.
const MOVES_SHOWN: usize = 600;

/// What [`check()`] found. The [`Error`] of a ruleset that does not load converts to one.
#[derive(Debug, Serialize)]
pub struct Checkup {
    ruleset: Option<Ruleset>,
    ok: bool,
    examples: usize,
    games: u64,
    seed: u64,
    findings: Vec<Found>,
    #[serde(skip)]
    is_invalid: bool,
}

#[derive(Debug, Serialize)]
struct Found {
    #[serde(flatten)]
    problem: Problem,
    moves: Vec<String>,
    position: Option<String>,
}

/// Runs a ruleset's examples, and plays random games to find what it leaves unsettled: so many
/// `games`, or as many as a fixed amount of work allows.
///
/// ```
/// use sowlang::{Report, Ruleset, Status};
///
/// let endless = Ruleset::parse("game \"Gap\"\nboard 2 x 2\nstart 1 per pit\nsow clockwise")?;
/// assert_eq!(sowlang::check(&endless, Some(20), 1).status(), Status::Disagrees);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn check(rules: &Ruleset, games: Option<u64>, seed: u64) -> Checkup {
    let check::Findings { findings, is_invalid, games } = check::check(rules, games, seed);
    let ok = !findings.iter().any(|it| it.problem.is_error());
    let (findings, examples) =
        (findings.into_iter().map(found).collect(), rules.model.examples.len());
    Checkup { ruleset: Some(rules.clone()), ok, examples, games, seed, findings, is_invalid }
}

fn found(Finding { problem, moves, game }: Finding) -> Found {
    let line = match moves.len() {
        0 => String::new(),
        1..=MOVES_SHOWN => wrapped("    Moves: ", &moves.join(" ")),
        plies => format!("    Moves: {plies} of them, which --json lists\n"),
    };
    let illustration = game.as_ref().map(|it| line + &diagram::position(it, "    "));
    Found {
        problem: problem.illustrated(illustration),
        moves,
        position: game.as_ref().map(Game::position),
    }
}

impl From<Error> for Checkup {
    fn from(error: Error) -> Checkup {
        let findings = error.0.into_iter().map(|it| found(it.into())).collect();
        Checkup {
            ruleset: None,
            ok: false,
            examples: 0,
            games: 0,
            seed: 1,
            findings,
            is_invalid: true,
        }
    }
}

impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let errors = self.findings.iter().filter(|it| it.problem.is_error()).count();
        if self.is_invalid {
            return writeln!(f, "not a valid ruleset; {}", count(errors, "error"));
        }
        let verdict = if self.ok { "ok".into() } else { count(errors, "failure") };
        let warnings = count(self.findings.len() - errors, "warning");
        let (examples, games) = (count(self.examples, "example"), count(self.games, "random game"));
        writeln!(f, "{verdict}, {warnings} ({examples}, {games})")
    }
}

impl Report for Checkup {
    fn status(&self) -> Status {
        if self.is_invalid { Status::Unreadable } else { Status::of(self.ok) }
    }

    fn problems(&self) -> Vec<Problem> {
        self.findings.iter().map(|it| it.problem.clone()).collect()
    }
}
