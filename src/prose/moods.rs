//! Applies to a clause its subject, "not", "may" and "only". What none of these fits is refused.

use super::clauses::Clause;
use super::pits;
use super::statements::{Item, item, sure};

/// Items whose sense depends on who is spoken of.
const PERSONAL: [&str; 19] = [
    "plight",
    "able",
    "unable",
    "takes-all",
    "target",
    "lead-in",
    "trail",
    "ruin",
    "wins",
    "loses",
    "passes",
    "feeds",
    "capture",
    "take",
    "lift",
    "also",
    "sweep",
    "refill",
    "opens",
];
const NO_DUTY_TO_FEED: &str = "claim on moving | opponent's side is empty and some pit in own side holds \
    more than number of pits in own outer row | sometimes afterwards (opponent's side is empty and captured is 0)";

/// A clause's items, as its subject and its mood leave them.
pub(super) fn spoken(clause: &Clause, all: &[Clause]) -> Option<Vec<Item>> {
    let mut items = clause.items.clone();
    items.retain(|it| it.0 != "led");
    if clause.is_denied {
        items = denied(clause, all)?;
    } else if clause.is_free {
        return (items == [item("feeds")]).then(|| vec![item(NO_DUTY_TO_FEED)]);
    } else if clause.is_permitted {
        permit(clause, all, &mut items)?;
    }
    if clause.is_only && !clause.has(&["confined", "plight", "state", "feeds"]) {
        restrict(clause, &mut items)?;
    }
    let who = clause.who.as_deref().unwrap_or("none");
    // "Both" is said of two pits as often as of two players.
    let is_of_pit = clause.has(&["held", "count", "holds"]) && !clause.has(&["land"]);
    sure(who != "each" || !is_of_pit && !items.contains(&item("do expect move again")))?;
    sure(!["each", "either"].contains(&who) || !clause.gives_size() && !clause.has(&["total"]))?;
    // "A player begins the next round" says who, and not only that there is one.
    let begins_round = items.iter().any(|it| it.1.ends_with("sometimes new round"));
    sure(
        !begins_round
            || clause.who.is_none()
            || clause.is_plural
            || all.iter().any(|it| it.has(&["refill"])),
    )?;
    // What is so at the start, or counts at the end, is not so "on each turn".
    sure(!clause.is_on_turn || !clause.has(&["start", "target", "lead-in", "trail"]))?;
    if items.iter().any(|it| PERSONAL.contains(&&*it.0)) {
        let turn = if clause.is_on_turn { " on turn" } else { "" };
        items.insert(0, item(&format!("doer {who}{turn}")));
    } else {
        sure(clause.is_plain_subject())?;
    }
    let opens = who == "first" && !clause.is_condition() && clause.has(&["origin"]);
    items.extend(opens.then(|| item("first-player")));
    Some(items)
}

/// What one may do, one need not, so "may" is not read of a duty.
fn permit(clause: &Clause, all: &[Clause], items: &mut Vec<Item>) -> Option<()> {
    let any_has = |keys| all.iter().any(|it| it.has(keys));
    let is_duty =
        clause.has(&["passes", "compulsory", "setting", "stores", "fact", "owns", "side"])
            || clause.has(&["feeds"]) && !clause.is_only
            || items.contains(&item("do expect turn ends"));
    // In "may sow anticlockwise from any pit" only the pit is chosen.
    let has_way = |it: &Clause| it.said("way").is_some_and(|it| it != "either");
    let is_of_pit = clause.has(&["origin"]) || any_has(&["origin", "land"]) && !has_way(clause);
    sure(!is_duty && (is_of_pit || !all.iter().any(has_way)))?;
    sure(*items != [item("capture some")] || any_has(&["land", "drop"]))?;
    if *items == [item("takes-all")] && !any_has(&["wins", "loses", "ends"]) {
        items.push(item("allowed"));
    }
    items.insert(0, item("may"));
    Some(())
}

/// "Only" is said either of when something happens, or of which seeds are taken.
fn restrict(clause: &Clause, items: &mut Vec<Item>) -> Option<()> {
    let names_seeds = |it: &Item| it.0 == "capture" && !["some", ""].contains(&&*it.1);
    let is_capture = clause.has(&["capture", "mark"]) && !clause.items.iter().any(names_seeds);
    if !is_capture && clause.has(&["capture", "take"]) {
        items.push(item("no-more"));
    } else {
        let is_turn =
            ["do expect turn ends", "do expect move again"].iter().any(|it| *items == [item(it)]);
        sure(is_capture || is_turn || clause.has(&["if", "place"]))?;
        items.insert(0, item("only"));
    }
    Some(())
}

/// "That pit can never be claimed."
fn unclaimable(clause: &Clause) -> Option<Vec<Item>> {
    let test =
        pits::test(&pits::taken_out(&mut clause.items.clone(), "marked").unwrap_or_default())?;
    Some(vec![item(&format!(
        "claim on landing | {} | never claim last",
        test.replace('@', "last").replace("holds", "held")
    ))])
}

/// The opposite of a clause, if it says just one thing that has one.
fn denied(clause: &Clause, all: &[Clause]) -> Option<Vec<Item>> {
    let is_idle = |it: &&Item| {
        ["sow", "moves", "manner", "land", "led", "faint"].contains(&&*it.0) && it.1.is_empty()
    };
    let said: Vec<_> =
        clause.items.iter().filter(|it| !is_idle(it)).map(|it| (&*it.0, &*it.1)).collect();
    let is_conditional = all.iter().any(|it| it.has(&["land", "capturing"]));
    let items: &[&str] = match said[..] {
        [("able", _)] => &["plight stuck"],
        [("capturing", _)] => &["not-capturing"],
        [("do", "expect move again")] if is_conditional => &["do never move again"],
        [("do", "expect move again")] if all.len() == 1 => {
            &["claim on moving | | never move again"]
        }
        [("on", _)] | [("sow", "it"), ("on", _)] if is_conditional => &["do never relay"],
        [("relaying", _), ("sow", "last" | "it"), ("on", _)] | [("relaying", _), ("on", _)]
            if is_conditional =>
        {
            &["do never relay"]
        }
        [("relaying", _), ("sow", "last"), ("on", _)] if !all.iter().any(Clause::is_condition) => {
            &["claim on landing | | never relay"]
        }
        [("takes-all", _)] if clause.is_permitted => &["keeps-alive"],
        [("mark", ""), ..] | [.., ("mark", "")] => return unclaimable(clause),
        [("held", "0")] if !clause.has(&["land"]) => &["held at least 1"],
        [("at", pit), ("held", "0"), ("at", "last")] => {
            return Some([&format!("at {pit}"), "held at least 1", "at last"].map(item).into());
        }
        [("from-marked", _)] => &["marked"],
        [("relays-claimed", _)]
            if all.iter().any(|it| it.items.iter().any(|it| it.1.contains("is claimed"))) =>
        {
            &["lap on landing | last is in own claims | never relay from last"]
        }
        [("from-store", _)] => {
            &["claim on moving | own store is not empty | expect origin is in board"]
        }
        [("way", way)] if way != "either" => {
            return Some(vec![item(&format!("claim on lifting | | never sow {way}"))]);
        }
        [("place", pits)] => {
            let land = clause.has(&["land"]).then(|| item("land"));
            return Some(
                land.into_iter().chain([item(&format!("place (board except {pits})"))]).collect(),
            );
        }
        [("holds", counts)] => {
            return Some(vec![item(&format!("test last does not hold {counts}"))]);
        }
        _ => return None,
    };
    Some(items.iter().map(|it| item(it)).collect())
}
