//! Recorded games: replaying them, finding their rules, and correcting a slip.

use serde::Deserialize;
use serde_json::json;

use super::Answer;
use super::rules::Rules;
use crate::analysis::progress::Progress;
use crate::diagnostic::{Error, Problem, Status};
use crate::jobs::Report;
use crate::jobs::identify::{IdentifyOptions, identify};
use crate::jobs::replay::{RecordedGame, Replayed, Replayer, read_games};
use crate::limits::REQUEST_BYTES;
use crate::records::notation::Notation;
use crate::records::replaying::ReplayOptions;
use crate::text::decode::read_text;

/// Which rules a record is held against.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Under {
    /// Those that it names. If it names none, its game is looked for.
    #[default]
    NamedOrFound,
    NamedOrGiven,
    Given,
    Found,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    #[serde(flatten)]
    rules: Rules,
    under: Under,
    /// They overrule the record's own.
    settings: Vec<(String, String)>,
    name: String,
    text: String,
    notation: String,
    play_on: bool,
    game_per_line: bool,
    /// The number of a game from 1, and that of its correction from 0.
    correction: (usize, usize),
}

impl Request {
    fn games<'a>(&self, text: &'a str) -> impl Iterator<Item = RecordedGame> + use<'a> {
        read_games(&self.name, Ok(text.as_bytes()), self.game_per_line)
    }

    fn manner(&self) -> ReplayOptions {
        ReplayOptions {
            notation: Notation::named(&self.notation),
            plays_on: self.play_on,
            ..ReplayOptions::default()
        }
    }

    fn replayer(&self) -> Result<Replayer, Error> {
        let replayer = Replayer::new(Some(self.rules.load()?), &self.settings, self.manner());
        Ok(if self.under == Under::Given { replayer } else { replayer.heeding_names() })
    }

    /// The game that is to be corrected. Earlier ones may settle its notation.
    fn replayed(&self, text: &str) -> Result<Option<Replayed>, Error> {
        let (mut replayer, number) = (self.replayer()?, self.correction.0);
        Ok(self.games(text).take(number).map(|it| replayer.replay(it)).last())
    }
}

pub(super) fn replay(request: &Request, progress: &dyn Progress) -> Answer {
    let games: Vec<_> = request.games(&request.text).collect();
    let is_named = games.iter().all(RecordedGame::names_its_game);
    if request.under == Under::Found || request.under == Under::NamedOrFound && !is_named {
        let options = IdentifyOptions { replaying: request.manner(), ..IdentifyOptions::default() };
        return Ok(json!({ "page": identify(games.into_iter(), &options, progress)?.page }));
    }
    let mut replayer = request.replayer()?.drawing();
    progress.expect(games.len() as u64);
    for game in games {
        replayer.replay(game);
        progress.advance(1);
    }
    replayer.require_evidence()?;
    Ok(json!({ "page": replayer.page() }))
}

/// The record's text with a correction made, once a replay has shown that it then agrees.
pub(super) fn correct(request: &Request) -> Answer {
    let text = read_text(request.text.as_bytes(), REQUEST_BYTES)
        .map_err(|it| Problem::unreadable(&request.name, &it))?;
    let found = request.replayed(&text)?.and_then(|it| it.corrected(&text, request.correction.1));
    let (said, plies, versions) =
        found.ok_or_else(|| Problem::new("the record has no such correction now"))?;
    let games = request.games(&text).count();
    for version in versions.into_iter().filter(|it| request.games(it).count() == games) {
        let is_mended = |it: Replayed| {
            it.status() == Status::Agrees && it.replay().is_ok_and(|it| it.game().plies() == plies)
        };
        if request.replayed(&version)?.is_some_and(is_mended) {
            return Ok(json!({ "text": version, "said": said }));
        }
    }
    let problem = Problem::new(
        "this correction cannot be written into a record that is laid out as this one is",
    );
    Err(problem.with_help(format!("change its text yourself: {said}")).into())
}
