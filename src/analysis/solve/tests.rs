//! Holds the solver against plain minimax, which shares nothing with it but the general engine.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use web_time::Instant;

use super::endgames::Endgames;
use super::{Obstacle, Solution, SolveOptions, solve};
use crate::board::{Cell, Player};
use crate::engine::event::{Event, Observer, Unobserved};
use crate::engine::generated::generated;
use crate::engine::runner::{Job, Runner};
use crate::engine::{Game, Outcome};
use crate::limits::PLY_STEPS;
use crate::{Ruleset, catalogue};

fn solved(game: &Game, bytes: usize, short_search: u64) -> Solution {
    let (time, threads) = (Duration::from_secs(600), None);
    solve(game, SolveOptions { time, bytes, each_move: true, threads, short_search }, &()).unwrap()
}

struct Swaps(bool);

impl Observer for Swaps {
    fn see(&mut self, _: Option<usize>, event: Event) {
        self.0 ^= event == Event::SwappedSeats;
    }
}

/// For whoever sits South. `None` if the tree is too large, or has a line with no result or a lot.
fn minimax(game: &Game, budget: &mut u32) -> Option<i32> {
    *budget = budget.checked_sub(1).filter(|_| game.plies() < 60)?;
    let margin = game.score(Player::South) - game.score(Player::North);
    match game.outcome() {
        Some(Outcome::Won(Player::South)) => return Some(margin.max(1)),
        Some(Outcome::Won(_)) => return Some(margin.min(-1)),
        Some(Outcome::Draw) => return Some(0),
        Some(Outcome::Lost) => return Some(-1),
        Some(_) => return None,
        None if game.legal_moves().iter().flat_map(|it| &it.answers).any(|it| it.by_lot) => {
            return None;
        }
        None => {}
    }
    let values = (0..game.legal_moves().len()).map(|index| value_of_move(game, index, budget));
    let values = values.collect::<Option<Vec<_>>>()?.into_iter();
    if game.mover() == Player::South { values.max() } else { values.min() }
}

fn value_of_move(game: &Game, index: usize, budget: &mut u32) -> Option<i32> {
    let (mut next, mut swaps) = (game.clone(), Swaps(false));
    next.play_nth(index, &mut swaps);
    minimax(&next, budget).map(|value| if swaps.0 { -value } else { value })
}

/// Whether minimax could value the game; if so, the solver must agree or give bounds around it.
fn agrees_with_minimax(name: &str, game: &Game) -> Option<bool> {
    let is_solvable = game.players().len() <= 2 && game.program().race.is_none();
    let expected = minimax(game, &mut 3000).filter(|_| is_solvable)?;
    let at = game.position();
    let moves = (0..game.legal_moves().len()).map(|index| value_of_move(game, index, &mut 3000));
    let moves: Vec<i32> = moves.collect::<Option<_>>().unwrap();
    // As it comes; with a table that forgets nearly everything; and with no short search first.
    let solutions =
        [(1 << 20, u64::MAX), (64, u64::MAX), (1 << 20, 0)].map(|it| solved(game, it.0, it.1));
    let is_whole = solutions.map(|solution| {
        let values =
            solution.moves.iter().map(|(ply, value)| (*value, moves[game.index_of(ply).unwrap()]));
        for (value, expected) in values.chain([(solution.value, expected)]) {
            let is_within = (value.least..=value.most).contains(&expected);
            assert!(is_within, "{name} at {at}: {value:?}, not {expected}");
        }
        let (mut end, mut swaps) = (game.clone(), Swaps(false));
        for ply in &solution.line {
            end.play_nth(end.index_of(ply).unwrap(), &mut swaps);
        }
        if solution.value.exact().is_some() {
            let reached =
                minimax(&end, &mut 3000).map(|value| if swaps.0 { -value } else { value });
            assert_eq!(reached, Some(expected), "{name} at {at}: the line");
        }
        solution.is_exact() && end.outcome().is_some()
    });
    Some(is_whole[0] && is_whole[2])
}

