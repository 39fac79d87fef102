//! What a sentence says of the places that a sowing passes: which get a seed, and where it begins.

use super::clauses::Clause;
use super::pits;
use super::statements::{Item, item, sure};

/// Takes out the first clause that is like that, with the "if" before it.
pub(super) fn drop_condition(clauses: &mut Vec<Clause>, is_it: impl Fn(&Clause) -> bool) {
    if let Some(at) = clauses.iter().position(|it| is_it(it) && it.is_plain_subject()) {
        let is_led =
            at > 0 && clauses[at - 1].has(&["if", "by", "even"]) && !clauses[at - 1].is_only;
        clauses.drain(at - usize::from(is_led)..=at);
    }
}

pub(super) fn settle(clauses: &mut Vec<Clause>) -> Option<()> {
    let has = |clauses: &[Clause], keys: &[&str]| clauses.iter().any(|it| it.has(keys));
    // "If, while sowing, the starting pit is reached" is not said of any one seed.
    if has(clauses, &["into"]) && !has(clauses, &["capture", "take", "holds"]) {
        clauses.retain(|it| it.items != [item("drop")]);
    }
    // Every sowing goes on "until the hand is empty".
    if let [.., until, last] = &clauses[..]
        && until.has(&["until"])
        && last.items == [item("land")]
        && !last.is_denied
    {
        clauses.truncate(clauses.len() - 2);
    }
    let mut size = if has(clauses, &["into", "begin"]) { size(clauses)? } else { None };
    let mut meant = size.as_ref().map(|_| "origin".to_string());
    while let Some(reached) = clauses.iter().find(|it| it.has(&["reaches"])) {
        size = size.or(reached.said("round-size").filter(|it| !it.is_empty()).map(String::from));
        sure(!reached.is_denied && !reached.has(&["elided", "pit"]))?;
        meant = reached.said("into").filter(|it| *it != "it").map(String::from).or(meant);
        sure(reached.is_plain_subject())?;
        drop_condition(clauses, |it| it.has(&["reaches"]));
        sure(has(clauses, &["into", "reaches"]))?;
    }
    // A phrase that has strayed from its verb must still have one.
    let is_verb = |it: &Clause| {
        !it.has(&["listed"])
            && it.has(&[
                "sow",
                "lift",
                "take",
                "choose",
                "moves",
                "turns",
                "on",
                "into",
                "continues",
                "origin",
                "pit",
                "do",
                "lap",
                "echo",
                "claim",
                "start",
            ])
            && !it.items.contains(&item("do never capture"))
    };
    sure(
        !clauses.iter().any(|it| it.has(&["listed"]) && it.has(&["pit"]))
            || has(clauses, &["way"])
            || clauses.iter().any(is_verb),
    )?;
    settle_whither(clauses)?;
    let [mut is_sized, mut has_store, mut has_sowing, mut has_skipped] = [false; 4];
    for clause in clauses.iter_mut() {
        let is_denied = clause.is_denied;
        let mut said = Vec::new();
        if let Some(traits) = pits::taken_out(&mut clause.items, "into") {
            let test = pits::test(&traits)?.replace('@', "last").replace("holds", "held");
            // A bare "occupied pit" is not skipped as a rule, but only by some move spoken of before.
            sure(
                !test.is_empty()
                    && test != "last held at least 1"
                    && (is_denied || test.contains("claim")),
            )?;
            said.push(format!(
                "lap on dropping | | {} {test}",
                if is_denied { "never" } else { "sometimes" }
            ));
        }
        // "Not the opponent's" is of a store only if a store has just been spoken of.
        sure(has_store || !clause.has(&["elided"]))?;
        let sows = clause.has(&["each", "along", "way", "moves"])
            || clause.has(&["sow"]) && !clause.has(&["faint"]);
        sure(has_sowing || sows || !clause.has(&["listed"]) || !clause.has(&["into"]))?;
        has_sowing |= sows || clause.has(&["into"]);
        clause.items.retain(|it| it.0 != "listed");
        sure(has_skipped || !clause.has(&["alike"]))?;
        has_skipped |= is_denied && clause.has(&["into"]);
        if let Some(end) = clause.said("far-store") {
            said.push(format!(
                "fact store on the {}",
                if end == "left" { "right" } else { "left" }
            ));
        }
        for (_, place) in clause.items.iter().filter(|it| it.0 == "into") {
            meant = if place == "it" { meant } else { Some(place.clone()) };
            has_store |= place.ends_with("store");
            is_sized |= meant.as_deref() == Some("origin");
            said.push(sown(meant.as_deref(), is_denied)?);
        }
        if !said.is_empty() {
            // "Puts them in the store" is no sowing.
            let is_sowing = is_denied
                || !clause.has(&["faint"])
                || clause.has(&["singly", "each", "along", "way", "manner"]);
            sure(is_sowing)?;
            let is_idle =
                |it: &Item| ["singly", "sow", "moves", "manner", "fact", "faint"].contains(&&*it.0);
            clause.items.retain(|it| {
                !["into", "elided", "far-store", "singly", "alike", "either-sown"].contains(&&*it.0)
            });
            sure(is_denied || !clause.has(&["either-sown"]))?;
            // To skip only the opponent's store is to sow into one's own.
            if std::mem::take(&mut clause.is_only) {
                let others = match meant.as_deref().filter(|_| is_denied)? {
                    "opponent's store" => "own store",
                    "origin" => "(own side except origin)",
                    _ => return None,
                };
                said.push(sown(Some(others), false)?);
            }
            sure(is_denied || !clause.is_permitted)?;
            sure(!is_denied || clause.items.iter().all(is_idle))?;
            clause.items.retain(|it| !is_denied || it.0 == "fact");
            clause.items.extend(said.iter().map(|it| item(it)));
            (clause.is_denied, clause.is_permitted) = (false, false);
        }
    }
    if meant.as_deref() == Some("origin") {
        clauses.retain(|it| !it.has(&["case"]));
    }
    if has(clauses, &["onward"]) {
        sure(meant.is_some() || has(clauses, &["lap", "echo"]))?;
        clauses.iter_mut().for_each(|it| it.items.retain(|it| it.0 != "onward"));
    }
    match size {
        // A handful that is sown into its own pit may pass a store too.
        Some(_) if is_sized && !has_skipped => return None,
        Some(size) if is_sized => {
            let pits = size.strip_prefix("at least ").map(String::from);
            let pits = pits.or(size.strip_prefix("more than ").map(|it| format!("{it} + 1")))?;
            clauses.push(Clause::of(&[&format!(
                "lap at start | | expect number of pits in board is {pits}"
            )]));
        }
        Some(size) => {
            let begin =
                clauses.iter_mut().flat_map(|it| &mut it.items).rfind(|it| it.0 == "begin")?;
            begin.1 = format!("{} | {size}", begin.1);
        }
        None => {}
    }
    Some(())
}

