//! The JSON that several commands share. Its keys are promises.

use miette::Diagnostic;
use serde_json::{Map, Value, json};

use crate::analysis::check::Finding;
use crate::diagnostic::Problem;
use crate::engine::{Game, Outcome};
use crate::program::Ruleset;
use crate::verify;

/// Enough to tell which rules a result is of.
pub(crate) fn ruleset_json(rules: &Ruleset) -> Value {
    let options: Map<_, _> =
        rules.options.iter().map(|it| (it.name.text.clone(), it.value.json())).collect();
    json!({ "name": rules.name(), "hash": verify::hash(&rules.model.sources), "options": options })
}

/// The keys that describe how a game stands.
pub(crate) fn game_json(game: &Game) -> Value {
    json!({
        "ruleset": ruleset_json(&game.rules),
        "plies": game.plies(),
        "finished": game.outcome().is_some_and(Outcome::is_result),
        "winner": game.outcome().and_then(Outcome::winner).map(|winner| winner.index()),
        "status": game.outcome().map_or("unfinished", Outcome::keyword),
        "scores": game.scores(),
        "board": game.board(),
        "stores": game.stores(),
        "turn": game.mover().index(),
        "position": game.position(),
    })
}

pub(crate) fn problem_json(problem: &Problem) -> Value {
    let location = problem.location();
    json!({
        "severity": if problem.is_error() { "error" } else { "warning" },
        "message": problem.to_string(),
        "help": problem.help().map(|help| help.to_string()),
        "file": location.map(|it| it.0),
        "line": location.map(|it| it.1),
        "column": location.map(|it| it.2),
        "length": problem.place().map(|it| it.pieces().1.chars().count()),
    })
}

pub(crate) fn finding_json(finding: &Finding) -> Value {
    let mut json = problem_json(&finding.problem);
    json["moves"] = json!(finding.moves);
    json["position"] = json!(finding.game.as_ref().map(Game::position));
    json
}