/// A game with so many seeds dropped at random on its board, and none in the stores.
fn scattered(rules: &Ruleset, seeds: u32, random: &mut Pcg64Mcg) -> Game {
    let (mut position, pits) = (Game::new(rules).now, rules.program.table.grid.pits());
    position.seeds.fill(0);
    (0..seeds).for_each(|_| position.seeds[random.random_range(0..pits)] += 1);
    position.mover = Player::PAIR[random.random_range(0..2)];
    Game::begin(rules, Some(position), crate::limits::BULK_PLY_STEPS, &mut Unobserved)
}

#[test]
fn a_position_repeats_whoever_sits_where() {
    let text = "game \"It\"\nboard 2 x 3, store on the left\nstart 1 per pit\n\
        sow clockwise, skip origin\nmark spot on pit 2 of own side\n\
        rule note: on dropping if hand is not empty and last was empty or last mover is south\n  \
        mark last as spot\nrule wait: when stuck\n  pass\n\
        rule stay: on starting if origin holds 1\n  sow origin starting in origin\n\
        rule change: as a move if own side holds 1\n  swap seats\n\
        rule going_round: when a position occurs 2 times\n  \
        for each player, capture own side\n  end game\n";
    let rules = Ruleset::parse(text).unwrap();
    let game = Game::from_position(&rules, "1-1-0-0-1-0-0-0-N last_mover=nobody").unwrap();
    assert_eq!(minimax(&game, &mut 3000), Some(-1));
    assert!(agrees_with_minimax(text, &game).is_some());
}

#[test]
fn generated_games_that_circle_agree_with_minimax() {
    let tries: u64 = std::env::var("SOW_FUZZ").map_or(300, |tries| tries.parse().unwrap());
    let (mut tried, mut circling, mut exact) = (0, 0, 0);
    for seed in 0..tries {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut pick = |items: &[&'static str]| items[random.random_range(0..items.len())];
        let board = format!("board 2 x {}", pick(&["2", "2", "3"]));
        let game = match pick(&["uril", "oware", ""]) {
            "" => {
                let text = generated(seed);
                text.replace(text.lines().nth(1).unwrap().split(',').next().unwrap(), &board)
            }
            "uril" => format!("game \"It\"\nextends \"uril\"\nset repetition to never\n{board}\n"),
            name => format!("game \"It\"\nextends \"{name}\"\n{board}\n"),
        };
        let text = format!(
            "{game}rule going_round: when a position occurs {} times\n  {}\n",
            pick(&["2", "2", "3"]),
            pick(&[
                "for each player, capture own side\n  end game",
                "capture board\n  end game",
                "mover loses",
                "draw"
            ]),
        );
        let rules = Ruleset::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        for seeds in 2..=4 {
            let game = scattered(&rules, seeds, &mut random);
            let Some(is_exact) = agrees_with_minimax(&text, &game) else { continue };
            // With no room for a graph, only a circle leaves such a game open.
            let circles = !solved(&game, 64, u64::MAX).is_exact();
            (tried, circling, exact) =
                (tried + 1, circling + u64::from(circles), exact + u64::from(is_exact));
        }
    }
    println!("{exact} of {tried} exact; {circling} turn on a repetition");
    assert!(circling > tries / 5 && exact * 100 >= tried * 99);
}

/// Builds the tables, mirrored or not, and holds each value in them against minimax. Gives the number of values.
struct Tables<'a>(&'a Game, bool);

