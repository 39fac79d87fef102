//! Self-play, from a form as people fill it in.

use serde::Deserialize;
use serde_json::json;

use super::Answer;
use super::rules::Rules;
use crate::analysis::progress::Progress;
use crate::analysis::simulate::Simulation;
use crate::diagnostic::Problem;
use crate::jobs::{self, show::Start};
use crate::program::Ruleset;
use crate::text::decode::plain;
use crate::text::words::quoted;

const MOST_GAMES: u64 = 1 << 40;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    #[serde(flatten)]
    rules: Rules,
    games: String,
    south: String,
    north: String,
    random_plies: String,
    seed: String,
    sweep: String,
    /// A position, or nothing for the ruleset's own start.
    start: String,
    moves: Vec<String>,
}

pub(super) fn simulate(request: &Request, progress: &dyn Progress) -> Answer {
    let (rules, usual) = (request.rules.load()?, Simulation::default());
    let player = |text: &str| text.parse().map_err(|why: String| Problem::new(why));
    let simulation = Simulation {
        games: number(&request.games, "the number of games", 1..=MOST_GAMES)?,
        players: [player(&request.south)?, player(&request.north)?],
        random_plies: number(
            &request.random_plies,
            "the number of random plies",
            0..=u32::MAX.into(),
        )? as u32,
        seed: if request.seed.trim().is_empty() {
            usual.seed
        } else {
            number(&request.seed, "the seed", 0..=u64::MAX)?
        },
        sweep: sweeps(&rules, &request.sweep),
        ..usual
    };
    let position = Some(request.start.clone()).filter(|it| !it.is_empty());
    let start = Start { position, moves: request.moves.join(" ") };
    let statistics = jobs::simulate::simulate(&rules, &start, &simulation, None, progress)?;
    Ok(json!({ "page": statistics.page(), "csv": statistics.csv() }))
}

/// Its digits may be in threes, as in 10,000 or 10 000. Nothing is 0.
pub(super) fn number(
    text: &str,
    what: &str,
    allowed: std::ops::RangeInclusive<u64>,
) -> Result<u64, Problem> {
    let text: String = text.trim().chars().map(plain).collect();
    let groups: Vec<_> = text.split([',', '.', ' ', '\'', '_']).collect();
    let number = format!("0{}", groups.concat())
        .parse()
        .ok()
        .filter(|_| groups[1..].iter().all(|it| it.len() == 3));
    number.filter(|it| allowed.contains(it)).ok_or_else(|| {
        let least = allowed.start();
        Problem::new(format!(
            "{what} must be a whole number from {least}, and not a huge one; it is {}",
            quoted(&text)
        ))
    })
}

/// Cuts `seeds = 3, 4 tie` into `seeds=3,4` and `tie`.
pub(super) fn sweeps(rules: &Ruleset, text: &str) -> Vec<String> {
    let spaced: String = text.chars().map(plain).collect();
    let mut text = spaced.split_whitespace().collect::<Vec<_>>().join(" ").replace(" to ", "..");
    for sign in ["=", "..", "-"] {
        text = text.split(sign).map(str::trim).collect::<Vec<_>>().join(sign);
    }
    let mut sweeps: Vec<String> = Vec::new();
    for word in text.split([' ', ',', ';']).filter(|it| !["", "and", "or"].contains(it)) {
        match sweeps.last_mut().filter(|_| !word.contains('=') && !rules.has_option(word)) {
            Some(last) => *last += &format!("{}{word}", if last.contains('=') { ',' } else { '=' }),
            None => sweeps.push(word.into()),
        }
    }
    sweeps
}
