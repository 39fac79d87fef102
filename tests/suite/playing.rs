//! `sow play`

use serde_json::{Value, json};

use crate::support::{Output, read, sow, sow_reading};

fn play(arguments: &[&str], typed: &str) -> Output {
    sow_reading(&[&["play", "--json", "--seed", "1", "--time", "1"], arguments].concat(), typed)
}

fn moves(arguments: &[&str], typed: &str) -> Value {
    play(arguments, typed).json()["moves"].clone()
}

#[test]
fn two_people_play_and_a_slip_costs_nothing() {
    let output = play(&["kalah", "--north", "person"], "C\nC\nf\nnonsense\n\nF\na\n");
    assert_eq!(output.json()["moves"], json!(["C", "F", "a"]));
    assert!(
        output.err.contains("C is empty") && output.err.contains("Did you mean F?"),
        "{}",
        output.err
    );
}

#[test]
fn undo_goes_back_to_the_persons_move() {
    assert_eq!(moves(&["uril"], "A\nB\nundo\n").as_array().unwrap().len(), 2);
    assert_eq!(moves(&["uril"], "A\nundo\nundo\n"), json!([]));
    assert_eq!(moves(&["uril", "--north", "person"], "A\na\nundo\n"), json!(["A"]));
}

#[test]
fn a_choice_is_asked_for_or_typed_with_the_move() {
    for typed in ["A6\ncw\n", "A6:cw\n", "A6 clockwise\n", "A7\nundo\nA6\nleft\ncw\n"] {
        assert_eq!(moves(&["bao", "--north", "person"], typed), json!(["A6:cw"]), "{typed}");
    }
}

#[test]
fn a_lot_is_drawn_and_not_asked() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("lot.sow");
    let text = "game \"Lot\"\nextends \"uril\"\nrule toss: on landing\n  choose coin from heads or tails by lot\n";
    std::fs::write(&rules, text).unwrap();
    let drawn = |seed: u32| {
        let arguments = [
            "play",
            rules.to_str().unwrap(),
            "--json",
            "--north",
            "person",
            "--seed",
            &seed.to_string(),
        ];
        // Naming the result does not choose it.
        sow_reading(&arguments, "A:heads\n").json()["moves"][0].as_str().unwrap().to_string()
    };
    let drawn: std::collections::BTreeSet<_> = (0..12).map(drawn).collect();
    assert_eq!(Vec::from_iter(drawn), ["A:heads", "A:tails"]);
}

#[test]
fn the_hint_and_every_searching_strength_find_a_winning_move() {
    let position = ["uril", "--position", "1-1-1-0-0-3-1-2-1-4-0-0-18-16-S"];
    assert!(play(&position, "hint\n").err.contains("would play F."));
    for strength in ["easy", "medium", "hard", "search:2"] {
        assert_eq!(moves(&[&position[..], &["--south", strength]].concat(), ""), json!(["F"]));
    }
}

#[test]
fn after_a_swap_the_people_have_changed_sides() {
    let played = moves(
        &["kalah", "--set", "pie_rule=true", "--south", "easy", "--north", "person"],
        "swap\n",
    );
    let played = played.as_array().unwrap();
    // The computer goes on as North, with no more typed.
    let after = played.iter().position(|it| it == "swap").unwrap() + 1;
    assert!(played[after].as_str().unwrap().chars().all(char::is_lowercase), "{played:?}");
}

#[test]
fn a_saved_game_replays_resumes_and_is_never_written_over_by_another() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["game.ogn", "game.jsonl"] {
        let path = folder.path().join(name);
        let file = path.to_str().unwrap();
        let people = ["kalah", "--north", "person"];
        let first =
            play(&[&people[..], &["--set", "seeds=5"]].concat(), &format!("A\nsave {file}\na\n"))
                .json();
        assert_eq!(sow(&["replay", "--json", file]).json()["position"], first["position"]);

        let saved = read(&path);
        assert_eq!(play(&["uril", "--save", file], "A\n").code, 2);
        assert!(play(&["uril"], &format!("save {file}\n")).err.contains("exists"));
        assert_eq!(read(&path), saved);

        let resumed =
            play(&[&people[..], &["--resume", file, "--save", file]].concat(), "C\n").json();
        assert_eq!(resumed["moves"], json!(["A", "a", "C"]));
        assert_eq!(sow(&["replay", "--json", file]).json()["position"], resumed["position"]);
    }
}

#[test]
fn the_computer_plays_every_kind_of_game_to_its_end() {
    for name in ["kalah", "bao", "selus", "tchuka-ruma", "toguz-kumalak"] {
        let output = play(&[name, "--south", "easy", "--north", "random"], "");
        assert_ne!(output.json()["status"], "unfinished", "{name}");
    }
}

#[test]
fn input_with_no_line_end_is_refused() {
    let output = play(&["uril"], &"A".repeat(100_000));
    assert!(output.code == 2 && output.err.contains("a line is over"), "{}", output.all());
}

#[test]
fn a_resumed_record_is_left_alone_until_a_move_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ogn");
    let (file, record) = (path.to_str().unwrap(), "[Result \"1-0\"]\n\nA a (b) {resigns}");
    std::fs::write(&path, record).unwrap();
    let arguments = ["uril", "--north", "person", "--resume", file, "--save", file];
    play(&arguments, "quit\n");
    assert_eq!(read(&path), record);
    let other = folder.path().join("other.ogn");
    let output = play(&arguments, &format!("save {}\nB\nsave {file}\n", other.display()));
    assert!(
        read(&path).contains("1. A a { (b) resigns } 2. B") && read(&path) == read(other),
        "{}",
        output.all()
    );
}

#[test]
fn the_command_line_overrules_a_resumed_records_options_as_in_replay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ogn");
    std::fs::write(&path, "[Options \"seeds=3 pits=5\"]\nA a").unwrap();
    let path = path.to_str().unwrap();
    let resumed = play(&["kalah", "--set", "seeds=2", "--resume", path], "").json();
    let replayed = sow(&["replay", "--json", "--rules", "kalah", "--set", "seeds=2", path]).json();
    assert_eq!([&resumed["position"], &replayed["position"]], ["0-3-3-2-2-0-3-3-2-2-0-0-S"; 2]);
}

#[test]
fn a_resumed_record_loses_none_of_its_words() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.ogn");
    let record =
        "Club evening\n[Time-Control \"5+3\"]\n# slow start\n1. F f (1... e 2. A) {fine}\n";
    std::fs::write(&path, record).unwrap();
    let name = path.to_str().unwrap();
    play(&["oware", "--north", "person", "--resume", name, "--save", name], "B\n");
    for words in ["Club evening", "5+3", "slow start", "(1... e 2. A)", "fine } 2. B"] {
        assert!(read(&path).contains(words), "{words}: {}", read(&path));
    }
}
