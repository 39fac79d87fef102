//! Turns the conditions of statements into the tests that guard a claim.

use super::statements::{Condition, Statement};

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

/// The tests under which a statement may apply, however its pit is counted.
pub(super) fn cases(statement: &Statement) -> Vec<String> {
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
pub(super) fn excluding(
    guards: &[String],
    cases: impl Iterator<Item = Vec<String>>,
) -> Vec<String> {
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
pub(super) fn elsewhere(
    guards: &[String],
    others: &[&Statement],
    gives: impl Fn(&Statement) -> bool,
) -> Vec<String> {
    let others = others.iter().filter(|it| it.chain.is_none() && gives(it)).map(|it| cases(it));
    excluding(&[], [guards.to_vec()].into_iter().chain(others))
}
