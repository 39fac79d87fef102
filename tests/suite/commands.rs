//! What each command prints, its JSON and its exit code.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{sow, sow_reading};

fn replayed(rules: &str, record: &str) -> (i32, Value) {
    let output = sow_reading(&["replay", "--rules", rules, "--json", "-"], record);
    (output.code, output.json())
}

#[test]
fn replay_json_has_the_promised_keys() {
    let (code, json) = replayed("kalah", "[FEN \"0-0-0-0-0-1-5-0-0-0-0-0-22-20-S\"]\nF");
    assert_eq!(code, 0);
    let expected = json!({
        "ok": true, "plies": 1, "finished": true, "winner": 1, "scores": [23, 25],
        "board": [[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]], "stores": [23, 25],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&json[key], value, "{key}");
    }
    assert_eq!(json.get("error"), None);
}

#[test]
fn a_list_of_moves_may_be_written_in_several_ways() {
    for record in [
        "F f B e",
        "FfBe",
        "1. F f 2. B e *",
        "1.F f\n2.B e",
        "F, f, B, e",
        "F! {a cafe} f (a (B c) b) B ; faded\ne?",
    ] {
        let (code, json) = replayed("uril", record);
        assert_eq!(
            (code, &json["position"]),
            (0, &json!("6-1-7-6-5-1-6-5-5-5-0-1-0-0-S")),
            "{record}"
        );
    }
}

#[test]
fn an_unfinished_or_resigned_game_is_no_error() {
    for record in ["F f *", "F f 0-1", "F f 1/2-1/2", "F f 0-0", "F f 24-24"] {
        let (code, json) = replayed("uril", record);
        assert_eq!(
            (code, &json["finished"], &json["winner"]),
            (0, &json!(false), &Value::Null),
            "{record}"
        );
    }
}

#[test]
fn every_key_of_a_trace_is_checked() {
    let trace = json!({
        "start": {"board": [[0, 0, 0, 0, 1, 1], [0, 0, 0, 0, 0, 5]], "stores": [21, 20], "turn": 0},
        "plies": [
            {"player": 0, "legal": [[0, 5], [0, 4]], "move": [0, 5],
             "board": [[0, 0, 0, 0, 1, 0], [0, 0, 0, 0, 0, 5]], "stores": [22, 20]},
            {"move": [0, 4]},
        ],
        "result": {"winner": 0, "scores": [28, 20]},
    });
    assert_eq!(replayed("kalah", &trace.to_string()).0, 0);
    let changes = [
        ("/start/turn", json!(1), 1),
        ("/plies/0/player", json!(1), 1),
        ("/plies/0/legal", json!([[0, 5]]), 1),
        ("/plies/0/legal", json!([[0, 5], [0, 4], [0, 3]]), 1),
        ("/plies/0/move", json!([0, 9]), 1),
        ("/plies/0/move", json!([0, 5, "cw"]), 1),
        ("/plies/0/move", json!("swap"), 1),
        ("/plies/0/board/1/5", json!(4), 1),
        ("/plies/0/stores/1", json!(21), 1),
        ("/plies/1/move", json!([0, 5]), 2),
        ("/plies", json!([{"move": [0, 5]}]), 1),
        ("/result/winner", Value::Null, 2),
        ("/result/scores", json!([28, 21]), 2),
    ];
    for (pointer, value, ply) in changes {
        let mut changed = trace.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        let (code, json) = replayed("kalah", &changed.to_string());
        assert_eq!(
            (code, &json["ok"], &json["error"]["ply"]),
            (1, &json!(false), &json!(ply)),
            "{pointer}"
        );
    }
}

#[test]
fn a_disagreement_shows_the_move_the_rule_the_board_and_the_legal_moves() {
    let feeding = "[FEN \"1-0-0-0-2-1-0-0-0-0-0-0-22-22-S\"]\n\n1. A";
    let after_end = "[FEN \"1-0-0-0-0-3-1-2-1-4-0-0-18-18-S\"]\n\n1. F+7 d";
    let result = "[FEN \"1-0-0-0-0-3-1-2-1-4-0-0-18-18-S\"]\n[Result \"26-18\"]\n\n1. F+7";
    let records = [
        feeding,
        "1. F B",
        "1. F f 2. F f",
        "1. F f 2. B e 3. B c 4. D a+3",
        after_end,
        result,
        "1. G",
    ];
    let shown = records
        .map(|record| sow_reading(&["replay", "--rules", "uril", "--summary", "-"], record).all());
    assert_snapshot!(shown.join("\n\n"));
}

