//! Decides what the verbs of a sentence do. Picking up and sowing is a move, but after a landing it
//! is a relay, and "takes" is a capture unless the seeds are sown.

use super::clauses::CONDITIONS;
use super::setting::Setting;
use super::statements::{Item, has, item, said, sure};

const JOINTS: [&str; 8] = ["if", "stop", "until", "unless", "otherwise", "case", "or", "even"];
const ONE_BY_ONE: &str = "lap on lifting | | expect sow one by one";
const CONFINED: &str = "lap on lifting | | never reach board except own side";
/// "To the right" is anticlockwise only where each player has one row.
const TWO_ROWS: &str =
    "lap at start | | expect number of pits in board is 2 * number of pits in own outer row";

fn is_mover(doer: &str) -> bool {
    ["none", "player", "he", "each", "first"].contains(&doer.trim_end_matches(" on turn"))
}

/// `None` if the verbs make no sense together.
pub(super) fn resolved(items: &[Item], setting: &Setting) -> Option<Vec<Item>> {
    // Just after a pit is chosen, "that pit" is that one.
    let is_of_choice =
        setting.is_chosen && !has(items, &["if", "capture"]) && has(items, &["take", "lift"]);
    let is_chosen = |it: &&Item| is_of_choice && it.0 == "at" && ["this", "it"].contains(&&*it.1);
    let items = &items.iter().filter(|it| !is_chosen(it)).cloned().collect::<Vec<_>>()[..];
    // "…and sows them, going on with the last pit's seeds" is a move and then a relay.
    let goes_on =
        items.iter().position(|it| it.0 == "relaying").filter(|&at| has(&items[..at], &["origin"]));
    let is_cut = |next: &Item| {
        JOINTS.contains(&next.0.as_str())
            || goes_on.is_some_and(|at| std::ptr::eq(&items[at], next))
    };
    let parts: Vec<_> = items.chunk_by(|_, next| !is_cut(next)).collect();
    let (mut done, mut has_landed) = (Vec::new(), false);
    for (at, part) in parts.iter().enumerate() {
        // A description of a pit, with no "if", is no landing to sow on from.
        let is_bare =
            part[0] == item("if unsaid") && !has(part, &["land", "drop", "any-seed", "capturing"]);
        sure(
            has_landed
                || !is_bare
                || !has(part, &["sow", "lift", "origin"])
                || has(part, &["plight", "state"]),
        )?;
        has_landed |= has(part, &CONDITIONS) && part[0].0 != "until";
        let loot = said(part, "lift").or(said(part, "take")).or(said(part, "sow"));
        let is_new = (has(part, &["origin", "turns", "first-player"])
            || has(part, &["moves"]) && loot != Some("it"))
            && !has(part, &["on"]);
        // "Players sow from any pit" after "when it lands…; " is a rule of its own.
        has_landed &= !(part[0].0 == "stop" && has(part, &["turns"]));
        let refers_back = !is_new && (loot.is_some_and(|it| !it.is_empty()) || has(part, &["on"]));
        // "The player may then sow from any pit" is an extra move, if it follows a landing.
        let is_next =
            setting.says(&["then"]) && at == 0 && part[0].0 == "may" && has(part, &["origin"]);
        let refers_back = refers_back || is_next;
        let is_led = parts.get(at + 1).is_some_and(|it| {
            it[0].0 == "if"
                && has(it, if it[0].1.is_empty() { &CONDITIONS } else { &["land", "capturing"] })
        });
        let follows_landing = setting.earlier.is_some_and(|it| it.trigger.is_in_move());
        let is_beside = loot.is_some_and(|it| !["", "it"].contains(&it));
        if has_landed
            || has(part, &["capture", "also", "sweep", "spare"]) && !has(part, &["turns"])
            || is_led && !is_new && has(part, &["on", "take", "lift"])
            || refers_back && (follows_landing && at == 0 && !is_of_choice || is_beside)
        {
            has_landed = true;
            done.extend(after_landing(part, setting)?);
        } else {
            sure(!(refers_back && setting.is_adrift))?;
            done.extend(in_move(part, items, setting)?);
        }
    }
    let legs: Vec<_> =
        items.iter().filter(|it| it.0 == "leg").map(|it| format!("({})", it.1)).collect();
    if !legs.is_empty() {
        // Only a whole path can be followed.
        sure(legs.len() == 4)?;
        done.push(item(&format!("claim on lifting | | expect sow along ({})", legs.join(" and "))));
    }
    if has(items, &["relays"]) {
        done.extend(["stop", "if", "land", "held at least 1", "relay last"].map(item));
    }
    Some(done)
}

