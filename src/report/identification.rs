//! What `identify` found, in words.

use crate::analysis::identify::{Candidate, Evidence, Miss, Trial};
use crate::model::options::Setting;
use crate::text::words::{count, list, wrapped};

pub(crate) const FITS_EXPLAINED: usize = 8;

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

pub(crate) const SLIPS: &str = "With one correction, these fit as they are usually played";
pub(crate) const CUT_OFF: &str = "These could not be checked";
pub(crate) const NEAR: &str = "Nearest misses";

pub(crate) fn headline(Findings { games, kind, fits, cut_off, .. }: &Findings) -> String {
    let records = if *games == 1 { "the record".into() } else { format!("all {games} records") };
    match fits.first().map(|it| count(it.best().plies, "ply")) {
        None if !cut_off.is_empty() => {
            format!("No {kind} that could be checked explains {records}.")
        }
        None => format!("No {kind} explains {records}."),
        Some(plies) if fits.len() == 1 => format!("1 {kind} explains {records} ({plies})."),
        Some(plies) => format!("{} {kind}s explain {records} ({plies}).", fits.len()),
    }
}

pub(crate) fn text(findings: &Findings, explains_all: bool) -> String {
    let Findings { fits, slips, near, cut_off, .. } = findings;
    let explained = if explains_all { fits.len() } else { FITS_EXPLAINED.min(fits.len()) };
    let mut text = headline(findings) + "\n";
    text.extend(fits[..explained].iter().map(fit_text));
    if explained < fits.len() {
        let names = list(fits[explained..].iter().map(|it| &it.name), "and");
        text += &format!("\n{}", wrapped("", &format!("Also {names}; --all explains each.")));
    }
    if !slips.is_empty() {
        text += &format!("\n{SLIPS}:\n");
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
        text += &format!("\n{CUT_OFF}:\n");
    }
    for (name, miss) in cut_off {
        text += &format!("  {name}\n{}", wrapped("    ", &miss_text(miss)));
    }
    if !near.is_empty() {
        text += &format!("\n{NEAR}:\n");
        text.extend(near.iter().copied().map(near_text));
    }
    text
}

pub(crate) fn miss_text(miss: &Miss) -> String {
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

/// What the records say of an option, and what rules out its other values.
pub(crate) fn evidence(evidence: &Evidence) -> Option<(String, Vec<String>)> {
    let (name, values) = (&evidence.option.name.text, values_text(&evidence.possible));
    let scope = if evidence.is_partial { ", of the values tried" } else { "" };
    let said = match evidence.possible.len() {
        1 if evidence.ruled_out.is_empty() => return None,
        1 => format!("needs {name}={values}{scope}"),
        _ => format!("cannot decide {name}: {values}{scope}"),
    };
    // Of many numbers, the one that lasts longest is the one worth showing.
    let is_many = evidence.ruled_out.len() > 3;
    let longest =
        evidence.ruled_out.iter().rev().max_by_key(|(_, miss)| miss.ply).filter(|_| is_many);
    let shown = evidence.ruled_out.iter().filter(|_| !is_many).chain(longest);
    Some((said, shown.map(|(value, miss)| format!("not {value}: {}", miss_text(miss))).collect()))
}

pub(crate) fn how_read(best: &Trial) -> String {
    let (notations, games) = (list(&best.notations, "and"), count(best.tried, "game"));
    format!("notation: {notations}; its rules end {} of {games}", best.finished)
}

pub(crate) fn near_title(candidate: &Candidate) -> String {
    let (Trial { tried, agreeing, .. }, title) = (candidate.best(), candidate.best_rules().title());
    if *tried > 1 { format!("{title}: explains {agreeing} of the first {tried}") } else { title }
}

fn fit_text(candidate: &Candidate) -> String {
    let (best, rules) = (candidate.best(), candidate.best_rules());
    let settings: String =
        rules.changed_options().iter().map(|it| format!(" --set {it}")).collect();
    let mut text = format!("\n{} (--rules {}{settings})\n", rules.name(), candidate.name);
    text += &format!("  {}\n", how_read(best));
    for (said, reasons) in candidate.evidence().iter().filter_map(evidence) {
        text += &wrapped("  ", &said);
        text.extend(reasons.iter().map(|it| wrapped("    ", it)));
    }
    text
}

fn near_text(candidate: &Candidate) -> String {
    let miss = candidate.best().miss.iter().map(|miss| wrapped("    ", &miss_text(miss)));
    format!("  {}\n{}", near_title(candidate), miss.collect::<String>())
}