#[test]
fn a_bad_game_does_not_stop_the_rest() {
    let games = "[Round \"1\"]\nF f\n[Round \"2\"]\nF F\n[Round \"3\"]\nF whoops\n[Round \"4\"]\nA";
    assert_snapshot!(sow_reading(&["replay", "--rules", "uril", "-"], games).all());
}

#[test]
fn a_record_names_its_game_and_the_command_line_overrules_it() {
    let record = "[Variant \"Kalah\"]\n[Options \"seeds=3\"]\nD";
    let store =
        |flags: &[&str]| sow_reading(&[&["replay", "--json", "-"], flags].concat(), record).json();
    assert_eq!(store(&[])["position"], "3-3-3-0-4-4-3-3-3-3-3-3-1-0-S");
    assert_eq!(store(&["--set", "seeds=1"])["position"], "1-1-1-0-2-1-1-1-1-1-1-1-0-0-N");
    assert_eq!(store(&["--rules", "uril"])["position"], "3-3-3-0-4-4-4-3-3-3-3-3-0-0-N");
}

#[test]
fn traces_in_an_array_are_refused_as_such() {
    let output = sow_reading(&["replay", "--rules", "uril", "-"], r#"[{"plies":[]}]"#);
    assert!(output.code == 2 && output.err.contains("JSON array"), "{}", output.all());
}

#[test]
fn an_unknown_result_is_not_a_draw() {
    let record = "[Options \"tie=unknown\"]\n[FEN \"0-0-0-0-0-1-1-0-0-0-0-0-22-24-S\"]\nF";
    let (code, json) = replayed("uril", record);
    assert_eq!((code, &json["finished"], &json["status"]), (0, &json!(false), &json!("unknown")));
    assert_eq!(replayed("uril", &format!("{record} 24-24")).0, 1);
}

#[test]
fn explain() {
    assert_snapshot!("explain-uril", sow(&["explain", "uril"]).out);
    let house_rules = ["explain", "kalah", "--set", "pie_rule=true", "--set", "empty_capture=true"];
    assert_snapshot!("explain-kalah-with-house-rules", sow(&house_rules).out);
}

#[test]
fn show() {
    let shown = [
        sow(&["show", "kalah", "--moves", "C F"]),
        sow(&["show", "bao"]),
        sow(&["show", "sungka", "--position", "7-7-7-7-7-7-7-7-7-7-7-7-0x-0x-11-3-N round=2"]),
    ];
    assert_snapshot!(shown.map(|output| output.all()).join("\n\n"));
}

#[test]
fn games_are_found_by_alias_in_any_case_and_without_accents() {
    for (name, title) in [
        ("URIL", "Uril"),
        ("Oware Abapa", "Oware"),
        ("awalé", "Oware"),
        ("Toguz_Kumalak", "Toguz Kumalak"),
    ] {
        assert_eq!(sowlang::Ruleset::load(name).unwrap().name(), title);
    }
}

#[test]
fn wrong_usage_and_unreadable_input_exit_with_2() {
    let runs = [
        sow(&["show", "urill"]),
        sow(&["show", "missing.sow"]),
        sow(&["show", "rulesets/"]),
        sow(&["show", "kalah", "--set", "seed=3"]),
        sow(&["show", "kalah", "--set", "pits=0"]),
        sow(&["show", "kalah", "--set", "seeds=99999999999"]),
        sow(&["show", "kalah", "--set", "pie_rule=yes"]),
        sow(&["show", "uril", "--position", "4-4-4-S"]),
        sow(&["show", "uril", "--position", "65540-4-4-4-4-4-4-4-4-4-4-4-0-0-S"]),
        sow(&["show", "uril", "--position", "4s-4-4-4-4-4-4-4-4-4-4-4-0-0-S"]),
        sow_reading(&["replay", "-"], "F f"),
        sow_reading(&["replay", "--rules", "uril", "-"], "\n"),
        sow_reading(&["replay", "--rules", "uril", "-"], "1. F { f"),
        sow_reading(&["replay", "--rules", "uril", "-"], "[Result 26-22]\nF"),
        sow_reading(&["replay", "--rules", "uril", "-"], r#"{"plies":[{"move":[0,1],"bord":[]}]}"#),
        sow_reading(&["replay", "--rules", "uril", "-"], r#"{"plies":[{"move":[0,1]}"#),
        sow_reading(&["replay", "--rules", "uril", "-"], b"\x89PNG\r\n\x1a\n\0\0"),
    ];
    assert!(runs.iter().all(|run| run.code == 2 && run.out.is_empty()));
    assert_snapshot!(runs.map(|run| run.err).concat());
}
