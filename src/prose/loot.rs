//! Works out which seeds the verb of a clause acts on.

use super::clauses::Clause;
use super::statements::{Item, item, sure};

/// Makes an item of the verb for each thing that it acts on.
pub(super) fn act_on_loot(clause: &mut Clause) -> Option<()> {
    let Some(verb) = clause.said("verb").map(String::from) else {
        return sure(!clause.has(&["loot", "part", "source"]));
    };
    // "It is taken with them" names both the last seed and what it captured.
    if verb == "with" {
        clause.items = vec![item("also it")];
        return Some(());
    }
    let has_source = clause.has(&["source"]);
    let is_vague = |it: &Item| it.0 == "loot" && ["", "it", "theirs", "rest any"].contains(&&*it.1);
    if let Some(source) = clause.items.iter().position(|it| it.0 == "source") {
        let (named, from) = clause.items.split_at(source);
        // A number of seeds is held against the pit that they are taken from.
        let (checks, named): (Vec<_>, Vec<_>) =
            named.iter().filter(|it| !is_vague(it)).partition(|it| it.0 == "check");
        clause.items = named.into_iter().chain(&from[1..]).chain(checks).cloned().collect();
    }
    let loots: Vec<_> =
        clause.items.iter().filter(|it| it.0 == "loot").map(|it| it.1.clone()).collect();
    // "Them and the seeds…" names other seeds, but not which.
    sure(!clause.items.windows(2).any(|it| it[0] == item("loot it") && it[1] == item("loot")))?;
    let is_taking = ["capture", "take"].contains(&verb.as_str());
    // What is left and just "removed" may go to nobody.
    let is_left = loots.iter().any(|it| it.starts_with("rest ")) && !has_source;
    sure(!is_left || clause.said("stored") != Some("away") || clause.who.is_some())?;
    let area = match &loots[..] {
        [only] if only == "rest theirs" => "opponent's side",
        [only] if only == "rest own" || only == "rest yours" => "own side",
        _ => "",
    };
    let whole = match (loots.first().map(String::as_str), clause.is_denied) {
        _ if !is_taking || loots.len() > 1 => None,
        (_, true) if !area.is_empty() && !has_source => Some("unswept".into()),
        (_, true) if !area.is_empty() => Some(format!("claim on landing | | never capture {area}")),
        (_, false) if !area.is_empty() && clause.is_only && has_source => Some(format!(
            "claim on landing | | never capture board except {area} & sometimes capture 1 of {area}"
        )),
        (Some("captured"), false) if !clause.is_only && clause.has(&["stored"]) => {
            Some("lap on landing | | expect captures are stored".into())
        }
        (Some("captured"), true) if clause.has(&["stored"]) => {
            Some("lap on landing | | never afterwards captured is at least 1".into())
        }
        (Some("rest any" | "rest all"), true) => Some("unswept".into()),
        (None | Some("" | "it"), true) if !clause.has(&["at", "stored", "part", "extra"]) => {
            sure(clause.items.iter().all(|it| ["loot", "verb"].contains(&&*it.0)))?;
            clause.items.clear();
            (clause.is_denied, clause.is_permitted) = (false, false);
            clause.items.push(item("do never capture"));
            return Some(());
        }
        _ => None,
    };
    if let Some(whole) = whole {
        *clause = Clause { who: clause.who.clone(), ..Clause::of(&[&whole]) };
        return Some(());
    }
    let spares = verb == "leave" || is_taking && std::mem::take(&mut clause.is_denied);
    sure(!spares || !clause.has(&["test"]))?;
    let verb = if spares { "spare" } else { &verb };
    let is_bare = loots.is_empty() && !clause.has(&["part", "extra"]);
    let mut items = Vec::new();
    for (key, rest) in std::mem::take(&mut clause.items) {
        match (key.as_str(), rest.strip_prefix("rest ")) {
            ("loot", Some(area)) => {
                sure(!spares && verb != "sow")?;
                items.push(item(&format!("sweep {area}")));
            }
            ("loot", _) => items.push((verb.into(), rest)),
            ("part", _) if is_taking => {
                items.push(item(&format!("do expect capture {rest} from last")))
            }
            ("extra", _) if !is_taking => return None,
            ("verb", _) if is_bare && verb == "sow" => {
                drop(items.splice(0..0, [item("sow"), item("faint")]))
            }
            ("verb", _) if is_bare => {
                items.insert(0, item(if verb == "capture" { "capture some" } else { verb }))
            }
            ("verb", _) => {}
            _ => items.push((key, rest)),
        }
    }
    // "Any other pit" is the opponent's, wherever it is said to be.
    if items.iter().any(|it| it.0 == "extra") {
        items.retain(|it| it.1 != "opponent's side" && it.0 != "anywhere");
    }
    clause.items = items;
    Some(())
}
