//! What a statement about captures demands of a ruleset: that they are made, and no others.

use super::claiming::{Line, Writer};
use super::conditions::SAME_ROW;
use super::demands::{continuation, occasion};
use super::endings::starved_passes;
use super::guards::{Counted, cases, elsewhere, excluding, not};
use super::parsing::Parsed;
use super::statements::{Chain, Statement, Trigger, one_more};

/// How the test begins that a capture takes all that the opponent has.
pub(crate) const SLAM: &str = "(opponent's side except (run";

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

impl Writer<'_> {
    pub(super) fn captures(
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
        let slam = self.slam().filter(|_| self.spares_slam()).map(|it| vec![it.1]);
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
            let mut line = Line::new(occasion(statement), &guards_here, demand);
            line.demands
                .extend(self.is_scored(statement).then(|| "expect captures are stored".into()));
            lines.push(line);
            // "Only in his own row" denies it elsewhere, whatever other sentences give there.
            if let Some((place, pits)) = statement.condition("place").zip(pits)
                && place != "board"
                && !statement.leans
                && (self.own.mentions("only")
                    || self.own.mentions("provided")
                    || self.own.has_pair(&["long"], &["as"]))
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

    /// Whether the seeds that it captures must be kept, since the description has them counted.
    fn is_scored(&self, statement: &Statement) -> bool {
        let is_counted =
            |it: &Statement| it.trigger == Trigger::Count || it.condition("target").is_some();
        self.statements(statement).any(is_counted)
            && !statement.has("taker")
            && statement.trigger == Trigger::Landing
            && !statement.demands("expect captures are stored")
            && !self.all.iter().flat_map(|it| &it.sense.statements).any(|it| it.has("resow"))
    }

    /// Whether the description may hold back a capture of all that the opponent has.
    pub(super) fn spares_slam(&self) -> bool {
        let spares = |it: &Statement| {
            it.trigger == Trigger::GrandSlam && (it.demands("never capture") || it.has("forbidden"))
        };
        self.statements(&Statement::default()).any(spares)
            || self.is_in_doubt(Parsed::may_be_grand_slam)
    }

    /// The landing that captures a line of the opponent's pits, and the test that it takes them all.
    pub(super) fn slam(&self) -> Option<(Vec<String>, String)> {
        let mut all = self.others().chain([self.own]).flat_map(|it| &it.sense.statements);
        let line = all.find(|it| it.chain.as_ref().is_some_and(|it| it.way == "backward"))?;
        let counts = &line.chain.as_ref()?.counts;
        let ripe = |pit| format!("{pit} is in opponent's side and {pit} holds {counts}");
        Some((
            vec![ripe("last")],
            format!("{SLAM} backward from last while {})) is empty", ripe("pit")),
        ))
    }

    pub(super) fn grand_slam(&self, statement: &Statement, is_extra: bool) -> Vec<Line> {
        let (has_seeds, slam) = (["opponent's side is not empty".into()], self.slam());
        let starves = "afterwards (opponent's side is empty and captured is at least 1)";
        let mut lines = Vec::new();
        for (key, rest) in &statement.effects {
            match (key.as_str(), rest.as_str(), slam.clone()) {
                (_, "expect move again", _) if !is_extra => lines.push(starved_passes()),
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

/// A line of captures is read within the row that its first capture was said to be in. Only if the
/// sentence itself names that row is anything claimed of the pits beyond it.
fn chained(statement: &Statement, chain: &Chain, guards: &[String]) -> Vec<Line> {
    let Chain { way, counts, within, is_line } = chain;
    let is_paired = statement.haul.contains(&"opposite last".into());
    // Where a line of pairs turns the corner, the pit before is also a pit across.
    let same_row = (is_paired || statement.condition("capturing").is_some()).then_some(SAME_ROW);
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
