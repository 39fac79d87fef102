//! What a statement demands of a ruleset, from both sides, and where other statements overrule it.

use super::claiming::{Line, UNDECIDED, Writer};
use super::parsing::Parsed;
use super::standings::EMPTY;
use super::statements::{Chain, Condition, Statement, Trigger, is_one_more, one_more};

/// When "a hole containing three" is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    Before,
    After,
    Either,
}

fn test(condition: &Condition, counted: Counted) -> Option<String> {
    let text = &condition.text;
    Some(match (condition.topic.as_str(), counted) {
        ("target" | "times" | "final" | "capturing" | "else", _) => return None,
        ("place", _) => format!("last is in {text}"),
        ("held", _) if text == "0" => "last was empty".into(),
        ("held", _) if text == "at least 1" => "last was not empty".into(),
        ("held", _) | ("count", Counted::Before) => format!("last held {text}"),
        ("holds", _) | ("count", Counted::After) => format!("last holds {text}"),
        ("count", Counted::Either) => format!("(last held {text} or last holds {text})"),
        _ => text.clone(),
    })
}

pub(super) fn tests(conditions: &[Condition], counted: Counted) -> Vec<String> {
    // In "containing three, making four" the first number can only be the earlier one.
    let counted =
        if conditions.iter().any(|it| it.topic == "holds") { Counted::Before } else { counted };
    conditions.iter().filter_map(|it| test(it, counted)).collect()
}

pub(super) fn not(tests: &[String]) -> String {
    match tests {
        [] => "false".into(),
        [target] if target.starts_with("leader's score") => {
            target.replace("at least", "fewer than")
        }
        _ => format!("not ({})", tests.join(" and ")),
    }
}

/// The pits that a statement says are captured; `None` where it does not say which.
fn targets(statement: &Statement) -> Vec<Option<&str>> {
    let named = statement.effects.iter().filter(|it| it.0 == "capture").map(|it| it.1.as_str());
    let is_counted = ["holds", "count"].iter().any(|it| statement.condition(it).is_some())
        || statement.condition("held").is_some_and(|it| !["0", "at least 1"].contains(&it));
    let implied = statement.focus.as_deref().or(is_counted.then_some("last"));
    let mut targets: Vec<_> =
        named.map(|it| if it == "some" { implied } else { Some(it) }).collect();
    targets.dedup();
    targets
}

/// How the move goes on after a landing, if the statement says.
fn continuation(statement: &Statement) -> Option<&str> {
    statement.effects.iter().find_map(|(key, rest)| match (key.as_str(), rest.as_str()) {
        ("relay", "any") => Some("last"),
        ("resow", _) => Some("captured"),
        ("do", "sometimes turn ends") => Some("choice"),
        ("relay", from) => Some(from),
        ("do", "expect turn ends" | "never relay") => Some("stop"),
        ("do", "expect move again") => Some("again"),
        _ => None,
    })
}

/// Of two statements that disagree, the narrower is the exception.
fn narrowness(statement: &Statement) -> usize {
    let weight = |it: &Condition| match it.text.as_str() {
        "an odd number" | "an even number" | "board" => 1,
        "0" | "at least 1" => 2,
        "" => 0,
        "own store" => 9,
        text if text.contains("claim") => 9,
        _ => 4,
    };
    statement.conditions.iter().map(weight).sum()
}

