//! `sow simulate`

use serde_json::{Value, json};

use crate::support::{read, sow, sow_reading};

fn simulated(arguments: &str) -> Value {
    sow(&format!("simulate --json {arguments}").split(' ').collect::<Vec<_>>()).json()
}

fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

#[test]
fn a_seed_gives_the_same_result_on_any_number_of_threads() {
    for game in ["uril --games 3000", "bao --games 300", "kalah --games 30 --south search:3"] {
        let run = |more: &str| simulated(&format!("{game} {more}"));
        assert_eq!(run("--seed 7 --threads 1"), run("--seed 7 --threads 5"), "{game}");
        assert_ne!(run("--seed 7")["length"], run("--seed 8")["length"], "{game}");
    }
    // Here the search meets moves that are cut off.
    let run = |threads| simulated(&format!("tsoro --games 20 --north greedy --threads {threads}"));
    assert_eq!(run(1), run(2));
}

/// The exact chances, by weighing every line of a small game.
#[test]
fn random_play_is_uniform() {
    fn chances(game: &sowlang::Game) -> [f64; 3] {
        let Some(outcome) = game.outcome() else {
            let sequels = game.legal_moves().iter().map(|ply| {
                let mut next = game.clone();
                next.play(ply).unwrap();
                chances(&next).map(|chance| chance / game.legal_moves().len() as f64)
            });
            return sequels
                .fold([0.0; 3], |sum, it| std::array::from_fn(|index| sum[index] + it[index]));
        };
        std::array::from_fn(|index| f64::from(outcome.winner().map_or(2, |it| it.index()) == index))
    }
    let small = sowlang::Ruleset::load("kalah")
        .unwrap()
        .with_options([("pits", "3"), ("seeds", "2")])
        .unwrap();
    let json = simulated("kalah --set pits=3 --set seeds=2 --games 200000");
    for (result, chance) in
        ["south", "north", "draws"].into_iter().zip(chances(&sowlang::Game::new(&small)))
    {
        assert!((number(&json["shares"][result]["share"]) - chance).abs() < 0.005, "{result}");
    }
    // On wider boards moves are picked in other ways; each first move must be as likely there too.
    for pits in [5, 7, 12, 20, 40] {
        let rules = format!(
            "game \"It\"\nboard 2 x {pits}\nstart 1 per pit\nsow anticlockwise\n\
             rule first: after moving if origin is pit 1 of own row\n  mover wins\n\
             rule final: after moving if origin is last pit of own row\n  mover loses\n\
             rule other: after moving\n  draw"
        );
        let json = sow_reading(&["simulate", "-", "--games", "60000", "--json"], rules).json();
        for side in ["south", "north"] {
            assert!(
                (number(&json["shares"][side]["share"]) * f64::from(pits) - 1.0).abs() < 0.1,
                "{pits}"
            );
        }
        assert_eq!(json["choices"], f64::from(pits));
    }
}

#[test]
fn games_cut_off_are_counted_apart_and_never_as_draws() {
    let short = simulated("uril --games 50 --max-plies 4");
    assert_eq!([&short["cut_off"], &short["draws"], &short["plies"]], [50, 0, 200]);
    assert_eq!(short["shares"]["draws"], Value::Null);
    let relays = simulated("french-wari --games 2000");
    let decided =
        number(&relays["wins"][0]) + number(&relays["wins"][1]) + number(&relays["draws"]);
    assert!(number(&relays["cut_off"]) > 0.0);
    assert_eq!(decided + number(&relays["cut_off"]), 2000.0);
}

#[test]
fn searching_beats_greed_and_greed_beats_chance() {
    for game in ["kalah", "uril", "hus"] {
        for (stronger, weaker) in [("greedy", "random"), ("search:4", "greedy")] {
            let json = simulated(&format!("{game} --games 60 --south {weaker} --north {stronger}"));
            assert!(
                number(&json["shares"]["north"]["low"]) > 0.5,
                "{game}: {stronger} against {weaker}"
            );
        }
    }
}

#[test]
fn every_game_can_be_played_by_a_searching_player() {
    for name in sowlang::catalogue() {
        let json = simulated(&format!("{name} --games 1 --south greedy --max-plies 6"));
        assert!(json["unsettled"] == 0 && number(&json["plies"]) > 0.0, "{name}");
    }
}

#[test]
fn saved_games_replay_to_the_same_totals() {
    let folder = tempfile::tempdir().unwrap();
    for (game, file) in
        [("kalah --set pie_rule=true", "k.ogn"), ("french-wari", "f.jsonl"), ("bao", "b.ogn")]
    {
        let path = folder.path().join(file);
        let json = simulated(&format!("{game} --games 300 --save {}", path.display()));
        assert_eq!(json, simulated(&format!("{game} --games 300")));
        let replayed = sow(&["replay", "--json", path.to_str().unwrap()]);
        let games = replayed.json_lines();
        let wins = [0, 1].map(|side| games.iter().filter(|game| game["winner"] == side).count());
        assert_eq!(
            (replayed.code, games.len(), json!(wins)),
            (0, 300, json["wins"].clone()),
            "{game}"
        );
    }
}

