//! Writes what sentences say as claims, each in the light of the whole description.

use super::guards::Counted;
use super::parsing::Parsed;
use super::statements::{Statement, Trigger, sure};
use crate::text::words::quote;

/// All that play can show of a board's stores is that seeds get there.
pub(super) const HAS_STORES: &str =
    "on moving | own store is empty | sometimes afterwards own store is not empty";
pub(crate) const UNDECIDED: &str = "leader's score is at most (total seeds / 2)";
/// The seeds to a pit, where the description gives no one number.
pub(super) const SHARE: &str = "(total seeds / number of pits in board)";
/// The least that "any pit" says: it need not be the first or the last of those with seeds.
const AMID_OTHERS: &str = "sometimes every pit in (pit before origin and pit after origin) is in (own side where pit is not empty)";
pub(super) const FIRST_ROUND: &str = "round number is 1";

/// A property before it is hedged and written out.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Line {
    pub(super) occasion: String,
    pub(super) guards: Vec<String>,
    pub(super) demands: Vec<String>,
    /// It says that nothing more happens than the description says.
    pub(super) is_converse: bool,
}

impl Line {
    pub(super) fn new(occasion: &str, guards: &[String], demand: impl Into<String>) -> Line {
        let (occasion, guards) = (occasion.into(), guards.to_vec());
        Line { occasion, guards, demands: vec![demand.into()], is_converse: false }
    }

    /// From `OCCASION | CONDITION | DEMAND & DEMAND`.
    fn of(text: &str) -> Line {
        let parts: Vec<_> = text.split('|').map(str::trim).collect();
        let guards = parts[1..2].iter().filter(|it| !it.is_empty()).map(|it| it.to_string());
        let demands = parts[2].split(" & ").map(Into::into).collect();
        Line { occasion: parts[0].into(), guards: guards.collect(), demands, is_converse: false }
    }

    pub(super) fn converse(occasion: &str, guards: &[String], demand: impl Into<String>) -> Line {
        Line { is_converse: true, ..Line::new(occasion, guards, demand) }
    }
}

/// Writes the claim of one sentence.
pub(super) struct Writer<'a> {
    /// The sentences that describe the same game.
    pub(super) all: &'a [&'a Parsed],
    pub(super) own: &'a Parsed,
}

