//! `sowlang.Ruleset`

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use crate::{as_data, refusal};

/// A game's rules, under some values of its options.
#[pyclass(frozen, module = "sowlang")]
pub(crate) struct Ruleset(pub(crate) sowlang::Ruleset);

fn with(rules: &sowlang::Ruleset, options: Option<&Bound<PyDict>>) -> PyResult<Ruleset> {
    let setting = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
        let text = value.str()?.to_string();
        Ok((
            name.to_string(),
            if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text },
        ))
    };
    let settings: PyResult<Vec<_>> = options.into_iter().flatten().map(setting).collect();
    rules.with_options(settings?).map(Ruleset).map_err(refusal)
}

#[pymethods]
impl Ruleset {
    /// Loads a file, or else the built-in game of this name.
    #[staticmethod]
    #[pyo3(signature = (name_or_path, /, **options))]
    fn load(name_or_path: PathBuf, options: Option<&Bound<PyDict>>) -> PyResult<Ruleset> {
        with(&sowlang::Ruleset::load(name_or_path).map_err(refusal)?, options)
    }

    /// Loads a ruleset from its text. It may extend a built-in game, but reads no file.
    #[staticmethod]
    #[pyo3(signature = (text, /, **options))]
    fn parse(text: &str, options: Option<&Bound<PyDict>>) -> PyResult<Ruleset> {
        with(&sowlang::Ruleset::parse(text).map_err(refusal)?, options)
    }

    /// The same rules with some options changed.
    #[pyo3(signature = (**options))]
    fn with_options(&self, options: Option<&Bound<PyDict>>) -> PyResult<Ruleset> {
        with(&self.0, options)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The value of each option.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_data(py, &self.0)?.get_item("options")
    }

    /// The rules in plain English.
    fn explain(&self) -> String {
        sowlang::explain(&self.0).to_string()
    }

    /// Runs its examples and looks for gaps, as `sow check` does.
    fn check<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        as_data(py, &py.detach(|| sowlang::check(&self.0, None, 1)))
    }

    fn __repr__(&self) -> String {
        format!("<sowlang.Ruleset {}>", self.0.title())
    }
}