#[test]
fn saving_never_overwrites_the_ruleset() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.sow");
    std::fs::write(&path, read("rulesets/kalah.sow")).unwrap();
    let path = path.to_str().unwrap();
    assert_eq!(sow(&["simulate", path, "--games", "1", "--save", path]).code, 2);
    assert_eq!(read(path), read("rulesets/kalah.sow"));
}

#[test]
fn a_sweep_is_each_combination_played_alone() {
    let sweep = simulated("kalah --games 100 --sweep seeds=3..4 --sweep empty_capture");
    assert_eq!((&sweep["games"], sweep["sweep"].as_array().unwrap().len()), (&json!(400), 4));
    assert_eq!(
        sweep["sweep"][1],
        simulated("kalah --games 100 --set seeds=3 --set empty_capture=true")
    );
    let csv = sow(&["simulate", "kalah", "--games", "100", "--sweep", "seeds=3,4", "--csv"]).out;
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let wins = rows[0].iter().position(|&name| name == "south_wins").unwrap();
    assert_eq!(
        (rows.len(), rows[2][wins].parse().ok()),
        (3, sweep["sweep"][2]["wins"][0].as_u64())
    );
    for wrong in ["seds", "seeds=6..3", "seeds=0..2", "seds=3", "seeds=1..99999999999"] {
        assert_eq!(sow(&["simulate", "kalah", "--sweep", wrong]).code, 2, "{wrong}");
    }
}

#[test]
fn rules_are_counted_by_the_plies_in_which_they_fire() {
    // South's only move ends in the store, and empties the row.
    let json = simulated("kalah --set pits=1 --set seeds=1 --games 10");
    let expected =
        [("extra_turn", 10, 0), ("capture_across", 0, 0), ("empty_row", 10, 10), ("tie", 10, 0)];
    let expected = expected
        .map(|(name, plies, endings)| json!({"rule": name, "plies": plies, "endings": endings}));
    assert_eq!((&json["firings"], &json["draws"]), (&json!(expected), &json!(10)));
}

#[test]
fn searching_players_who_repeat_themselves_are_owned_up_to() {
    let game = "kalah --set pits=2 --set seeds=1 --south search --north search --games 40";
    let json = simulated(game);
    assert_eq!((&json["different_games"], number(&json["independent_games"])), (&json!(1), 1.0));
    // One game, however often it is played, leaves an even chance possible.
    for side in ["south", "north"] {
        let share = &json["shares"][side];
        assert!(number(&share["low"]) < 0.5 && number(&share["high"]) > 0.5, "{share}");
    }
    let words: Vec<_> = ["simulate"].into_iter().chain(game.split(' ')).collect();
    assert!(sow(&words).out.contains("Only 1 of 40 games"));
    let varied = simulated("kalah --south search --north search --games 40 --random-plies 8");
    assert_eq!(varied["different_games"], 40);
}

#[test]
fn a_range_is_swept_whole_but_never_both_set_and_swept() {
    let text = "game \"x\"\noption seeds = 2, from 1 to 3\nboard 2 x 2\nstart seeds per pit\nsow clockwise\nuse stuck_loses";
    let swept = crate::support::sow_reading(
        &["simulate", "-", "--sweep", "seeds", "--games", "1", "--json"],
        text,
    )
    .json();
    let seeds: Vec<_> = swept["sweep"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["ruleset"]["options"]["seeds"])
        .collect();
    assert_eq!(seeds, [1, 2, 3]);
    assert_eq!(sow(&["simulate", "kalah", "--set", "seeds=4", "--sweep", "seeds=2..3"]).code, 2);
}

#[test]
fn an_option_does_not_take_the_name_of_a_column() {
    let text = "game \"x\"\noption games = 1 or 2\nboard 2 x 2\nstart games per pit\nsow clockwise\nuse stuck_loses";
    let csv =
        sow_reading(&["simulate", "-", "--sweep", "games", "--games", "5", "--csv"], text).out;
    let starts: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').take(2).collect()).collect();
    assert_eq!(starts, [["option.games", "games"], ["1", "5"], ["2", "5"]]);
}

#[test]
fn rounds_are_reported_also_of_games_that_are_cut_off() {
    // Each round is one move, which leaves the mover ahead.
    let text = "game \"x\"\nboard 2 x 1\nstart 3 per pit\nsow anticlockwise\n\
                rule gather: after moving\n  capture board\n  end round\n\
                rule again: between rounds\n  move south's store and north's store to A\n  move 3 from A to a\n\
                use take_turns_starting";
    let json =
        sow_reading(&["simulate", "-", "--games", "4", "--max-plies", "5", "--json"], text).json();
    let rounds = &json["rounds"];
    assert_eq!((&json["cut_off"], &rounds["played"]), (&json!(4), &json!(20)), "{json}");
    assert_eq!((&rounds["first"]["wins"], &rounds["wins"]), (&json!([4, 0]), &json!([12, 8])));
    let told = sow(&["simulate", "sungka", "--games", "20", "--max-plies", "300"]).out;
    assert!(told.contains("After the first round, in 20 games"), "{told}");
}
