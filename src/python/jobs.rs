//! The jobs, each of which gives the JSON of its command as Python's data.

use pyo3::prelude::*;
use sowlang::{
    Account, Notation, Problem, ReplayOptions, Replayer, Simulation, Start, VerifyOptions,
};

use crate::ruleset::Ruleset;
use crate::{as_data, refusal};

/// Bytes are decoded as a file's are.
#[derive(FromPyObject)]
pub(crate) enum Text {
    #[pyo3(annotation = "str")]
    Text(String),
    #[pyo3(annotation = "bytes")]
    Bytes(Vec<u8>),
}

impl Text {
    fn bytes(&self) -> &[u8] {
        match self {
            Text::Text(text) => text.as_bytes(),
            Text::Bytes(bytes) => bytes,
        }
    }
}

/// The names of the built-in games.
#[pyfunction]
pub(crate) fn catalogue() -> Vec<&'static str> {
    sowlang::catalogue().collect()
}

/// Replays each game in a record's text, under these rules or else those that it names.
#[pyfunction]
#[pyo3(signature = (record, rules = None, *, notation = None, play_on = false))]
pub(crate) fn replay<'py>(
    py: Python<'py>,
    record: Text,
    rules: Option<&Ruleset>,
    notation: Option<&str>,
    play_on: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let mut options = ReplayOptions::default();
    let named = |name| {
        Notation::named(name)
            .ok_or_else(|| refusal(Problem::new(format!("there is no notation called {name}"))))
    };
    (options.notation, options.plays_on) = (notation.map(named).transpose()?, play_on);
    let mut replayer = Replayer::new(rules.map(|it| it.0.clone()), &[], options);
    let games: Vec<_> = py.detach(|| {
        sowlang::read_games("the record", Ok(record.bytes()), false)
            .map(|it| replayer.replay(it))
            .collect()
    });
    replayer.require_evidence().map_err(refusal)?;
    as_data(py, &games)
}

/// Checks a ruleset against the text of a description, and that of its file of claims.
#[pyfunction]
#[pyo3(signature = (rules, description, claims = None, *, questions = false, seed = 1))]
pub(crate) fn verify<'py>(
    py: Python<'py>,
    rules: &Ruleset,
    description: Text,
    claims: Option<Text>,
    questions: bool,
    seed: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let mut options = VerifyOptions::default();
    (options.questions, options.seed) = (questions, seed);
    let verified = py.detach(|| {
        let account = Account::read("the description", description.bytes())?;
        let account = claims
            .iter()
            .try_fold(account, |it, claims| it.with_claims("the claims", claims.bytes()))?;
        sowlang::verify_account(&rules.0, &account, options)
    });
    as_data(py, &verified.map_err(refusal)?)
}

/// Plays many games. A player is `random`, `greedy`, `search` or `search:N`.
#[pyfunction]
#[pyo3(signature = (rules, games = 10_000, *, seed = 1, south = "random", north = "random", random_plies = 0, position = None, threads = None))]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub(crate) fn simulate<'py>(
    py: Python<'py>,
    rules: &Ruleset,
    games: u64,
    seed: u64,
    south: &str,
    north: &str,
    random_plies: u32,
    position: Option<String>,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let player = |text: &str| text.parse().map_err(|why: String| refusal(Problem::new(why)));
    let (mut simulation, mut start) = (Simulation::default(), Start::default());
    (simulation.games, simulation.seed, simulation.threads) = (games, seed, threads);
    (simulation.players, simulation.random_plies, start.position) =
        ([player(south)?, player(north)?], random_plies, position);
    as_data(
        py,
        &py.detach(|| sowlang::simulate(&rules.0, &start, &simulation, None, &()))
            .map_err(refusal)?,
    )
}
