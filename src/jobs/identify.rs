//! `sow identify`

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::Report;
use super::replay::RecordedGame;
use crate::analysis::identify::{self, Candidate, Miss, NamedRecord};
use crate::analysis::progress::Progress;
use crate::catalogue::all_games;
use crate::diagnostic::{Error, Problem, Status};
use crate::limits;
use crate::model::options::Setting;
use crate::program::Ruleset;
use crate::records::replaying::ReplayOptions;
use crate::report::identification::{self, Findings};
use crate::report::pages;

/// Bytes of records that are held at once. The first lot chooses the settings, and the rest test them.
const LOT_BYTES: usize = 4 << 20;
/// What one game costs against that, beyond its text.
const GAME_BYTES: usize = 200;
const FITS_WITH_SLIPS: usize = 8;
const NEAR_MISSES: usize = 5;

/// What [`identify()`] tries, and how much it tells.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IdentifyOptions {
    /// Each with the name to call it by. With none, every built-in game is tried.
    pub rulesets: Vec<(String, Ruleset)>,
    /// Options that are fixed. Games that lack one are left out.
    pub settings: Vec<(String, String)>,
    /// How the records are read.
    pub replaying: ReplayOptions,
    /// Tell of every game, and not only of the best.
    pub all: bool,
}

/// The games and options that explain some records.
#[derive(Clone, Debug, Serialize)]
pub struct Identification {
    games: usize,
    fits: Vec<Fit>,
    fits_if_corrected: Vec<Corrected>,
    near_misses: Vec<NearMiss>,
    not_checked: Vec<NotChecked>,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    pub(crate) page: String,
    #[serde(skip)]
    warnings: Vec<Problem>,
}

#[derive(Clone, Debug, Serialize)]
struct Fit {
    name: String,
    options: BTreeMap<String, Setting>,
    undecided: BTreeMap<String, Vec<Setting>>,
    ruled_out: Vec<RuledOut>,
    notations: BTreeSet<&'static str>,
    finished_games: usize,
}

#[derive(Clone, Debug, Serialize)]
struct RuledOut {
    option: String,
    value: Setting,
    error: Miss,
}

