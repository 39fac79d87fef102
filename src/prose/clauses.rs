//! Makes clauses of the stretches of a sentence, and applies to each its subject, "not", "may" and
//! "only". What none of these fits is refused.

use super::statements::{Item, item, sure};
use super::{choices, passing, pits};

pub(super) const JOINTS: [&str; 11] =
    ["and", "if", "by", "unless", "even", "case", "until", "or", "stop", "lead", "otherwise"];
/// Items that say when something happens, and never what happens.
pub(super) const CONDITIONS: [&str; 31] = [
    "elliptic",
    "within",
    "land",
    "any-seed",
    "drop",
    "final",
    "at",
    "place",
    "row",
    "held",
    "holds",
    "count",
    "lacks",
    "test",
    "such",
    "anywhere",
    "else",
    "capturing",
    "not-capturing",
    "plight",
    "able",
    "unable",
    "state",
    "level",
    "circling",
    "takes-all",
    "target",
    "lead-in",
    "trail",
    "ruin",
    "chain",
];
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
const FACTS_OF_BOARD: [&str; 2] = ["pits", "total"];

#[derive(Clone, Default)]
pub(super) struct Clause {
    pub(super) items: Vec<Item>,
    /// The subject, or the agent of a passive.
    pub(super) who: Option<String>,
    /// The subject is "the players", and not "each".
    pub(super) is_plural: bool,
    pub(super) is_denied: bool,
    pub(super) is_permitted: bool,
    pub(super) is_only: bool,
    /// "Need not".
    pub(super) is_free: bool,
    pub(super) is_on_turn: bool,
}

impl Clause {
    pub(super) fn of(items: &[&str]) -> Clause {
        Clause { items: items.iter().map(|it| item(it)).collect(), ..Clause::default() }
    }

    pub(super) fn said(&self, key: &str) -> Option<&str> {
        self.items.iter().find(|it| it.0 == key).map(|it| it.1.as_str())
    }

    pub(super) fn has(&self, keys: &[&str]) -> bool {
        self.items.iter().any(|it| keys.contains(&it.0.as_str()))
    }

    pub(super) fn is_condition(&self) -> bool {
        let is_idle = |key: &str| {
            ["lap", "led", "any", "line", "within", "named", "look", "if-empty", "if-inner"]
                .contains(&key)
        };
        self.has(&CONDITIONS)
            && self.items.iter().all(|it| CONDITIONS.contains(&&*it.0) || is_idle(&it.0))
    }

    pub(super) fn is_plain_subject(&self) -> bool {
        self.who
            .as_deref()
            .is_none_or(|it| ["player", "he", "each", "first", "either"].contains(&it))
    }

    fn name(&mut self, who: &str) -> Option<()> {
        match self.who.as_deref() {
            Some("each") if who == "player" => {}
            None | Some("player" | "he" | "each") => self.who = Some(who.into()),
            Some(known) => sure(known == who || ["player", "he", "each"].contains(&who))?,
        }
        Some(())
    }
}

