//! Games as PlayStrategy exports them in JSON. The form is that of `GameApiV2` in its source.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::record::Stated;
use super::sheet::{Sheet, place, short, span, word};
use super::{movetext, tags};
use crate::board::Player;
use crate::diagnostic::Mistake;
use crate::syntax::ast::Word;

/// Its other keys say nothing of the play.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Game<'a> {
    id: &'a str,
    variant: &'a str,
    status: &'a str,
    moves: Option<&'a str>,
    initial_fen: Option<&'a str>,
    winner: Option<&'a str>,
    players: Option<&'a RawValue>,
}

pub(super) fn is_game(text: &str) -> bool {
    serde_json::from_str::<Game>(text).is_ok()
}

pub(super) fn read(text: &str, sheet: &mut Sheet) -> Result<(), Mistake> {
    let whole = span(0..text.len());
    let game: Game =
        serde_json::from_str(text).map_err(|it| Mistake::new(whole, it.to_string()))?;
    let place = |part| place(text, part);
    let moves = game
        .moves
        .ok_or_else(|| Mistake::new(whole, "this game was exported without its moves"))?;
    for (name, value) in [("Id", game.id), ("Variant", game.variant), ("Termination", game.status)]
    {
        tags::add(name, word(text, place(value)), sheet)?;
    }
    if let Some(raw) = game.players.map(RawValue::get) {
        let players: Value = serde_json::from_str(short(raw, whole)?).unwrap_or_default();
        for (tag, key) in [("South", "p1"), ("North", "p2")] {
            let name = players[key]["user"]["name"].as_str().unwrap_or_default();
            tags::add(tag, Word { text: name.into(), span: span(place(raw)) }, sheet)?;
        }
    }
    if let Some(start) = game.initial_fen {
        sheet.add_position(start, span(place(start)))?;
    }
    movetext::scan_cell(text, place(moves), sheet)?;

    let side = |name| match name {
        "p1" => Ok(Player::South),
        "p2" => Ok(Player::North),
        _ => Err(Mistake::new(span(place(name)), "the winner is `p1` or `p2`")),
    };
    // Every other status is that of a game which the players or the clock ended, or nobody has.
    let (winner, is_by_rules) = (game.winner.map(side).transpose()?, game.status == "variantEnd");
    let has_result = winner.is_some() || is_by_rules || game.status == "draw";
    let at = span(place(game.winner.unwrap_or(game.status)));
    sheet.add_result(is_by_rules.then_some(Stated::Ended), at)?;
    sheet.add_result(has_result.then_some(Stated::Winner(winner)), at)
}
