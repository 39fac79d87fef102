//! Holds the packed board against the general engine, ply by ply.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::engine::generated::{generated, livelier, rarer};
use crate::engine::runner::{Dice, Job, NO_RULE, Node, Runner, Standing, Tally};
use crate::engine::{Game, Outcome};
use crate::{Ruleset, catalogue};

#[derive(Debug, Default, PartialEq)]
struct Fired(u64, Option<usize>);

impl Tally for Fired {
    fn fired(&mut self, rules: u64) {
        self.0 = rules;
    }

    fn ended_by(&mut self, rule: usize) {
        self.1 = Some(rule);
    }
}

/// All that is told of whole games.
#[derive(Debug, PartialEq)]
struct Told {
    dice: fastrand::Rng,
    fired: Vec<u64>,
    among: Vec<u32>,
    ended_by: Vec<usize>,
}

impl Tally for Told {
    fn fired(&mut self, rules: u64) {
        self.fired.push(rules);
    }

    fn ended_by(&mut self, rule: usize) {
        self.ended_by.push(rule);
    }
}

impl Dice for Told {
    fn roll(&mut self) -> u32 {
        self.dice.u32(..)
    }

    fn picked(&mut self, among: u32) {
        self.among.push(among);
    }

    fn fired_alone(&mut self, rule: u8) {
        self.fired(1 << rule & !(1 << NO_RULE));
    }
}

/// Plays a game in one go on each path.
fn compare_playouts<const V: usize>(runners: [&mut Runner<V>; 2], seed: u64, name: &str) {
    let [fast, general] = runners.map(|runner| {
        let (dice, start) = (fastrand::Rng::with_seed(seed), runner.bookmark());
        let mut told = Told { dice, fired: Vec::new(), among: Vec::new(), ended_by: Vec::new() };
        let (end, plies) = runner.play_out(400, &mut told);
        if end.standing == Standing::Undecided {
            told.fired.pop();
        }
        let end = describe(runner, &end);
        runner.wind_back(start);
        (end, plies, told)
    });
    assert_eq!(fast, general, "{name}");
}

/// Plays random games on both paths, trying every move at each position. Gives the share of plies
/// that needed no general engine.
struct Compare<'a> {
    name: &'a str,
    games: u64,
}

fn describe<const V: usize>(runner: &Runner<V>, node: &Node<V>) -> String {
    let (outcome, position) = (runner.outcome(node), runner.position(node));
    let moves =
        Vec::from_iter(runner.choices(node).take(60).map(|it| (it, runner.to_move(node, it))));
    let (moves, rounds) = ((moves, runner.choices(node).count()), runner.rounds(node));
    match outcome {
        Some(Outcome::CutOff) => "cut off".into(),
        Some(outcome) => {
            format!("{outcome:?} {rounds:?} {:?} {:?}", runner.scores(node), position.seeds)
        }
        None => {
            let prints = [true, false].map(|with_stores| runner.fingerprint(node, with_stores));
            format!(
                "{position:?} {moves:?} {rounds:?} {:?} {:?} {prints:?}",
                runner.scores(node),
                runner.holdings(node)
            )
        }
    }
}

impl Job for Compare<'_> {
    type Output = f64;

    fn run<const V: usize>(self, runner: Runner<V>) -> f64 {
        let [mut fast, mut general] = [0, u32::MAX].map(|it| runner.building_after(it));
        let (start, mut packed, mut plies) = (fast.bookmark(), 0, 0);
        for seed in 0..self.games {
            let mut random = Pcg64Mcg::seed_from_u64(seed);
            let (mut here, mut there) = (fast.root, general.root);
            for _ in 0..200 {
                let mut choices: Vec<_> = fast.choices(&here).take(12).collect();
                let Some(&chosen) = choices.choose(&mut random) else { break };
                let (from, from_there) = (here, there);
                let marks = (fast.bookmark(), general.bookmark());
                if choices.len() < 12 {
                    assert_eq!(fast.make_each(&from), choices.len() as u64, "{}", self.name);
                }
                choices.push(chosen);
                for choice in choices {
                    fast.wind_back(marks.0);
                    general.wind_back(marks.1);
                    let ply = fast.to_move(&from, choice);
                    let (mut fired, mut expected, general_plies) =
                        (Fired::default(), Fired::default(), fast.general_plies);
                    here = fast.play(&from, choice, &mut fired);
                    there = general.play(&from_there, choice, &mut expected);
                    let at = || {
                        let position =
                            crate::engine::notation::write(fast.program(), &fast.position(&from));
                        format!("{}\n{} at {position}", self.name, ply.text(fast.program()))
                    };
                    assert_eq!(describe(&fast, &here), describe(&general, &there), "{}", at());
                    assert!(
                        fired == expected || here.standing == Standing::Undecided,
                        "{fired:?} {expected:?} {}",
                        at()
                    );
                    packed += u32::from(fast.general_plies == general_plies);
                    plies += 1;
                }
            }
            fast.wind_back(start);
            general.wind_back(start);
            compare_playouts([&mut fast, &mut general], seed, self.name);
        }
        f64::from(packed) / f64::from(plies.max(1))
    }
}

fn packed_share(name: &str, rules: &Ruleset, games: u64) -> f64 {
    Game::new(rules).run(Some(300), Compare { name, games })
}

#[test]
fn the_catalogue_plays_the_same_packed() {
    let is_packed = |name: &&str| packed_share(name, &Ruleset::built_in(name).unwrap(), 2) > 0.8;
    let packed = catalogue().filter(is_packed).count();
    println!("{packed} games play packed");
    assert!(packed > 190);
}

