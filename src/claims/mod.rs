//! Judges claims by playing. It sees positions and events, never the name or wording of a rule.

pub(crate) mod cases;
mod circles;
pub(crate) mod coverage;
mod effects;
pub(crate) mod finding;
pub(crate) mod judge;
mod layouts;
mod matches;
mod ply;
mod scenes;
pub(crate) mod trial;
mod worked;
