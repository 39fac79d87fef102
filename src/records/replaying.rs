//! Replays a transcript: settles its notation, and plays it up to the first thing that disagrees.

use std::io::Read;

use super::checking::{Checker, Fault, FaultKind};
use super::notation::Notation;
use super::reader::Transcripts;
use super::recognising::Candidates;
use super::record::{Claim, Record, Stated};
use super::transcript::Transcript;
use super::writing::{Remarks, points};
use crate::diagnostic::{Error, Mistake, Problem};
use crate::engine::{Game, Move, Outcome};
use crate::program::Ruleset;
use crate::syntax::ast::Word;
use crate::syntax::moment::Moment;

/// A record, replayed as far as it agrees with the rules.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) reading: Reading,
    disagreement: Option<Disagreement>,
    /// The changes of one option, as `name=value`, under which it would agree, once they have been looked for.
    pub(crate) settings: Vec<(String, String)>,
}

/// The first point at which a record and a ruleset part.
#[derive(Clone, Debug)]
pub struct Disagreement {
    ply: usize,
    problem: Problem,
}

impl Replay {
    /// The game where the replay stopped.
    pub fn game(&self) -> &Game {
        self.reading.game()
    }

    /// `None` if all that the record states agrees with the rules.
    pub fn disagreement(&self) -> Option<&Disagreement> {
        self.disagreement.as_ref()
    }
}

impl Disagreement {
    /// Counted from 1. A wrong result is put at the last ply.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// What is wrong, with its place in the record and in the ruleset.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }
}

/// Replays each game of a transcript. A game that cannot be read, or that passes a limit of the
/// engine, is an `Err`, and the rest follow.
///
/// ```
/// let uril = sowlang::Ruleset::load("uril")?;
/// let replayed = sowlang::replay(&uril, "1. F f 2. F e".as_bytes())?.next().unwrap()?;
/// let disagreement = replayed.disagreement().unwrap();
/// assert_eq!((disagreement.ply(), replayed.game().plies()), (3, 2));
/// assert_eq!(disagreement.problem().to_string(), "F is empty, so it cannot be sown");
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn replay<'a>(
    rules: &'a Ruleset,
    transcript: impl Read + 'a,
) -> Result<impl Iterator<Item = Result<Replay, Error>> + 'a, Error> {
    let mut manner = ReplayOptions::default();
    Ok(Transcripts::new("record", transcript)?.map(move |transcript| {
        let transcript = transcript?;
        let rules = transcript.options_applied(rules, &[])?;
        let replay = transcript.replay(&rules, &mut manner)?;
        match replay.disagreement().filter(|_| replay.reading.is_cut_off()) {
            Some(cut_off) => Err(cut_off.problem.clone().into()),
            None => Ok(replay),
        }
    }))
}

/// How the games of one file are to be read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReplayOptions {
    /// How the moves are written; without it, as their shape shows.
    pub notation: Option<Notation>,
    /// Accept moves that were made after the game was over.
    pub plays_on: bool,
    /// Follow a trial of Ludii's only to the end of its first round.
    pub first_round: bool,
    /// The one notation under which an earlier game of the same file agreed.
    pub(crate) proven: Option<Notation>,
}

/// A record in one notation, played as far as it goes.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) notation: Notation,
    pub(crate) record: Record,
    checker: Checker,
    pub(crate) moves: Vec<Move>,
    pub(crate) fault: Option<Fault>,
    /// The game at the ending that the players went on from.
    pub(crate) passed_end: Option<Box<Game>>,
}

impl Reading {
    pub(crate) fn game(&self) -> &Game {
        &self.checker.game
    }

    /// The game before its first move, and without any ending that was played through.
    pub(crate) fn start(&self) -> Game {
        Checker::new(&self.game().rules, self.record.start).game
    }