/// The items of a sentence, from the meanings of its stretches.
pub(super) fn items<'a>(meanings: impl Iterator<Item = &'a str>) -> Option<Vec<Item>> {
    let mut clauses = gathered(meanings)?;
    for clause in &mut clauses {
        clause.items = pits::settled(&clause.items)?;
        act_on_loot(clause)?;
    }
    // In a raid on a player's claimed pit, "the opponent" is the one who moves.
    if clauses.iter().any(|it| it.has(&["raid"])) {
        for clause in &mut clauses {
            clause.items.retain(|it| it.0 != "raid");
            clause.who.take_if(|it| it == "opponent");
        }
    }
    passing::settle(&mut clauses)?;
    choices::settle(&mut clauses)?;
    settle_duties(&mut clauses)?;

    let mut items = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        let before = clauses[..at].last();
        let is_led =
            before.is_some_and(|it| it.has(&["if", "by", "unless", "even", "until", "or"]));
        let leads = clauses.get(at + 1).is_some_and(Clause::is_condition);
        match clause.items[0].0.as_str() {
            "by" if leads => items.extend(
                clause.is_only.then(|| item("only")).into_iter().chain([item("if unsaid")]),
            ),
            "by" => sure(
                clauses.get(at + 1).is_none_or(|it| !it.has(&["or"]))
                    && !clause.is_only
                    && clause.items[0].1 != "after",
            )?,
            // In "four in each pit and store" the store is counted too.
            "and" if clauses.get(at + 1).is_some_and(|it| it.said("stores") == Some("bare")) => {
                sure(
                    clauses[..at]
                        .iter()
                        .rfind(|it| !it.has(&["setting", "by"]))
                        .is_none_or(|it| !it.has(&["start", "evenly", "apiece"])),
                )?;
                items.push(item("and"));
            }
            "and" if clauses.get(at + 1).is_some_and(|it| it.said("stores") == Some("two")) => {
                sure(
                    before.is_none_or(|it| !it.has(&["side", "owns"]))
                        || clauses.iter().any(|it| {
                            it.has(&["pits"])
                                || it.said("fact").is_some_and(|it| it.starts_with("board"))
                        }),
                )?;
                items.push(item("and"));
            }
            "lead" => sure(
                at == 0
                    || clauses.get(at + 1).is_some_and(|it| it.has(&["capture", "take", "also"])),
            )?,
            "if" | "unless" | "even" | "until" | "or" if !leads => return None,
            _ => {
                sure(!clause.has(&["elliptic"]) || before.is_none_or(|it| it.has(&JOINTS)))?;
                sure(
                    !clause.has(&["led"])
                        || is_led
                        || before.is_some_and(|it| it.has(&["and"])) && at > 2,
                )?;
                items.extend((clause.is_condition() && !is_led).then(|| item("if unsaid")));
                items.extend(spoken(clause, &clauses)?);
            }
        }
    }
    Some(items)
}

/// Whether a clause could make sense in any sentence.
pub(super) fn may_stand(meaning: &str) -> bool {
    let fits = |mut clause: Clause| {
        let has = |text| clause.items.contains(&item(text));
        let is_sown = has("verb sow") && !clause.has(&["on"]);
        sure(!is_sown || !has("loot seed") && !clause.has(&["check"]))?;
        sure(!has("chain") || has("at back") || has("at onward"))?;
        sure(!has("verb also") || !clause.is_denied)?;
        clause.items = pits::settled(&clause.items)?;
        act_on_loot(&mut clause)
    };
    meaning.is_empty()
        || gathered([meaning, "aside"].into_iter())
            .is_some_and(|all| all.into_iter().all(|it| fits(it).is_some()))
}

