//! `sow replay`

use std::path::PathBuf;

use clap::Args;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::exports::{self, Exports};
use super::games::{Found, GameFiles};
use super::output::{Console, Failure, Verdict};
use super::{Common, Page, is_standard_stream};
use crate::board::Player;
use crate::diagnostic::{Error, Mistake, Problem};
use crate::engine::Game;
use crate::limits;
use crate::program::Ruleset;
use crate::records::Replay;
use crate::records::corrections::Corrections;
use crate::records::replaying::{Reading, ReplayOptions};
use crate::records::transcript::Transcript;
use crate::report::json::{game_json, problem_json};
use crate::report::narration::Narrator;
use crate::report::pages::replay::ReplayPage;
use crate::report::replaying::{Tally, suggestions, verdict};
use crate::report::{diagram, wrapped};

/// Rulesets kept from one game to the next.
const RULESETS_KEPT: usize = 64;

#[derive(Args)]
pub(super) struct Arguments {
    /// A file or a built-in game [default: the game that each record names]
    #[arg(long)]
    rules: Option<PathBuf>,
    #[command(flatten)]
    games: GameFiles,
    /// Show every move, even of many games
    #[arg(long, conflicts_with = "summary")]
    verbose: bool,
    /// Show one line a game, even of one game
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    exports: exports::Arguments,
    #[command(flatten)]
    page: Page,
}

/// The game that a record names, and its options.
type RulesKey = (Option<String>, Vec<(String, String)>);

struct Run<'a> {
    common: &'a Common,
    console: &'a mut Console,
    given: Option<Ruleset>,
    known: FxHashMap<RulesKey, Ruleset>,
    exports: Option<Exports>,
    gallery: Option<ReplayPage>,
    tally: Tally,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Failure> {
    let files = &arguments.games.paths(arguments.rules.as_slice(), console)?;
    let given = arguments.rules.as_deref().map(|rules| common.load(rules)).transpose()?;
    let outputs = common.outputs(given.as_ref(), files.iter().chain(&arguments.rules).cloned());
    let page = arguments.page.create(&outputs, arguments.exports.save.as_deref())?;
    let exports = Exports::new(&arguments.exports, outputs)?;
    if common.json && exports.as_ref().is_some_and(Exports::takes_standard_output) {
        let problem = Problem::new("the games and the JSON cannot both go to standard output");
        return Err(problem.with_help("name a file with --save").into());
    }
    let narrates = arguments.verbose
        || files.len() == 1 && !arguments.summary && exports.is_none() && page.is_none();
    let mut run = Run {
        common,
        console,
        given,
        known: FxHashMap::default(),
        exports,
        gallery: page.as_ref().map(|_| ReplayPage::default()),
        tally: Tally::default(),
    };
    let (mut is_whole, mut is_empty) = (true, true);
    for path in files {
        let mut manner = arguments.games.manner();
        for Found { title, transcript, is_alone, warnings } in arguments.games.games_in(path) {
            warnings.iter().for_each(|warning| run.console.report(warning));
            run.gallery.iter_mut().for_each(|gallery| gallery.warn(warnings.clone()));
            let Some(transcript) = transcript else { continue };
            is_whole &= transcript.is_ok();
            is_empty &= transcript.as_ref().is_ok_and(Transcript::is_empty);
            match transcript {
                Ok(it) => {
                    run.game(&title, &it, &mut manner, narrates && (is_alone || arguments.verbose))?
                }
                Err(problem) => run.refuse(&title, &problem.into())?,
            }
            // Nobody is listening, and standard input may have no end.
            let is_saving = run.exports.as_ref().is_some_and(|it| !it.takes_standard_output());
            if run.console.is_closed() && is_standard_stream(path) && !is_saving && page.is_none() {
                return Ok(());
            }
        }
    }
    let total = run.tally.total();
    if total > 1 && !common.json {
        run.say(&format!("\n{}\n", run.tally))?;
    }
    if is_empty {
        return Err(Problem::new("no game has a move, so nothing was checked").into());
    }
    if let (Some(page), Some(gallery)) = (page, run.gallery) {
        page.finish_with(&gallery.page())?;
    }
    run.exports.map_or(Ok(()), |exports| exports.finish(total, is_whole, run.console))
}

