//! Ruleset text to syntax tree. Nothing here knows what a name means.

mod actions;
pub(crate) mod ast;
pub(crate) mod claims;
mod declarations;
mod diagnose;
mod expressions;
pub(crate) mod formatting;
mod habits;
mod later_words;
mod layout;
pub(crate) mod mending;
pub(crate) mod moment;
mod node;
pub(crate) mod phrasebook;
pub(crate) mod properties;
mod statements;
pub(crate) mod tokens;

pub(crate) use diagnose::{STOPPED, expected_after};
pub(crate) use statements::parse;

/// Every word that the grammar of rulesets spells out, as for colouring them in an editor.
pub(crate) fn keywords() -> &'static [&'static str] {
    &diagnose::VOCABULARY
}
