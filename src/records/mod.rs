//! Recorded games: reading them, holding them against a ruleset, and writing them out.
//!
//! `reader` cuts a file into transcripts. Each is copied to a `Sheet` with no ruleset in sight. A
//! `Notation` turns the sheet's words into a `Record` for one board, and `checking` plays that.

mod cells;
pub(crate) mod checking;
mod columns;
pub(crate) mod corrections;
mod extent;
mod ludii;
pub(crate) mod movetext;
pub(crate) mod notation;
mod openspiel;
mod playstrategy;
mod ply_log;
pub(crate) mod positions;
pub(crate) mod reader;
mod recognising;
pub(crate) mod record;
pub(crate) mod replaying;
mod resolving;
mod results;
mod rewriting;
mod semicolons;
mod settings;
mod shapes;
pub(crate) mod sheet;
mod table;
mod tags;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod transcript;
pub(crate) mod writing;

pub(crate) use replaying::Replay;
