//! Games as other programs export them: see tests/games.

use serde_json::{Value, json};

use crate::support::{read, sow, sow_reading};

fn ends(record: &str) -> Value {
    let games = sow_reading(&["replay", "--json", "-"], record).json_lines();
    games.iter().map(|it| json!([it["ruleset"]["name"], it["plies"], it["ok"]])).collect()
}

#[test]
fn playstrategys_pgn() {
    let game = |variant: &str, moves: &str| {
        format!(
            "[Event \"Rated {variant} game\"]\n[P1 \"one\"]\n[P2 \"two\"]\n[Result \"0-1\"]\n\
             [P1Elo \"1500\"]\n[P1RatingDiff \"-8\"]\n[Variant \"{variant}\"]\n[TimeControl \"300+3\"]\n\
             [ECO \"?\"]\n[Termination \"Normal\"]\n\n{moves} 0-1\n\n\n"
        )
    };
    let file = game("Oware", "1. d1e2 { [%clk 0:05:00] } 1... b2c1 { [%clk 0:05:00] } 2. b1f2")
        + &game("Togyzqumalaq", "1. g1d2")
        + &game("Oware", "1. d1e2 b2d1");
    assert_eq!(
        ends(&file),
        json!([["Oware", 3, true], ["Toguz Kumalak", 1, true], ["Oware", 2, false]])
    );
}

#[test]
fn playstrategys_json_lines() {
    let game = |status: &str, moves: &str| {
        let players =
            json!({"p1": {"user": {"name": "one"}, "rating": 1500}, "p2": {"aiLevel": 1}});
        json!({"id": "abcdefgh", "rated": true, "variant": "oware", "status": status, "players": players,
               "winner": "p2", "moves": moves, "clock": {"initial": 300}})
    };
    let games =
        [game("resign", "d1e2 b2c1"), game("resign", "d1e2 b2d1"), game("variantEnd", "d1e2 b2c1")];
    let file = games.map(|it| format!("{it}\n")).join("{}\n");
    assert_eq!(ends(&file), json!([["Oware", 2, true], ["Oware", 2, false], ["Oware", 2, false]]));
}

#[test]
fn openspiels_playthroughs() {
    let file = |game: &str| format!("tests/games/playthroughs/{game}.txt");
    let games = sow(&["replay", "--json", &file("mancala"), &file("oware")]).json_lines();
    let results: Vec<_> =
        games.iter().map(|it| json!([it["ok"], it["finished"], it["winner"]])).collect();
    assert_eq!(results, [json!([true, true, 1]), json!([true, true, 1])]);
    let mancala = read(file("mancala"));
    for (true_text, false_text) in [
        ("action: 1\n", "action: 2\n"),
        ("26-----------21\\n", "25-----------22\\n"),
        ("Returns() = [-1, 1]", "Returns() = [1, -1]"),
        ("LegalActions() = [1, 2, 3, 4, 5, 6]", "LegalActions() = [1, 2, 3, 4, 5]"),
    ] {
        let changed = mancala.replacen(true_text, false_text, 1);
        assert_eq!(sow_reading(&["replay", "-"], changed).code, 1, "{false_text}");
    }
}
