//! Every game that a simulation saves replays. SOW_FUZZ sets the number of generated rulesets.

use super::simulate::{Simulation, replayable, simulate};
use crate::board::Player;
use crate::engine::generated::{generated, rarer};
use crate::records::reader::Transcripts;
use crate::records::replaying::ReplayOptions;
use crate::records::writing::{Form, Remarks};
use crate::{Game, Move, Ruleset, catalogue};

const GAMES: u64 = 3;

/// Saves games from `start` in one file of each form, and replays them under `base`, the ruleset
/// with its usual options. Gives the first game's moves.
fn save_and_replay(name: &str, base: &Ruleset, start: &Game, seed: u64) -> Vec<Move> {
    let simulation = Simulation {
        games: GAMES,
        seed,

        most_plies: 120,
        most_laps: [200, 3, 200, 1][seed as usize / 2 % 4],
        ..Simulation::default()
    };
    let (mut games, mut are_whole) = (Vec::new(), true);
    let mut keep = |moves: Vec<Move>| {
        games.push(replayable(start, &moves));
        are_whole &= games[games.len() - 1].len() == moves.len();
        Ok(())
    };
    let totals = simulate(start, &simulation, Some(&mut keep), &()).unwrap();
    for form in [Form::Ogn, Form::Trace] {
        let written = games.iter().map(|it| form.write(start, it, &Remarks::default()).unwrap());
        let file = written.collect::<Vec<_>>().join("\n");
        let read: Vec<_> = Transcripts::new("saved", file.as_bytes()).unwrap().collect();
        assert_eq!(read.len() as u64, GAMES, "{name}\n{file}");
        let (mut wins, mut manner) = ([0; Player::MOST], ReplayOptions::default());
        for (transcript, moves) in read.into_iter().zip(&games) {
            let replay = transcript
                .and_then(|it| it.replay(&it.options_applied(base, &[])?, &mut manner))
                .unwrap_or_else(|problem| panic!("{problem}\n{name}\n{file}"));
            assert!(replay.disagreement().is_none(), "{:?}\n{name}\n{file}", replay.reading.fault);
            assert!(
                replay.reading.start().now == start.now && &replay.reading.moves == moves,
                "{name}\n{file}"
            );
            let winner = replay.game().outcome().and_then(|it| it.winner());
            winner.into_iter().for_each(|it| wins[it] += 1);
        }
        assert!(wins == totals.wins || !are_whole, "{name}\n{file}");
    }
    games.swap_remove(0)
}

/// From the start, and from a position in play, as `--moves` gives one.
fn saved_games_replay(name: &str, base: &Ruleset, rules: &Ruleset, seed: u64) {
    let mut game = Game::new(rules);
    if Form::Ogn.write(&game, &[], &Remarks::default()).is_err() {
        return assert!(game.outcome().is_some(), "{name}");
    }
    let moves = save_and_replay(name, base, &game, seed);
    moves[..moves.len() / 2].iter().for_each(|ply| game.play(ply).unwrap());
    if game.outcome().is_none() {
        let midway = Game::from_position(rules, &game.position()).unwrap();
        assert_eq!(midway.position(), game.position(), "{name}");
        save_and_replay(name, base, &midway, seed);
    }
}

#[test]
fn of_the_catalogue() {
    for (name, seed) in catalogue().zip(0..) {
        let rules = Ruleset::built_in(name).unwrap();
        saved_games_replay(name, &rules, &rules, seed);
    }
}

#[test]
fn of_generated_rulesets() {
    let tries: u64 = std::env::var("SOW_FUZZ").map_or(200, |tries| tries.parse().unwrap());
    for seed in 0..tries {
        let text = generated(seed);
        let base = Ruleset::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let seeds = (seed % 2 == 0).then_some(("seeds", "3"));
        saved_games_replay(&text, &base, &base.with_options(seeds).unwrap(), seed);
    }
}

#[test]
fn of_generated_rarer_games() {
    let tries: u64 = std::env::var("SOW_FUZZ").map_or(200, |tries| tries.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..tries {
        // Not every board can be shared out, and not every rule has a meaning among three.
        let Ok(rules) = Ruleset::parse(&rarer(seed)) else { continue };
        saved_games_replay(rules.text(), &rules, &rules, seed);
        loaded += 1;
    }
    assert!(loaded > tries * 2 / 3, "{loaded}");
}

#[test]
fn a_game_stops_where_a_replay_has_too_many_choices_to_list() {
    let rules = Ruleset::parse(&rarer(3475)).unwrap();
    saved_games_replay(rules.text(), &rules, &rules, 3475);
}
