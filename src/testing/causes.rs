//! Sorts a program's failures by their cause, and finds the line of the ruleset that each breaks.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::protocol::{self, Keys};
use super::questions::{Feature, Question, Ruling};
use crate::analysis::mutate::Subject;
use crate::board::Cell;
use crate::diagnostic::Span;
use crate::engine::Game;
use crate::engine::event::Event;
use crate::program::{ActionKind, Ruleset, has_action};
use crate::syntax::moment::Moment;

/// A question that was answered.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) question: Question,
    pub(crate) features: BTreeSet<Feature>,
    pub(crate) answer: Keys,
    /// If the answer is wrong, the line that it seems to break.
    pub(crate) blame: Option<Span>,
}

/// Failures that seem to have one cause.
pub(crate) struct Group {
    /// What they have in common.
    pub(crate) trigger: Feature,
    /// Their numbers among the trials.
    pub(crate) failures: Vec<usize>,
}

/// Takes the feature that best tells the failures from the other trials, and goes on with those that lack it.
pub(super) fn groups(rules: &Ruleset, trials: &[Trial]) -> Vec<Group> {
    let (mut left, mut groups) = (Vec::from_iter(0..trials.len()), Vec::<Group>::new());
    loop {
        let mut counts = BTreeMap::<Feature, (f64, f64)>::new();
        for trial in left.iter().map(|&it| &trials[it]) {
            for &feature in &trial.features {
                let (failed, all) = counts.entry(feature).or_default();
                (*failed, *all) =
                    (*failed + f64::from(u8::from(trial.blame.is_some())), *all + 1.0);
            }
        }
        // Ochiai's coefficient, less a factor that all share.
        let merit = |(failed, all): (f64, f64)| failed / all.sqrt();
        let best = counts
            .into_iter()
            .filter(|it| it.1.0 > 0.0)
            .max_by(|a, b| merit(a.1).total_cmp(&merit(b.1)));
        let Some((trigger, _)) = best else { break };
        let has_it = |it: &usize| trials[*it].features.contains(&trigger);
        let mut failures: Vec<_> =
            left.extract_if(.., |it| has_it(it) && trials[*it].blame.is_some()).collect();
        // A group that was found first may be only the plainest part of this one.

        failures.extend(
            groups
                .extract_if(.., |it| trigger.is_telling() && it.failures.iter().all(has_it))
                .flat_map(|it| it.failures),
        );
        groups.push(Group { trigger, failures });
    }
    // A fault in sowing also shows where a rule looks ahead to a sowing.
    groups.sort_by_key(|it| std::cmp::Reverse(it.failures.len()));
    let mut causes = Vec::<Group>::new();
    for group in groups {
        let foresees = |Trial { question, features, .. }: &Trial, trigger| {
            features.contains(&trigger)
                || question
                    .ruling(rules)
                    .is_some_and(|it| it.sequels(&question.ply).contains(&trigger))
        };
        let is_behind = |it: &&mut Group| {
            it.trigger.is_telling()
                && group.failures.iter().all(|&at| foresees(&trials[at], it.trigger))
        };
        match causes.iter_mut().find(is_behind) {
            Some(cause) => cause.failures.extend(group.failures),
            None => causes.push(group),
        }
    }
    causes
}

impl Group {
    /// The line that most of them break. One alone may mislead, where two mistakes nearly cancel.
    pub(super) fn blame(&self, trials: &[Trial]) -> Span {
        let mut votes = BTreeMap::<Span, usize>::new();
        self.failures
            .iter()
            .flat_map(|&it| trials[it].blame)
            .for_each(|it| *votes.entry(it).or_default() += 1);
        votes.into_iter().max_by_key(|it| it.1).unwrap_or_default().0
    }
}

/// The rule or declaration that a place is in.
pub(crate) fn subject_at(subjects: &[Subject], place: Span) -> Option<&Subject> {
    let earlier = subjects
        .iter()
        .filter(|it| it.acts() && it.span.file == place.file && it.span.start <= place.start);
    earlier.max_by_key(|it| it.span.start)
}

fn sowing(rules: &Ruleset) -> Span {
    rules
        .model
        .declaration("sow")
        .or(rules.model.declaration("board"))
        .map(|it| it.span)
        .unwrap_or_default()
}

/// The line that has the last word on a move.
pub(super) fn decider(ruling: &Ruling) -> Span {
    let barred = ruling
        .features
        .iter()
        .find_map(|it| if let Feature::Barred(line) = it { Some(*line) } else { None });
    let ended = ruling.deeds.iter().find(|it| it.1 == Event::CalledEnd).or(ruling.deeds.last());
    barred
        .or(ended.map(|it| ruling.before.program().rules[it.0].span))
        .unwrap_or(sowing(&ruling.before.rules))
}