impl Job for Tables<'_> {
    type Output = u32;

    fn run<const V: usize>(self, runner: Runner<V>) -> u32 {
        let (mut runner, mut memory) = (runner.building_after(0), vec![0; 1 << 12]);
        runner.pack_root();
        assert!(runner.has_only_seeds());
        assert_eq!(runner.is_symmetric(), self.1);
        let mut endgames = Endgames::new(&mut memory, 6, self.1);
        while endgames.seeds < 6 && endgames.next_size().is_some() {
            endgames.grow(&runner, Instant::now() + Duration::from_secs(600));
        }
        let (mut random, mut values) = (Pcg64Mcg::seed_from_u64(1), 0);
        for _ in 0..300 {
            let mut pits = [0; 6];
            (0..random.random_range(1..endgames.seeds))
                .for_each(|_| pits[random.random_range(0..6)] += 1);
            let mover = Player::PAIR[random.random_range(0..2)];
            let Some(node) = runner.with_pits(&pits, mover) else { continue };
            let Some(value) = endgames.get(endgames.number(&node)) else {
                continue;
            };
            let game = Game::begin(
                &self.0.rules,
                Some(runner.position(&node)),
                PLY_STEPS,
                &mut Unobserved,
            );
            let lead = game.score(Player::South) - game.score(Player::North);
            let for_south = if mover == Player::South { value } else { -value };
            assert_eq!(
                Some(lead + for_south),
                minimax(&game, &mut 1_000_000),
                "{}",
                game.position()
            );
            values += 1;
        }
        values
    }
}

#[test]
fn endgame_tables_agree_with_minimax() {
    let alike = [
        "",
        "set empty_capture to true",
        "set count_remaining to false",
        "use relay",
        "rule pairs: on landing if last holds 2\n  opponent captures last",
        // Lines that go round in circles have no value.
        "sow anticlockwise",
    ];
    for change in alike.iter().chain(&UNLIKE) {
        let text = format!("game \"It\"\nextends \"kalah\"\nset pits to 3\n{change}");
        let game = Game::new(&Ruleset::parse(&text).unwrap());
        assert!(game.run(None, Tables(&game, alike.contains(change))) > 20, "{change}");
    }
}

/// Changes to Kalah after which its sides differ, or are not known to be alike.
const UNLIKE: [&str; 8] = [
    "rule bar: at start\n  claim pit 1 of south's row\nuse stuck_ends_game",
    "rule large_first: before moving\n  prefer origin holds at least 2",
    "rule pairs: on landing if last holds 2 and mover is south\n  capture last",
    "rule pairs: on landing if last holds 2\n  north captures last",
    "rule corner: on landing if last is pit 1 of south's row\n  capture last",
    "rule tax: after moving if pit 2 of north's row holds 3\n  capture 1 from own row",
    "rule gift: between moves if own row holds 1\n  south captures own row\n  end game",
    "sow if mover is south then anticlockwise otherwise clockwise, into own store",
];

#[test]
fn threads_endgame_tables_and_symmetry_change_no_value() {
    // The plan cannot tell that this is lopsided, as it leaves `fill` to the general engine.
    let hidden = "rule top_up: on landing if last holds 5\n  \
                  fill pit 1 of south's row with 3 each from last";
    for change in ["set seeds to 4", hidden].iter().chain(&UNLIKE[..7]) {
        let text = format!("game \"It\"\nextends \"kalah\"\nset pits to 4\n{change}");
        let text = text + if change.starts_with("set") { "" } else { "\nset seeds to 2" };
        let values = |short_search| {
            let solution =
                solved(&Game::new(&Ruleset::parse(&text).unwrap()), 4 << 20, short_search);
            assert!(solution.is_exact(), "{change}");
            Vec::from_iter(solution.moves.iter().map(|it| it.1))
        };
        assert_eq!(values(600), values(u64::MAX), "{change}");
    }
}

