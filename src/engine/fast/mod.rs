//! The fast path: a board of one byte a pit, and rules worked out ahead for each pit.
//!
//! `plan` describes what is built. `builder` builds it from a program's shape, through `seats`,
//! `laps`, `actions`, `conditions`, `groups` and `values`, and `hindsight` shortens it.
//! `play`, `steps`, `skimming`, `checks`, `walking`, `listing` and `foresight` run it on a `ply`,
//! where `plain` does not suffice. `mirror` compares its sides.
//!
//! An expression that fits no shape is handed to the general evaluator; an action that fits none
//! hands its whole ply to the general engine. That engine is the meaning, and `tests` holds this
//! one to it.

mod actions;
pub(super) mod board;
mod builder;
mod checks;
mod conditions;
mod foresight;
mod groups;
mod hindsight;
mod laps;
pub(super) mod listing;
pub(super) mod memory;
mod mirror;
pub(super) mod plain;
pub(super) mod plan;
pub(super) mod play;
pub(super) mod ply;
mod seats;
mod skimming;
mod steps;
#[cfg(test)]
mod tests;
mod values;
mod walking;
