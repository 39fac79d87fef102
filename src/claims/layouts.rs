//! Set-ups that the players make themselves, a heap a ply.

use super::cases::PLY_STEPS;
use super::ply::Ply;
use crate::board::{Cell, PitSet, Player};
use crate::engine::event::Unobserved;
use crate::engine::position::Position;
use crate::engine::{Game, Move};
use crate::program::{Ruleset, Type};

/// Plies that are played in one inquiry. Each may list thousands of moves.
const PLIES: usize = 200;

fn names(played: &Move, pit: Cell) -> bool {
    played.answers.iter().any(|it| it.kind == Type::Pit && it.value == i32::from(pit.0))
}

/// Whether a player's first turn can put seeds in any of these pits, without sowing.
pub(super) fn lays_out(rules: &Ruleset, player: Player, pits: Option<PitSet>) -> bool {
    let mut game = Game::begin(rules, None, PLY_STEPS, &mut Unobserved);
    while game.outcome().is_none() && game.mover() != player && game.plies() < PLIES {
        game.play_nth(game.legal_moves().len() - 1, &mut Unobserved);
    }
    let moves = game.legal_moves();
    let can_fill = |pit: Cell| {
        // The largest heaps leave the fewest moves to list.
        let naming = (0..moves.len()).rev().filter(|&it| names(&moves[it], pit));
        let tried = naming.take(1).chain((0..moves.len()).take(PLIES));
        tried.map_while(|it| Ply::play(&game, it)).any(|ply| ply.laid_out().any(|it| it == pit))
    };
    let pits = pits.unwrap_or(game.now.sides[player]);
    game.mover() == player && moves.len() > 1 && pits.iter().all(can_fill)
}

/// Whether the players can lay out this board; `None` if the search was given up.
pub(super) fn can_lay_out(rules: &Ruleset, wanted: &Position) -> Option<bool> {
    let start = Game::begin(rules, None, PLY_STEPS, &mut Unobserved);
    let pits = rules.program.table.tracks.pits;
    let (mut waiting, mut seen, mut plies) = (vec![(start, 0)], Vec::new(), 0);
    while let Some((game, from)) = waiting.pop() {
        let lack = |game: &Game, pit| i32::from(wanted.at(pit)) - i32::from(game.now.at(pit));
        let moves = game.legal_moves();
        if pits.iter().all(|pit| lack(&game, pit) == 0) {
            if moves.iter().any(|it| it.origin().is_some()) {
                return Some(true);
            }
            continue;
        }
        // A heap is put down whole, so each number that is asked for is what some pit lacks.
        let may_fit = |played: &Move| {
            let named: Vec<_> = pits.iter().filter(|&pit| names(played, pit)).collect();
            let lacks = |seeds| {
                let mut open = pits.iter().filter(|pit| named.is_empty() || named.contains(pit));
                open.any(|pit| lack(&game, pit) == seeds)
            };
            let mut heaps = played.answers.iter().filter(|it| it.kind == Type::Number);
            played.origin().is_none() && heaps.all(|it| lacks(it.value))
        };
        let Some(index) = (from..moves.len()).find(|&it| may_fit(&moves[it])) else { continue };
        plies += 1;
        let ply = Ply::play(&game, index).filter(|_| plies <= PLIES)?;
        waiting.push((game, index + 1));
        let is_nearer = ply.laps() == 0 && pits.iter().all(|pit| lack(&ply.after, pit) >= 0);
        if is_nearer && !seen.contains(&ply.after.now) {
            seen.push(ply.after.now);
            waiting.push((ply.after, 0));
        }
    }
    Some(false)
}