/// Whether the facts all come before an "and", and the move after it.
fn is_set_apart(part: &[Item]) -> bool {
    let and = part.iter().rposition(|it| it.0 == "and").unwrap_or(0);
    !has(&part[..and], &["sow", "lift", "take", "moves", "each"])
        && !has(&part[and..], &["start", "total", "pits", "fact"])
}

fn way_claim(way: &str, guard: &str) -> Item {
    item(&match way {
        "either" => {
            format!(
                "lap on lifting | {guard} | sometimes sow clockwise & sometimes sow anticlockwise"
            )
        }
        way => format!("lap on lifting | {guard} | expect sow {way}"),
    })
}

/// Where the first seed falls: `next` or `origin`, and after `|` for how many seeds in hand.
fn beginning(said: &str) -> Option<Item> {
    let (pit, size) = said.split_once(" | ").map_or((said, None), |it| (it.0, Some(it.1)));
    let (pit, size) = match pit {
        "next" | "from next" | "after origin" => ("(pit after origin and own store)", size),
        "origin" => ("origin", size.or(Some("at least 2"))),
        _ => return None,
    };
    let guard = size.map(|it| format!(" and hand holds {it}")).unwrap_or_default();
    Some(item(&format!("claim on lifting | lap number is 1{guard} | expect begin in {pit}")))
}

