//! Browsing the built-in games, and comparing any two.

use serde_json::json;

use super::Answer;
use super::rules::Rules;
use crate::analysis::progress::Progress;
use crate::catalogue::built_in;
use crate::diagnostic::Error;
use crate::jobs::{self, list::list};
use crate::program::Ruleset;
use crate::report::pages;

/// By its name or any alias.
pub(super) fn game(name: &str) -> Answer {
    let source = built_in(name)?;
    let name = source.name.trim_start_matches("rulesets/").trim_end_matches(".sow");
    Ok(json!({ "name": name, "rules": source.text }))
}

pub(super) fn boards(names: &[String]) -> Answer {
    names.iter().map(|it| Ok(pages::start(&Ruleset::built_in(it)?).into_string())).collect()
}

/// Those of which all these trait sentences hold.
pub(super) fn games(sentences: &[String], progress: &dyn Progress) -> Answer {
    Ok(json!(sentences.iter().try_fold(list(&[])?, |games, it| games.with(it, progress))?))
}

pub(super) fn compare(games: &[Rules]) -> Answer {
    let named = games.iter().map(|it| it.load().map(|it| (it.title(), it)));
    let comparison = jobs::compare::compare(named.collect::<Result<_, Error>>()?);
    Ok(json!({ "page": comparison.page(), "csv": comparison.csv() }))
}
