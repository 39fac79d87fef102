//! `sow diff`

use std::fmt;

use serde::Serialize;

use super::Report;
use crate::analysis::diff::compare;
use crate::diagnostic::Status;
use crate::program::Ruleset;
use crate::report::{divergence, verification};
use crate::text::words::wrapped;
use crate::verify::hash;

/// What [`diff()`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Whether some game was found that tells the two apart.
    pub differ: bool,
    /// The shortest such game that was found.
    pub moves: Vec<String>,
    /// Every shorter game was tried.
    pub proved_shortest: bool,
    depth: usize,
    random_games: u64,
    seed: u64,
    rulesets: [Side; 2],
    #[serde(skip)]
    told: String,
}

#[derive(Clone, Debug, Serialize)]
struct Side {
    #[serde(flatten)]
    rules: Ruleset,
    position: Option<String>,
    happened: Option<Vec<String>>,
}

/// Plays two rulesets side by side, in search of a shortest game in which they part. An `effort` of 2
/// searches twice as long as the usual 1.
///
/// ```
/// use sowlang::Ruleset;
///
/// let found = sowlang::diff(&Ruleset::load("uril")?, &Ruleset::load("kalah")?, 1, 1);
/// assert!(found.differ && found.proved_shortest && found.moves == ["C"]);
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn diff(first: &Ruleset, second: &Ruleset, effort: u64, seed: u64) -> Difference {
    let found = compare([first, second], seed, effort);
    let parted = found.divergence.as_ref();
    let side = |side: usize| Side {
        rules: [first, second][side].clone(),
        position: parted.map(|it| it.after.0[side].position()),
        happened: parted.map(|it| divergence::events(it, side)),
    };
    let titles =
        [format!("In the first, {}", first.name()), format!("In the second, {}", second.name())];
    Difference {
        differ: parted.is_some(),
        moves: parted.map(|it| it.moves.clone()).unwrap_or_default(),
        proved_shortest: found.is_proved_shortest(),
        depth: found.depth,
        random_games: found.random_games,
        seed,
        rulesets: [0, 1].map(side),
        told: divergence::comparison(&found, [&titles[0], &titles[1]]),
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (Side { rules, .. }, lead) in self.rulesets.iter().zip(["First:  ", "Second: "]) {
            f.write_str(&wrapped(
                lead,
                &verification::citation(rules, &hash(&rules.model.sources)),
            ))?;
        }
        write!(f, "Seed:   {}\n\n{}", self.seed, self.told)
    }
}

impl Report for Difference {
    fn status(&self) -> Status {
        Status::of(!self.differ)
    }
}