#[test]
fn speed_follows_the_shape_of_rules_and_not_their_names() {
    let variants = [
        ("uril", "set grand_slam to captures_nothing"),
        (
            "uril",
            "set grand_slam to forbidden\nset single_seeds to true\nset capture_run to both_rows",
        ),
        (
            "uril",
            "set grand_slam to ends_game\nset feeding to any_seed\nset seeds to 2\nset repetition to second",
        ),
        ("kalah", "set pie_rule to true\nset empty_capture to true\nset pits to 9"),
        (
            "kalah",
            "sow clockwise, into own store, skip origin\nrule odd: on landing if last holds 7\n  capture 2 from last",
        ),
        // A condition of no fast shape, and an action of none.
        (
            "kalah",
            "rule even: on landing if seeds in last * 2 is seeds in own store\n  capture last",
        ),
        ("kalah", "rule burn: on landing if last holds 9\n  discard last"),
        ("kalah", "rule toll: on dropping if last holds 8\n  owner of last captures last"),
        (
            "kalah",
            "rule bonus: on landing if last holds 14\n  choose hole from opponent's row\n  capture hole",
        ),
        // The next round depends on all that is kept of the last.
        (
            "bosh",
            "remember tally = 0\nmark spot\nrule note: on landing if last holds 7\n  \
             mark last as spot\n  set tally to (tally + 1) mod 3\nrule levy: between rounds\n  \
             move tally from each of spot to own store\n  \
             if round number is an even number, move 1 from own store to pit 1 of own row",
        ),
        (
            "kalah",
            "sow anticlockwise, into own store, dropping (seeds in pit + 1) at a time\n\
             rule toll: on dropping if last held 2 and last holds 5\n  capture 1 from last",
        ),
        // A name whose value a test decides, and the first of many pits.
        (
            "kalah",
            "rule head: on landing\n  let hole = if last holds an odd number then last otherwise \
             pit after last\n  capture 1 from hole\n  \
             capture 1 from first pit of (board where pit holds more than seeds in last)",
        ),
        // Rules on lifting that only fire, or that concern one pit.
        (
            "kalah",
            "mark nest on pit 3 of own row\nrule turn: on lifting\n  go anticlockwise\n\
             rule leave: on lifting if lap start is nest\n  unmark lap start as nest\n\
             rule on: on landing if last holds 6 and last is not nest\n  sow last starting in last",
        ),
        // So many pits that the stores have no lanes.
        ("oware", "board 2 x 32\nstart 2 per pit"),
        // A chain of steps far longer than the stack is deep.
        (
            "kalah",
            "rule long: on landing if last holds 13\n  repeat 32 times\n    repeat 32 times\n      \
             repeat 32 times, move again",
        ),
        ("oware", ""),
        ("toguz-kumalak", ""),
    ];
    for (game, changes) in variants {
        let rules =
            Ruleset::parse(&format!("game \"Renamed\"\nextends \"{game}\"\n{changes}")).unwrap();
        assert!(packed_share(changes, &rules, 20) > 0.85, "{game}: {changes}");
    }
}

#[test]
fn a_mark_counts_where_play_could_not_have_left_it() {
    let text = "game \"Nests\"\nextends \"kalah\"\nmark nest on pit 1 of own row\n\
                rule rob: on landing if last is nest\n  capture last\n  unmark last as nest";
    let rules = Ruleset::parse(text).unwrap();
    let game = Game::from_position(&rules, "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S nest=E,c").unwrap();
    assert!(game.run(Some(300), Compare { name: text, games: 20 }) > 0.0);
}

#[test]
fn generated_rulesets_play_the_same_packed() {
    let tries: u64 = std::env::var("SOW_FUZZ").map_or(200, |tries| tries.parse().unwrap());
    let mut packed = 0;
    for seed in 0..tries {
        let text = if seed % 3 == 0 { generated(seed) } else { livelier(seed) };
        let rules = Ruleset::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        packed += u64::from(packed_share(&text, &rules, 2) > 0.5);
        // Here play goes from one engine to the other.
        if let Some(text) = (seed % 8 == 0).then(|| rarer(seed))
            && let Ok(rules) = Ruleset::parse(&text)
        {
            packed_share(&text, &rules, 2);
        }
    }
    assert!(packed > tries / 3, "only {packed} rulesets tried the packed board");
}

#[test]
fn the_moves_of_a_barred_pit_are_not_too_many() {
    // The pit with two seeds has 12 ^ 4 moves.
    let text = |filter| {
        format!(
            "game \"Crowded\"\nextends \"kalah\"\nrule many: after sowing if beforehand origin holds 2\n  \
             repeat 4 times\n    choose hole from board\n    capture 1 from hole\n\
             rule few: before moving\n  {filter}"
        )
    };
    for (filter, moves) in [
        ("prefer origin holds 1", 2),
        ("require origin holds 1", 2),
        ("prefer origin holds 2", 0),
        ("require afterwards own store is not empty", 0),
    ] {
        let rules = Ruleset::parse(&text(filter)).unwrap();
        let mut game = Game::from_position(&rules, "1-2-1-0-0-0-1-0-0-0-0-0-21-22-N").unwrap();
        game.clone().run(Some(300), Compare { name: filter, games: 1 });
        game.play(&game.find_move("a").unwrap()).unwrap();
        assert_eq!(game.legal_moves().len(), moves, "{filter}");
        assert_eq!(game.outcome() == Some(&Outcome::CutOff), moves == 0, "{filter}");
    }
}
