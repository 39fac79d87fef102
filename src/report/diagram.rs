//! A position drawn in text, as South sees it.

use crate::board::{ByPlayer, Cell, Player};
use crate::engine::{Game, Move, notation};
use crate::text::words::capitalised;

/// The board, with each line indented by `margin`.
pub(crate) fn board(game: &Game, margin: &str) -> String {
    let (program, now) = (game.program(), &game.now);
    let (table, grid) = (&program.table, program.table.grid);
    let text = |pit| {
        if table.tracks.pits.contains(pit) { notation::pit_text(now, pit) } else { ".".into() }
    };
    let width = (0..grid.pits() as u8).map(|pit| text(Cell(pit)).len()).fold(2, usize::max) + 1;
    let line = |lead: char, row: usize, cell: &dyn Fn(Cell) -> String| {
        let lead = if grid.is_lettered() { String::new() } else { format!("{lead} ") };
        let cells =
            grid.row(Player::South, row).into_iter().map(|pit| format!("{:>width$}", cell(pit)));
        format!("{margin}{lead}{}", cells.collect::<String>())
    };
    let label =
        |pit| if grid.is_lettered() { grid.name(pit) } else { grid.number(pit).to_string() };
    let holdings = |player: Player| {
        let reserve = now.at(Cell::reserve(player));
        let reserve = if reserve > 0 { format!(", reserve {reserve}") } else { String::new() };
        format!("   {player}'s store {}{reserve}", game.store(player))
    };

    let mut lines = Vec::new();
    lines.extend((grid.rows > 1).then(|| line(' ', grid.rows - 1, &label)));
    for row in (0..grid.rows).rev() {
        let mut drawn = line(grid.row_letter(row), row, &text);
        if row == 0 {
            drawn += &holdings(Player::South);
        }
        if row == grid.rows - 1 && !table.solitaire {
            drawn += &holdings(Player::North);
        }
        lines.push(drawn);
    }
    lines.push(line(' ', 0, &label));
    let mut extras = notation::extras(program, now);
    extras.retain(|extra| !extra.contains(".reserve="));
    lines.extend((!extras.is_empty()).then(|| format!("{margin} ({})", extras.join(" "))));
    lines.join("\n") + "\n"
}

/// Of a ply that is about to be played.
pub(crate) fn ply_heading(game: &Game, ply: &Move) -> String {
    format!("{}. {} plays {}", game.plies() + 1, game.mover(), game.notation(ply))
}

/// Who is to move, or how the game ended.
pub(crate) fn standing(game: &Game) -> String {
    match game.outcome() {
        None => format!("{} to move", game.mover()),
        Some(outcome)
            if outcome.is_result()
                && game.scores() != ByPlayer::all(0)
                && !game.program().table.solitaire =>
        {
            format!("{}, {}", capitalised(&outcome.to_string()), game.scores())
        }
        Some(outcome) => capitalised(&outcome.to_string()),
    }
}

/// The board, its text, and the legal moves or the outcome.
pub(crate) fn position(game: &Game, margin: &str) -> String {
    let moves =
        game.outcome().map_or(format!("; legal moves: {}", game.legal_text()), |_| ".".into());
    let summary = crate::text::words::wrapped(margin, &format!("{}{moves}", standing(game)));
    format!("{}{margin}Position: {}\n{summary}", board(game, margin), game.position())
}
