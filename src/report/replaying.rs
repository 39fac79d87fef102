//! What a replay found, in words.

use super::failures::Failures;
use crate::engine::Game;
use crate::records::Replay;
use crate::records::corrections::Corrections;
use crate::records::notation::Notation;
use crate::records::record::Stated;
use crate::records::replaying::Reading;
use crate::text::words::{count, list, wrapped};

/// Corrections that are printed for one game; JSON has all that were found.
const CORRECTIONS_SHOWN: usize = 6;

/// `standing` words how a game stands.
pub(crate) fn verdict(title: &str, replay: &Replay, standing: fn(&Game) -> String) -> String {
    let reading = &replay.reading;
    let mut rules = reading.game().rules.title();
    if reading.notation != Notation::Letters {
        rules += &format!(" (notation: {})", reading.notation.name());
    }
    if let Some(it) = replay.disagreement() {
        let verdict =
            if reading.is_cut_off() { "could not be checked against" } else { "disagrees with" };
        return format!("{title}: {verdict} {rules} at ply {}: {}.\n", it.ply(), it.problem());
    }
    if reading.has_no_moves() {
        return format!(
            "{title}: has no moves to check against {rules}. {}.\n",
            ending(reading, standing)
        );
    }
    let checkpoints = match reading.checkpoints() {
        0 => String::new(),
        checkpoints => format!(", {}", count(checkpoints, "checkpoint")),
    };
    let plies = count(reading.game().plies(), "ply");
    format!("{title}: agrees with {rules}; {plies}{checkpoints}. {}.\n", ending(reading, standing))
}

fn ending(reading: &Reading, standing: fn(&Game) -> String) -> String {
    let (game, scores) = (reading.game(), reading.game().scores().to_string());
    if reading.record.is_first_round {
        return "The first round ends there, and no more was compared".into();
    } else if let Some(end) = &reading.passed_end {
        let last = game.outcome().map_or(String::new(), |it| format!(", where {it}"));
        let standing = standing(end);
        return format!("{standing}, at ply {}; played on to {scores}{last}", end.plies());
    }
    let recorded = match reading.early_result() {
        Some(Stated::Winner(Some(winner))) => format!("; the record gives the game to {winner}"),
        Some(Stated::Winner(None)) => "; the record calls it a draw".into(),
        Some(Stated::Scores(scores)) => format!("; the record stops at {}", scores),
        _ => String::new(),
    };
    match game.outcome() {
        Some(_) => standing(game),
        None => format!("Unfinished at {scores}, {}{recorded}", standing(game)),
    }
}

/// What would make a record agree. An option comes first, as it asks for no slip to be believed.
pub(crate) fn suggestions(replay: &Replay, corrections: Option<&Corrections>) -> String {
    let slips = |it| slips(it, &replay.reading);
    if replay.settings.is_empty() {
        return corrections.map(slips).unwrap_or_default();
    }
    let flag = |values: &[(String, String)]| match values {
        [(name, first), _, _, ..] => {
            format!("--set {name}={first} (or {} other values)", values.len() - 1)
        }
        _ => list(values.iter().map(|(name, value)| format!("--set {name}={value}")), "or"),
    };
    let flags = replay.settings.chunk_by(|a, b| a.0 == b.0).map(flag);
    let options = format!("The record agrees as it stands with {}.", list(flags, "or"));
    wrapped("  ", &options)
        + &corrections.filter(|it| !it.found.is_empty()).map(slips).unwrap_or_default()
}

/// The words before the corrections, and those after them if the search was cut short.
pub(crate) fn about_slips(
    corrections: &Corrections,
    reading: &Reading,
) -> (String, Option<String>) {
    let Corrections { found, searched_from } = corrections;
    let scope =
        if *searched_from > 1 { format!(" from ply {searched_from} on") } else { String::new() };
    if found.is_empty() {
        return (format!("No single correction{scope} makes the rest agree."), None);
    }
    let rest = reading.record.plies.len() - reading.fault.as_ref().map_or(0, |fault| fault.ply);
    let lead = match rest {
        0 => "Nothing follows to test a correction, but the record agrees if:".into(),
        rest => format!("The rest of the record ({}) agrees if:", count(rest, "ply")),
    };
    (lead, (!scope.is_empty()).then(|| format!("Slips were looked for{scope}.")))
}

fn slips(corrections: &Corrections, reading: &Reading) -> String {
    let ((lead, scope), found) = (about_slips(corrections, reading), &corrections.found);
    let mut text = format!("  {lead}\n");
    // To say that there is one more would take its line.
    let shown = if found.len() > CORRECTIONS_SHOWN + 1 { CORRECTIONS_SHOWN } else { found.len() };
    text.extend(found[..shown].iter().map(|it| format!("    - {it}\n")));
    match found.len() - shown {
        0 => text.extend(scope.map(|it| format!("    {it}\n"))),
        more => text += &format!("    - or with one of {more} more; --json lists them\n"),
    }
    text
}

/// How the games of a run came out.
#[derive(Default)]
pub(crate) struct Tally {
    agreeing: usize,
    disagreeing: usize,
    without_moves: usize,
    cut_off: usize,
    unreadable: usize,
    pub(crate) failures: Failures,
}

impl Tally {
    /// `None` for a game that cannot be read.
    pub(crate) fn add(&mut self, reading: Option<&Reading>) {
        *match reading {
            None => &mut self.unreadable,
            Some(it) if it.is_cut_off() => &mut self.cut_off,
            Some(it) if it.fault.is_some() => &mut self.disagreeing,
            Some(it) if it.has_no_moves() => &mut self.without_moves,
            Some(_) => &mut self.agreeing,
        } += 1;
    }

    pub(crate) fn faults(&self) -> usize {
        self.disagreeing + self.cut_off + self.unreadable
    }

    pub(crate) fn total(&self) -> usize {
        self.agreeing + self.without_moves + self.faults()
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let games = count(self.total(), "game");
        write!(f, "{games}: {} agree, {} disagree", self.agreeing, self.disagreeing)?;
        let others = [
            (self.without_moves, "without moves"),
            (self.cut_off, "could not be checked"),
            (self.unreadable, "cannot be read"),
        ];
        others
            .iter()
            .filter(|it| it.0 > 0)
            .try_for_each(|(games, words)| write!(f, ", {games} {words}"))?;
        write!(f, ".")
    }
}
