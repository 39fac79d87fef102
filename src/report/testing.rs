//! What `test` found of a program, and what each of the traces of `cases` is for.

use serde_json::Value;

use super::passages::{self, Passage};
use super::{diagram, divergence};
use crate::analysis::mutate::{self, Subject};
use crate::board::Cell;
use crate::program::Ruleset;
use crate::testing::causes;
use crate::testing::examination::{Breakdown, Examination, Fault};
use crate::testing::protocol::{self, Keys};
use crate::testing::questions::{Feature, Question, Ruling};
use crate::testing::traces::{Purpose, Trace};
use crate::text::words::{capitalised, count, list, wrapped};

const MARGIN: &str = "   ";
const GAMES_NAMED: usize = 4;

/// It completes "when …".
fn circumstance(rules: &Ruleset, feature: Feature) -> String {
    let words = match feature {
        Feature::Fires(rule) => return format!("rule `{}` acts", rules.rule_name(rule)),
        Feature::Barred(line) => {
            let subjects = mutate::subjects(rules);
            return match causes::subject_at(&subjects, line) {
                Some(it) if it.word == "sow" => "a pit has nothing to sow".into(),
                Some(it) if it.name.starts_with("rule") => format!("{} forbids a move", it.name),
                _ => "a pit is not the mover's to play".into(),
            };
        }
        Feature::Legal => "a move is made",
        Feature::Illegal => "a move is illegal",
        Feature::Clockwise => "a sowing goes clockwise",
        Feature::LeavesSide => "a sowing leaves the mover's side",
        Feature::ReturnsToSide => "a sowing comes back to the mover's side",
        Feature::ComesRound => "a sowing comes right round to where it began",
        Feature::ComesRoundTwice => "a sowing comes round twice",
        Feature::EndsInOrigin => "the last seed falls in the pit that was played",
        Feature::EndsInStore => "the last seed falls in a store",
        Feature::EndsOnOwnSide => "the last seed falls on the mover's side",
        Feature::EndsOnOtherSide => "the last seed falls on another player's side",
        Feature::EndsInEmptyPit => "the last seed falls in an empty pit",
        Feature::Relays => "a move has several laps",
    };
    words.into()
}

pub(crate) fn trace_name(rules: &Ruleset, trace: &Trace) -> String {
    let mover = trace.game(rules).mover();
    match &trace.purpose {
        Purpose::Opening => "the start of the game".into(),
        Purpose::Shows(features) => format!(
            "{}, for {mover}",
            list(features.iter().map(|&it| circumstance(rules, it)), "and")
        ),
        Purpose::RulesOut(subject, change) => {
            format!("{}, for {mover}: fails {change}", subject.name)
        }
    }
}

/// The rules that give all of a program's answers, if any do.
pub(crate) fn likeness(rules: &Ruleset, found: &Examination) -> Option<String> {
    if let Some(other) = &found.options {
        return Some(format!(
            "Your program plays {}.",
            list(settings(rules, other).iter().map(|it| format!("`{it}`")), "and")
        ));
    }
    let (named, more) = found.games.split_at(GAMES_NAMED.min(found.games.len()));
    let more = (!more.is_empty()).then(|| count(more.len(), "other game"));
    let names = list(named.iter().map(|it| format!("`{it}`")).chain(more), "or");
    (!named.is_empty())
        .then(|| format!("Your program plays {names}, as far as these questions show."))
}

/// The options of the other that differ, as `name=value`.
pub(crate) fn settings(rules: &Ruleset, other: &Ruleset) -> Vec<String> {
    let changed =
        other.options.iter().zip(rules.options.iter()).filter(|(a, b)| a.value != b.value);
    changed.map(|(it, _)| format!("{}={}", it.name.text, it.value)).collect()
}

/// What a wrong answer says, set against the rules.
pub(crate) fn difference(ruling: &Ruling, answer: &Keys) -> String {
    let (expected, grid) = (protocol::expected(ruling), ruling.before.program().table.grid);
    let Ok(after) = &ruling.after else { return "Your program plays it.".into() };
    let count = |place: Cell, given: &Value| {
        let right = after.now.at(place);
        (given.as_f64() != Some(right.into()))
            .then(|| format!("{given} in {} (not {right})", grid.name(place)))
    };
    let told = |key: &str| -> Vec<String> {
        let cells = || answer[key].as_array().into_iter().flatten();
        match key {
            "board" => (0..)
                .map(Cell)
                .zip(cells().filter_map(Value::as_array).flatten())
                .filter_map(|it| count(it.0, it.1))
                .collect(),
            "stores" => grid
                .seats()
                .iter()
                .zip(cells())
                .filter_map(|it| count(Cell::store(*it.0), it.1))
                .collect(),
            _ => {
                vec![format!("`{key}` as {:.200} (not {})", answer[key].to_string(), expected[key])]
            }
        }
    };
    match &protocol::errors(answer, &expected)[..] {
        ["illegal"] => "Your program calls it illegal.".into(),
        keys => format!("Your program has {}.", list(keys.iter().flat_map(|it| told(it)), "and")),
    }
}

