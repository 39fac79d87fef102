//! `sow identify`

use std::cmp::Reverse;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::games::{Found, GameFiles};
use super::output::{Console, Failure, Verdict};
use super::{Common, load};
use crate::analysis::identify::{self, Candidate, Miss, NamedRecord};
use crate::catalogue::catalogue;
use crate::diagnostic::Problem;
use crate::model::options::Setting;
use crate::program::Ruleset;
use crate::report::identification::{self, Findings};

/// Bytes of records that are held at once. The first lot chooses the settings, and the rest test them.
const LOT_BYTES: usize = 4 << 20;
/// What one game costs against that, beyond its text.
const GAME_BYTES: usize = 200;
const FITS_WITH_SLIPS: usize = 8;
const NEAR_MISSES: usize = 5;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    games: GameFiles,
    /// Try only this file or built-in game; may be repeated [default: every built-in game]
    #[arg(long)]
    rules: Vec<PathBuf>,
    /// Explain every game that fits, and every one that does not
    #[arg(long)]
    all: bool,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let files = arguments.games.paths(&arguments.rules, console)?;
    let (kind, tried): (_, Result<Vec<_>, _>) = if arguments.rules.is_empty() {
        let names = catalogue().collect::<Vec<_>>().into_par_iter();
        (
            "built-in game",
            names.map(|name| Ruleset::built_in(name).map(|it| (name.into(), it))).collect(),
        )
    } else {
        let named = |path: &PathBuf| load(path).map(|rules| (path.to_string_lossy().into(), rules));
        ("ruleset", super::files::matching(&arguments.rules).iter().map(named).collect())
    };
    let tried = tried?;
    let (mut lot, mut bytes, mut games, mut empty) = (Vec::new(), 0, 0, 0);
    let mut candidates: Option<Vec<Candidate>> = None;
    let mut hear = |lot: Vec<NamedRecord>| match &mut candidates {
        Some(candidates) => identify::narrow(candidates, &lot),
        None => candidates = Some(identify::search(&tried, &lot, &common.set)),
    };
    for Found { title, transcript, warnings, .. } in
        files.iter().flat_map(|it| arguments.games.games_in(it))
    {
        warnings.iter().for_each(|warning| console.report(warning));
        let Some(transcript) = transcript else { continue };
        match transcript.and_then(|it| it.heading().map(drop).map(|()| it)) {
            Ok(transcript) if transcript.is_empty() => empty += 1,
            Ok(transcript) => {
                (games, bytes) = (games + 1, bytes + GAME_BYTES + transcript.source.text.len());
                lot.push(NamedRecord { title, transcript, manner: arguments.games.manner() });
            }
            Err(problem) => console.refuse(&problem.into()),
        }
        if bytes > LOT_BYTES {
            hear(std::mem::take(&mut lot));
            bytes = 0;
        }
    }
    if games == 0 && empty > 0 {
        return Err(Problem::new("no game has a move, so any rules would fit").into());
    } else if games == 0 {
        return Ok(());
    }
    hear(lot);
    let mut candidates = candidates.unwrap_or_default();
    candidates.sort_by_cached_key(|it| Reverse(it.best().merit()));
    let Some(first) = candidates.first().map(Candidate::best) else {
        return Err(Problem::new(format!("no {kind} has all the options given with --set")).into());
    };
    if let (Some(miss @ Miss { ply: 0, .. }), 0) = (&first.miss, first.plies)
        && candidates.iter().all(|it| it.best().miss.as_ref().is_some_and(|miss| miss.ply == 0))
    {
        return Err(
            Problem::new(format!("no {kind} can read {}: {}", miss.title, miss.reason)).into()
        );
    }
    let (fits, misses) =
        candidates.split_at(candidates.partition_point(|it| it.best().miss.is_none()));
    let is_near = |it: &&Candidate| {
        arguments.all
            || it.best().plies > 0
            || fits.is_empty() && it.best().miss.as_ref().is_some_and(|it| it.ply > 0)
    };
    let near: Vec<_> = misses
        .iter()
        .filter(is_near)
        .take(if arguments.all { usize::MAX } else { NEAR_MISSES })
        .collect();
    // A slip is the likelier story only where nothing fits as it is usually played.
    let is_plain =
        fits.iter().any(|it| it.best_rules().changed_options().len() <= common.set.len());
    let mut slips: Vec<_> =
        candidates.iter().filter(|it| !is_plain && it.slip().is_some()).collect();
    slips.sort_by_key(|it| Reverse(it.slip().map(|(trial, _)| trial.plies)));
    slips.truncate(if arguments.all { usize::MAX } else { FITS_WITH_SLIPS });
    if fits.is_empty() {
        console.note(Verdict::Disagrees);
    }
    if common.json {
        let fits: Vec<_> = fits.iter().map(fit_json).collect();
        let near: Vec<_> = near.into_iter().map(near_json).collect();
        let slip =
            |it: &&Candidate| json!({ "name": it.name, "correction": it.slip().map(|it| it.1) });
        let slips: Vec<_> = slips.iter().map(slip).collect();
        return console.json(&json!({ "games": games + empty, "fits": fits, "fits_if_corrected": slips, "near_misses": near }));
    }
    console
        .print(&identification::text(&Findings { games, kind, fits, slips, near }, arguments.all))
}

fn miss_json(miss: &Miss) -> Value {
    json!({ "record": miss.title, "ply": miss.ply, "message": miss.reason })
}

fn fit_json(candidate: &Candidate) -> Value {
    let best = candidate.best();
    let (mut options, mut undecided, mut ruled_out) = (Map::new(), Map::new(), Vec::new());
    for (evidence, default) in
        candidate.evidence().iter().zip(&candidate.given_rules().model.options)
    {
        let (name, value) = (&evidence.option.name.text, evidence.value);
        if evidence.possible.len() == 1 || *value != default.value {
            options.insert(name.clone(), value.json());
        }
        if evidence.possible.len() > 1 {
            undecided.insert(name.clone(), evidence.possible.iter().map(|it| it.json()).collect());
        }
        let each = |(value, miss): &(&Setting, &Miss)| json!({ "option": name, "value": value.json(), "error": miss_json(miss) });
        ruled_out.extend(evidence.ruled_out.iter().map(each));
    }
    json!({
        "name": candidate.name, "options": options, "undecided": undecided, "ruled_out": ruled_out,
        "notations": best.notations, "finished_games": best.finished,
    })
}

fn near_json(candidate: &Candidate) -> Value {
    let best = candidate.best();
    let options: Map<_, _> = candidate
        .best_rules()
        .options
        .iter()
        .map(|it| (it.name.text.clone(), it.value.json()))
        .collect();
    json!({
        "name": candidate.name, "options": options, "tried": best.tried, "agreeing": best.agreeing,
        "plies": best.plies, "error": best.miss.as_ref().map(miss_json),
    })
}
