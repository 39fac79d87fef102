//! What a sentence says of which pits may be played.

use super::clauses::Clause;
use super::passing::drop_condition;
use super::pits;
use super::statements::{Item, item, sure};

const INTO_EMPTY: &str =
    "claim on landing | lap number is 1 and beforehand origin holds 1 | expect last was empty";

pub(super) fn settle(clauses: &mut Vec<Clause>) -> Option<()> {
    let is_of_singles =
        clauses.iter().any(|it| it.items.contains(&item("count 1")) && it.has(&["pit"]));
    for at in 0..clauses.len() {
        if clauses[at].has(&["singles-spare"]) {
            sure(is_of_singles)?;
            clauses[at] = Clause::of(&[
                "claim on landing | lap number is 1 and beforehand origin holds 1 | never capture",
            ]);
        }
        if clauses[at].has(&["singles-into"]) {
            let clause = &clauses[at];
            let is_empty = clause.items.contains(&item("held 0"));
            let is_only = clause.is_only
                || !clause.is_permitted && clause.said("singles-into") == Some("")
                || clauses.iter().any(|it| it.has(&["case"]));
            sure(clause.said("singles-into") == Some("") || is_of_singles)?;
            sure(if is_empty { is_only && !clause.is_denied } else { clause.is_denied })?;
            clauses[at] = Clause::of(&[INTO_EMPTY]);
        }
    }
    let exception = exception(clauses);
    let mut is_excepted = false;
    for clause in clauses.iter_mut() {
        let Some(traits) = pits::taken_out(&mut clause.items, "origin") else { continue };
        // "Clockwise from these, or anticlockwise from those."
        let second = pits::taken_out(&mut clause.items, "origin");
        let test = pits::test(&traits)?
            .replace(" and @ holds at least 1", "")
            .replace("@ holds at least 1 and ", "");
        // No pit without seeds can be played, so that is no test of a ruleset.
        let test = if test == "@ holds at least 1" { "" } else { &test };
        let has = |key: &str| traits.iter().any(|it| it.0 == key);
        let is_barred = clause.is_denied;
        let said = match (exception, is_barred) {
            (Some(Exception::Lifts), true) => last_resort(test),
            (Some(Exception::Allows { is_only }), false) if is_only || clause.is_only => {
                last_resort(test)
            }
            (Some(Exception::Allows { .. }), false) => vec![no_other(test)],
            (Some(_), _) => return None,
            (None, true) => vec![format!("{} | never {}", tempted(test), of(test, "origin"))],
            (None, false)
                if clause.is_permitted && !clause.is_only && test.ends_with("holds 1") =>
            {
                vec![format!("claim on moving | | sometimes {}", of(test, "origin"))]
            }
            (None, false) => {
                sure(!test.ends_with("holds 1") || clause.is_only)?;
                sure(!test.contains("claim") || test.contains("not claim"))?;
                clause.items.extend(has("any").then(|| item("any")));
                clause.items.extend(has("anywhere").then(|| item(EITHER_SIDE)));
                clause.items.push(item(&format!("origin {}", of(test, "origin"))));
                if let Some(traits) = &second {
                    sure(clause.items.iter().filter(|it| it.0 == "way").count() == 2)?;
                    clause
                        .items
                        .push(item(&format!("origin {}", of(&pits::test(traits)?, "origin"))));
                }
                (clause.is_only, clause.is_permitted) =
                    (false, clause.is_permitted && !clause.is_only);
                continue;
            }
        };
        let is_verb = |it: &Item| {
            ["sow", "lift", "take", "choose", "moves", "faint"].contains(&&*it.0) && it.1.is_empty()
        };
        sure(
            !test.is_empty()
                && second.is_none()
                && clause.items.iter().all(|it| is_verb(it) || it.0 == "lap"),
        )?;
        clause.items.retain(|it| !is_verb(it));
        clause.items.extend(said.iter().map(|it| item(it)));
        let who = clause.who.take();
        *clause = Clause { items: std::mem::take(&mut clause.items), who, ..Clause::default() };
        is_excepted = true;
    }
    sure(exception.is_none() || is_excepted)
}

const EITHER_SIDE: &str =
    "lap on moving | | sometimes origin is in opponent's side & sometimes origin is in own side";

#[derive(Clone, Copy)]
enum Exception {
    /// "Unless there is no other", or "while there is another".
    Lifts,
    /// "If there is no other".
    Allows { is_only: bool },
}

/// Takes out the condition that there is, or is not, anything else to play.
fn exception(clauses: &mut Vec<Clause>) -> Option<Exception> {
    let at = clauses.iter().position(|it| it.has(&["choice"]) && !it.is_denied)?;
    let joint = &clauses[at.checked_sub(1)?];
    let exception = match (joint.items[0].0.as_str(), clauses[at].said("choice")?) {
        ("unless" | "until", "none") | ("if", "some") => Exception::Lifts,
        ("if", "none") => Exception::Allows { is_only: joint.is_only },
        _ => return None,
    };
    clauses[at - 1] = Clause::of(&["if"]);
    drop_condition(clauses, |it| it.has(&["choice"]));
    clauses.retain(|it| !it.has(&["case"]));
    Some(exception)
}

fn of(test: &str, pit: &str) -> String {
    test.replace('@', pit)
}

/// The occasion on which a player has such a pit.
fn tempted(test: &str) -> String {
    // A pit may be claimed on either side.
    let ground = if test.contains("claim") { "board" } else { "own side" };
    match test {
        "@ is in opponent's side" => "claim on moving | opponent's side is not empty".into(),
        _ => format!(
            "claim on moving | number of pits in ({ground} where {}) is at least 1",
            of(test, "pit")
        ),
    }
}

fn others(test: &str) -> String {
    format!(
        "number of pits in (own side where pit is not empty and not ({})) is at least 1",
        of(test, "pit")
    )
}

fn no_other(test: &str) -> String {
    format!(
        "claim between moves | own side is not empty and not ({}) | sometimes mover is not stuck",
        others(test)
    )
}

fn last_resort(test: &str) -> Vec<String> {
    vec![
        format!("{} and {} | never {}", tempted(test), others(test), of(test, "origin")),
        no_other(test),
    ]
}
