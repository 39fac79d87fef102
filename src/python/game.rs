//! `sowlang.Game`

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sowlang::{Move, Outcome, Player};

use crate::ruleset::Ruleset;
use crate::{as_data, refusal};

/// A game in progress. Moves are written as in records, such as `C` or `A5:cw`. Player 0 is South.
#[pyclass(module = "sowlang")]
pub(crate) struct Game {
    game: sowlang::Game,
    /// The first moves that were listed, as writing and reading their names takes a fifth of a ply's time.
    names: Vec<(Move, Py<PyString>)>,
}

const NAMES_KEPT: usize = 24;

impl From<sowlang::Game> for Game {
    fn from(game: sowlang::Game) -> Game {
        Game { game, names: Vec::new() }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (rules, position = None))]
    fn new(rules: &Ruleset, position: Option<&str>) -> PyResult<Game> {
        let game = position.map_or_else(
            || Ok(sowlang::Game::new(&rules.0)),
            |it| sowlang::Game::from_position(&rules.0, it),
        );
        game.map(Game::from).map_err(refusal)
    }

    /// The moves that can be played now; none once the game is over.
    fn legal_moves<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let Game { game, names } = self;
        let name = |ply: &Move| {
            if let Some((_, name)) = names.iter().find(|it| it.0 == *ply) {
                return name.bind(py).clone();
            }
            let name = PyString::new(py, &game.notation(ply));
            if names.len() < NAMES_KEPT {
                names.push((ply.clone(), name.clone().unbind()));
            }
            name
        };
        PyList::new(py, game.legal_moves().iter().map(name))
    }

    /// Plays one ply with all its consequences. An illegal move changes nothing, and raises an `Error` that says why.
    #[pyo3(signature = (ply, /))]
    fn play(&mut self, ply: &Bound<PyString>) -> PyResult<()> {
        let listed = self.names.iter().find(|it| it.1.is(ply));
        if listed.is_some_and(|it| self.game.play(&it.0).is_ok()) {
            return Ok(());
        }
        self.game.find_move(ply.to_str()?).and_then(|it| self.game.play(&it)).map_err(refusal)
    }

    /// A game that goes on by itself from here, with the same history.
    #[pyo3(name = "clone")]
    fn copy(&self) -> Game {
        self.game.clone().into()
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
        self.game.outcome().is_some()
    }

    /// `unfinished`, `won`, `draw`, `lost`, `unknown`, `unsettled`, `endless` or `cut off`.
    #[getter]
    fn status<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_data(py, &self.game)?.get_item("status")
    }

    #[getter]
    fn winner(&self) -> Option<usize> {
        self.game.outcome().and_then(Outcome::winner).map(Player::index)
    }

    /// The player to move.
    #[getter]
    fn turn(&self) -> usize {
        self.game.mover().index()
    }

    /// The rows from South's edge, each from South's left.
    #[getter]
    fn board(&self) -> Vec<Vec<u32>> {
        self.game.board()
    }

    #[getter]
    fn stores(&self) -> Vec<u32> {
        self.game.players().iter().map(|&it| self.game.store(it)).collect()
    }

    #[getter]
    fn scores(&self) -> Vec<i32> {
        self.game.players().iter().map(|&it| self.game.score(it)).collect()
    }

    #[getter]
    fn plies(&self) -> usize {
        self.game.plies()
    }

    /// As text, from which a game can be begun.
    #[getter]
    fn position(&self) -> String {
        self.game.position()
    }

    #[getter]
    fn rules(&self) -> Ruleset {
        Ruleset(self.game.rules().clone())
    }

    fn __repr__(&self) -> String {
        format!("<sowlang.Game of {} at {}>", self.game.rules().title(), self.game.position())
    }
}