/// The verbs of an ordinary move. `all` is the whole sentence.
fn in_move(part: &[Item], all: &[Item], setting: &Setting) -> Option<Vec<Item>> {
    let each = |key| part.iter().filter(move |it| it.0 == key).map(|it| it.1.as_str());
    let (ways, origins): (Vec<_>, Vec<_>) = (each("way").collect(), each("origin").collect());
    let is_setting_up = has(all, &["at-first", "refill", "setting"]) || !setting.has_begun;
    // A bare "put one in each" is a move only once the board is set up.
    let is_filling = is_setting_up
        && has(all, &["each"])
        && !setting.says(&["sow", "fall"])
        && !has(all, &["lap"]);
    let is_move = has(all, &["lift", "take", "choose", "turns", "moves", "way", "origin"])
        || has(all, &["sow"]) && !is_filling;
    // "Clockwise from these pits, and anticlockwise from those."
    let is_paired = !ways.is_empty()
        && ways.len() == origins.len()
        && (ways.iter().any(|it| *it != ways[0])
            || has(all, &["depends"])
            || origins[0].contains("pit")
                && !has(all, &["lift", "take", "choose"])
                && !setting.says(&["must", "always", "only", "begin"]));
    if has(part, &["parity"]) {
        let guarded = |(way, number)| {
            way_claim(way, &format!("lap number is 1 and hand holds an {number} number"))
        };
        sure(ways.len() == 2 && part.iter().all(|it| ["parity", "way"].contains(&&*it.0)))?;
        return Some(ways.into_iter().zip(["odd", "even"]).map(guarded).collect());
    }
    let mut done = Vec::from_iter(is_move.then(|| item("moves")));
    for (key, rest) in part {
        match (key.as_str(), rest.as_str()) {
            ("doer", who) if has(part, &["lift", "take"]) => sure(is_mover(who))?,
            ("lift" | "take", "" | "it") => {
                // "Takes the seeds in their row" may be said of the end of the game.
                let is_chosen = has(all, &["any", "choose"])
                    && origins.iter().any(|it| !it.contains("opponent"));
                let is_sown = has(all, &["sow", "each"]);
                sure(
                    key == "lift" && origins.is_empty()
                        || is_chosen
                        || is_sown
                        || setting.is_chosen
                        || key == "lift" && said(all, "moves").is_some(),
                )?;
                done.push(item("claim on lifting | lap number is 1 | expect origin is empty"));
            }
            ("sow", "" | "it") => sure(is_move)?,
            ("stored", _) if has(all, &["refill"]) => {}
            ("lift" | "take" | "sow" | "stored" | "back", _) => return None,
            // "From any pit" is said loosely of the player's own.
            ("origin", "")
                if has(part, &["any"])
                    && setting.says(&["any"])
                    && !has(all, &["way", "each", "lap"]) =>
            {
                done.push(item("claim on moving | | sometimes origin is in own side"));
            }
            ("origin", "") => {}
            ("origin" | "way", _) if is_paired => {}
            ("origin", test) => {
                // One pit in particular is a rule for every move only if the sentence says so.
                let is_particular = test.contains("pit") || test.contains(" row");
                // "Play begins with…" may be said of the first move only.
                sure(!test.contains("holds") || !setting.is_starting())?;
                sure(!test.contains("holds") || test.contains("least") || test.contains("more"))?;
                let is_large =
                    test.contains("holds") && super::numbers(test).iter().any(|&it| it > 3);
                sure(
                    !is_particular && !is_large
                        || setting.says(&["must", "only", "always"])
                        || has(all, &["scope", "first-player"]),
                )?;
                done.push(item(&format!(
                    "claim on moving | origin is not nowhere | expect {test}"
                )));
            }
            // Some games leave the choice only in the middle of the row.
            ("way", "either") => {
                let ends = ["1", "number of pits in own outer row"];
                done.extend(ends.map(|it| {
                    way_claim("either", &format!("lap number is 1 and column of origin is {it}"))
                }))
            }
            ("way", way) => done.push(way_claim(way, "")),
            ("pit-count", "") if is_move && said(part, "start") == Some("1") => return None,
            ("start", "1")
                if !is_move
                    && !has(all, &["at-first", "refill", "in"])
                    && (setting.has_begun || setting.says(&["fall"])) =>
            {
                return None;
            }
            ("each", _) | ("start", "1") if is_move => done.push(item(ONE_BY_ONE)),
            ("start" | "total" | "pits", _) if is_move && !is_set_apart(part) => return None,
            ("fact", fact) if is_move && fact.starts_with("board") && !is_set_apart(part) => {
                return None;
            }
            ("start" | "apiece", seeds) if has(all, &["refill"]) => {
                done.push(item(&format!("share {seeds}")))
            }
            ("every-lap", _) => done
                .push(item("claim on lifting | hand holds at least 2 | expect begin in lap start")),
            ("begin", "there") => sure(is_move && (!origins.is_empty() || setting.is_chosen))?,
            // Captured seeds that are sown again begin no move.
            ("begin", "origin" | "after origin") if setting.says(&["capture"]) => return None,
            ("begin", "origin" | "after origin") | ("confined", _)
                if all.contains(&item("sow it"))
                    && !setting.is_chosen
                    && !has(all, &["lift", "take", "origin", "choose"]) =>
            {
                return None;
            }
            // Where a move begins is not where it goes.
            ("confined", _) if setting.says(&["begin"]) && !has(all, &["begin", "sow"]) => {
                return None;
            }
            ("begin", pit) if is_move => done.push(beginning(pit)?),
            ("confined", _) if is_move && (has(part, &["sow"]) || origins.is_empty()) => {
                done.push(item(CONFINED))
            }
            ("manner" | "along", _) if is_move => {}
            ("each" | "begin" | "manner" | "along" | "confined", _) => return None,
            ("two-rows", _) => done.push(item(TWO_ROWS)),
            ("turns", _) if setting.says(&["always", "strictly"]) => {
                done.push(item("claim on moving | | never move again"))
            }
            ("turns", _) => done.push(item("claim on moving | | sometimes turn ends")),
            ("first-player", _) if origins.iter().any(|it| it.contains("pit")) => {
                done.push(item("scope first"))
            }
            ("any", _) => done.push(item("any")),
            ("first-player" | "choose" | "on" | "may" | "relays" | "leg" | "depends", _) => {}
            ("at-first", _) => sure(has(
                all,
                &[
                    "start", "fact", "pits", "total", "side", "evenly", "apiece", "claim",
                    "listing", "owns",
                ],
            ))?,
            ("relaying" | "faint", _) => {}

            _ => done.push((key.clone(), rest.clone())),
        }
    }
    if is_paired {
        sure(origins.iter().all(|it| !it.is_empty()))?;
        let guarded = |(way, test)| way_claim(way, &format!("lap number is 1 and {test}"));
        done.extend(ways.into_iter().zip(origins).map(guarded));
    }
    Some(done)
}