/// "Sows them into the store", with no other place named, would put them all there.
fn settle_whither(clauses: &mut [Clause]) -> Option<()> {
    let items: Vec<_> = clauses.iter().flat_map(|it| &it.items).collect();
    let is_place = |it: &&&Item| ["into", "confined", "along", "each"].contains(&&*it.0);
    let is_handful = items.contains(&&item("sow it"))
        || items.iter().any(|it| it.0 == "pit" && it.1 == "origin");
    let places = items.iter().filter(is_place).count();
    let is_only_row = places == 2 && items.contains(&&item("each-there"));
    let is_named = clauses.iter().any(|it| it.has(&["whither"]) && !it.is_denied);
    sure(!is_handful || !(places <= 1 && is_named || is_only_row))?;
    for clause in clauses {
        clause.items.retain(|it| !["whither", "each-there"].contains(&&*it.0));
    }
    Some(())
}

/// Takes out the condition on how many seeds are lifted, and gives that number.
fn size(clauses: &mut Vec<Clause>) -> Option<Option<String>> {
    let has_landing = clauses.iter().any(|it| it.has(&["land", "drop", "capture"]));
    let said = |clause: &Clause| match &clause.items[..] {
        _ if clause.is_denied => None,
        [(key, size)] if key == "count" && !has_landing => Some(size.clone()),
        [(choose, _), (pit, _), (key, size), (end, _)]
            if [choose, pit, key, end] == ["choose", "pit", "count", "end"] =>
        {
            Some(size.clone())
        }
        [(key, size), ..] if key == "size" => Some(size.clone()),
        [(at, pit), (key, size)]
            if at == "at" && ["it", "this"].contains(&&**pit) && !has_landing =>
        {
            ["count", "held"].contains(&&**key).then(|| size.clone())
        }
        _ => None,
    };
    let Some((at, size)) = clauses.iter().enumerate().find_map(|(at, it)| Some((at, said(it)?)))
    else {
        return Some(None);
    };
    if clauses[at].has(&["begin"]) {
        clauses[at].items.remove(0);
    } else if at > 0 && clauses[at - 1].has(&["unless"]) {
        // The first seed goes back, unless it is alone.
        sure(size == "1" && clauses[..at].iter().any(|it| it.said("begin") == Some("origin")))?;
        let is_said = clauses[at..].iter().any(|it| it.has(&["begin"]));
        clauses.splice(at - 1..=at, (!is_said).then(|| Clause::of(&["moves", "begin next"])));
        clauses.retain(|it| !it.has(&["case"]));
    } else {
        drop_condition(clauses, |it| said(it).is_some());
    }
    Some(Some(size))
}

fn sown(place: Option<&str>, is_denied: bool) -> Option<String> {
    let mode = if is_denied { "never" } else { "expect" };
    Some(match place {
        // What a bare "skip it" skips is in a sentence nearby.
        None => is_denied.then(|| "echo".into())?,
        Some("origin") => format!("lap on lifting | lap number is 1 | {mode} sow into origin"),
        Some("store") if !is_denied => "lap on lifting | | expect sow into own store".into(),
        Some("stores" | "store") => {
            format!("lap on lifting | | {mode} sow into (own store and opponent's store)")
        }
        Some("opponent's side") if is_denied => {
            "lap on lifting | | never reach opponent's side".into()
        }
        Some(place) => format!("lap on lifting | | {mode} sow into {place}"),
    })
}