    /// Playing on does not undo a result.
    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.game().outcome().or(self.passed_end.as_ref().and_then(|game| game.outcome()))
    }

    /// The result that the record gives for a game which the rules had not ended.
    pub(crate) fn early_result(&self) -> Option<&Stated> {
        self.record.results.last().filter(|_| self.game().outcome().is_none()).map(|it| &it.0)
    }

    pub(super) fn work(&self) -> u64 {
        self.record.work + self.game().work + 50 * self.moves.len() as u64
    }

    pub(crate) fn checkpoints(&self) -> usize {
        let claims = self.record.plies.iter().flat_map(|ply| &ply.claims);
        claims.filter(|(claim, _)| matches!(claim, Claim::Position { .. })).count()
    }

    pub(crate) fn notation_name(&self) -> &'static str {
        self.record.form.unwrap_or(self.notation.name())
    }

    /// Whether it has nothing that the rules could have disagreed with.
    pub(crate) fn has_no_moves(&self) -> bool {
        self.moves.is_empty() && self.fault.is_none() && self.game().outcome().is_none()
    }

    /// Whether the last move left nothing for the players to settle.
    pub(crate) fn is_finished(&self) -> bool {
        self.outcome().is_some_and(Outcome::is_result)
    }

    fn play(notation: Notation, mut record: Record, rules: &Ruleset) -> Reading {
        // The rules between moves have acted on a game's own start, and must not do so again.
        let has_rule = !rules.program.at(Moment::BetweenMoves).is_empty();
        record.start.take_if(|it| has_rule && *it == Game::new(rules).now);
        let mut checker = Checker::new(rules, record.start);
        let mut moves = Vec::with_capacity(record.plies.len());
        let mut latest = record.plies.first().map(|ply| ply.span).unwrap_or_default();
        let played = record.plies.iter().try_for_each(|ply| {
            checker.goes_on(std::mem::replace(&mut latest, ply.span))?;
            let found = checker.find(ply)?;
            moves.push(found.clone());
            checker.play(&found, ply.claims.iter())
        });
        let fault = played.and_then(|()| checker.end(&record.results, latest)).err();
        Reading { notation, record, checker, moves, fault, passed_end: None }
    }

    /// The rules without the ending that the record goes on from, if play can go on without it.
    fn waived(&self) -> Option<Ruleset> {
        let fault = self.fault.as_ref()?;
        let goes_on =
            self.game().outcome().is_some() && self.game().plies() < self.record.plies.len();
        let rule =
            self.checker.log.ended_by.filter(|_| goes_on && fault.kind != FaultKind::Result)?;
        let moment = self.game().program().rules[rule].moment;
        let can_waive =
            matches!(moment, Moment::AfterMoving | Moment::BetweenMoves | Moment::OnRepetition);
        can_waive.then(|| self.game().rules.without_rule(rule)).flatten()
    }

    /// Whether the engine gave up before the record's end.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.fault.as_ref().is_some_and(|it| it.kind == FaultKind::CutOff)
    }

    /// One that is cut off may agree to its end.
    fn reach(&self) -> usize {
        let fault = self.fault.as_ref().filter(|_| !self.is_cut_off());
        fault.map_or(self.record.plies.len() + 1, |fault| fault.ply)
    }
}

impl Transcript {
    fn reading(
        &self,
        notation: Notation,
        rules: &Ruleset,
        manner: ReplayOptions,
    ) -> Result<Reading, Mistake> {
        let play = |rules: &Ruleset| {
            Ok(Reading::play(notation, self.record(notation, rules, manner.first_round)?, rules))
        };
        let mut reading = play(rules)?;
        while manner.plays_on
            && let Some(rules) = reading.waived()
        {
            let mut longer = play(&rules)?;
            let ended_at = reading.game().plies();
            if longer.game().plies() == ended_at
                && longer.game().outcome().is_some()
                && longer.waived().is_none()
            {
                break;
            }
            // The result may be the one that stood when the game was won.
            let is_result = longer.fault.as_ref().is_some_and(|it| it.kind == FaultKind::Result);
            if is_result
                && reading.checker.end(&longer.record.results, Default::default()).is_ok()
                && !longer.record.results.is_empty()
            {
                longer.fault = None;
            }
            if longer.fault.is_none() && longer.game().outcome().is_none() {
                let mut winners = longer.record.results.clone();
                winners.retain(|(stated, _)| matches!(stated, Stated::Winner(_)));
                let fault = reading.checker.end(&winners, Default::default()).err();
                longer.fault = fault.map(|fault| Fault { ply: longer.game().plies(), ..fault });
            }
            longer.passed_end = reading.passed_end.or(Some(reading.checker.game.into()));
            reading = longer;
        }
        Ok(reading)
    }

    fn candidates(&self, rules: &Ruleset, manner: ReplayOptions) -> Candidates {
        let stated = self.heading().ok().and_then(|heading| heading.notation);
        match (self.sheet(), manner.notation.or(stated)) {
            (None, _) => Candidates::only(Notation::Letters),
            (_, Some(notation)) => Candidates::only(notation),
            (Some(sheet), None) => Candidates::of(sheet, &self.source.text, &rules.program),
        }
    }

    /// The readings that agree with the rules, or else the one that comes nearest.
    pub(crate) fn readings(
        &self,
        rules: &Ruleset,
        manner: ReplayOptions,
    ) -> Result<Vec<Reading>, Mistake> {
        let candidates = self.candidates(rules, manner);
        let (mut agreeing, mut nearest, mut mistake) = (Vec::new(), None::<(usize, Reading)>, None);
        for &(notation, strays) in &candidates.usual {
            match self.reading(notation, rules, manner) {
                Ok(reading) if reading.fault.is_none() => agreeing.push(reading),
                Ok(reading) => {
                    let head_start = if manner.proven == Some(notation) { 4 } else { 0 };
                    let merit = (reading.reach() + head_start + candidates.usual.len())
                        .saturating_sub(strays);
                    if nearest.as_ref().is_none_or(|(best, _)| merit > *best) {
                        nearest = Some((merit, reading));
                    }
                }
                Err(found) => mistake = mistake.or(Some(found)),
            }
        }
        if !agreeing.is_empty() {
            agreeing.extend(self.rival(&candidates, rules, manner));
            return Ok(agreeing);
        }
        match (nearest, mistake) {
            (None, Some(mistake)) => Err(mistake),
            (nearest, _) => Ok(nearest.into_iter().map(|(_, reading)| reading).collect()),
        }
    }