/// The first step of a ply that an answer does not bear out; `None` if it is right.
pub(super) fn blame(ruling: &Ruling, answer: &Keys) -> Option<Span> {
    let errors = protocol::errors(answer, &protocol::expected(ruling));
    errors.first()?;
    let (rules, program) = (&ruling.before.rules, ruling.before.program());
    let Ok(after) = &ruling.after else { return Some(decider(ruling)) };
    let first_rule = |moments: &[Moment], does: fn(&ActionKind) -> bool| {
        let mut all = moments.iter().flat_map(|&it| program.at(it)).map(|&it| &program.rules[it]);
        all.find(|it| has_action(&it.body, &does)).map(|it| it.span)
    };
    if errors == ["illegal"] {
        return program.filters.first().map(|it| it.span).or(Some(sowing(rules)));
    }
    if errors == ["winner"] {
        return Some(winners_line(ruling, after, &answer["winner"]));
    }
    let (grid, is_wrong) = (program.table.grid, |key| errors.contains(&key));
    let given = |place: Cell| match grid.store_owner(place) {
        Some(owner) => answer["stores"][owner.index()].as_f64(),
        None if place.is_pit() => {
            let (row, column) = grid.row_and_column(place);
            answer["board"][row][column].as_f64()
        }
        None => None,
    };
    let differs = |place: Cell, from: u16| given(place).is_some_and(|it| it != f64::from(from));
    let is_off = |place: Cell| differs(place, after.now.at(place));
    // Rules mostly empty pits, so any other count has gone wrong in the sowing.
    let is_missown =
        |pit: Cell| is_off(pit) && differs(pit, ruling.sown.at(pit)) && differs(pit, 0);
    if !ruling.is_endless() && program.table.tracks.pits.iter().any(is_missown) {
        let relay = ruling.deeds.iter().find(|it| matches!(it.1, Event::Lifted { .. }));
        return Some(relay.map_or(sowing(rules), |it| program.rules[it.0].span));
    }
    let is_undone = |event: &Event| match event {
        Event::Moved { from, .. } => is_off(*from) && !is_wrong("claims"),
        Event::MovesAgain(_) | Event::Passed(_) => is_wrong("turn"),
        Event::Changed { .. } => is_wrong("claims") || is_wrong("closed"),
        Event::Marked { .. } | Event::Remembered { .. } | Event::Gave { .. } => is_wrong("memory"),
        Event::CalledEnd => is_wrong("over"),
        _ => false,
    };
    let has_ended_early = is_wrong("over") && answer.get("over") == Some(&Value::Bool(true));
    let has_taken_more = program.table.tracks.pits.iter().any(is_off);
    let is_miscounted =
        |event: &Event| !has_taken_more && matches!(event, Event::Moved { to, .. } if is_off(*to));
    let deed = |test: &dyn Fn(&Event) -> bool| {
        ruling.deeds.iter().find(|it| test(&it.1)).map(|it| program.rules[it.0].span)
    };
    let landing =
        [Moment::OnLanding, Moment::OnLandingInStore, Moment::OnDropping, Moment::AfterSowing];
    let overdone = || match () {
        _ if has_ended_early => {
            first_rule(&[Moment::AfterMoving, Moment::BetweenMoves, Moment::WhenStuck], |it| {
                matches!(
                    it,
                    ActionKind::EndGame
                        | ActionKind::EndRound
                        | ActionKind::Wins(_)
                        | ActionKind::Loses(_)
                )
            })
        }
        _ if is_wrong("claims") => first_rule(&landing, |it| matches!(it, ActionKind::Change(..))),
        _ if has_taken_more => first_rule(&landing, |it| matches!(it, ActionKind::Capture(..))),
        _ if is_wrong("turn") => first_rule(&landing, |it| matches!(it, ActionKind::MoveAgain)),
        _ => None,
    };
    Some(
        deed(&is_undone)
            .or_else(|| deed(&is_miscounted))
            .or_else(overdone)
            .unwrap_or(decider(ruling)),
    )
}

/// The sweep, if the winner that was given led before it; or else the rule that gave the result.
fn winners_line(ruling: &Ruling, after: &Game, given: &Value) -> Span {
    let (rules, mut stores, mut sweep) =
        (&after.program().rules, after.stores().map(i64::from), None);
    for (rule, event) in ruling.deeds.iter().filter(|it| rules[it.0].moment > Moment::AfterMoving) {
        if let Event::Moved { seeds, to, .. } = event
            && let Some(owner) = after.program().table.grid.store_owner(*to)
        {
            stores[owner] -= i64::from(*seeds);
            sweep = Some(*rule);
        }
    }
    let led = stores.leader().map(|it| it.index() as u64);
    let last = ruling.deeds.iter().rfind(|it| it.1 == Event::CalledEnd).map(|it| it.0);
    sweep.filter(|_| led == given.as_u64()).or(last).map_or(decider(ruling), |it| rules[it].span)
}