impl Writer<'_> {
    pub(super) fn in_move(&self, statement: &Statement, counted: Counted) -> Vec<Line> {
        // If the counts before and after disagree, each must be right by itself.
        if let (Some(before), Some(after)) = (
            statement.condition("held").or(statement.condition("count")),
            statement.condition("holds"),
        ) && statement.condition("held") != Some("at least 1")
            && !is_one_more(before, after)
        {
            let without = |topics: &[&str]| {
                let mut part = statement.clone();
                part.conditions.retain(|it| !topics.contains(&it.topic.as_str()));
                self.landing(&part, statement, Counted::Before)
            };
            return [without(&["holds"]), without(&["held", "count"])].concat();
        }
        self.landing(statement, statement, counted)
    }

    /// `statement` is `whole`, or a part of it.
    fn landing(&self, statement: &Statement, whole: &Statement, counted: Counted) -> Vec<Line> {
        let mut guards = tests(&statement.conditions, counted);
        guards.extend(
            (!statement.unless.is_empty()).then(|| not(&tests(&statement.unless, counted))),
        );
        let others: Vec<_> = self.statements(whole).filter(|it| it.trigger.is_in_move()).collect();
        // Where there are relays, a move "ends" only where none follows.
        let goes_on = |it: &Statement| it.has("relay") || it.has("resow");
        let is_counted =
            ["held", "holds", "count"].iter().any(|it| statement.condition(it).is_some());
        if statement.condition("final").is_some()
            && !is_counted
            && statement.condition("capturing").is_none()
            && !self.own.sense.statements.iter().any(goes_on)
        {
            guards = excluding(&guards, others.iter().filter(|it| goes_on(it)).map(|it| cases(it)));
        }
        if statement.condition("else").is_some() {
            let is_plain = |it: &&&Statement| {
                it.chain.is_none() && it.trigger == statement.trigger && !cases(it).is_empty()
            };
            let is_apart = |it: &&&Statement| {
                it.effects != statement.effects && it.condition("else").is_none()
            };
            guards = excluding(
                &guards,
                others.iter().filter(is_plain).filter(is_apart).map(|it| cases(it)),
            );
        }
        let mut lines = self.captures(statement, &others, &guards, counted);
        for (key, rest) in &statement.effects {
            lines.extend(self.sequels(statement, (key, rest), &others, &guards));
        }
        if statement.condition("capturing").is_some() {
            let said = lines.iter_mut().filter(|it| !it.is_converse || statement.chain.is_some());
            said.for_each(|it| it.demands.insert(0, "unless capture nothing".into()));
        }
        lines.sort_by_key(|it| it.is_converse);
        lines
    }

    fn captures(
        &self,
        statement: &Statement,
        others: &[&Statement],
        guards: &[String],
        counted: Counted,
    ) -> Vec<Line> {
        // Captures that are sown again are not made where the sowing is said to stop.
        let is_resown = self.own.sense.statements.iter().any(|it| it.has("resow"));
        let stops = |it: &Statement| is_resown && continuation(it) == Some("stop");
        let spares = |it: &Statement| {
            it.demands("never capture") && it.trigger == statement.trigger && !cases(it).is_empty()
        };
        // "On either side" leaves no room for an exception by side.
        let is_by_side = |it: &Statement| {
            statement.condition("place") == Some("board") && it.condition("place").is_some()
        };
        let spared = others
            .iter()
            .filter(|it| spares(it) && !is_by_side(it) || stops(it))
            .map(|it| cases(it));
        let is_slam = |it: &Statement| it.trigger == Trigger::GrandSlam;
        let has_slam =
            self.statements(statement).any(is_slam) || self.is_in_doubt(Parsed::may_be_grand_slam);
        let slam = self.slam().filter(|_| has_slam).map(|it| vec![it.1]);
        let unspared = excluding(guards, spared.chain(slam));
        if let Some(chain) = &statement.chain {
            // Where the first pit is counted before its seed falls, so are those like it.
            let mut chain = chain.clone();
            if counted == Counted::Before
                && statement.condition("holds").is_none()
                && statement.condition("count") == Some(&chain.counts)
            {
                chain.counts = one_more(&chain.counts);
            }
            let mut lines = chained(statement, &chain, &unspared);
            // Where the first capture is unknown, so is the row that the line may run in.
            lines.retain(|it| {
                !it.is_converse
                    || statement.condition("capturing").is_none()
                    || chain.is_line && chain.within.is_some()
            });
            return lines;
        }
        let mut lines = Vec::new();
        for target in targets(statement) {
            // From the outer row too, the pit across "in the inner row" is the inner one.
            let is_inner = target == Some("opposite last")
                && statement.condition("place").is_none()
                && self.own.has_pair(&["inner"], &["row"]);
            let pits =
                if is_inner { Some("(facing last except opponent's outer row)") } else { target };
            let capture = pits.map_or("capture".into(), |pits| format!("capture {pits}"));
            let taker = |it: &Statement| {
                it.effect("taker")
                    .map(|it| it.replace("claimer", "owner").replace("owner", "owner of last"))
            };
            let demand = match taker(statement).zip(pits) {
                Some((taker, pits)) => format!("expect {taker} captures {pits}"),
                // "Captures are made in the inner row" does not say that every landing there captures.
                None if pits.is_none()
                    && statement.conditions.iter().all(|it| it.topic == "place") =>
                {
                    "sometimes capture".into()
                }
                None => format!("expect {capture}"),
            };
            // What is said of the last seed is an exception to what is said of any seed.
            let is_final = |it: &&&Statement| {
                (statement.trigger, it.trigger) == (Trigger::Dropping, Trigger::Landing)
                    && targets(it).contains(&target)
                    && taker(it) != taker(statement)
            };
            let finals = others
                .iter()
                .filter(is_final)
                .map(|it| [cases(it), vec!["hand is empty".into()]].concat());
            let mut guards_here = excluding(&unspared, finals);
            // "And so are any behind it" is said of a capture that has been made.
            let is_rear =
                target == Some("behind opposite last") && statement.demands("opposite last");
            guards_here.extend(
                (is_rear && statement.condition("opposite last").is_none())
                    .then(|| "opposite last is not empty".into()),
            );
            lines.push(Line::new(occasion(statement), &guards_here, demand));
            // "Only in his own row" denies it elsewhere, whatever other sentences give there.
            if let Some((place, pits)) = statement.condition("place").zip(pits)
                && place != "board"
                && !statement.leans
                && (self.own.mentions("only") || self.own.has_pair(&["long"], &["as"]))
                && taker(statement).is_none()
                && others.iter().any(|it| taker(it).is_some() || it.trigger != statement.trigger)
            {
                let here = format!("last is in {place}");
                let there = guards
                    .iter()
                    .map(|it| if *it == here { not(std::slice::from_ref(it)) } else { it.clone() });
                lines.push(Line::converse(
                    occasion(statement),
                    &there.collect::<Vec<_>>(),
                    format!("never mover captures {pits}"),
                ));
            }
            let overlaps = |it: &Option<&str>| {
                it.zip(target).is_none_or(|(a, b)| a == b || [a, b].contains(&"facing last"))
            };
            let gives = |other: &Statement| targets(other).iter().any(overlaps);
            let absent = elsewhere(guards, others, gives);
            if !absent.contains(&"false".into())
                && target != Some("board")
                // A pit that a seed has passed through may be taken by another rule as the lap ends.
                && (statement.trigger != Trigger::Dropping || others.iter().all(|it| targets(it).iter().all(|it| *it == Some("last")) && it.chain.is_none()))
                && !self.own.is_optional()
            {
                let never = format!("never {capture}");
                let mut line = Line::converse(occasion(statement), &absent, never);
                if others.iter().any(|it| it.demands("board")) {
                    line.demands.insert(0, "unless afterwards board is empty".into());
                }
                if self.has_claims() {
                    line.demands.insert(0, "unless claim".into());
                }
                lines.push(line);
            }
        }
        lines
    }

    /// The effects of a landing other than its captures.
    fn sequels(
        &self,
        statement: &Statement,
        (key, rest): (&str, &str),
        others: &[&Statement],
        guards: &[String],
    ) -> Vec<Line> {
        let line = |demand: String| Line::new(occasion(statement), guards, demand);
        let demand = match (key, rest) {
            ("relay", "any") => "expect relay".into(),
            ("relay", from) => format!("expect relay from {from}"),
            ("resow", pits) => format!("expect relay from ({pits})"),
            ("resume", from) => {
                let source = statement.effect("relay").filter(|it| *it != "any").unwrap_or("last");
                let pits = match from {
                    "next" => format!("pit after {source} and own store"),
                    "origin" => "lap start and origin".into(),
                    _ => "pit after lap start and pit after origin".into(),
                };
                let mut line = line(format!("expect sow on in ({pits})"));
                line.demands.insert(0, "unless turn ends".into());
                line.guards.push(match from {
                    "next" => format!("pit after {source} is not origin"),
                    _ => "lap start is in own side".into(),
                });
                if statement.haul.is_empty() {
                    line.demands.insert(0, "unless capture".into());
                }
                return vec![line];
            }
            ("do", demand) => demand.into(),
            ("extra", number) => {
                let others = "(opponent's side except facing last)";
                let more = one_more(number);
                return vec![
                    line(format!("sometimes capture {number} of {others}")),
                    Line { is_converse: true, ..line(format!("never capture {more} of {others}")) },
                ];
            }
            ("mark", _) => {
                let absent = elsewhere(guards, others, |other| other.has("mark"));
                let converse = Line::converse(occasion(statement), &absent, "never claim last");
                return vec![line("expect claim last".into()), converse];
            }
            _ => return Vec::new(),
        };
        let mut line = line(demand);
        let overrules = |other: &&&Statement| {
            continuation(other).zip(continuation(statement)).is_some_and(|(a, b)| a != b)
                && narrowness(other) > narrowness(statement)
        };
        let overrules = |other: &&&Statement| {
            overrules(other) || key == "resow" && continuation(other) == Some("stop")
        };
        if statement.condition("capturing").is_none() {
            line.guards = excluding(guards, others.iter().filter(overrules).map(|it| cases(it)));
        }
        if statement.is_only && rest == "expect move again" {
            let mut absent = Line::converse(
                "on landing",
                &elsewhere(guards, &[], |_| false),
                "never move again",
            );
            // A lap that is followed by another settles nothing.
            absent.demands.insert(0, "unless relay".into());
            return vec![line, absent];
        }
        if statement.is_only && statement.condition("capturing").is_none() {
            let stops = |other: &Statement| {
                continuation(other).is_some_and(|it| ["stop", "again"].contains(&it))
                    && other.condition("capturing").is_none()
            };
            let mut goes_on =
                Line::converse("on landing", &elsewhere(guards, others, stops), "unless capture");
            goes_on.demands.extend(["unless claim".into(), "expect relay".into()]);
            return vec![line, goes_on];
        }
        if rest == "never capture" {
            let passing =
                others.iter().filter(|it| it.trigger == Trigger::Dropping && it.has("capture"));
            line.guards = excluding(&line.guards, passing.map(|it| cases(it)));
        }
        // "Unless" says that it is otherwise then.
        let opposite =
            match rest.split_once(' ').filter(|_| key == "do" && !self.own.mentions("case")) {
                Some(("expect", effect)) => Some(format!("never {effect}")),
                Some(("never", effect)) => Some(format!("sometimes {effect}")),
                _ => (key == "relay").then(|| "never relay from last".into()),
            };
        let is_excepted =
            !statement.unless.is_empty() && !statement.leans && self.own.mentions("about-unless");
        let excepted = [
            tests(&statement.conditions, Counted::Either),
            tests(&statement.unless, Counted::After),
        ]
        .concat();
        let otherwise = opposite
            .filter(|_| is_excepted && !rest.ends_with("stored"))
            .map(|it| Line::converse(occasion(statement), &excepted, it));
        let gives_way = key == "relay" && statement.haul.is_empty();
        if gives_way && self.has_claims() {
            line.demands.insert(0, "unless claim".into());
        }
        let captures =
            || others.iter().filter(|it| it.has("capture") || it.has("mark")).map(|it| cases(it));
        let is_unsure = self.is_in_doubt(Parsed::may_capture);
        let apart = excluding(&line.guards, captures());
        if !statement.unless_capturing && !(gives_way && (is_unsure || apart != line.guards)) {
            return [line].into_iter().chain(otherwise).collect();
        }
        // A relay gives way only to the captures that the description has.
        let is_strict = !is_unsure && apart != line.guards && !apart.contains(&"false".into());
        let strict = is_strict.then(|| Line { guards: apart, ..line.clone() });
        line.demands.insert(0, "unless capture".into());
        [line].into_iter().chain(strict).chain(otherwise).collect()
    }

    /// The landing that captures a line of the opponent's pits, and the test that it takes them all.
    fn slam(&self) -> Option<(Vec<String>, String)> {
        let mut all = self.others().chain([self.own]).flat_map(|it| &it.sense.statements);
        let line = all.find(|it| it.chain.as_ref().is_some_and(|it| it.way == "backward"))?;
        let counts = &line.chain.as_ref()?.counts;
        let ripe = |pit| format!("{pit} is in opponent's side and {pit} holds {counts}");
        let haul = format!("run backward from last while {}", ripe("pit"));
        Some((vec![ripe("last")], format!("(opponent's side except ({haul})) is empty")))
    }

    pub(super) fn grand_slam(&self, statement: &Statement, is_extra: bool) -> Vec<Line> {
        let (has_seeds, slam) = (["opponent's side is not empty".into()], self.slam());
        let starves = "afterwards (opponent's side is empty and captured is at least 1)";
        let mut lines = Vec::new();
        for (key, rest) in &statement.effects {
            match (key.as_str(), rest.as_str(), slam.clone()) {
                (_, "expect move again", _) if !is_extra => {
                    let guards = [EMPTY.into(), "opponent is not stuck".into(), UNDECIDED.into()];
                    lines.push(Line::new("between moves", &guards, "expect pass"));
                }
                (_, "expect move again", _) => {
                    let mut line = Line::new("on moving", &has_seeds, rest);
                    line.demands.insert(0, "unless afterwards opponent's side is not empty".into());
                    lines.push(line);
                }
                ("feeds", ..) => {
                    let fed = "expect afterwards opponent's side is not empty, if possible";
                    lines.push(Line::new("on moving", &["opponent's side is empty".into()], fed));
                }
                ("allowed", _, Some((guards, takes_all))) => {
                    lines.push(Line::new("on landing", &guards, format!("sometimes {takes_all}")));
                }
                ("allowed", ..) => {
                    lines.push(Line::new("on moving", &has_seeds, format!("sometimes {starves}")))
                }
                (_, _, Some((guards, takes_all))) => {
                    lines.push(Line::new("on moving", &has_seeds, format!("never {starves}")));
                    lines.push(match key.as_str() {
                        "forbidden" => {
                            Line::new("on landing", &guards, format!("never {takes_all}"))
                        }
                        _ => Line::new(
                            "on landing",
                            &[guards, vec![takes_all]].concat(),
                            "never capture",
                        ),
                    });
                }
                _ => return Vec::new(),
            }
        }
        lines
    }
}

