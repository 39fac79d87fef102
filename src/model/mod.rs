//! A ruleset as one tree.

pub(crate) mod document;
pub(crate) mod options;
