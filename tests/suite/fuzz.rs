//! Spoilt rulesets and positions must be refused or played, and never crash. SOW_FUZZ sets the number of tries.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sowlang::{Game, Ruleset};

use crate::support::{files, read};

#[test]
fn spoilt_rulesets_are_refused_or_played() {
    let texts: Vec<_> = files("rulesets", &["sow"]).iter().map(read).collect();
    let code = |text: &String| text.split("\nexample").next().unwrap().to_string();
    let texts: Vec<Vec<String>> = texts
        .iter()
        .map(|text| code(text).split_inclusive([' ', '\n']).map(Into::into).collect())
        .collect();
    let oddities = [
        "0 ", "999999 ", "nowhere ", "nobody ", "(", ")", "\"", "\n", "  ", "é", "'s ", ", ",
        "hand ",
    ];
    let tries = std::env::var("SOW_FUZZ").map_or(500, |tries| tries.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..tries {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut words = texts[random.random_range(0..texts.len())].clone();
        let board =
            words.iter().rposition(|word| word == "board ").unwrap_or(0).min(words.len() / 2);
        for _ in 0..random.random_range(1..3) {
            let at = random.random_range(board..words.len());
            match random.random_range(0..4) {
                0 => words[at].clear(),
                1 => words[at] = oddities[random.random_range(0..oddities.len())].into(),
                _ => words[at] = words[random.random_range(board..words.len())].clone(),
            }
        }
        let text = words.concat();
        let outcome = std::panic::catch_unwind(move || {
            let mut game = Game::new(&Ruleset::parse(&words.concat()).ok()?);
            while game.outcome().is_none() && game.plies() < 30 {
                let ply =
                    game.legal_moves()[random.random_range(0..game.legal_moves().len())].clone();
                game.play(&ply).unwrap();
            }
            Some(game.position())
        });
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")).is_some());
    }
    assert!(loaded > tries / 20 && loaded < tries);
}

#[test]
fn spoilt_positions_are_refused_or_read_back_and_played() {
    let games =
        ["oware", "kalah", "bao", "toguz-kumalak", "sungka", "selus", "tchuka-ruma", "ba-awa"];
    let games = games.map(|name| Ruleset::load(name).unwrap());
    let oddities = [
        "",
        "0",
        "1",
        "7",
        "300",
        "29000",
        "65536",
        "-",
        "–",
        "/",
        " ",
        "s",
        "n",
        "x",
        ".",
        "é",
        "N",
        " round=0",
        " round=4294967295",
        " out=9",
        " house=B1,a9",
        " south.reserve=70",
        " south.side=a",
        " north.side=none",
        " starter=north",
        " move=3",
        "=",
    ];
    let tries = std::env::var("SOW_FUZZ").map_or(2000, |tries| tries.parse().unwrap());
    let mut read = 0;
    for seed in 0..tries {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let rules = &games[random.random_range(0..games.len())];
        let mut parts: Vec<String> = Game::new(rules).position().chars().map(Into::into).collect();
        for _ in 0..random.random_range(1..4) {
            let (at, oddity) = (
                random.random_range(0..parts.len()),
                oddities[random.random_range(0..oddities.len())],
            );
            match random.random_range(0..3) {
                _ if oddity.contains('=') => parts.push(oddity.into()),
                0 => parts[at] += oddity,
                _ => parts[at] = oddity.into(),
            }
        }
        let text = parts.concat();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let mut game = Game::from_position(rules, &text).ok()?;
            while game.outcome().is_none() && game.plies() < 3 {
                let again = Game::from_position(rules, &game.position()).unwrap();
                assert_eq!(again.position(), game.position());
                game.play(&game.legal_moves()[0].clone()).unwrap();
            }
            Some(())
        }));
        read += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed}: {text}")).is_some());
    }
    assert!(read > tries / 20 && read < tries);
}

/// Each try runs the program, so there are fewer of them.
#[test]
fn spoilt_prose_and_claims_are_refused_or_judged() {
    let oddities = [
        "0 ",
        "99999999999 ",
        "2x",
        "not ",
        "(",
        ")",
        "\"",
        "\n",
        "  ",
        "é",
        "'s ",
        ", ",
        ". ",
        "-",
    ];
    let tries = std::env::var("SOW_FUZZ").map_or(30, |tries| tries.parse().unwrap());
    let mut codes = std::collections::BTreeSet::new();
    for seed in 0..tries {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let game = ["uril", "kalah"][seed as usize / 3 % 2];
        let (prose, claims) =
            (format!("docs/examples/{game}.txt"), format!("docs/examples/{game}.claims"));
        let (file, arguments) = match seed % 3 {
            0 => (&claims, vec!["verify", game, &prose, "--no-questions", "--claims", "-"]),
            1 => (&prose, vec!["verify", game, "-", "--no-questions"]),
            _ => (&prose, vec!["draft", "-"]),
        };
        let text = read(file);
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
        for _ in 0..random.random_range(1..if seed % 3 == 0 { 3 } else { 40 }) {
            let at = random.random_range(0..words.len());
            words[at] = match random.random_range(0..4) {
                0 => "",
                1 => oddities[random.random_range(0..oddities.len())],
                _ => words[random.random_range(0..words.len())],
            };
        }
        let output = crate::support::sow_reading(&arguments, words.concat());
        assert!(output.code <= 3, "seed {seed}:\n{}\n{}", words.concat(), output.err);
        codes.insert(output.code);
    }
    assert!(codes.len() > 1);
}
