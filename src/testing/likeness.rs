//! Finds other rules that give the answers which a program gave.

use super::causes::Trial;
use super::protocol::{errors, expected};
use super::questions::Question;
use crate::analysis::mutate::{self, Mutant, Reach, Subject};
use crate::catalogue::all_games;
use crate::engine::position::Position;
use crate::parallel;
use crate::program::Ruleset;

/// Options that may be changed together.
const MOST_OPTIONS: usize = 3;
/// Failures on which a change of option is weighed.
const SAMPLE: usize = 300;

/// Whether other rules would have answered so; `None` if under them the question does not arise.
fn agrees(own: &Ruleset, other: &Ruleset, trial: &Trial) -> Option<bool> {
    let (Question { position, ply }, program) = (&trial.question, &own.program);
    let has_same_memory = own.name() == other.name();
    let pits = &position.seeds[..program.table.grid.pits()];
    let bare =
        || Position::suggested(&other.program, pits, position.stores(program), position.mover);
    let position = if has_same_memory {
        *position
    } else {
        Position { claims: position.claims, closed: position.closed, ..bare() }
    };
    position.validate(&other.program).ok()?;
    let ruling = Question { position, ply: ply.clone() }.ruling(other)?;
    Some(errors(&trial.answer, &expected(&ruling)).is_empty())
}

/// Whether other rules give these wrong answers, and all the right ones too.
fn explains(own: &Ruleset, other: &Ruleset, trials: &[Trial], failures: &[usize]) -> bool {
    let (mut borne_out, all) = (0, failures.len());
    let is_possible =
        |&it: &usize| agrees(own, other, &trials[it]).inspect(|_| borne_out += 1) != Some(false);
    let mut passes = trials.iter().filter(|it| it.blame.is_none());
    own.program.table.grid == other.program.table.grid
        && failures.iter().all(is_possible)
        && 2 * borne_out >= all
        && passes.all(|it| agrees(own, other, it) != Some(false))
}

fn failures(trials: &[Trial]) -> Vec<usize> {
    (0..trials.len()).filter(|&it| trials[it].blame.is_some()).collect()
}

/// The same game with other options, if that gives every answer. Each step mends as much as it can.
pub(super) fn options(own: &Ruleset, trials: &[Trial]) -> Option<Ruleset> {
    let (failures, mut best) = (failures(trials), own.clone());
    let sample: Vec<_> = failures
        .iter()
        .step_by(failures.len().div_ceil(SAMPLE).max(1))
        .map(|&it| &trials[it])
        .collect();
    let mut mended = 0;
    for _ in 0..MOST_OPTIONS {
        let near = best
            .neighbours()
            .map(|it| it.2)
            .filter(|it| it.program.table.grid == own.program.table.grid);
        let weighed = parallel::map(near, |other| {
            (sample.iter().filter(|it| agrees(own, &other, it) == Some(true)).count(), other)
        });
        let better: Vec<_> = weighed.into_iter().filter(|it| it.0 > mended).collect();
        if let Some((_, found)) = better.iter().find(|it| explains(own, &it.1, trials, &failures)) {
            return Some(found.clone());
        }
        (mended, best) = better.into_iter().rev().max_by_key(|it| it.0)?;
    }
    None
}

/// The built-in games that give every answer.
pub(super) fn games(own: &Ruleset, trials: &[Trial]) -> Vec<&'static str> {
    let failures = failures(trials);
    let fitting = |(name, other): (_, Ruleset)| {
        (other.name() != own.name() && explains(own, &other, trials, &failures)).then_some(name)
    };
    parallel::map(all_games().unwrap_or_default(), fitting).into_iter().flatten().collect()
}

/// For each group of failures, the first small change that gives them and spoils no right answer. Options come first.
pub(super) fn changes<'a>(
    own: &Ruleset,
    subjects: &'a [Subject],
    trials: &[Trial],
    groups: &[&[usize]],
) -> Vec<Option<(&'a Subject, String)>> {
    let found = parallel::map(subjects, |subject| {
        let mutants = mutate::mutants(own, subject, Reach::All);
        let change = |group: &&[usize]| {
            mutants
                .iter()
                .find(|it| explains(own, &it.rules, trials, group))
                .map(|Mutant { change, .. }| change.clone())
        };
        Vec::from_iter(groups.iter().map(change))
    });
    let first = |group: usize| {
        subjects
            .iter()
            .zip(&found)
            .find_map(|(subject, changes)| Some((subject, changes[group].clone()?)))
    };
    (0..groups.len()).map(first).collect()
}
