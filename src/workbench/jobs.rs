//! The work that the page asks for: JSON in, JSON out, and no file read or written.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sowlang::{
    Account, Checkup, Error, Game, Notation, Problem, ReplayOptions, Replayer, Ruleset, Session,
    Simulation, Start, Strategy,
};

pub(crate) const NAMES: [&str; 9] =
    ["games", "check", "play", "think", "example", "explain", "verify", "replay", "simulate"];
const THINKING: Duration = Duration::from_secs(2);

/// All that any job may be given. Each reads only its own part.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    rules: String,
    options: BTreeMap<String, String>,

    /// A position, or nothing for the ruleset's own start.
    start: String,
    /// It has just been typed, so it is refused if it is wrong.
    is_new: bool,
    moves: Vec<String>,
    /// A further move, which may still lack some of its choices.
    begun: String,
    player: String,

    account: String,
    claims: String,

    record: String,
    notation: String,
    play_on: bool,

    games: String,
    south: String,
    north: String,
    random_plies: String,
    sweep: String,
}

pub(crate) fn run(name: &str, body: &[u8]) -> Result<Value, Error> {
    if name == "games" {
        return Ok(json!(sowlang::list(&[])?));
    }
    let request: Request = request(body)?;
    let written = Ruleset::parse(&request.rules);
    // An option that has been edited out of the rules takes its setting with it.
    let set = |rules: Ruleset| {
        rules.with_options(request.options.iter().filter(|it| rules.has_option(it.0)))
    };
    let rules = written.clone().and_then(set);
    Ok(match name {
        "check" => {
            let loads = rules.is_ok();
            let checkup = rules.map_or_else(Checkup::from, |rules| sowlang::check(&rules, None, 1));
            let options = written.ok().map(|it| it.options());
            json!({ "loads": loads, "summary": checkup.to_string().trim_end(), "checkup": checkup, "options": options })
        }
        "play" => {
            let (mut session, refusal) = request.session(&rules?)?;
            let is_made = session.go_on_from(&request.begun) == Some(true);
            let mut view = json!(session.view(is_made));
            (view["is_made"], view["refusal"]) =
                (json!(is_made), json!(refusal.filter(|_| !is_made)));
            view
        }
        "think" => {
            let strategy = Strategy::of_strength(&request.player).map_err(Problem::new)?;
            json!(request.session(&rules?)?.0.think(strategy, THINKING))
        }
        "example" => request.session(&rules?)?.0.example()?.into(),
        "explain" => sowlang::explain(&rules?).html().into(),
        "verify" => request.verified(&rules?)?.into(),
        "replay" => request.replayed(rules?)?.into(),
        _ => request.simulated(&rules?)?.into(),
    })
}

pub(super) fn request<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(body).map_err(|error| {
        let reason: String = error.to_string().chars().take(200).collect();
        Problem::new(format!("the request cannot be read: {reason}"))
    })
}

pub(crate) fn problems_json(error: &Error) -> Value {
    json!({ "problems": error })
}

impl Request {
    /// The game on the board, played again under the rules as they now are, and why it stops short if it does.
    fn session(&self, rules: &Ruleset) -> Result<(Session, Option<String>), Error> {
        let mut start = Start::default();
        start.position = Some(self.start.trim().into()).filter(|it: &String| !it.is_empty());
        let mut session = match start.game(rules) {
            Err(error) if !self.is_new => {
                let refusal =
                    format!("The position that was set up no longer fits the rules: {error}.");
                return Ok((Session::new(Game::new(rules), None), Some(refusal)));
            }
            start => Session::new(start?, None),
        };
        let refusal = self.moves.iter().zip(1..).find_map(|(text, ply)| {
            let error = session.play(text).err()?;
            Some(format!("Ply {ply} cannot be played now: {error}. The board stops before it."))
        });
        Ok((session, refusal))
    }

    fn verified(&self, rules: &Ruleset) -> Result<String, Error> {
        let mut account = Account::read("the account", self.account.as_bytes())?;
        if !self.claims.trim().is_empty() {
            account = account.with_claims("the claims", self.claims.as_bytes())?;
        }
        Ok(sowlang::verify_account(rules, &account, Default::default())?.html())
    }

    fn replayed(&self, rules: Ruleset) -> Result<String, Error> {
        let mut options = ReplayOptions::default();
        (options.notation, options.plays_on) = (Notation::named(&self.notation), self.play_on);
        let mut replayer = Replayer::new(Some(rules), &[], options).drawing();
        sowlang::read_games("The record", Ok(self.record.as_bytes()), false)
            .for_each(|it| drop(replayer.replay(it)));
        replayer.require_evidence()?;
        Ok(replayer.html())
    }

    fn simulated(&self, rules: &Ruleset) -> Result<String, Error> {
        let games = self.games.trim().parse().ok().filter(|games| (1..=1 << 40).contains(games));
        let player = |text: &str| text.parse().map_err(|why: String| Problem::new(why));
        let random_plies = self.random_plies.trim().parse();
        let mut simulation = Simulation::default();
        simulation.games = games
            .ok_or_else(|| Problem::new("the number of games must be a whole number from 1"))?;
        simulation.players = [player(&self.south)?, player(&self.north)?];
        simulation.random_plies = random_plies
            .map_err(|_| Problem::new("the number of random plies must be a whole number"))?;
        simulation.sweep = self.sweep.split_whitespace().map(String::from).collect();
        Ok(sowlang::simulate(rules, &Start::default(), &simulation, None, &())?.html())
    }
}