impl Writer<'_> {
    pub(super) fn others(&self) -> impl Iterator<Item = &Parsed> {
        self.all.iter().copied().filter(|it| !std::ptr::eq(*it, self.own) && !it.is_optional())
    }

    pub(super) fn statements<'s>(
        &'s self,
        except: &'s Statement,
    ) -> impl Iterator<Item = &'s Statement> {
        let all = self.others().chain([self.own]).filter(|it| it.is_read());
        // What is said of the opening is no exception elsewhere, as other claims keep clear of it.
        let all = all.filter(|it| it.opening.is_none() || it.opening == self.own.opening);
        all.flat_map(|it| &it.sense.statements).filter(move |it| {
            it.conditions != except.conditions
                || it.trigger != except.trigger
                || it.effects != except.effects
        })
    }

    fn written(&self, lines: &[Line], margin: &str) -> String {
        let mut text = String::new();
        let mut latest = String::new();
        for line in lines {
            let guards = [line.guards.clone(), self.scope(line)].concat();
            let guard = if guards.is_empty() {
                String::new()
            } else {
                format!(" if {}", guards.join(" and "))
            };
            let head = format!("{margin}{}{}{guard}\n", self.hedge(line), line.occasion);
            let has_exceptions = line.demands.iter().any(|it| it.starts_with("unless"));
            if head != latest || has_exceptions {
                text += &head;
            }
            latest = if has_exceptions { String::new() } else { head };
            text.extend(line.demands.iter().map(|demand| format!("{margin}  {demand}\n")));
        }
        text
    }

    /// The lines under the claim's quote; `None` if some part of the sentence comes to nothing.
    pub(super) fn body(&self) -> Option<String> {
        let sense = &self.own.sense;
        let facts = sense.plain.iter().filter(|it| it.0 == "fact");
        let mut text: String = facts.map(|it| format!("  {}\n", it.1)).collect();
        let mut lines: Vec<Line> = Vec::new();
        for at in 0..sense.plain.len() {
            for line in self.plain(at)? {
                if lines.iter().all(|it| (&it.guards, &it.demands) != (&line.guards, &line.demands))
                {
                    lines.push(line);
                }
            }
        }
        text += &self.written(&lines, "  ");

        let has = |wanted: fn(&Statement) -> bool| sense.statements.iter().any(wanted);
        let readings: &[_] = if has(|it| {
            it.condition("count").is_some() && it.condition("holds").is_none()
        }) {
            &[
                ("counted before the seed falls", Counted::Before, true),
                ("counted after the seed falls", Counted::After, true),
            ]
        } else if has(|it| {
            it.trigger == Trigger::Dropping && it.unless.is_empty() && !it.demands("board")
        }) {
            &[
                ("with the last seed too", Counted::Before, true),
                ("not with the last seed", Counted::Before, false),
            ]
        } else if has(|it| {
            it.is_of_any_seed && it.has("capture") && it.condition("holds").is_some()
        }) {
            &[("the last seed", Counted::Before, true), ("any seed", Counted::Before, false)]
        } else if has(|it| it.trigger == Trigger::GrandSlam && it.demands("expect move again")) {
            &[
                ("as an extra move", Counted::Before, true),
                ("as the opponent passes", Counted::Before, false),
            ]
        } else if has(|it| it.has("feeds")) {
            &[
                ("seeds are sown there", Counted::Before, true),
                ("seeds are left there", Counted::Before, false),
            ]
        } else if has(|it| it.condition("target").is_some() && !it.has("ends") && it.has("wins"))
            && !self.own.mentions("about-haste")
            && !self.counts_at_end()
        {
            &[("at once", Counted::Before, true), ("at the end", Counted::Before, false)]
        } else if has(|it| it.trigger == Trigger::Someone && !it.has("passes")) {
            &[
                ("either player", Counted::Before, true),
                ("the player to move", Counted::Before, false),
            ]
        } else {
            &[("", Counted::Before, true)]
        };
        for &(name, counted, is_either) in readings {
            let mut lines = Vec::new();
            for statement in &sense.statements {
                let more = match statement.trigger {
                    Trigger::Dropping if !is_either => {
                        let mut lines = self.in_move(statement, counted);
                        lines.iter_mut().for_each(|it| it.guards.push("hand is not empty".into()));
                        lines
                    }
                    Trigger::Landing if statement.is_of_any_seed && !is_either => self.in_move(
                        &Statement { trigger: Trigger::Dropping, ..statement.clone() },
                        counted,
                    ),
                    Trigger::Landing | Trigger::Dropping => self.in_move(statement, counted),
                    Trigger::GrandSlam => self.grand_slam(statement, is_either),
                    _ => self.after_move(statement, is_either),
                };
                sure(!more.is_empty())?;
                let is_new = |it: &Line| !lines.contains(it);
                lines.extend(more.into_iter().filter(is_new).collect::<Vec<_>>());
            }
            text += &self.reading(name, &lines);
        }
        if sense.said("as-before").is_some() {
            text += &self.as_before()?;
        }
        Some(text + &self.pit_count())
    }

    /// What the sentences about the first round's moves claim, for the later rounds.
    fn as_before(&self) -> Option<String> {
        // It repeats the whole description, so it is spelt out only once.
        let first = self.all.iter().find(|it| it.sense.said("as-before").is_some())?;
        sure(self.own.is_later_round && std::ptr::eq(*first, self.own))?;
        let mut text = String::new();
        for own in self.others().filter(|it| !it.is_later_round && !it.is_background) {
            sure(own.is_read())?;
            let body = Writer { all: self.all, own }.body()?;
            let lines: Vec<_> = body.split_inclusive('\n').collect();
            for block in lines.chunk_by(|_, next| next.starts_with("    ")) {
                let block = block.concat();
                if block.contains(FIRST_ROUND) {
                    sure(!block.starts_with("  reading"))?;
                    let block = block.replace(FIRST_ROUND, "round number is at least 2");
                    let is_sure =
                        !self.is_in_doubt(|it| it.is_later_round) || !block.starts_with("  on");
                    text +=
                        &if is_sure { block } else { block.replacen("  on", "  usually on", 1) };
                }
            }
        }
        (!text.is_empty()).then_some(text)
    }

    fn reading(&self, name: &str, lines: &[Line]) -> String {
        match name {
            "" => self.written(lines, "  "),
            name => format!("  reading {}\n{}", quote(name), self.written(lines, "    ")),
        }
    }

    /// "Fourteen pits" may count two stores, if stores are spoken of only elsewhere.
    fn pit_count(&self) -> String {
        let Some(pits) = self.own.sense.said("pits").filter(|it| !it.is_empty()) else {
            return String::new();
        };
        let line = |more| {
            [Line::new("at start", &[], format!("expect number of pits in board{more} is {pits}"))]
        };
        let is_plain = self.own.mentions("store")
            || self.own.sense.plain.iter().any(|it| ["fact", "start"].contains(&&*it.0));
        match is_plain || !self.others().any(|it| it.mentions("store")) {
            true => self.reading("", &line("")),
            false => {
                self.reading("without the stores", &line(""))
                    + &self.reading("with two stores", &line(" + 2"))
            }
        }
    }

    /// The seeds that a pit is filled with, at the start or for a later round.
    pub(super) fn share(&self) -> Option<&str> {
        let own = self.own.sense.said("share").filter(|it| *it != "#");
        let usual =
            || self.others().filter(|it| it.is_read()).find_map(|it| it.sense.said("start"));
        let is_number =
            |it: &&str| it.starts_with("(count") || it.parse::<u16>().is_ok_and(|it| it > 0);
        own.or_else(usual).filter(is_number).or(own.is_none().then_some(SHARE))
    }

    fn plain(&self, at: usize) -> Option<Vec<Line>> {
        let sense = &self.own.sense;
        let (key, rest) = &sense.plain[at];
        let at_start = |test: String| Line::new("at start", &[], format!("expect {test}"));
        let for_each =
            |test| Line { occasion: "at start for each player".into(), ..at_start(test) };
        let refill = |rest: &str| {
            let share = if rest.contains('#') { self.share()? } else { "" };
            let mut line = Line::of(&format!("at round start for each player | {rest}"));
            line.guards.extend(sense.said("whom").map(String::from));
            line.guards.dedup();
            for part in line.guards.iter_mut().chain(&mut line.demands) {
                *part = part.replace('#', share).replace('%', "(beforehand own score)");
            }
            Some(vec![line])
        };
        Some(match key.as_str() {
            "claim" | "lap" => vec![Line::of(rest)],
            "refill" => refill(rest)?,
            "share" => refill(&format!(
                "| expect every pit in (own side where pit is not empty) holds {rest}"
            ))?,
            "start" => {
                let own = sense.plain[at + 1..].iter().take_while(|it| it.0 != "start");
                let area = own.clone().find(|it| it.0 == "in").map(|it| it.1.as_str());
                let excepted = exceptions(own.filter(|it| it.0 == "but").map(|it| &*it.1))?;
                if area.is_none() && excepted.is_empty() {
                    return Some(vec![at_start(format!("every pit in board holds {rest}"))]);
                }
                let others = excepted.iter().map(|it| format!(" except {}", it.0));
                let others = area.unwrap_or("own side").to_string() + &others.collect::<String>();
                let all = [(others, rest.as_str())].into_iter().chain(excepted);
                all.map(|(pits, seeds)| for_each(format!("every pit in {pits} holds {seeds}")))
                    .collect()
            }
            "total" => vec![at_start(format!("total seeds is {rest}"))],
            "more-seeds" => {
                vec![at_start(format!(
                    "every pit in board holds more than {}",
                    self.share().filter(|it| *it != SHARE)?
                ))]
            }
            "pit-count" if !rest.is_empty() => {
                vec![at_start(format!("number of pits in board is {rest}"))]
            }
            "evenly" => {
                let total = (!rest.is_empty()).then(|| format!("total seeds is {rest}"));
                let shares = format!("every pit in board holds {SHARE}");
                total.into_iter().chain([shares]).map(at_start).collect()
            }
            // "Any pit" allows them all, unless the description says elsewhere that some are barred.
            "any"
                if self.own.has_pair(&["1"], &["or"]) || self.own.has_pair(&["least"], &["1"]) =>
            {
                vec![Line::converse("on moving", &[], "sometimes origin holds 1")]
            }
            "any"
                if self.own.mentions("any") && !self.all.iter().any(|it| it.restricts_choice()) =>
            {
                let guard = [
                    "opponent's side is not empty".into(),
                    "number of pits in (own side where pit is not empty) is at least 3".into(),
                ];
                vec![
                    Line::converse("on moving", &guard, "never set move"),
                    Line::converse("on moving", &[], AMID_OTHERS),
                    Line::converse("on moving", &[], "sometimes origin holds 1"),
                ]
            }
            "any"
                if self.own.mentions("any")
                    && self.own.opening.is_none()
                    && sense.said("moves").is_some() =>
            {
                vec![Line::converse("on moving", &[], AMID_OTHERS)]
            }
            "listing" => {
                sense.said("from-left")?;
                let seeds = sense.plain[at + 1..].iter().take_while(|it| it.0 == "next-pit");
                let pits =
                    seeds.zip(1..).map(|(it, pit)| format!("pit {pit} of {rest} holds {}", it.1));
                let mut tests: Vec<_> = pits.collect();
                tests.push(format!("number of pits in {rest} is {}", tests.len()));
                tests.into_iter().map(for_each).collect()
            }
            "side" => vec![for_each(format!("number of pits in own side is {rest}"))],
            "owns" => {
                let tests: &[_] = match rest.as_str() {
                    "1" => &[
                        "every pit in own outer row is in own side",
                        "number of pits in own side is number of pits in own outer row",
                    ],
                    "2" => &[
                        "every pit in (own outer row and own inner row) is in own side",
                        "number of pits in own side is 2 * number of pits in own outer row",
                    ],
                    "half" => &[
                        "every pit in (own outer row and pits 1 to (number of pits in own outer row / 2) of reversed own middle row) is in own side",
                    ],
                    _ => &[
                        "every pit in own outer row is in own side",
                        "no pit in opponent's outer row is in own side",
                    ],
                };
                tests.iter().map(|it| for_each(it.to_string())).collect()
            }
            "stores" => vec![Line::of(HAS_STORES)],
            "compulsory" => vec![Line::of("on moving | | expect capture, if possible")],
            "keeps-alive" => vec![Line::of(
                "on moving | | expect afterwards opponent's side is not empty, if possible",
            )],
            _ => Vec::new(),
        })
    }
}

/// The pits that are filled otherwise, each with its seeds. `+ 1` is right of the one before.
fn exceptions<'a>(items: impl Iterator<Item = &'a str>) -> Option<Vec<(String, &'a str)>> {
    let (mut all, mut row) = (Vec::<(String, &str)>::new(), None);
    for (pit, seeds) in items.filter_map(|it| it.split_once(" | ")) {
        // Only a pit at the end of its row has just one beside it.
        let pit = match all.last() {
            Some(last) if pit == "beside" && last.0.starts_with("pit 1 of own") => "+ 1",
            Some(last) if pit == "beside" && last.0.starts_with("last pit") => "- 1",
            _ if pit == "beside" => return None,
            _ => pit,
        };
        if pit.starts_with(['+', '-']) {
            all.push((format!("pit (column of {} {pit}) of own {}", all.last()?.0, row?), seeds));
        } else {
            row = pit.rsplit_once("own ").map(|it| it.1);
            all.push((pit.into(), seeds));
        }
    }
    Some(all)
}
