//! What a sentence says that a player must do, or may do only to capture.

use super::clauses::Clause;
use super::passing;
use super::statements::{Item, item, sure};

/// "If possible" belongs to a duty: to feed, to capture or to fill.
pub(super) fn settle(clauses: &mut Vec<Clause>) -> Option<()> {
    let has = |clauses: &[Clause], keys: &[&str]| clauses.iter().any(|it| it.has(keys));
    if has(clauses, &["feeds"]) {
        // In "must make a move that feeds" the move says nothing, but its subject does.
        let is_idle =
            |it: &Item| ["sow", "choose", "moves", "faint"].contains(&&*it.0) && it.1.is_empty();
        if let Some(at) = clauses.windows(2).position(|it| {
            it[0].items.iter().all(is_idle) && it[1].has(&["feeds"]) && !it[1].is_denied
        }) {
            let items = clauses.remove(at + 1).items;
            clauses[at].items = items;
        }
    }
    // "Must, if possible, so play as to feed."
    if has(clauses, &["feeds"]) && has(clauses, &["possible"]) {
        clauses.retain(|it| {
            !it.items.iter().all(|it| ["sow", "faint"].contains(&&*it.0) && it.1.is_empty())
                || it.is_denied
        });
    }
    settle_way(clauses);
    if has(clauses, &["compulsory"]) {
        passing::drop_condition(clauses, |it| it.has(&["capturing"]) && !it.has(&["land"]));
    }
    if has(clauses, &["possible"]) {
        sure(has(clauses, &["feeds", "compulsory", "refill", "takes-all"]))?;
        clauses.retain(|it| !it.has(&["possible"]));
    }
    clauses.retain(|it| !it.items.is_empty());
    Some(())
}

/// "A clockwise move is allowed only if it captures."
fn settle_way(clauses: &mut Vec<Clause>) {
    let [.., sown, joint, capturing] = &clauses[..] else { return };
    let Some(way) = sown.said("way").filter(|it| *it != "either") else { return };
    let says_just = |clause: &Clause, keys: &[&str]| {
        !clause.is_denied && clause.items.iter().all(|it| keys.contains(&&*it.0))
    };
    if says_just(sown, &["way", "sow", "moves", "faint", "allowed"])
        && says_just(joint, &["if"])
        && says_just(capturing, &["led", "capturing"])
        && (sown.is_only || joint.is_only)
    {
        let allowed = format!("claim on lifting | | sometimes sow {way}");
        let taken =
            format!("claim on landing | lap number is 1 and direction is {way} | expect capture");
        clauses.truncate(clauses.len() - 3);
        // The usual way, if it has just been given, has this exception.
        for usual in clauses.iter_mut().flat_map(|it| &mut it.items).filter(|it| it.0 == "way") {
            *usual = item(&format!("lap on lifting | | sometimes sow {}", usual.1));
        }
        clauses.push(Clause::of(&[&allowed, &taken]));
    }
}
