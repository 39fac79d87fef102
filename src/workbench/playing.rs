//! The game on the workbench's board, played again from its start under the rules as they now are.

use std::time::Duration;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::Deserialize;
use serde_json::{Value, json};

use super::example;
use crate::analysis::choosing::{Choosing, choose};
use crate::analysis::players::{Strategy, fresh_seed};
use crate::board::{Cell, Player};
use crate::diagnostic::{Error, Problem};
use crate::engine::{Game, Move, notation};
use crate::program::Ruleset;
use crate::records::{positions, writing};
use crate::report::diagram;
use crate::report::drawing::animation::Animation;
use crate::report::drawing::board::Board;

const THINKING: Duration = Duration::from_secs(2);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Table {
    /// A position, or nothing for the ruleset's own start.
    start: String,
    /// It has just been typed, so it is refused if it is wrong.
    is_new: bool,
    moves: Vec<String>,
    /// A further move, which may still lack some of its choices.
    begun: String,
    player: String,
}

struct Played {
    start: Game,
    game: Game,
    moves: Vec<Move>,
    /// The last ply, and who made it.
    last: Option<(Player, Animation)>,
    is_swapped: bool,
    /// Why the moves could be followed no further.
    refusal: Option<String>,
}

impl Played {
    fn new(rules: &Ruleset, table: &Table) -> Result<Played, Error> {
        let start = match table.start.trim() {
            "" => Ok(Game::new(rules)),
            position => Game::from_position(rules, &positions::own(position)),
        };
        let start = match start {
            Err(error) if !table.is_new => {
                let refusal =
                    format!("The position that was set up no longer fits the rules: {error}.");
                return Ok(Played {
                    refusal: Some(refusal),
                    ..Played::new(rules, &Table::default())?
                });
            }
            start => start?,
        };
        let mut played = Played {
            game: start.clone(),
            start,
            moves: Vec::new(),
            last: None,
            is_swapped: false,
            refusal: None,
        };
        for text in &table.moves {
            let found = played.game.find_move(text);
            match found.map(|ply| played.game.index_of(&ply)) {
                Ok(index) => played.play(index.unwrap_or_default()),
                Err(error) => {
                    played.refusal = Some(format!(
                        "Ply {} cannot be played now: {error}. The board stops before it.",
                        played.moves.len() + 1
                    ));
                    break;
                }
            }
        }
        Ok(played)
    }

    fn play(&mut self, ply: usize) {
        self.moves.push(self.game.legal_moves()[ply].clone());
        let (mover, animation) = (self.game.mover(), Animation::play(&mut self.game, ply));
        self.is_swapped ^= animation.swaps_seats;
        self.last = Some((mover, animation));
    }
}

pub(super) fn view(rules: &Ruleset, table: &Table) -> Result<Value, Error> {
    let mut played = Played::new(rules, table)?;
    let random = &mut Pcg64Mcg::seed_from_u64(fresh_seed());
    let mut choice = choose(&played.game, &table.begun, usize::MAX, random);
    let is_made = matches!(choice, Some(Choosing::Done(_)));
    if let Some(Choosing::Done(ply)) = choice {
        played.play(ply);
        choice = None;
    }
    let Played { start, game, moves, last, is_swapped, refusal } = played;
    let asks = match choice.or_else(|| choose(&game, "", 0, random)) {
        Some(Choosing::Asks { begun, question, answers }) => {
            json!({ "begun": begun, "question": question, "answers": answers })
        }
        _ => Value::Null,
    };
    let board = Board::new(&rules.program);
    let names: Vec<_> = moves.iter().map(|ply| game.notation(ply)).collect();
    let (heading, animation) = match (last, names.last()) {
        (Some((mover, animation)), Some(name)) => {
            (format!("{}. {mover} plays {name}", names.len()), animation)
        }
        _ => ("At the start".into(), Animation::still(&game)),
    };
    let laps = animation.laps.iter().map(|(scene, _)| board.svg(scene).into_string());
    Ok(json!({
        "board": board.svg(&animation.scene).into_string(), "key": board.key().into_string(),
        "laps": laps.filter(|_| is_made).collect::<Vec<_>>(),
        "heading": heading, "told": animation.told, "standing": diagram::standing(&game),
        "position": game.position(), "moves": names, "is_made": is_made,
        "refusal": refusal.filter(|_| !is_made), "is_swapped": is_swapped,
        "start": if start.now == Game::new(rules).now { String::new() } else { start.position() },
        "asks": asks, "record": writing::ogn(&start, &moves, &Default::default()), "setup": setup(&game),
        // The person who began on this side is to move.
        "seat": if (game.mover() == Player::South) != is_swapped { "south" } else { "north" },
    }))
}

/// A position in pieces: the pits as South sees them, each with its place in the position's text.
fn setup(game: &Game) -> Value {
    let (program, grid) = (game.program(), game.program().table.grid);
    let order: Vec<Cell> = grid.named_rows().into_iter().flatten().collect();
    let pit = |pit: Cell| {
        json!({
            "name": grid.name(pit), "holds": notation::pit_text(&game.now, pit),
            "place": order.iter().position(|it| *it == pit), "is_gap": !program.table.tracks.pits.contains(pit),
        })
    };
    let row = |row| grid.row(Player::South, row).into_iter().map(pit).collect::<Vec<_>>();
    // Counts that differ from the start would stand for empty reserves.
    let mut extras = notation::extras(program, &game.now);
    extras.retain(|it| !it.contains(".reserve="));
    let reserve =
        |it: &Player| format!("{}.reserve={}", it.word(), game.now.at(Cell::reserve(*it)));
    extras.extend(Player::BOTH.iter().filter(|_| program.uses.reserves).map(reserve));
    json!({
        "rows": (0..grid.rows).rev().map(row).collect::<Vec<_>>(), "stores": game.stores(),
        "mover": game.mover().index(), "extras": extras.join(" "),
    })
}

/// The move that the computer would make; null if the game is over.
pub(super) fn think(rules: &Ruleset, table: &Table) -> Result<Value, Error> {
    let strategy = Strategy::of_strength(&table.player).map_err(Problem::new)?;
    let Played { game, .. } = Played::new(rules, table)?;
    let ply = strategy.pick(&game, THINKING, &mut Pcg64Mcg::seed_from_u64(fresh_seed()));
    Ok(json!(ply.map(|ply| game.notation(&game.legal_moves()[ply]))))
}

pub(super) fn example(rules: &Ruleset, table: &Table) -> Result<Value, Error> {
    let Played { start, game, moves, .. } = Played::new(rules, table)?;
    let (_, earlier) = moves.split_last().ok_or_else(|| Problem::new("play a move first"))?;
    let mut before = start.clone();
    earlier.iter().try_for_each(|ply| before.play(ply))?;
    Ok(example::write(&start, &moves, &before, &game)?.into())
}
