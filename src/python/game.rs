//! `sowlang.Game`

use pyo3::prelude::*;
use pyo3::types::PyList;
use sowlang::{Outcome, Player};

use crate::ruleset::Ruleset;
use crate::{as_data, refusal};

/// A game in progress. Moves are written as in records, such as `C` or `A5:cw`. Player 0 is South.
#[pyclass(module = "sowlang")]
pub(crate) struct Game(sowlang::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (rules, position = None))]
    fn new(rules: &Ruleset, position: Option<&str>) -> PyResult<Game> {
        let game = position.map_or_else(
            || Ok(sowlang::Game::new(&rules.0)),
            |it| sowlang::Game::from_position(&rules.0, it),
        );
        game.map(Game).map_err(refusal)
    }

    /// The moves that can be played now; none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.legal_moves().iter().map(|it| self.0.notation(it)))
    }

    /// Plays one ply with all its consequences. An illegal move changes nothing, and raises an `Error` that says why.
    #[pyo3(signature = (ply, /))]
    fn play(&mut self, ply: &str) -> PyResult<()> {
        self.0.find_move(ply).and_then(|it| self.0.play(&it)).map_err(refusal)
    }

    /// A game that goes on by itself from here, with the same history.
    #[pyo3(name = "clone")]
    fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    fn __copy__(&self) -> Game {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Game {
        self.copy()
    }

    /// Whether play has stopped. `status` says whether it has a result.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// `unfinished`, `won`, `draw`, `lost`, `unknown`, `unsettled`, `endless` or `cut off`.
    #[getter]
    fn status<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_data(py, &self.0)?.get_item("status")
    }

    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.outcome().and_then(Outcome::winner).map(Player::index)
    }

    /// The player to move.
    #[getter]
    fn turn(&self) -> usize {
        self.0.mover().index()
    }

    /// The rows from South's edge, each from South's left.
    #[getter]
    fn board(&self) -> Vec<Vec<u32>> {
        self.0.board()
    }

    #[getter]
    fn stores(&self) -> Vec<u32> {
        self.0.players().iter().map(|&it| self.0.store(it)).collect()
    }

    #[getter]
    fn scores(&self) -> Vec<i32> {
        self.0.players().iter().map(|&it| self.0.score(it)).collect()
    }

    #[getter]
    fn plies(&self) -> usize {
        self.0.plies()
    }

    /// As text, from which a game can be begun.
    #[getter]
    fn position(&self) -> String {
        self.0.position()
    }

    #[getter]
    fn rules(&self) -> Ruleset {
        Ruleset(self.0.rules().clone())
    }

    fn __repr__(&self) -> String {
        format!("<sowlang.Game of {} at {}>", self.0.rules().title(), self.0.position())
    }
}
