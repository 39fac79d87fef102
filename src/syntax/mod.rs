//! Ruleset text to syntax tree. Nothing here knows what a name means.

mod actions;
pub(crate) mod ast;
pub(crate) mod claims;
mod diagnose;
mod expressions;
mod later_words;
mod layout;
pub(crate) mod moment;
mod node;
pub(crate) mod properties;
mod statements;

pub(crate) use statements::parse;

/// Every word that the grammar of rulesets spells out, as for colouring them in an editor.
pub fn keywords() -> &'static [&'static str] {
    &diagnose::VOCABULARY
}
