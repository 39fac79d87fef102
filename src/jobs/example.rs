//! The move just played, as a worked example.

use crate::board::Cell;
use crate::diagnostic::Problem;
use crate::engine::{Game, Move, Outcome};
use crate::text::words::quote;

const MOVES_A_LINE: usize = 20;

/// `before` and `after` are the game on each side of the last of the `moves` from `start`.
pub(super) fn write(
    start: &Game,
    moves: &[Move],
    before: &Game,
    after: &Game,
) -> Result<String, Problem> {
    let ending = match after.outcome() {
        None => format!("{} to move", after.mover().word()),
        Some(Outcome::Won(player)) => format!("{} wins", player.word()),
        Some(gap @ (Outcome::Unsettled(_) | Outcome::CutOff)) => {
            return Err(Problem::new(format!("this move makes no example, since {gap}")));
        }
        Some(outcome) => outcome.keyword().into(),
    };
    let last = &moves[moves.len() - 1..];
    // A rule about repetition needs the moves that led here too.
    let alone = Game::from_position(&after.rules, &before.position()).and_then(|mut game| {
        game.play(&last[0])?;
        Ok(game.now == after.now && game.outcome() == after.outcome())
    });
    let (from, played) = if alone == Ok(true) { (before, last) } else { (start, moves) };
    let title = format!("{} plays {}", before.mover(), before.notation(&last[0]));
    let mut lines = vec![format!("example {}", quote(&title))];
    lines.extend(
        after.rules.changed_options().iter().map(|it| format!("with {}", it.replace('=', " = "))),
    );
    lines.push(format!("from {}", from.position()));
    for some in played.chunks(MOVES_A_LINE) {
        let names: Vec<_> = some.iter().map(|ply| after.notation(ply)).collect();
        lines.push(format!("play {}", names.join(" ")));
    }
    // An endless relay leaves the board at no lap in particular.
    let is_settled =
        after.now.at(Cell::HAND) == 0 && !matches!(after.outcome(), Some(Outcome::Endless { .. }));
    lines.extend(is_settled.then(|| format!("expect {}", after.position())));
    lines.push(format!("expect {ending}"));
    Ok(lines.join("\n  ") + "\n")
}

#[cfg(test)]
mod tests {
    use crate::analysis::examples;
    use crate::catalogue::{built_in, catalogue};
    use crate::engine::event::Unobserved;
    use crate::{Game, Ruleset};

    /// Plays `pick` until the end or for so many plies, and gives the last ply's example once it has held.
    fn tried(name: &str, start: &Game, plies: usize, pick: impl Fn(&Game) -> usize) -> String {
        let (mut game, mut before, mut moves) = (start.clone(), start.clone(), Vec::new());
        while game.outcome().is_none() && moves.len() < plies {
            before = game.clone();
            moves.push(game.legal_moves()[pick(&game)].clone());
            game.play(moves.last().unwrap()).unwrap();
        }
        let example = super::write(start, &moves, &before, &game).unwrap();
        let rules =
            Ruleset::parse(&format!("{}\n{example}", built_in(name).unwrap().text)).unwrap();
        let added = rules.model.examples.last().unwrap();
        assert!(examples::run(&rules, added, &mut Unobserved).is_ok(), "{name}:\n{example}");
        example
    }

    #[test]
    fn a_move_of_any_game_makes_an_example_that_holds() {
        for name in catalogue() {
            let start = Game::new(&Ruleset::load(name).unwrap());
            for plies in [1, 7, 30] {
                tried(name, &start, plies, |game| game.plies() * 7 % game.legal_moves().len());
            }
        }
    }

    #[test]
    fn an_ending_by_repetition_keeps_its_moves_and_a_changed_option_is_stated() {
        let rules =
            Ruleset::load("uril").unwrap().with_options([("repetition", "second")]).unwrap();
        let start = Game::from_position(&rules, "0-0-0-0-0-1-0-0-0-0-0-1-24-22-S").unwrap();
        let example = tried("uril", &start, 100, |_| 0);
        assert!(example.contains("with repetition = second\n"), "{example}");
        assert!(example.contains("play F f A a B b C c D d E e\n"), "{example}");
    }
}
