//! The games of a run that disagree, sorted by their cause.

use crate::records::Replay;
use crate::records::checking::FaultKind;
use crate::text::words::{count, wrapped};

/// Up to so many are each told in full, and need no summary.
const FEW: usize = 5;
/// Causes that are kept apart. With more, the records have little in common.
const MOST_CAUSES: usize = 50;

#[derive(Default)]
pub(crate) struct Failures {
    causes: Vec<Cause>,
    games: usize,
}

struct Cause {
    /// What is wrong, in words that are the same for each game.
    what: String,
    games: usize,
    /// The game in which it comes soonest, with the ply and the reason.
    soonest: (usize, String),
}

/// An option under which the game agrees; or else what kind of thing is wrong, and the line that decides it.
fn cause(replay: &Replay) -> Option<String> {
    let (fault, rules) = (replay.reading.fault.as_ref()?, &replay.game().rules);
    if let Some((name, value)) = replay.settings.first() {
        return Some(format!("it agrees under the option {name}={value}"));
    }
    let kind = match fault.kind {
        FaultKind::Move => "a move or a mover is not allowed",
        FaultKind::Mark => "a move does not do what is recorded",
        FaultKind::AfterEnd => "play goes on after the end",
        FaultKind::Result => "the result differs",
        FaultKind::CutOff => return None,
    };
    let line = fault.lines.first().map(|&it| rules.place(it));
    Some(line.map_or(kind.into(), |it| {
        format!("{kind}, by `{}` ({}:{})", it.excerpt.trim(), it.file, it.line)
    }))
}

impl Failures {
    /// Says whether it only repeats a cause that has been told, after many failures.
    pub(crate) fn add(&mut self, title: &str, replay: &Replay) -> bool {
        let (Some(what), Some(found)) = (cause(replay), replay.disagreement()) else {
            return false;
        };
        let this = (found.ply(), format!("{title}, ply {}: {}", found.ply(), found.problem()));
        self.games += 1;
        let Some(known) = self.causes.iter_mut().find(|it| it.what == what) else {
            self.causes.extend((self.causes.len() < MOST_CAUSES).then_some(Cause {
                what,
                games: 1,
                soonest: this,
            }));
            return false;
        };
        known.games += 1;
        if this.0 < known.soonest.0 {
            known.soonest = this;
        }
        self.games > FEW
    }

    /// Each cause and its shortest example, the commonest first. None if the failures are few.
    pub(crate) fn summary(&self) -> Vec<(String, String)> {
        let mut causes: Vec<_> = self.causes.iter().filter(|_| self.games > FEW).collect();
        causes.sort_by_key(|it| std::cmp::Reverse(it.games));
        causes
            .iter()
            .map(|it| {
                (
                    format!("In {}, {}.", count(it.games, "game"), it.what),
                    format!("Soonest in {}.", it.soonest.1),
                )
            })
            .collect()
    }

    pub(crate) fn text(&self) -> String {
        self.summary()
            .iter()
            .map(|(cause, example)| wrapped("", cause) + &wrapped("    ", example))
            .collect()
    }
}
