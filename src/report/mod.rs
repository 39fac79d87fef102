//! Games and rules in words and diagrams, for people.

pub(crate) mod claims;
pub(crate) mod diagram;
pub(crate) mod divergence;
pub(crate) mod drawing;
pub(crate) mod evidence;
pub(crate) mod explanation;
pub(crate) mod failures;
pub(crate) mod identification;
pub(crate) mod narration;
pub(crate) mod pages;
pub(crate) mod passages;
mod phrases;
pub(crate) mod replaying;
pub(crate) mod simulation;
pub(crate) mod testing;
pub(crate) mod verification;
