//! The public API: a function for each job, and the value that it returns.
//!
//! A value's `Serialize` is the command's JSON, whose keys are promises. Its `Display` is the command's text.

pub(crate) mod cases;
pub(crate) mod check;
pub(crate) mod claims;
pub(crate) mod compare;
pub(crate) mod diff;
pub(crate) mod editing;
mod example;
pub(crate) mod formatting;
mod glossary;
pub(crate) mod guide;
pub(crate) mod identify;
pub(crate) mod list;
pub(crate) mod matching;
pub(crate) mod play;
pub(crate) mod relatives;
pub(crate) mod replay;
pub(crate) mod rules;
pub(crate) mod show;
pub(crate) mod side_by_side;
pub(crate) mod simulate;
mod simulation_data;
pub(crate) mod solve;
pub(crate) mod test;
pub(crate) mod traits;
mod verification_json;
pub(crate) mod verify;

use std::fmt::Display;

use serde::Serialize;

use crate::diagnostic::{Problem, Status};

/// What a job returns. `Serialize` gives the JSON of the command, and `Display` its text.
pub trait Report: Serialize + Display {
    /// What it comes to, which a command turns into its exit code.
    fn status(&self) -> Status {
        Status::Agrees
    }

    /// What a command tells on standard error.
    fn problems(&self) -> Vec<Problem> {
        Vec::new()
    }
}
