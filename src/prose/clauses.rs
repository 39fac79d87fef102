//! Makes clauses of the stretches of a sentence, each with the small words that go with it.

use super::loot::act_on_loot;
use super::moods::spoken;
use super::statements::{Item, has, item, said, sure};
use super::{choices, duties, passing, pits};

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
        said(&self.items, key)
    }

    pub(super) fn has(&self, keys: &[&str]) -> bool {
        has(&self.items, keys)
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

    fn is_of_each(&self) -> bool {
        self.who.as_deref() == Some("each")
    }

    pub(super) fn gives_size(&self) -> bool {
        self.has(&["pits"])
            || self.items.iter().any(|it| it.0 == "fact" && it.1.starts_with("board"))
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
    // "…unless that would leave the opponent with nothing" is a rule of its own.
    if let [.., taken, unless, slam] = &clauses[..]
        && taken.has(&["capture", "take"])
        && unless.has(&["unless"])
        && slam.items == [item("takes-all")]
        && !slam.is_denied
    {
        let at = clauses.len() - 2;
        clauses.splice(at..=at, [Clause::of(&["stop"]), Clause::of(&["if"])]);
        clauses.push(Clause::of(&["do never capture"]));
    }
    passing::settle(&mut clauses)?;
    choices::settle(&mut clauses)?;
    duties::settle(&mut clauses)?;

    let mut items = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        let before = clauses[..at].last();
        let is_led =
            before.is_some_and(|it| it.has(&["if", "by", "unless", "even", "until", "or"]));
        let leads = clauses.get(at + 1).is_some_and(Clause::is_condition);
        let is_next = |keys| clauses.get(at + 1).is_some_and(|it| it.has(keys));
        match clause.items[0].0.as_str() {
            "by" if leads => {
                items.extend(clause.is_only.then(|| item("only")));
                items.push(item("if unsaid"));
            }
            "by" => sure(!clause.is_only && clause.items[0].1 != "after" && !is_next(&["or"]))?,
            "and" if counts_stores_in(&clauses, at) => return None,
            "lead" => sure(
                at == 0 && clause.items[0].1.is_empty() || is_next(&["capture", "take", "also"]),
            )?,
            "if" | "unless" | "even" | "until" | "or" if !leads => return None,
            _ => {
                sure(!clause.has(&["elliptic"]) || before.is_none_or(|it| it.has(&JOINTS)))?;
                let is_added = before.is_some_and(|it| it.has(&["and"])) && at > 2;
                sure(!clause.has(&["led"]) || is_led || is_added)?;
                let is_ban = clause.has(&["takes-all"]) && clause.is_denied && clause.is_permitted;
                items.extend(
                    (clause.is_condition() && !is_led && !is_ban).then(|| item("if unsaid")),
                );
                items.extend(spoken(clause, &clauses)?);
            }
        }
    }
    Some(items)
}

/// The latest clause that says something.
fn latest(clauses: &[Clause]) -> Option<&Clause> {
    clauses.iter().rfind(|it| !it.has(&["setting", "by"]))
}

/// Whether the "and" here takes stores into a count: "four in each pit and store", "each has six
/// pits and two stores".
fn counts_stores_in(clauses: &[Clause], and: usize) -> bool {
    let follows = |keys| latest(&clauses[..and]).is_some_and(|it| it.has(keys));

    match clauses.get(and + 1).and_then(|it| it.said("stores")) {
        Some("one") if clauses.iter().any(|it| it.has(&["side", "owns"])) => false,
        Some("bare" | "one") => follows(&["start", "evenly", "apiece"]),
        Some("two") => follows(&["side", "owns"]) && !clauses.iter().any(Clause::gives_size),
        _ => false,
    }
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
        // "One of them" is a player only if it is said how he stands.
        if clause.who.as_deref() == Some("one") && !clause.items.is_empty() {
            sure(clause.has(&CONDITIONS) || clause.has(&["wins", "loses"]))?;
            clause.who = Some("player".into());
        }
        if let Some(agent) = agent {
            // "The player gives them to the opponent" has one taker, but "his store" may be the subject's.
            sure(
                clause.is_plain_subject() || clause.who.as_ref() == Some(&agent) || agent == "he",
            )?;
            // In "adds those on his side to the opponent's store" the side is the giver's.
            if agent == "opponent" && clause.who.is_some() && clause.is_plain_subject() {
                for own in clause.items.iter_mut().filter(|it| **it == item("loot rest own")) {
                    sure(clause.who.as_deref() != Some("each"))?;
                    *own = item("loot rest yours");
                }
            }
            clause.who = clause.who.filter(|_| agent == "he").or(Some(agent));
        }
        let is_apiece = clause.is_of_each() && !clause.is_plural;
        if clause.has(&JOINTS) {
            // "But not if…" is "unless".
            if clause.is_denied && clause.items == [item("if")] {
                (clause.items, clause.is_denied) = (vec![item("unless")], false);
            }
            sure(!clause.is_denied && !clause.is_free && !is_dangling(&clause, &clauses))?;
            // "…has no seeds on his turn, and…" ends the clause before.
            if clause.is_on_turn
                && clause.who.is_none()
                && clauses.last().is_some_and(Clause::is_condition)
            {
                (clauses.last_mut()?.is_on_turn, clause.is_on_turn) = (true, false);
            }
            // "They go to the player, and…" would lose who gets them.
            sure(
                !clause.has(&["and"])
                    || clause.who.is_none()
                    || !clauses.last().is_some_and(Clause::is_condition),
            )?;
            let is_only = clause.is_only && clause.has(&["if", "by"]);
            let mut items = std::mem::take(&mut clause.items);
            if items == [item("lead")] && clause.who.is_some() {
                items[0].1 = "within".into();
            }
            clauses.push(Clause { items, is_only, ..Clause::default() });
            clause.is_only &= !is_only;
        } else if clause.items == [item("setting")] && is_apiece && !clause.is_denied {
            // In "each with six pits" the subject waits for its fact.
            clauses.push(Clause { items: std::mem::take(&mut clause.items), ..Clause::default() });
        } else if !clause.items.is_empty() {
            // In "six pits, each with a store" it is not said of the players.
            let follows_pits = latest(&clauses).is_some_and(|it| it.has(&["side"]));
            sure(!(is_apiece && follows_pits && clause.has(&["stores"])))?;
            if is_apiece && clause.items.len() == 1 && clause.has(&["pits"]) {
                clause.items[0].0 = "side".into();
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
    let is_counted = |it: &Clause| it.gives_size() || it.has(&["by", "total", "stores", "start"]);
    glue.is_of_each() && before.iter().rfind(|it| !it.has(&["setting"])).is_some_and(is_counted)
}
