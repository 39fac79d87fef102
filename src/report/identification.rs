//! What `identify` found, in words.

use crate::analysis::identify::{Candidate, Evidence, Miss, Trial};
use crate::model::options::Setting;
use crate::text::words::{count, list, wrapped};

const FITS_EXPLAINED: usize = 8;

pub(crate) struct Findings<'a> {
    /// How many records there are.
    pub(crate) games: usize,
    /// What was tried: "built-in game" or "ruleset".
    pub(crate) kind: &'static str,
    pub(crate) fits: &'a [Candidate],
    /// Those that would fit as they are, but for one slip.
    pub(crate) slips: Vec<&'a Candidate>,
    pub(crate) near: Vec<&'a Candidate>,
    /// The names of those that neither fit nor are ruled out, and where the engine gave up.
    pub(crate) cut_off: Vec<(&'a str, &'a Miss)>,
}

pub(crate) fn text(findings: &Findings, explains_all: bool) -> String {
    let Findings { games, kind, fits, slips, near, cut_off } = findings;
    let explained = if explains_all { fits.len() } else { FITS_EXPLAINED.min(fits.len()) };
    let records = if *games == 1 { "the record".into() } else { format!("all {games} records") };
    let mut text = match fits.first().map(|it| count(it.best().plies, "ply")) {
        None if !cut_off.is_empty() => {
            format!("No {kind} that could be checked explains {records}.\n")
        }
        None => format!("No {kind} explains {records}.\n"),
        Some(plies) if fits.len() == 1 => format!("1 {kind} explains {records} ({plies}).\n"),
        Some(plies) => format!("{} {kind}s explain {records} ({plies}).\n", fits.len()),
    };
    text.extend(fits[..explained].iter().map(fit_text));
    if explained < fits.len() {
        let names = list(fits[explained..].iter().map(|it| &it.name), "and");
        text += &format!("\n{}", wrapped("", &format!("Also {names}; --all explains each.")));
    }
    if !slips.is_empty() {
        text += "\nWith one correction, these fit as they are usually played:\n";
    }
    for (candidate, (_, slip)) in slips.iter().filter_map(|it| Some((it, it.slip()?))) {
        text += &format!(
            "  {} (--rules {})\n{}",
            candidate.given_rules().title(),
            candidate.name,
            wrapped("    ", slip)
        );
    }
    if !cut_off.is_empty() {
        text += "\nThese could not be checked:\n";
    }
    for (name, miss) in cut_off {
        text += &format!("  {name}\n{}", wrapped("    ", &miss_text(miss)));
    }
    if !near.is_empty() {
        text += "\nNearest misses:\n";
        text.extend(near.iter().copied().map(near_text));
    }
    text
}

fn miss_text(miss: &Miss) -> String {
    match miss.ply {
        0 => format!("{}: {}", miss.title, miss.reason),
        ply => format!("{}, ply {ply}: {}", miss.title, miss.reason),
    }
}

/// "1 to 4, 6 or 7"
fn values_text(values: &[&Setting]) -> String {
    let mut numbers: Vec<_> = values
        .iter()
        .filter_map(|it| if let Setting::Number(number) = it { Some(*number) } else { None })
        .collect();
    if numbers.is_empty() {
        return list(values, "or");
    }
    numbers.sort_unstable();
    let runs = numbers.chunk_by(|one, next| one + 1 == *next).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(i32::to_string).collect(),
    });
    list(runs, "or")
}

fn evidence_text(evidence: &Evidence) -> String {
    let (name, values) = (&evidence.option.name.text, values_text(&evidence.possible));
    let scope = if evidence.is_partial { ", of the values tried" } else { "" };
    let mut text = match evidence.possible.len() {
        1 if evidence.ruled_out.is_empty() => return String::new(),
        1 => wrapped("  ", &format!("needs {name}={values}{scope}")),
        _ => wrapped("  ", &format!("cannot decide {name}: {values}{scope}")),
    };
    // Of many numbers, the one that lasts longest is the one worth showing.
    let is_many = evidence.ruled_out.len() > 3;
    let longest =
        evidence.ruled_out.iter().rev().max_by_key(|(_, miss)| miss.ply).filter(|_| is_many);
    for (value, miss) in evidence.ruled_out.iter().filter(|_| !is_many).chain(longest) {
        text += &wrapped("    ", &format!("not {value}: {}", miss_text(miss)));
    }
    text
}

fn fit_text(candidate: &Candidate) -> String {
    let (best, rules) = (candidate.best(), candidate.best_rules());
    let settings: String =
        rules.changed_options().iter().map(|it| format!(" --set {it}")).collect();
    let mut text = format!("\n{} (--rules {}{settings})\n", rules.name(), candidate.name);
    let notations = list(&best.notations, "and");
    text += &format!(
        "  notation: {notations}; its rules end {} of {}\n",
        best.finished,
        count(best.tried, "game")
    );
    text + &candidate.evidence().iter().map(evidence_text).collect::<String>()
}

fn near_text(candidate: &Candidate) -> String {
    let Trial { miss, tried, agreeing, .. } = candidate.best();
    let share = if *tried > 1 {
        format!(": explains {agreeing} of the first {tried}")
    } else {
        String::new()
    };
    let miss = miss.iter().map(|miss| wrapped("    ", &miss_text(miss))).collect::<String>();
    format!("  {}{share}\n{miss}", candidate.best_rules().title())
}
