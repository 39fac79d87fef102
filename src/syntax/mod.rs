//! Ruleset text to syntax tree. Nothing here knows what a name means.

mod actions;
pub(crate) mod ast;
pub(crate) mod claims;
mod diagnose;
mod expressions;
mod layout;
pub(crate) mod moment;
mod node;
pub(crate) mod properties;
mod statements;

pub(crate) use statements::parse;

pub(crate) use diagnose::VOCABULARY;
