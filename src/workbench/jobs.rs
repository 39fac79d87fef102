//! The work that the page asks for: JSON in, JSON out, and no file read or written.

use std::collections::BTreeMap;

use maud::Markup;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::playing;
use crate::analysis::check::{Checkup, check};
use crate::analysis::progress::Unwatched;
use crate::analysis::simulate::{Simulation, USUAL_LAPS, USUAL_PLIES, simulate};
use crate::analysis::sweep::{Combination, combinations};
use crate::catalogue::{UNNAMED, catalogue, unreadable};
use crate::diagnostic::Source;
use crate::diagnostic::{Error, Problem};
use crate::engine::Game;
use crate::model::options::Allowed;
use crate::program::Ruleset;
use crate::records::notation::Notation;
use crate::records::reader::Transcripts;
use crate::records::replaying::ReplayOptions;
use crate::report::json::{finding_json, problem_json};
use crate::report::pages;
use crate::report::pages::replay::ReplayPage;
use crate::syntax::ast::NoteKey;
use crate::text::decode::read_text;
use crate::verify::account::Inputs;
use crate::{limits, verify};

pub(crate) const NAMES: [&str; 9] =
    ["games", "check", "play", "think", "example", "explain", "verify", "replay", "simulate"];

pub(crate) fn run(name: &str, body: &[u8]) -> Result<Value, Error> {
    if name == "games" {
        return games();
    }
    let given: Given = request(body)?;
    let page = |report: Markup| Ok(report.into_string().into());
    match name {
        "check" => Ok(checked(&given)),
        "play" => playing::view(&given.load()?, &request(body)?),
        "think" => playing::think(&given.load()?, &request(body)?),
        "example" => playing::example(&given.load()?, &request(body)?),
        "explain" => page(pages::explanation::report(&given.load()?)),
        "verify" => page(verified(&given.load()?, &request(body)?)?),
        "replay" => page(replayed(&given.load()?, &request(body)?)?),
        _ => page(simulated(&given.load()?, &request(body)?)?),
    }
}

pub(super) fn request<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(body).map_err(|error| {
        let reason: String = error.to_string().chars().take(200).collect();
        Problem::new(format!("the request cannot be read: {reason}"))
    })
}

pub(crate) fn problems_json(error: &Error) -> Value {
    json!({ "problems": error.problems().iter().map(problem_json).collect::<Vec<_>>() })
}

fn games() -> Result<Value, Error> {
    let game = |name| {
        let rules = Ruleset::built_in(name)?;
        let (rows, place) =
            (rules.program.table.grid.rows, rules.model.texts(NoteKey::Place).next());
        Ok(json!({ "name": name, "rows": rows, "place": place }))
    };
    catalogue().map(game).collect()
}

#[derive(Deserialize)]
struct Given {
    rules: String,
    #[serde(default)]
    options: BTreeMap<String, String>,
}

impl Given {
    fn load(&self) -> Result<Ruleset, Error> {
        self.set(&Ruleset::parse(&self.rules)?)
    }

    /// An option that has been edited out of the rules takes its setting with it.
    fn set(&self, rules: &Ruleset) -> Result<Ruleset, Error> {
        let is_known = |name: &String| rules.options.iter().any(|it| it.name.text == *name);
        rules.with_options(self.options.iter().filter(|it| is_known(it.0)))
    }
}

fn checked(given: &Given) -> Value {
    let written = Ruleset::parse(&given.rules);
    let rules = written.clone().and_then(|rules| given.set(&rules));
    let loads = rules.is_ok();
    let checkup = rules.map_or_else(Checkup::from, |rules| check(&rules, None, 1));
    let options = written.ok().map(|rules| {
        let options = rules.options.iter().map(|it| {
            let values = match &it.allowed {
                Allowed::Among(values) => {
                    Some(values.iter().map(ToString::to_string).collect::<Vec<_>>())
                }
                Allowed::Between(..) => None,
            };
            json!({ "name": it.name.text, "usual": it.value.to_string(), "values": values })
        });
        options.collect::<Vec<_>>()
    });
    let findings = checkup.findings.iter().map(|finding| {
        let mut json = finding_json(finding);
        json["is_here"] = (json["file"] == UNNAMED).into();
        json
    });
    json!({
        "loads": loads, "summary": checkup.to_string(), "options": options,
        "findings": findings.collect::<Vec<_>>(),
    })
}

#[derive(Deserialize)]
struct Account {
    account: String,
    #[serde(default)]
    claims: String,
}

fn verified(rules: &Ruleset, given: &Account) -> Result<Markup, Error> {
    let read = |name, text: &str| {
        let text = read_text(text.as_bytes(), limits::DESCRIPTION_BYTES);
        text.map(|text| Source::new(name, text)).map_err(|error| unreadable(name, &error))
    };
    let (description, claims) =
        (&read("the account", &given.account)?, read("the claims", &given.claims)?);
    let claims = Some(&claims).filter(|it| !it.text.trim().is_empty());
    let inputs = Inputs { description, claims, section: None };
    Ok(pages::verification::report(&verify::report(rules, &inputs, 1, true)?, &inputs, false))
}

#[derive(Deserialize)]
struct Records {
    record: String,
    #[serde(default)]
    notation: String,
    #[serde(default)]
    play_on: bool,
}

fn replayed(rules: &Ruleset, given: &Records) -> Result<Markup, Error> {
    let notation = Notation::named(&given.notation);
    let mut manner = ReplayOptions { notation, plays_on: given.play_on, proven: None };
    let mut gallery = ReplayPage::default();
    let mut transcripts = Transcripts::new("the record", given.record.as_bytes())?;
    for (transcript, number) in transcripts.by_ref().zip(1..) {
        let title = format!("Game {number}");
        let replayed = transcript.and_then(|transcript| {
            let replay =
                transcript.replay(&transcript.options_applied(rules, |_| false)?, &mut manner)?;
            gallery.add(
                &title,
                &transcript,
                &replay,
                transcript.corrections(&replay.reading).as_ref(),
            );
            Ok(())
        });
        replayed.unwrap_or_else(|problem| gallery.refuse(&title, &problem.into()));
    }
    gallery.warn(transcripts.warnings());
    Ok(gallery.report())
}

#[derive(Deserialize)]
struct SelfPlay {
    games: String,
    south: String,
    north: String,
    random_plies: String,
    #[serde(default)]
    sweep: String,
}

fn simulated(rules: &Ruleset, given: &SelfPlay) -> Result<Markup, Error> {
    let games = given.games.trim().parse().ok().filter(|games| (1..=1 << 40).contains(games));
    let player = |text: &str| text.parse().map_err(|why: String| Problem::new(why));
    let simulation = Simulation {
        games: games
            .ok_or_else(|| Problem::new("the number of games must be a whole number from 1"))?,
        seed: 1,
        players: [player(&given.south)?, player(&given.north)?],
        random_plies: given
            .random_plies
            .trim()
            .parse()
            .map_err(|_| Problem::new("the number of random plies must be a whole number"))?,
        most_plies: USUAL_PLIES,
        most_laps: USUAL_LAPS,
    };
    let sweeps: Vec<_> = given.sweep.split_whitespace().map(String::from).collect();
    let run = |combination: Combination| {
        let totals = simulate(&Game::new(&combination.rules), &simulation, None, &Unwatched)?;
        Ok((combination, totals))
    };
    let runs =
        combinations(rules, &sweeps)?.into_iter().map(run).collect::<Result<Vec<_>, Problem>>()?;
    Ok(pages::simulation::report(rules, &simulation, &runs))
}