fn occasion(statement: &Statement) -> &'static str {
    if statement.trigger == Trigger::Dropping { "on dropping" } else { "on landing" }
}

/// The tests under which a statement may apply, however its pit is counted.
fn cases(statement: &Statement) -> Vec<String> {
    let mut all = tests(&statement.conditions, Counted::Either);
    let unless = tests(&statement.unless, Counted::Either);
    all.extend((!unless.is_empty()).then(|| not(&unless)));
    all
}

fn are_at_odds(one: &str, other: &str) -> bool {
    let is_loaded = |test: &str| {
        test == "last was not empty"
            || test.starts_with("last h")
                && !test.contains("odd")
                && !test.contains("than")
                && !test.contains("most")
                && super::numbers(test).iter().all(|&it| it > i32::from(test.contains("holds")))
    };
    let place = |test: &str| {
        let places = ["own store", "own side", "opponent's side"];
        places.into_iter().find(|it| test.strip_prefix("last is in ") == Some(it))
    };
    [(one, other), (other, one)].iter().any(|(a, b)| *a == "last was empty" && is_loaded(b))
        || place(one).zip(place(other)).is_some_and(|(a, b)| a != b)
}

/// The guards, and that none of the cases applies, in as few words as will do.
fn excluding(guards: &[String], cases: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let can_meet =
        |case: &Vec<String>| !case.iter().any(|a| guards.iter().any(|b| are_at_odds(a, b)));
    let mut cases: Vec<_> = cases.filter(can_meet).collect();
    cases.iter_mut().for_each(|case| case.retain(|it| !guards.contains(it)));
    cases.sort_by_key(Vec::len);
    let mut kept: Vec<Vec<String>> = Vec::new();
    for case in cases {
        if !kept.iter().any(|broad| broad.iter().all(|it| case.contains(it))) {
            kept.push(case);
        }
    }
    guards.iter().cloned().chain(kept.iter().map(|it| not(it))).collect()
}

