//! Named texts, places in them, and what is wrong at a place.

mod problem;
mod source;

pub(crate) use problem::Mistake;
pub use problem::{Error, Problem, Status};
pub(crate) use source::{Place, Source, Span};