/// Glue goes with the clause that follows it.
fn gathered<'a>(meanings: impl Iterator<Item = &'a str>) -> Option<Vec<Clause>> {
    let (mut clauses, mut clause) = (Vec::<Clause>::new(), Clause::default());
    let meanings: Vec<Vec<Item>> =
        meanings.map(|it| it.split("; ").filter(|it| !it.is_empty()).map(item).collect()).collect();
    let is_joint = |it: &Item| JOINTS.contains(&&*it.0);
    for meaning in meanings.iter().flat_map(|it| it.chunk_by(|a, b| !is_joint(a) && !is_joint(b))) {
        let (mut agent, mut is_agent) = (None, false);
        for (key, rest) in meaning.iter().cloned() {
            match key.as_str() {
                "agent" => is_agent = true,
                "who" if std::mem::take(&mut is_agent) => sure(agent.replace(rest).is_none())?,
                "who" => clause.name(&rest)?,
                "not" => clause.is_denied ^= true,
                "plural" => clause.is_plural = true,
                "may" => clause.is_permitted = true,
                "only" => clause.is_only = true,
                "free" => clause.is_free = true,
                "at-turn" => clause.is_on_turn = true,
                _ => clause.items.push((key, rest)),
            }
        }
        if let Some(agent) = agent {
            // "The player gives them to the opponent" has one taker, but "his store" may be the subject's.
            sure(
                clause.is_plain_subject() || clause.who.as_ref() == Some(&agent) || agent == "he",
            )?;
            clause.who = clause.who.filter(|_| agent == "he").or(Some(agent));
        }
        if clause.has(&JOINTS) {
            // "But not if…" is "unless".
            if clause.is_denied && clause.items == [item("if")] {
                (clause.items, clause.is_denied) = (vec![item("unless")], false);
            }
            sure(!clause.is_denied && !clause.is_free && !is_dangling(&clause, &clauses))?;
            let is_only = clause.is_only && clause.has(&["if", "by"]);
            let items = std::mem::take(&mut clause.items);
            clauses.push(Clause { items, is_only, ..Clause::default() });
            clause.is_only &= !is_only;
        } else if clause.items == [item("setting")]
            && clause.who.as_deref() == Some("each")
            && !clause.is_plural
            && !clause.is_denied
        {
            // In "each with six pits" the subject waits for its fact.
            clauses.push(Clause { items: std::mem::take(&mut clause.items), ..Clause::default() });
        } else if !clause.items.is_empty() {
            if clause.who.as_deref() == Some("each") && !clause.is_plural {
                sure(
                    !clause.has(&["stores"])
                        || clauses
                            .iter()
                            .rfind(|it| !it.has(&["setting", "by"]))
                            .is_none_or(|it| !it.has(&["side"])),
                )?;
                if let [(key, _)] = &mut clause.items[..]
                    && key == "pits"
                {
                    *key = "side".into();
                }
            }
            // "Neither player may capture" is "a player may not".
            if clause.who.as_deref() == Some("nobody") && !clause.has(&["able", "target"]) {
                (clause.who, clause.is_denied) = (None, !clause.is_denied && !clause.is_free);
            }
            clauses.push(std::mem::take(&mut clause));
        }
    }
    if clause.is_on_turn {
        clauses.last_mut()?.is_on_turn = true;
    }
    let is_spent = !clause.is_denied && !clause.is_free && !clause.is_only && !clause.is_permitted;
    sure(
        is_spent
            && clause.is_plain_subject()
            && !is_dangling(&clause, &clauses)
            && !clauses.last()?.has(&JOINTS),
    )?;
    Some(clauses)
}

/// "For each player", with no clause to be the subject of, would change the count before it.
fn is_dangling(glue: &Clause, before: &[Clause]) -> bool {
    let is_counted = |it: &Clause| {
        it.has(&["by", "pits", "total", "stores", "start"])
            || it.said("fact").is_some_and(|it| it.starts_with("board"))
    };
    glue.who.as_deref() == Some("each")
        && before.iter().rfind(|it| !it.has(&["setting"])).is_some_and(is_counted)
}