/// The position and the move, and what the rules make of it.
fn scene(ruling: &Ruling, question: &Question) -> Vec<Passage> {
    let (game, name) = (&ruling.before, ruling.before.notation(&question.ply));
    let story = match (game.index_of(&question.ply), &ruling.after) {
        (Some(index), _) => {
            let (after, story, _) = divergence::narrated(game, index);
            format!(
                "{} plays {name}. {} {}: {}",
                game.mover(),
                story.join(" "),
                diagram::standing(&after),
                after.position()
            )
        }
        (None, refusal) => format!(
            "{} tries {name}, but {}.",
            game.mover(),
            refusal.as_ref().err().map_or("", |it| it)
        ),
    };
    vec![Passage::board(game), Passage::Position(game.position(), None), Passage::Text(story)]
}

fn exchange(label: &str, keys: Keys) -> String {
    format!("{MARGIN}{label:9} {:.2000}\n", Value::from(keys).to_string())
}

fn quoted_line(rules: &Ruleset, subject: &Subject) -> Option<Passage> {
    let place = rules.place(subject.span);
    Some(Passage::Text(format!("See {}:{}: `{}`", place.file, place.line, place.excerpt.trim())))
}

/// `is_explained` if the program's options have been told already.
fn fault(rules: &Ruleset, fault: &Fault, number: usize, is_explained: bool) -> Option<String> {
    let Fault { subject, trigger, failures, only_for, change, example } = fault;
    let ruling = example.question.ruling(rules)?;
    let is_telling = !matches!(trigger, Feature::Legal | Feature::Illegal | Feature::Barred(_))
        && !matches!(trigger, Feature::Fires(rule) if rules.rule_name(*rule) == subject.word);
    let when = is_telling.then(|| format!(", when {}", circumstance(rules, *trigger)));
    let side = only_for.map(|it| format!(", and only when {it} moves"));
    let heading = format!(
        "{}: {}{}{}.",
        capitalised(&subject.name),
        count(failures, "wrong answer"),
        when.unwrap_or_default(),
        side.unwrap_or_default()
    );
    let mut told = scene(&ruling, &example.question);
    told.push(Passage::Text(difference(&ruling, &example.answer)));
    told.extend(change.iter().filter(|_| !is_explained).map(|(changed, change)| {
        Passage::Text(match change.strip_prefix("with ").filter(|_| changed.is_option()) {
            Some(setting) => format!("Here your program plays `{setting}`."),
            None if change == "without it" => {
                format!("The rules give these answers without {}.", changed.name)
            }
            None => format!("The rules give these answers if {} is played {change}.", changed.name),
        })
    }));
    told.extend(quoted_line(rules, subject));
    Some(
        format!("\n{}{}", wrapped(&format!("{number}. "), &heading), passages::text(&told, MARGIN))
            + &exchange("Asked:", protocol::question(&ruling.before, &example.question.ply))
            + &exchange("Answered:", example.answer.clone())
            + &exchange("Right:", protocol::expected(&ruling)),
    )
}

pub(crate) fn breakdown_message(Breakdown { how, .. }: &Breakdown) -> String {
    format!("your program {how}")
}

fn breakdown(rules: &Ruleset, breakdown: &Breakdown, number: usize) -> Option<String> {
    let (subject, ruling) = (breakdown.subject.as_ref()?, breakdown.question.ruling(rules)?);
    let heading = format!(
        "{}: your program breaks down here each time, so no more was asked.",
        capitalised(&subject.name)
    );
    let mut told = scene(&ruling, &breakdown.question);
    told.extend(quoted_line(rules, subject));
    Some(
        format!("\n{}{}", wrapped(&format!("{number}. "), &heading), passages::text(&told, MARGIN))
            + &exchange("Asked:", protocol::question(&ruling.before, &breakdown.question.ply))
            + &exchange("Right:", protocol::expected(&ruling)),
    )
}

pub(crate) fn text(rules: &Ruleset, found: &Examination) -> String {
    let Examination { asked, wrong, faults, untried, .. } = found;
    let broken = found.breakdown.iter().filter_map(|it| breakdown(rules, it, faults.len() + 1));
    let told: Vec<_> = faults
        .iter()
        .zip(1..)
        .filter_map(|(it, number)| fault(rules, it, number, found.options.is_some()))
        .chain(broken)
        .collect();
    let (title, answers) = (rules.title(), count(asked, "answer"));
    let mut text = match (told.len(), &found.breakdown) {
        (0, Some(_)) => return format!("{title}: your program could not be tested.\n"),
        (0, None) => format!("{title}: all {answers} are right.\n"),
        (faults, Some(_)) => format!("{title}: {}, in only {answers}.\n", count(faults, "fault")),
        (faults, None) => {
            format!("{title}: {}. Wrong: {wrong} of {answers}.\n", count(faults, "fault"))
        }
    };
    text.extend(likeness(rules, found).map(|it| wrapped("", &it)));
    text += &told.concat();
    if !untried.is_empty() && found.breakdown.is_none() {
        let names = list(untried.iter().map(|&it| format!("`{}`", rules.rule_name(it))), "and");
        let gap = if told.is_empty() { "" } else { "\n" };
        text += &format!(
            "{gap}{}",
            wrapped(
                "",
                &format!("No single move tried {names}. `sow cases` writes traces of several.")
            )
        );
    }
    text
}
