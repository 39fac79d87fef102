//! A sweep: every combination of some values of some options.

use super::totals::Totals;
use crate::diagnostic::{Error, Problem};
use crate::model::options::{Allowed, option_name};
use crate::program::Ruleset;
use crate::text::words::quoted;

const MOST_COMBINATIONS: usize = 1000;

/// One combination: its values in the order of the sweeps, and the rules under them.
pub(crate) struct Combination {
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) rules: Ruleset,
}

pub(crate) type Run = (Combination, Totals);

/// The last sweep changes fastest. With no sweeps, the rules as they are.
pub(crate) fn combinations(rules: &Ruleset, sweeps: &[String]) -> Result<Vec<Combination>, Error> {
    let mut all: Vec<Vec<(String, String)>> = vec![Vec::new()];
    for sweep in sweeps {
        let (name, values) = values(rules, sweep)?;
        if all[0].iter().any(|(known, _)| *known == name) {
            return Err(Problem::new(format!("{} is swept twice", quoted(&name))).into());
        } else if all.len() * values.len() > MOST_COMBINATIONS {
            return Err(too_many().into());
        }
        let with = |settings: &Vec<_>, value: &String| {
            [&settings[..], &[(name.clone(), value.clone())]].concat()
        };
        all = all
            .iter()
            .flat_map(|settings| values.iter().map(move |value| with(settings, value)))
            .collect();
    }
    let combination = |settings: Vec<_>| {
        Ok(Combination { rules: rules.with_options(settings.clone())?, settings })
    };
    all.into_iter().map(combination).collect()
}

fn too_many() -> Problem {
    Problem::new(format!("a sweep may have at most {MOST_COMBINATIONS} combinations"))
}

/// Reads `seeds=3..6`, `seeds=3,5`, or a bare name for all the values that the option lists.
fn values(rules: &Ruleset, sweep: &str) -> Result<(String, Vec<String>), Problem> {
    let unclear = || {
        Problem::new(format!("it is not clear what {} sweeps", quoted(sweep))).with_help(
            "write seeds=3..6, seeds=3,5, or just the name of an option for all its values",
        )
    };
    let (name, listed) = sweep.split_once('=').unwrap_or((sweep, ""));
    let name = option_name(name);
    let mut values = Vec::new();
    for part in listed.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let ends = part.split_once("..").or(part.split_once('-'));
        match ends.map(|(least, most)| (least.parse::<usize>(), most.parse::<usize>())) {
            Some((Ok(least), Ok(most))) if least > most => return Err(unclear()),
            Some((Ok(least), Ok(most))) if most - least >= MOST_COMBINATIONS => {
                return Err(too_many());
            }
            Some((Ok(least), Ok(most))) => values.extend((least..=most).map(|it| it.to_string())),
            _ => values.push(part.into()),
        }
    }
    if values.is_empty() {
        let option = rules.options.iter().find(|option| option.name.text == name);
        values = match option.map(|option| &option.allowed) {
            Some(Allowed::Among(all)) => all.iter().map(ToString::to_string).collect(),
            Some(&Allowed::Between(least, most)) => {
                (least..=most).take(MOST_COMBINATIONS + 1).map(|it| it.to_string()).collect()
            }
            // Setting it will say that there is no such option, and which there are.
            None => vec![String::new()],
        };
    }
    Ok((name, values))
}