/// The verbs that follow a landing.
fn after_landing(part: &[Item], setting: &Setting) -> Option<Vec<Item>> {
    let is_afresh = has(part, &["origin"]);
    let (mut done, mut is_lifted, mut verb) = (Vec::new(), false, "");
    for (at, (key, rest)) in part.iter().enumerate() {
        let ahead = &part[at + 1..];
        let loot = if rest.is_empty() { "it" } else { rest };
        // What lies across the board is captured, even if it is then sown.
        let pit =
            part[..at].iter().rfind(|it| it.0 == "at" || it.0 == "and").filter(|it| it.0 == "at");
        let is_near = |loot| {
            ["it", "last", "seed"].contains(&loot)
                && pit.is_none_or(|it| !it.1.contains("opposite") && !it.1.contains("facing"))
        };
        match key.as_str() {
            "origin" => {
                sure(
                    ["origin is in own side", ""].contains(&rest.as_str()) && has(part, &["any"]),
                )?;
                sure(!has(part, &["on"]) || rest == "origin is in own side")?;
                done.push(item("do expect move again"));
            }
            "lift" | "sow" | "choose" if is_afresh => sure(loot == "it")?,
            "take" if is_afresh && rest.is_empty() => {}
            "lift" | "take" => {
                let stored = ahead.iter().position(|it| it.0 == "stored");
                let sown = ahead.iter().position(|it| it.0 == "sow");
                // In "taken, and sowing goes on from the next pit" other seeds are sown.
                let is_other = |at: usize| {
                    let (sown, from) = (ahead[at].1.as_str(), said(ahead, "begin"));
                    !["", "it", "captured", "seed"].contains(&sown)
                        || has(&ahead[..at], &["at"]) && verb != "relay" && key == "take"
                        || key == "take" && sown.is_empty() && from == Some("from next")
                        || has(&ahead[..at], &["lift"]) && key == "take"
                };
                let is_sown =
                    stored.is_none() && !is_afresh && sown.is_some_and(|it| !is_other(it));
                sure(
                    is_sown
                        || key == "take"
                        || stored.is_some()
                        || has(part, &["taker", "doer"]) && has(part, &["ends"]),
                )?;
                sure(
                    !is_sown
                        || loot != "seed"
                        || has(part, &["also"])
                        || ahead.iter().any(|it| it.0 == *key),
                )?;
                sure(!is_sown || part.iter().all(|it| it.0 != "doer" || is_mover(&it.1)))?;
                is_lifted = is_sown && is_near(loot);
                verb = match (is_lifted, key.as_str()) {
                    (true, "take") => "take-on",
                    (true, _) => "relay",
                    _ => "capture",
                };
                done.push(item(&format!("{verb} {loot}")));
            }
            "also" if is_lifted => sure(is_near(loot))?,
            "sow" => {
                // "Moves" or "puts" alone is no relay.
                sure(
                    is_lifted
                        || has(part, &["on", "each"])
                        || !has(part, &["faint"])
                        || has(&part[..at], &["capture", "take"])
                            && has(part, &["begin", "confined"])
                        || rest == "captured",
                )?;
                // Seeds that are "captured and sown from the next pit" are not that pit's.
                let is_resown =
                    has(&part[..at], &["capture"]) && setting.says_pair("and", &["sown"]);
                let is_from_next = said(ahead, "begin") == Some("from next") && !is_resown;
                sure(
                    rest != "seed"
                        || has(part, &["also"])
                        || ahead.iter().chain(&part[..at]).any(|it| it.0 == "sow"),
                )?;
                match rest.as_str() {
                    "" | "it" | "seed"
                        if is_lifted && pit.is_none_or(|it| it.1 != "pit after last") => {}
                    "" | "it" if is_lifted && verb == "relay" => {}
                    "" if is_from_next => done.push(item("relay pit after last")),
                    "" if has(&part[..at], &["capture", "take"]) && !has(part, &["on"]) => {
                        done.push(item("resow captured"));
                    }
                    "" => done.push(item("relay any")),
                    "it" if pit.is_some_and(|it| it.1 == "pit after last") => {
                        done.push(item("relay it"))
                    }
                    "it" | "captured" | "both" => done.push(item(&format!("resow {rest}"))),
                    "seed" => return None,
                    pits => done.push(item(&format!("relay {pits}"))),
                }
                is_lifted |= !(rest.is_empty() && is_from_next);
            }
            "begin" => match rest.as_str() {
                "from next" if !is_lifted => sure(has(part, &["sow"]))?,
                "there" => {}
                "from origin" => done.push(item("resume origin")),
                "from next" => done.push(item("resume next")),
                from => done.push(item(&format!("resume {from}"))),
            },
            "stored" => done.push(item("do expect captures are stored")),
            "back" => done.push(item("do expect turn back")),
            "way" => {
                sure(has(part, &["sow"]))?;
                done.push(way_claim(rest, "lap number is at least 2"));
            }
            "two-rows" => done.push(item(TWO_ROWS)),
            "each" => done.push(item(ONE_BY_ONE)),
            "confined" => {
                sure(has(part, &["sow"]))?;
                done.push(item(CONFINED));
            }
            "manner" | "along" => {
                sure(has(part, &["sow", "continues"]))?;
                done.extend((rest == "same").then(|| item("do never turn back")));
            }
            "on" | "may" | "any" | "relaying" | "faint" => {}
            "moves" if has(part, &["on"]) && !has(part, &["begin"]) => {}
            "choose" | "turns" | "moves" | "start" | "at-first" => return None,
            "first-player" => sure(has(part, &["drop"]))?,
            _ => done.push((key.clone(), rest.clone())),
        }
    }
    Some(done)
}