#[test]
fn endgames_of_the_catalogue_agree_with_minimax() {
    let (mut games, mut tried, mut exact) = (0, 0, 0);
    for name in catalogue() {
        let rules = Ruleset::built_in(name).unwrap();
        let tried_before = tried;
        for seed in 0..4 {
            let (mut game, mut random) = (Game::new(&rules), Pcg64Mcg::seed_from_u64(seed));
            let mut positions = Vec::new();
            game.budget = crate::limits::BULK_PLY_STEPS;
            while game.outcome().is_none() && game.plies() < 400 {
                positions.push(game.now);
                game.play_nth(random.random_range(0..game.legal_moves().len()), &mut Unobserved);
            }
            let ends_well = game.outcome().is_some_and(Outcome::is_result);
            for &position in positions.iter().rev().step_by(2).take(4).filter(|_| ends_well) {
                let ending = Game::begin(
                    &rules,
                    Some(position),
                    crate::limits::BULK_PLY_STEPS,
                    &mut Unobserved,
                );
                let Some(is_exact) = agrees_with_minimax(name, &ending) else { break };
                (tried, exact) = (tried + 1, exact + usize::from(is_exact));
            }
        }
        games += usize::from(tried > tried_before);
    }
    println!("{exact} of {tried} endgames exact, in {games} games");
    assert!(games >= 50 && exact * 100 >= tried * 99);
}

#[test]
fn small_boards_agree_with_minimax() {
    let mut games = 0;
    for name in catalogue()
        .filter(|&name| Ruleset::built_in(name).unwrap().program.table.grid.rows.is_multiple_of(2))
    {
        let rows = Ruleset::built_in(name).unwrap().program.table.grid.rows;
        let small = ["2\nstart 1", "2\nstart 2", "3\nstart 1"].into_iter().filter_map(|size| {
            let (columns, start) = size.split_once('\n')?;
            let board = format!("board {rows} x {columns}, store on the right\n{start} per pit");
            Ruleset::parse(&format!("game \"Small\"\nextends \"{name}\"\n{board}")).ok()
        });
        let start =
            |rules| Game::begin(&rules, None, crate::limits::BULK_PLY_STEPS, &mut Unobserved);
        games += usize::from(
            small.filter_map(|rules| agrees_with_minimax(name, &start(rules))).count() > 0,
        );
    }
    println!("{games} games");
    assert!(games >= 20);
}

#[test]
fn rules_that_look_at_the_stores_keep_them_in_the_key() {
    let additions = [
        "",
        "set pie_rule to true",
        "set count_remaining to false",
        "rule rich: between moves if leader's store holds at least 4\n  leader loses",
        "rule toll: on landing if last holds 2\n  move 1 from own store to last",
        "rule behind: on landing if mover is trailer\n  move again",
        "score seeds in own store mod 3",
    ];
    for addition in additions {
        for (pits, seeds) in [(2, 2), (2, 3), (3, 1)] {
            let text = format!(
                "game \"It\"\nextends \"kalah\"\nset pits to {pits}\nset seeds to {seeds}\n{addition}"
            );
            let game = Game::new(&Ruleset::parse(&text).unwrap());
            let is_plain = ["", "set count_remaining to false"].contains(&addition);
            assert_eq!(game.program().uses.more_than_margin, !is_plain, "{addition}");
            assert_ne!(agrees_with_minimax(addition, &game), Some(false), "{addition}");
        }
    }
}

#[test]
fn a_forced_repetition_is_valued_by_the_rule_for_it_or_not_at_all() {
    let uril = Ruleset::built_in("uril").unwrap();
    let circling = |rules: &Ruleset| {
        let mut position = Game::new(rules).now;
        position.seeds[..12].copy_from_slice(&[0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0]);
        position.seeds[Cell::store(Player::South).index()..][..2].copy_from_slice(&[24, 22]);
        solved(&Game::begin(rules, Some(position), PLY_STEPS, &mut Unobserved), 1 << 20, u64::MAX)
    };
    assert_eq!(circling(&uril).value.exact(), Some(2));
    let endless = circling(&uril.with_options([("repetition", "never")]).unwrap());
    assert_eq!(endless.value.exact(), None);
    assert!(endless.obstacles.contains(&Obstacle::Repetition));
}