/// Where the description nowhere gives an effect, so that its absence can be claimed.
fn elsewhere(
    guards: &[String],
    others: &[&Statement],
    gives: impl Fn(&Statement) -> bool,
) -> Vec<String> {
    let others = others.iter().filter(|it| it.chain.is_none() && gives(it)).map(|it| cases(it));
    excluding(&[], [guards.to_vec()].into_iter().chain(others))
}

/// A line of captures is read within the row that its first capture was said to be in. Only if the
/// sentence itself names that row is anything claimed of the pits beyond it.
fn chained(statement: &Statement, chain: &Chain, guards: &[String]) -> Vec<Line> {
    let Chain { way, counts, within, is_line } = chain;
    let is_paired = statement.haul.contains(&"opposite last".into());
    // Where a line of pairs turns the corner, the pit before is also a pit across.
    let same_row = (is_paired || statement.condition("capturing").is_some())
        .then_some("(board where owner of pit is owner of last)");
    let area = within.as_deref().or(statement.condition("place")).or(same_row);
    let inside = area.map(|area| format!(" and pit is in {area}")).unwrap_or_default();
    let next = if way == "backward" { "pit before last" } else { "pit after last" };
    let run = |inside: &str| format!("run {way} from {next} while pit holds {counts}{inside}");
    let both = |pits: String| {
        if is_paired { format!("(({pits}) and opposite ({pits}))") } else { format!("({pits})") }
    };
    let across = if is_paired { " except opposite last" } else { "" };
    let lone = if is_paired { "(last and opposite last)" } else { "last" };
    let (taken, spared) = match (is_line, within) {
        (false, _) => (
            format!("{next} where pit holds {counts}{inside}"),
            format!("({next} where pit does not hold {counts}){across}"),
        ),
        (true, Some(_)) => {
            (run(&inside), format!("board except {lone} except {}", both(run(&inside))))
        }
        (true, None) => {
            let area = area.unwrap_or("board");
            (run(&inside), format!("{area} except {lone} except {}", both(run(""))))
        }
    };
    let taken = if statement.demands("opposite last") { both(taken) } else { taken };
    vec![
        Line::new("on landing", guards, format!("expect capture {taken}")),
        Line::converse("on landing", guards, format!("never capture {spared}")),
    ]
}
