//! The game on the board. The page sends all its moves each time, so an edit to the rules shows at once.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Answer;
use super::rules::Rules;
use crate::analysis::players::Strategy;
use crate::board::{ByPlayer, Cell, Player};
use crate::diagnostic::{Error, Problem};
use crate::engine::{Game, notation};
use crate::jobs::play::Session;
use crate::jobs::show::Start;
use crate::records::writing::Form;
use crate::report::drawing::board::Board;
use crate::text::words::count;

const THINKING: Duration = Duration::from_secs(2);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    #[serde(flatten)]
    rules: Rules,
    /// A position, or nothing for the ruleset's own start.
    start: String,
    /// It has just been typed, so it is refused if it is wrong.
    is_new: bool,
    /// With any that were taken back.
    moves: Vec<String>,
    /// How many of them are on the board.
    plies: usize,
    /// A further move, which may still lack some of its choices.
    begun: String,
    /// The computer's strength.
    player: String,
}

impl Request {
    /// The game on the board under the rules as they now are, and why it stops short if it does.
    fn session(&self) -> Result<(Session, Option<String>), Error> {
        let rules = self.rules.load()?;
        let position = Some(self.start.trim().into()).filter(|it: &String| !it.is_empty());
        match (Start { position, moves: String::new() }).game(&rules) {
            Err(error) if !self.is_new => {
                let refusal =
                    format!("The position that was set up no longer fits the rules: {error}.");
                Ok((Session::new(Game::new(&rules), None), Some(refusal)))
            }
            start => Ok(played(start?, &self.moves[..self.plies.min(self.moves.len())])),
        }
    }
}

fn played(start: Game, moves: &[String]) -> (Session, Option<String>) {
    let mut session = Session::new(start, None);
    let refusal = moves.iter().zip(1..).find_map(|(text, ply)| {
        let error = session.play(text).err()?;
        Some(format!("Ply {ply} cannot be played now: {error}. The board stops before it."))
    });
    (session, refusal)
}

pub(super) fn think(request: &Request) -> Answer {
    let strategy = Strategy::of_strength(&request.player).map_err(Problem::new)?;
    Ok(json!(request.session()?.0.think(strategy, THINKING)))
}

pub(super) fn example(request: &Request) -> Answer {
    Ok(request.session()?.0.example()?.into())
}

pub(super) fn play(request: &Request) -> Answer {
    let (mut session, refusal) = request.session()?;
    let is_made = session.go_on_from(&request.begun) == Some(true);
    let (mut view, made) = (view(&mut session), session.moves());
    // A move that was taken back and is made again keeps those that followed it.
    let has_more =
        request.moves.starts_with(&made) && request.moves.len() > made.len() && refusal.is_none();
    let whole = if has_more { played(session.start.clone(), &request.moves).0 } else { session };
    let line = whole
        .moves()
        .into_iter()
        .zip(&whole.people)
        .map(|(name, person)| json!({ "name": name, "seat": person.word() }));
    view["line"] = line.collect();
    view["plies"] = made.len().into();
    view["is_made"] = is_made.into();
    view["refusal"] = json!(refusal.filter(|_| !is_made));
    Ok(view)
}

fn view(session: &mut Session) -> Value {
    let (asks, midway) = (session.question(), session.in_mid_move());
    let Session { start, game, last, .. } = &*session;
    let (board, animation) = (Board::new(game.program()), midway.as_ref().unwrap_or(&last.1));
    let laps = animation
        .laps
        .iter()
        .map(|(scene, told)| json!({ "board": board.svg(scene).into_string(), "told": told }));
    let (heading, standing) = match asks.as_ref().filter(|_| midway.is_some()) {
        None => (last.0.clone(), session.standing()),
        Some(asks) => (
            format!("{}. {} is playing {}", game.plies() + 1, game.mover(), asks.begun),
            match animation.scene.position.at(Cell::HAND) {
                0 => "The move waits for a choice".into(),
                seeds => {
                    format!("The move waits for a choice, with {} in hand", count(seeds, "seed"))
                }
            },
        ),
    };
    json!({
        "board": board.svg(&animation.scene).into_string(),
        "key": board.key().into_string(),
        "laps": Vec::from_iter(laps),
        "all_laps": animation.all_laps,
        "heading": heading,
        "told": animation.told,
        "standing": standing,
        "position": game.position(),
        "start": if start.now == Game::new(&game.rules).now { String::new() } else { start.position() },
        "is_swapped": session.is_swapped,
        "seat": session.person_to_move().word(),
        "asks": asks,
        "record": session.record(Form::Ogn).unwrap_or_default(),
        "setup": setup(game),
    })
}

/// A position in pieces to edit.
#[derive(Serialize)]
struct Setup {
    /// As South sees them.
    rows: Vec<Vec<Pit>>,
    stores: ByPlayer<u32>,
    /// None in a game without them.
    reserves: Vec<u16>,
    mover: usize,
    extras: String,
}

#[derive(Serialize)]
struct Pit {
    name: String,
    holds: String,
    /// In the position's text.
    place: Option<usize>,
    is_gap: bool,
}

fn setup(game: &Game) -> Setup {
    let (program, grid) = (game.program(), game.program().table.grid);
    let order: Vec<Cell> = grid.named_rows().into_iter().flatten().collect();
    let pit = |pit: Cell| Pit {
        name: grid.name(pit),
        holds: notation::pit_text(&game.now, pit),
        place: order.iter().position(|it| *it == pit),
        is_gap: !program.table.tracks.pits.contains(pit),
    };
    let row = |row| grid.row(Player::South, row).into_iter().map(pit).collect();
    let mut extras = notation::extras(program, &game.now);
    extras.retain(|it| !it.contains(".reserve="));
    let reserves = Player::PAIR
        .into_iter()
        .filter(|_| program.uses.reserves)
        .filter_map(|it| grid.reserve(it));
    let reserves = reserves.map(|it| game.now.at(it)).collect();
    let rows = (0..grid.rows).rev().map(row).collect();
    Setup {
        rows,
        stores: game.stores(),
        reserves,
        mover: game.mover().index(),
        extras: extras.join(" "),
    }
}
