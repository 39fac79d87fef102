//! The fast path: a board of one byte a pit, and rules worked out ahead for each pit.
//!
//! `plan` describes what is built, `conditions` and `actions` build it from a program's shape, and
//! `play` runs it. A condition that fits no shape is handed to the general evaluator; an action
//! that fits none hands its whole ply to the general engine. That engine is the meaning, and
//! `tests` holds this one to it.

mod actions;
pub(super) mod board;
mod builder;
mod conditions;
pub(super) mod plan;
pub(super) mod play;
#[cfg(test)]
mod tests;