#[derive(Clone, Debug, Serialize)]
struct Corrected {
    name: String,
    correction: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
struct NearMiss {
    name: String,
    options: BTreeMap<String, Setting>,
    tried: usize,
    agreeing: usize,
    plies: usize,
    error: Option<Miss>,
}

#[derive(Clone, Debug, Serialize)]
struct NotChecked {
    name: String,
    error: Miss,
}

/// Replays records under many rulesets and their options. A game that cannot be read is an error.
///
/// ```
/// let games = sowlang::read_games("mine", Ok("76(10) 98 66 87(4)".as_bytes()), false);
/// let found = sowlang::identify(games, &Default::default(), &())?;
/// assert!(found.fits().any(|name| name == "toguz-kumalak"));
/// # Ok::<(), sowlang::Error>(())
/// ```
pub fn identify(
    games: impl Iterator<Item = RecordedGame>,
    options: &IdentifyOptions,
    progress: &dyn Progress,
) -> Result<Identification, Error> {
    let IdentifyOptions { settings, all, .. } = options;
    let (kind, tried) = match &options.rulesets[..] {
        [] => ("built-in game", all_games()?.into_iter().map(|it| (it.0.into(), it.1)).collect()),
        given => ("ruleset", given.to_vec()),
    };
    let (mut lot, mut bytes, mut played, mut empty, mut warnings) =
        (Vec::new(), 0, 0, 0, Vec::new());
    let mut candidates: Option<Vec<Candidate>> = None;
    let mut hear = |lot: Vec<NamedRecord>| match &mut candidates {
        Some(candidates) => identify::narrow(candidates, &lot),
        None => candidates = Some(identify::search(&tried, &lot, settings, progress)),
    };
    for game in games {
        warnings.extend(game.warnings.into_iter().take(limits::MISTAKES - warnings.len()));
        let transcript = game.transcript?;
        if transcript.heading()?.is_empty {
            empty += 1;
            continue;
        }
        (played, bytes) = (played + 1, bytes + GAME_BYTES + transcript.source.text.len());
        lot.push(NamedRecord { title: game.title, transcript, manner: options.replaying });
        if bytes > LOT_BYTES {
            hear(std::mem::take(&mut lot));
            bytes = 0;
        }
    }
    if played == 0 {
        return Err(
            Problem::new("no game has a move that can be read, so any rules would fit").into()
        );
    }
    hear(lot);
    let candidates = ranked(candidates.unwrap_or_default(), kind)?;
    let (fits, misses) =
        candidates.split_at(candidates.partition_point(|it| it.best().miss.is_none()));
    let most = |usual| if *all { usize::MAX } else { usual };
    let is_near = |it: &&Candidate| {
        *all || it.best().plies > 0
            || fits.is_empty() && it.best().miss.as_ref().is_some_and(|it| it.ply > 0)
    };
    let cut_off: Vec<_> = misses.iter().filter_map(|it| Some((&*it.name, it.cut_off()?))).collect();
    let refuted = misses.iter().filter(|it| it.cut_off().is_none());
    let near: Vec<_> = refuted.filter(is_near).take(most(NEAR_MISSES)).collect();
    // A slip is the likelier story only where nothing fits as it is usually played.
    let is_plain = fits.iter().any(|it| it.best_rules().changed().count() <= settings.len());
    let mut slips: Vec<_> =
        candidates.iter().filter(|it| !is_plain && it.slip().is_some()).collect();
    slips.sort_by_key(|it| Reverse(it.slip().map(|(trial, _)| trial.plies)));
    slips.truncate(most(FITS_WITH_SLIPS));
    let corrected = |it: &&Candidate| Corrected {
        name: it.name.clone(),
        correction: it.slip().map(|it| it.1.into()),
    };
    let (fits_if_corrected, near_misses) =
        (slips.iter().map(corrected).collect(), near.iter().copied().map(near_miss).collect());
    let not_checked =
        cut_off.iter().map(|it| NotChecked { name: it.0.into(), error: it.1.clone() }).collect();
    let findings = Findings { games: played, kind, fits, slips, near, cut_off };
    let report =
        maud::html! { (pages::warnings(&warnings)) (pages::identification::report(&findings)) };
    Ok(Identification {
        games: played + empty,
        fits: fits.iter().map(fit).collect(),
        fits_if_corrected,
        near_misses,
        not_checked,
        text: identification::text(&findings, *all),
        page: pages::page("Which game this is", &report.into_string(), None),
        warnings,
    })
}

/// The best first, unless none could even read the records.
fn ranked(mut candidates: Vec<Candidate>, kind: &str) -> Result<Vec<Candidate>, Problem> {
    candidates.sort_by_cached_key(|it| Reverse(it.best().merit()));
    if candidates.is_empty() {
        return Err(Problem::new(format!("no {kind} has all the options given with --set")));
    }
    let unread = candidates.iter().map(Candidate::unread).collect::<Option<Vec<_>>>();
    match unread.iter().flatten().next() {
        Some(miss) => {
            Err(Problem::new(format!("no {kind} can read {}: {}", miss.title, miss.reason)))
        }
        None => Ok(candidates),
    }
}

fn fit(candidate: &Candidate) -> Fit {
    let (mut options, mut undecided, mut ruled_out) =
        (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (evidence, default) in
        candidate.evidence().iter().zip(&candidate.given_rules().model.options)
    {
        let name = &evidence.option.name.text;
        if evidence.possible.len() == 1 || *evidence.value != default.value {
            options.insert(name.clone(), evidence.value.clone());
        }
        if evidence.possible.len() > 1 {
            undecided.insert(name.clone(), evidence.possible.iter().copied().cloned().collect());
        }
        let each = |&(value, miss): &(&Setting, &Miss)| RuledOut {
            option: name.clone(),
            value: value.clone(),
            error: miss.clone(),
        };
        ruled_out.extend(evidence.ruled_out.iter().map(each));
    }
    let (name, best) = (candidate.name.clone(), candidate.best());
    Fit {
        name,
        options,
        undecided,
        ruled_out,
        notations: best.notations.clone(),
        finished_games: best.finished,
    }
}

fn near_miss(candidate: &Candidate) -> NearMiss {
    let (name, best, options) =
        (candidate.name.clone(), candidate.best(), candidate.best_rules().settings());
    NearMiss {
        name,
        options,
        tried: best.tried,
        agreeing: best.agreeing,
        plies: best.plies,
        error: best.miss.clone(),
    }
}

impl Identification {
    /// The names of the games that explain every record, the best first.
    pub fn fits(&self) -> impl Iterator<Item = &str> {
        self.fits.iter().map(|it| it.name.as_str())
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Report for Identification {
    fn status(&self) -> Status {
        match self.fits.is_empty() && !self.not_checked.is_empty() {
            true => Status::Unreadable,
            false => Status::of(!self.fits.is_empty()),
        }
    }

    fn problems(&self) -> Vec<Problem> {
        self.warnings.clone()
    }
}
