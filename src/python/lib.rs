//! The Python package. `sowlang.pyi` gives its types.

mod game;
mod jobs;
mod ruleset;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    sowlang,
    Error,
    PyValueError,
    "Input that cannot be read, or a move that is not legal."
);

fn refusal(error: impl Into<::sowlang::Error>) -> PyErr {
    let error = error.into();
    let advice = error.problems().iter().map(|it| it.advice()).filter(|it| !it.is_empty());
    Error::new_err(advice.fold(error.to_string(), |text, it| format!("{text}\n{it}")))
}

/// The JSON that the command prints, as dictionaries and lists.
fn as_data<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|it| Error::new_err(it.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

/// The rules of mancala games: load a `Ruleset`, and play a `Game` under it.
#[pymodule(name = "sowlang")]
mod module {
    #[pymodule_export]
    use super::{
        Error,
        game::Game,
        jobs::{catalogue, replay, simulate, verify},
        ruleset::Ruleset,
    };
}