impl Run<'_> {
    /// Prints for people, out of the way of any games that are being printed.
    fn say(&mut self, text: &str) -> Result<(), Failure> {
        if !self.exports.as_ref().is_some_and(Exports::takes_standard_output) {
            return self.console.print(text);
        }
        self.console.aside(text);
        Ok(())
    }

    /// The command line overrules the record, on the game and on each option.
    fn rules_for(&mut self, transcript: &Transcript) -> Result<Ruleset, Error> {
        let heading = transcript.heading()?;
        let game = heading.game.as_ref().filter(|_| self.given.is_none());
        let key = (game.map(|game| game.text.clone()), heading.options.clone());
        if let Some(rules) = self.known.get(&key) {
            return Ok(rules.clone());
        }
        let rules = match (&self.given, game) {
            (Some(rules), _) => rules.clone(),
            (None, Some(game)) => Ruleset::built_in(&game.text)
                .map_err(|error| {
                    let mistake = Mistake::of(&error.problems()[0], game.span);
                    mistake.help("or give the rules with --rules").locate(&transcript.source)
                })?
                .with_options(self.common.set.clone())?,
            (None, None) => {
                let message = format!("{} does not say which game it is", transcript.source.name);
                let help = "give the rules, as in --rules uril; `sow identify` can find them";
                return Err(Problem::new(message).with_help(help).into());
            }
        };
        let rules = self.common.for_record(&rules, transcript)?;
        if self.known.len() == RULESETS_KEPT {
            self.known.clear();
        }
        Ok(self.known.entry(key).or_insert(rules).clone())
    }

    fn game(
        &mut self,
        title: &str,
        transcript: &Transcript,
        manner: &mut ReplayOptions,
        in_full: bool,
    ) -> Result<(), Failure> {
        let replay =
            match self.rules_for(transcript).and_then(|it| Ok(transcript.replay(&it, manner)?)) {
                Ok(replay) => replay,
                Err(error) => return self.refuse(title, &error),
            };
        if in_full && !self.common.json {
            self.narrate(&replay.reading)?;
        }
        let corrections = transcript.corrections(&replay.reading);
        if let Some(gallery) = &mut self.gallery {
            gallery.add(title, transcript, &replay, corrections.as_ref());
        }
        self.tally.add(&replay.reading);
        if let Some(disagreement) = replay.disagreement() {
            self.console.note(if replay.reading.is_cut_off() {
                Verdict::Unreadable
            } else {
                Verdict::Disagrees
            });
            self.console.report(disagreement.problem());
            self.console.aside(&format!("{}\n", diagram::position(replay.game(), "    ")));
        } else if let Some(exports) = &mut self.exports {
            exports.add(self.tally.total(), transcript, &replay.reading, self.console)?;
        }
        if self.common.json {
            return self.console.json(&replay_json(title, &replay, corrections));
        }
        self.say(&verdict(title, &replay))?;
        corrections.map_or(Ok(()), |it| self.say(&suggestions(&it, &replay.reading)))
    }

    /// Tells each ply that was played.
    fn narrate(&mut self, reading: &Reading) -> Result<(), Failure> {
        let (rules, mut narrator) = (&reading.game().rules, Narrator::default());
        let mut game = Game::begin(rules, reading.record.start, limits::PLY_STEPS, &mut narrator);
        let mut heading = format!("{}, at the start", rules.title());
        let mut moves = reading.moves.iter();
        loop {
            let story: String = narrator.tell(rules).iter().map(|it| wrapped("   ", it)).collect();
            self.say(&format!("{heading}\n{story}{}\n", diagram::board(&game, "    ")))?;
            let ply = moves.next().filter(|_| !self.console.is_closed());
            let Some(index) = ply.and_then(|ply| game.index_of(ply)) else {
                return Ok(());
            };
            let name = game.notation(&game.legal_moves()[index]);
            heading = format!("{}. {} plays {name}", game.plies() + 1, game.mover());
            game.play_nth(index, &mut narrator);
        }
    }

    fn refuse(&mut self, title: &str, error: &Error) -> Result<(), Failure> {
        self.tally.unreadable += 1;
        self.console.refuse(error);
        if let Some(gallery) = &mut self.gallery {
            gallery.refuse(title, error);
        }
        if !self.common.json {
            return Ok(());
        }
        let mut problem = problem_json(&error.problems()[0]);
        problem["ply"] = 0.into();
        self.console.json(&json!({
            "ok": false, "ruleset": null, "record": title, "status": "unreadable", "error": problem, "plies": 0,
            "finished": false, "winner": null, "scores": null, "board": null, "stores": null,
        }))
    }
}

fn replay_json(
    title: &str,
    replay: &Replay,
    corrections: Option<Corrections>,
) -> serde_json::Value {
    let (reading, mut json) = (&replay.reading, game_json(replay.game()));
    json["ok"] = replay.disagreement().is_none().into();
    json["record"] = title.into();
    json["notation"] = reading.notation_name().into();
    json["checkpoints"] = reading.checkpoints().into();
    if let (Some(end), Some(outcome)) = (&reading.passed_end, reading.outcome()) {
        json["played_on_from"] = end.plies().into();
        json["finished"] = outcome.is_result().into();
        json["winner"] = outcome.winner().map(Player::index).into();
        json["status"] = outcome.keyword().into();
    }
    if let Some(disagreement) = replay.disagreement() {
        json["error"] = problem_json(disagreement.problem());
        json["error"]["ply"] = disagreement.ply().into();
        let found = corrections.into_iter().flat_map(|it| it.found);
        let each = found.map(|it| {
            json!({ "kind": it.slip.keyword(), "ply": it.ply, "move": it.played, "message": it.to_string() })
        });
        json["error"]["corrections"] = each.collect();
    }
    json
}