    fn rival(
        &self,
        candidates: &Candidates,
        rules: &Ruleset,
        manner: ReplayOptions,
    ) -> Option<Reading> {
        self.reading(candidates.rival?, rules, manner).ok().filter(|it| it.fault.is_none())
    }

    pub(crate) fn replay(
        &self,
        rules: &Ruleset,
        manner: &mut ReplayOptions,
    ) -> Result<Replay, Problem> {
        let mut readings = self.readings(rules, *manner).map_err(|it| it.locate(&self.source))?;
        let proven = readings.iter().position(|it| Some(it.notation) == manner.proven);
        let reading = readings.remove(proven.unwrap_or_default());
        if let Some(other) =
            readings.iter().find(|it| it.moves != reading.moves).filter(|_| proven.is_none())
        {
            return Err(self.ambiguity(&reading, other));
        }
        if reading.fault.is_none() && readings.is_empty() && !reading.moves.is_empty() {
            manner.proven = Some(reading.notation);
        }
        if reading.is_cut_off() && !rules.is_patient {
            return self.replay(&Ruleset { is_patient: true, ..rules.clone() }, manner);
        }
        let disagreement = reading.fault.as_ref().map(|fault| {
            let problem = Problem::new(&fault.reason).at(self.source.place(fault.span));
            let (help, command) = self.advice(&reading, rules, *manner).unwrap_or_default();
            let problem = problem
                .labelled(format!("ply {}", fault.ply))
                .with_help(help)
                .with_command(command);
            let see = |problem: Problem, &line| {
                problem.see(Problem::new("the ruleset says").at(reading.game().rules.place(line)))
            };
            Disagreement { ply: fault.ply, problem: fault.lines.iter().take(3).fold(problem, see) }
        });
        Ok(Replay { reading, disagreement, settings: Vec::new() })
    }

    /// The way of reading in which a record that disagrees would agree, and the flag for it.
    fn advice(
        &self,
        reading: &Reading,
        rules: &Ruleset,
        manner: ReplayOptions,
    ) -> Option<(String, String)> {
        let agrees_played_on = || {
            let manner = ReplayOptions { plays_on: true, ..manner };
            self.reading(reading.notation, rules, manner).is_ok_and(|it| it.fault.is_none())
        };
        if !manner.plays_on && reading.game().outcome().is_some() && agrees_played_on() {
            let help = "the record agrees if moves after the end are accepted";
            return Some((help.into(), "--play-on accepts the rest".into()));
        }
        let name = self.rival(&self.candidates(rules, manner), rules, manner)?.notation.name();
        let help = format!("the record agrees if it is read in the notation `{name}`");
        Some((help, format!("choose it with --notation {name}")))
    }

    fn ambiguity(&self, one: &Reading, other: &Reading) -> Problem {
        let divergence = one.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b).count();
        let choice = |reading: &Reading| {
            let (name, _, about) = reading.notation.about();
            let pit = reading.moves.get(divergence).map(|ply| reading.game().notation(ply));
            format!("`{name}` ({about}) makes it {}", pit.unwrap_or_default())
        };
        let at = one.record.plies.get(divergence).map(|ply| ply.span).unwrap_or_default();
        let message =
            "this record can be read in two ways, which give different games; choose its notation";
        let flags = format!(
            "add --notation {} or --notation {}",
            one.notation.name(),
            other.notation.name()
        );
        Mistake::new(at, message)
            .help(choice(one))
            .help(choice(other))
            .command(&flags)
            .locate(&self.source)
    }

    /// What a copy of the game should keep of this record.
    pub(crate) fn remarks(&self, reading: &Reading) -> Remarks {
        let early_result = match reading.early_result() {
            Some(Stated::Winner(winner)) => {
                Some(points(*winner, reading.game().program().table.grid.seats))
            }
            Some(Stated::Scores(scores)) => Some(scores.to_string()),
            _ => None,
        };
        let Some(sheet) = self.sheet() else {
            return Remarks { early_result, ..Remarks::default() };
        };
        let comment = |text: &Word| {
            let after =
                reading.record.plies.partition_point(|ply| ply.span.start < text.span.start);
            (after, text.text.clone())
        };
        let tags = sheet.tags.iter().filter(|(_, value)| value.text != "?");
        Remarks {
            tags: tags.map(|(name, value)| (name.clone(), value.text.clone())).collect(),
            comments: sheet.comments.iter().map(comment).collect(),
            early_result,
        }
    }
}
