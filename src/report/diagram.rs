//! A position drawn in text, as South sees it.

use crate::board::{Cell, Player};
use crate::engine::{Game, Move, notation};
use crate::text::words::{capitalised, list};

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
        let reserve = grid.reserve(player).map_or(0, |it| now.at(it));
        let reserve = if reserve > 0 { format!(", reserve {reserve}") } else { String::new() };
        format!("   {player}'s store {}{reserve}", game.store(player))
    };

    let mut lines = Vec::new();
    lines.extend((grid.rows > 1).then(|| line(' ', grid.rows - 1, &label)));
    for row in (0..grid.rows).rev() {
        let mut drawn = line(grid.row_letter(row), row, &text);
        if row == 0 && grid.seats == 2 {
            drawn += &holdings(Player::South);
        }
        if row == grid.rows - 1 && table.players().len() == 2 {
            drawn += &holdings(Player::North);
        }
        lines.push(drawn);
    }
    lines.push(line(' ', 0, &label));
    for &player in table.players().iter().filter(|_| grid.seats > 2) {
        let pits = table.tracks.orders[player].iter().filter(|it| now.sides[player].contains(**it));
        let pits: String = pits.map(|&it| format!(" {}", grid.name(it))).collect();
        lines.push(format!(
            "{margin}{}, pits{}",
            &holdings(player)[2..],
            if pits.is_empty() { " none" } else { &pits }
        ));
    }
    for (kind, special) in (0..).zip(&program.kinds) {
        let places = now.specials(program).filter(|it| it.0 == kind).map(|it| grid.name(it.1));
        lines.push(format!(
            "{margin} {}: {}",
            capitalised(&special.name.replace('_', " ")),
            list(places, "and")
        ));
    }
    let mut extras = notation::extras(program, now);
    let is_special =
        |extra: &str| program.kinds.iter().any(|it| extra.starts_with(&format!("{}=", it.name)));
    extras.retain(|extra| !extra.contains(".reserve=") && !is_special(extra));
    lines.extend((!extras.is_empty()).then(|| format!("{margin} ({})", extras.join(" "))));
    lines.join("\n") + "\n"
}

/// Of a ply that is about to be played.
pub(crate) fn ply_heading(game: &Game, ply: &Move) -> String {
    format!("{}. {} plays {}", game.plies() + 1, game.mover(), game.notation(ply))
}

/// Who is to move, or how the game ended. The winner's score comes first.
pub(crate) fn standing(game: &Game) -> String {
    let scores = game.scores();
    let plain = match (game.outcome().and_then(|it| it.winner()), scores.seats()) {
        (Some(winner), 2) => format!("{} to {}", scores[winner], scores[winner.opponent()]),
        (None, 2) => format!("{} to {}", scores[Player::South], scores[Player::North]),
        _ => game
            .program()
            .table
            .players()
            .iter()
            .map(|&it| format!("{it} {}", scores[it]))
            .collect::<Vec<_>>()
            .join(", "),
    };
    standing_with(game, &plain)
}

/// The same with the scores in the order of the seats, to be read beside a record's result.
pub(crate) fn standing_as_recorded(game: &Game) -> String {
    standing_with(game, &game.scores().to_string())
}

fn standing_with(game: &Game, written: &str) -> String {
    let (program, scores) = (game.program(), game.scores());
    let Some(outcome) = game.outcome() else {
        return format!(
            "{} to move{}",
            game.mover(),
            if game.now.race.is_some() { " in the race" } else { "" }
        );
    };
    let said = capitalised(&outcome.to_string());
    if !outcome.is_result() || scores.iter().all(|&it| it == 0) || program.table.solitaire {
        return said;
    }
    let is_tie_broken = !program.decision.tie_breaks.is_empty() && scores.leader().is_none();
    let said =
        if is_tie_broken && outcome.winner().is_some() { said + " on level scores" } else { said };
    match (&program.decision.match_score, outcome.winner()) {
        (Some((_, Some(unit))), Some(winner))
            if scores.seats() == 2 && scores.leader() == Some(winner) =>
        {
            let unit = unit.strip_suffix('s').filter(|_| scores[winner] == 1).unwrap_or(unit);
            format!("{said} by {} {unit} to {}", scores[winner], scores[winner.opponent()])
        }
        (Some((_, unit)), _) => {
            format!("{said}, {written} in {}", unit.as_deref().unwrap_or("the match"))
        }
        (None, _) => format!("{said}, {written}"),
    }
}

/// The board, its text, and the legal moves or the outcome.
pub(crate) fn position(game: &Game, margin: &str) -> String {
    let moves =
        game.outcome().map_or(format!("; legal moves: {}", game.legal_text()), |_| ".".into());
    let summary = crate::text::words::wrapped(margin, &format!("{}{moves}", standing(game)));
    format!("{}{margin}Position: {}\n{summary}", board(game, margin), game.position())
}
