//! What a statement about a landing demands of a ruleset, and where other statements overrule it.

use super::claiming::{Line, Writer};
use super::guards::{Counted, cases, elsewhere, excluding, not, tests};
use super::parsing::Parsed;
use super::statements::{Condition, Statement, Trigger, is_one_more, one_more};

/// How the move goes on after a landing, if the statement says.
pub(super) fn continuation(statement: &Statement) -> Option<&str> {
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
                let mut taken = line(format!("sometimes capture {number} of {others}"));
                if self.own.mentions("must") {
                    let full = format!("number of pits in ({others} where pit is not empty)");
                    taken = line(format!("expect capture {number} of {others}"));
                    taken.guards.push(format!("{full} is at least {number}"));
                }
                return vec![
                    taken,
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
            // An outright "only" gives way to no capture that the description lacks.
            let may_capture =
                self.is_in_doubt(Parsed::may_capture) || others.iter().any(|it| it.has("capture"));
            goes_on
                .demands
                .retain(|it| it != "unless capture" || may_capture || !self.own.mentions("only"));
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
}

pub(super) fn occasion(statement: &Statement) -> &'static str {
    if statement.trigger == Trigger::Dropping { "on dropping" } else { "on landing" }
}
