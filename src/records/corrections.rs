//! Looks for the single slips that would explain a record which disagrees.

use std::fmt;

use super::checking::{Checker, FaultKind};
use super::notation::Notation;
use super::record::{Claim, Ply, Record};
use super::replaying::Reading;
use super::transcript::Transcript;
use crate::board::Cell;
use crate::diagnostic::Span;
use crate::engine::Move;
use crate::limits;

/// A slip shows within this many plies, or it is not looked for.
const LOOK_BACK: usize = 400;
/// With more corrections than this, the record says too little to choose among them.
const ENOUGH: usize = 50;

/// One change, after which all the rest of the record agrees.
#[derive(Clone, Debug)]
pub(crate) struct Correction {
    /// Counted from 1.
    pub(crate) ply: usize,
    pub(crate) slip: Slip,
    /// The move that belongs at that ply, in the record's notation.
    pub(crate) played: Option<String>,
    /// What the record has there.
    written: String,
}

/// From the likeliest to the least likely, other things being equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slip {
    /// The move is right, and something said of it is wrong.
    Mark,
    Pit,
    Missed,
    /// With the move this many plies later.
    Swapped(usize),
    Extra,
}

impl Slip {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Slip::Mark => "mark",
            Slip::Pit => "replace",
            Slip::Missed => "insert",
            Slip::Swapped(_) => "swap",
            Slip::Extra => "delete",
        }
    }
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Correction { ply, written, .. } = self;
        let played = self.played.as_deref().unwrap_or_default();
        match self.slip {
            Slip::Mark if played != written => {
                write!(f, "ply {ply} was {played}, and only its marks or landing are wrong")
            }
            Slip::Mark => {
                write!(f, "ply {ply} was {played} as written, and what is said of it is wrong")
            }
            Slip::Pit => write!(f, "ply {ply} was {played}, not {written}"),
            Slip::Missed => write!(f, "a move, {played}, was missed before ply {ply} ({written})"),
            Slip::Swapped(gap) => {
                write!(f, "plies {ply} ({written}) and {} ({played}) were swapped", ply + gap)
            }
            Slip::Extra => write!(f, "ply {ply} ({written}) was never played"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Corrections {
    /// Nearest to the disagreement first.
    pub(crate) found: Vec<Correction>,
    /// The earliest ply at which a slip was looked for.
    pub(crate) searched_from: usize,
}

struct Search<'a> {
    record: &'a Record,
    notation: Notation,
    text: &'a str,
    plies_left: usize,
    steps_left: u64,
    found: Vec<Correction>,
}

impl Transcript {
    /// `None` if the record agrees, or only its result does not, or it cannot be checked.
    pub(crate) fn corrections(&self, reading: &Reading) -> Option<Corrections> {
        let fault = reading
            .fault
            .as_ref()
            // A program makes no slips of the pen.
            .filter(|_| !self.is_trial())
            .filter(|fault| !matches!(fault.kind, FaultKind::Result | FaultKind::CutOff))?;
        let (record, at) = (&reading.record, fault.ply - 1);
        // Each game that is kept holds its history, so a very long one looks less far back.
        let earliest = at.saturating_sub((1_000_000 / (at + 1)).clamp(2, LOOK_BACK));
        let mut checker = Checker::new(&reading.game().rules, record.start);
        let mut stages = Vec::new();
        for (index, ply) in record.plies[..=at].iter().enumerate() {
            stages.extend((index >= earliest).then(|| checker.clone()));
            if index < at {
                checker.ply(ply).ok()?;
            }
        }
        let mut search = Search {
            record,
            notation: reading.notation,
            text: &self.source.text,
            // The whole of a long game must be playable a few times over.
            plies_left: limits::CORRECTION_PLIES + 4 * record.plies.len(),
            steps_left: limits::CORRECTION_STEPS,
            found: Vec::new(),
        };
        if fault.kind == FaultKind::Mark {
            search.mark(&checker, at, fault.span);
        }
        let mut searched_from = fault.ply;
        for (offset, stage) in stages.iter().enumerate().rev() {
            search.slips_at(stage, earliest + offset);
            if search.is_spent() || search.found.len() >= ENOUGH {
                break;
            }
            searched_from = earliest + offset + 1;
        }
        search.found.sort_by_key(|it| (std::cmp::Reverse(it.ply), it.slip));
        Some(Corrections { found: search.found, searched_from })
    }
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.plies_left == 0 || self.steps_left == 0
    }

    fn word(&self, index: usize) -> String {
        let span = self.record.plies[index].span;
        self.text[span.start..span.end].chars().take(40).collect()
    }

    /// Whether these plies, and then the record's result, agree.
    fn agrees<'p>(
        &mut self,
        mut checker: Checker,
        plies: impl IntoIterator<Item = &'p Ply>,
        since: &Checker,
    ) -> bool {
        let mut work = since.game.work;
        self.plies_left = self.plies_left.saturating_sub(1 + checker.game.plies() / 50);
        let mut spend = |checker: &Checker| {
            self.plies_left = self.plies_left.saturating_sub(1);
            self.steps_left = self.steps_left.saturating_sub(checker.game.work - work);
            work = checker.game.work;
            !self.is_spent()
        };
        spend(&checker)
            && plies.into_iter().all(|ply| checker.ply(ply).is_ok() & spend(&checker))
            && checker.end(&self.record.results, Default::default()).is_ok()
    }

    /// A legal move in the record's notation, or in ours where that cannot say it.
    fn spell(&self, before: &Checker, ply: &Move, last: Option<Cell>) -> String {
        let game = &before.game;
        let own = game.notation(ply);
        let answers = own.find(':').map_or("", |at| &own[at..]);
        let spelt = match self.notation {
            Notation::Bao => game.by_hand(ply),
            Notation::Kiba => {
                game.by_hand(ply).map(|it| it.replace('>', "+").replace('L', "<").replace('R', ">"))
            }
            other => ply
                .origin()
                .and_then(|pit| other.spell(pit, last, game.program().table.grid))
                .map(|it| it + answers),
        };
        spelt.unwrap_or(own)
    }

    fn note(&mut self, at: usize, slip: Slip, played: Option<String>) {
        self.found.push(Correction { ply: at + 1, slip, played, written: self.word(at) });
    }

    /// Tries the record without the statement at `wrong`.
    fn mark(&mut self, stage: &Checker, at: usize, wrong: Span) {
        let (plies, mut after) = (&self.record.plies, stage.clone());
        let Ok(found) = stage.find(&plies[at]) else { return };
        if after.play(&found, plies[at].claims.iter().filter(|(_, span)| *span != wrong)).is_ok() {
            let played = self.spell(stage, &found, after.log.last);
            if self.agrees(after, &plies[at + 1..], stage) {
                self.note(at, Slip::Mark, Some(played));
            }
        }
    }

    fn slips_at(&mut self, stage: &Checker, at: usize) {
        let plies = &self.record.plies;
        let (ply, as_written) = (&plies[at], stage.find(&plies[at]).ok());
        let is_in_turn = ply.claims.iter().all(|(claim, _)| stage.before(claim).is_ok());
        // Another pit has another landing, where the one word gives both.
        let is_kept = |(claim, span): &&(Claim, _)| {
            !(claim.is_prior() || matches!(claim, Claim::Landing(_)) && *span == ply.span)
        };
        for legal in stage.game.legal_moves() {
            for (slip, rest) in [(Slip::Pit, at + 1), (Slip::Missed, at)] {
                if self.is_spent()
                    || slip == Slip::Pit && (!is_in_turn || as_written.as_ref() == Some(legal))
                {
                    continue;
                }
                let mut after = stage.clone();
                let is_played = after
                    .play(legal, ply.claims.iter().filter(is_kept).filter(|_| slip == Slip::Pit))
                    .is_ok();
                let last = after.log.last;
                // A try that has failed already is still charged for.
                let rest = if is_played { &plies[rest..] } else { &[] };
                if self.agrees(after, rest, stage) && is_played {
                    self.note(at, slip, Some(self.spell(stage, legal, last)));
                }
            }
        }
        // With the reply, or with the same player's next move.
        for gap in (1..=2).filter(|gap| at + gap < plies.len()) {
            let [first, second] = [(at, at + gap), (at + gap, at)]
                .map(|(place, from)| moved(&plies[from], &plies[place]));
            let order = [&first]
                .into_iter()
                .chain(&plies[at + 1..at + gap])
                .chain([&second])
                .chain(&plies[at + gap + 1..]);
            if self.agrees(stage.clone(), order, stage) {
                self.note(at, Slip::Swapped(gap), Some(self.word(at + gap)));
            }
        }
        if self.agrees(stage.clone(), &plies[at + 1..], stage) {
            self.note(at, Slip::Extra, None);
        }
    }
}

/// A move with its marks, in the place of another.
fn moved(ply: &Ply, place: &Ply) -> Ply {
    let stays = |(claim, _): &&(Claim, _)| claim.stays_in_place();
    let claims = ply.claims.iter().filter(|it| !stays(it)).chain(place.claims.iter().filter(stays));
    Ply { claims: claims.cloned().collect(), ..ply.clone() }
}
