//! What can be learnt about a ruleset by playing it.

pub(crate) mod check;
pub(crate) mod choosing;
pub(crate) mod diff;

pub(crate) mod examples;
#[cfg(test)]
mod formatting_tests;
mod gaps;
pub(crate) mod identify;
pub(crate) mod mutate;
pub(crate) mod perft;
pub(crate) mod players;
pub(crate) mod progress;
#[cfg(test)]
mod saving_tests;
pub(crate) mod simulate;
pub(crate) mod solve;
pub(crate) mod statistics;
pub(crate) mod sweep;
pub(crate) mod thinking;
pub(crate) mod totals;