/// Makes an item of the verb for each thing that it acts on.
fn act_on_loot(clause: &mut Clause) -> Option<()> {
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

/// "If possible" belongs to a duty: to feed, to capture or to fill.
fn settle_duties(clauses: &mut Vec<Clause>) -> Option<()> {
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
    // "A clockwise move is allowed only if it captures."
    if let [.., way, joint, capturing] = &clauses[..]
        && let Some(way) = way.said("way").filter(|_| {
            way.items.iter().all(|it| ["way", "sow", "moves", "faint", "allowed"].contains(&&*it.0))
                && !way.is_denied
                && (way.is_only || joint.is_only)
                && joint.has(&["if"])
        })
        && capturing.items.iter().all(|it| ["led", "capturing"].contains(&&*it.0))
        && !capturing.is_denied
        && way != "either"
    {
        let sown = format!("claim on lifting | | sometimes sow {way}");
        let taken =
            format!("claim on landing | lap number is 1 and direction is {way} | expect capture");
        clauses.truncate(clauses.len() - 3);
        // The usual way, if it has just been given, has this exception.
        for (key, rest) in
            clauses.iter_mut().flat_map(|it| &mut it.items).filter(|it| it.0 == "way")
        {
            (*key, *rest) = item(&format!("lap on lifting | | sometimes sow {rest}"));
        }
        clauses.push(Clause::of(&[&sown, &taken]));
    }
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

/// A clause's items, as its subject and its mood leave them.
fn spoken(clause: &Clause, all: &[Clause]) -> Option<Vec<Item>> {
    let mut items = clause.items.clone();
    items.retain(|it| it.0 != "led");
    if clause.is_denied {
        items = denied(clause, all)?;
    } else if clause.is_free {
        sure(items == [item("feeds")])?;
        return Some(vec![item(NO_DUTY_TO_FEED)]);
    } else if clause.is_permitted {
        // What one may do, one need not.
        let is_duty = |it: &Item| {
            ["feeds", "passes", "compulsory"].contains(&&*it.0) || it.1 == "expect turn ends"
        };
        let is_free = |it: &Clause| it.said("way").is_some_and(|it| it != "either");
        sure(
            clause.has(&["origin"])
                || !all.iter().any(is_free)
                || all.iter().any(|it| it.has(&["origin", "land"])) && !is_free(clause),
        )?;
        let is_duty = |it: &Item| is_duty(it) && !(clause.is_only && it.0 == "feeds");
        sure(
            !items.iter().any(is_duty)
                && !clause.has(&["setting", "stores", "fact", "owns", "side"]),
        )?;
        sure(items != [item("capture some")] || all.iter().any(|it| it.has(&["land", "drop"])))?;
        let is_alone = items == [item("takes-all")]
            && !all.iter().any(|it| it.has(&["wins", "loses", "ends"]));
        items.extend(is_alone.then(|| item("allowed")));
        items.insert(0, item("may"));
    }
    if clause.is_only && !clause.has(&["confined", "plight", "state", "feeds"]) {
        let is_effect = clause.has(&["capture", "mark"])
            && clause.items.iter().all(|it| it.0 != "capture" || ["some", ""].contains(&&*it.1));
        if !is_effect && clause.has(&["capture", "take"]) {
            items.push(item("no-more"));
        } else {
            sure(
                clause.has(&["if"])
                    || is_effect
                    || items == [item("do expect turn ends")]
                    || items == [item("do expect move again")]
                    || clause.has(&["place"]),
            )?;
            items.insert(0, item("only"));
        }
    }
    // "Both" is said of two pits as often as of two players.
    sure(
        clause.who.as_deref() != Some("each")
            || !clause.has(&["held", "count", "holds"])
            || clause.has(&["land"]),
    )?;
    sure(clause.who.as_deref() != Some("each") || !items.contains(&item("do expect move again")))?;
    let is_fact =
        |it: &Item| FACTS_OF_BOARD.contains(&&*it.0) || it.1.starts_with("board") && it.0 == "fact";
    sure(
        !items.iter().any(is_fact)
            || clause.who.as_deref().is_none_or(|it| !["each", "either"].contains(&it)),
    )?;
    if items.iter().any(|it| PERSONAL.contains(&&*it.0)) {
        let turn = if clause.is_on_turn { " on turn" } else { "" };
        items.insert(
            0,
            ("doer".into(), format!("{}{turn}", clause.who.as_deref().unwrap_or("none"))),
        );
    } else {
        sure(clause.is_plain_subject())?;
    }
    items.extend(
        (clause.who.as_deref() == Some("first")
            && !clause.is_condition()
            && clause.has(&["origin"]))
        .then(|| item("first-player")),
    );
    Some(items)
}

const NO_DUTY_TO_FEED: &str = "claim on moving | opponent's side is empty and some pit in own side holds \
    more than number of pits in own outer row | sometimes afterwards (opponent's side is empty and captured is 0)";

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
        [("relaying", _), ("sow", "last"), ("on", _)] if all.len() == 1 => {
            &["claim on landing | | never relay"]
        }
        [("feeds", _)] => return None,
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
