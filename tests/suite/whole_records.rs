//! A record agrees only if all of it was read, and disagrees only if it could be followed.

use serde_json::{Value, json};

use crate::support::{replaying, sow, sow_reading};

/// For each game, the plies that agree and the ply that does not.
fn heard(rules: &str, record: &str) -> Value {
    let games = replaying(rules, &[], record).json_lines();
    games.iter().map(|game| json!([game["plies"], game["error"]["ply"]])).collect()
}

fn as_ogn(record: impl AsRef<[u8]>) -> String {
    sow_reading(&["replay", "--rules", "oware", "--to", "ogn", "-"], record).out
}

#[test]
fn a_quote_in_a_cell_swallows_no_row() {
    for (open, close) in
        [("“a quiet start", "the end”"), ("a 6\" board", "a 7\" one"), ("„so", "so“")]
    {
        let record = format!("move,comment\nF,{open}\nf,\nA,\nA,\nA,{close}");
        assert_eq!(heard("oware", &record), json!([[3, 4]]), "{record}");
    }
    for record in ["move,comment\nF,\"never closed\nf,\nA,", "move,comment\nF,\"a\nf,\nA,\"b\" c"] {
        assert_eq!(replaying("oware", &[], record).code, 2, "{record}");
    }
    assert!(
        as_ogn("move,comment\nF,\"the \"\"long\"\" pit\"\nf,").contains("{ the \"long\" pit }")
    );
    assert!(as_ogn("move,comment\nF,“slow, then fast”\nf,").contains("{ slow, then fast }"));
}

#[test]
fn moves_after_a_semicolon_are_played_and_a_comment_is_not() {
    assert_eq!(heard("bao", "1: A6L* a6R; 2: B1R b1R; 3: B1R b1R;"), json!([[2, 3]]));
    for (record, plies) in [
        ("1. F f; 2. B e; 3. B c", 6),
        ("F f; B e; B c;", 6),
        ("1. F f; a quiet start; 2. B e", 4),
        ("1. F f ; A bad idea\n2. B e", 4),
        ("1. F f ; 2. A a was better\n2. B e", 4),
        ("; 1. A a\n1. F f", 2),
    ] {
        assert_eq!(heard("oware", record), json!([[plies, null]]), "{record}");
    }
    let doubtful = replaying("oware", &[], "F f ; B e and so on");
    assert!(doubtful.json()["plies"] == 2 && doubtful.err.contains("comment"), "{}", doubtful.err);
}

#[test]
fn a_decoration_is_no_game() {
    let table = "game,move,player,pit\n-,-,,\n1,1,South,F\n1,2,North,f\n2,1,South,A";
    assert_eq!(heard("oware", table), json!([[2, null], [1, null]]));
    for record in [
        "```pgn\n[Event \"a\"]\n1. F f 1-0\n```",
        "1. F f 1-0\n--------\n",
        "| south | north |\n|---|:-:|\n| F | f |",
        "[Event \"a\"]\n1. F f 1-0\n[Annotator \"b\"]",
    ] {
        assert_eq!(heard("oware", record), json!([[2, null]]), "{record}");
    }
}

#[test]
fn a_game_with_nothing_in_it_is_no_evidence() {
    for record in
        ["[Result \"1-0\"]\n", "```\n```", "{\"plies\":[]}", "[Event \"a\"]\n\n[Event \"b\"]"]
    {
        assert_eq!(replaying("oware", &[], record).code, 2, "{record}");
        assert_eq!(sow_reading(&["identify", "-"], record).code, 2, "{record}");
    }
    let told =
        sow_reading(&["replay", "--rules", "oware", "-"], "[Event \"a\"]\n\n[Event \"b\"]\nF");
    assert!(
        told.out.contains("game 1: has no moves") && told.out.contains("1 agree,"),
        "{}",
        told.out
    );
}

#[test]
fn a_game_that_is_cut_off_does_not_disagree() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("wide.sow");
    let choices: String = (0..5).map(|it| format!("  choose pick_{it} from 1 to 9\n")).collect();
    let text = format!(
        "game \"Wide\"\nextends \"oware\"\nrule wide: on landing if mover is north\n{choices}"
    );
    std::fs::write(&rules, text).unwrap();
    let output =
        sow_reading(&["replay", "--summary", "--rules", rules.to_str().unwrap(), "-"], "F f B");
    assert!(output.code == 2 && output.out.contains("could not be checked"), "{}", output.all());
    assert!(!output.all().contains("disagrees"));

    let path = rules.to_str().unwrap();
    let identify = |record| sow_reading(&["identify", "--json", "--rules", path, "-"], record);
    let (output, json) = (identify("F f B"), identify("F f B").json());
    assert_eq!((output.code, &json["near_misses"]), (2, &json!([])), "{json}");
    assert_eq!(json["not_checked"][0]["error"]["ply"], 1, "{json}");

    let text = format!(
        "game \"Wide\"\nextends \"oware\"\noption wide = false\n\
         rule widen: on landing if wide and mover is north\n{choices}"
    );
    std::fs::write(&rules, text).unwrap();
    let json = identify("F f B").json();
    assert_eq!(json["fits"][0]["undecided"]["wide"], json!([false, true]), "{json}");
}

#[test]
fn every_tag_is_kept_whatever_its_name() {
    let written = as_ogn("[South \"One\"]\n[South Elo \"1500\"]\n[Time-Control \"5+3\"]\n\n1. F f");
    for tag in ["[South \"One\"]", "[South_Elo \"1500\"]", "[Time_Control \"5+3\"]"] {
        assert_eq!(written.matches(tag).count(), 1, "{written}");
    }
    assert!(as_ogn("[South Elo \"1500\"]\nF").contains("[South \"?\"]"));
}

#[test]
fn a_result_in_words_is_kept_and_checked_where_it_names_a_side() {
    assert!(as_ogn("[Result \"South resigned\"]\n1. F f").contains("[Outcome \"South resigned\"]"));
    let won = |result: &str| {
        let record = format!("[FEN \"1-0-0-0-0-3-1-2-1-4-0-0-18-18-S\"]\n[Result \"{result}\"]\nF");
        let output = replaying("oware", &[], record);
        (output.code, output.err.contains("not checked"))
    };
    for (result, expected) in [
        ("South wins", (0, false)),
        ("White won 25-18", (0, false)),
        ("North wins", (1, false)),
        ("Draw", (1, false)),
        ("South wins 26-18", (1, false)),
        ("Ama won", (0, true)),
        ("North almost won", (0, true)),
    ] {
        assert_eq!(won(result), expected, "{result}");
    }
}

#[test]
fn a_direction_may_be_stated_where_there_was_no_choice() {
    let start = "[FEN \"0-0-0-0-0-0-0-0/4-4-4-4-4-4-4-4/0-0-0-0-0-0-0-0/4-4-4-4-4-4-4-4/0-0-S\"]";
    assert_eq!(heard("omweso", &format!("{start}\nB4:ccw")), json!([[1, null]]));
    assert_eq!(heard("omweso", &format!("{start}\nB4:cw")), json!([[0, 1]]));
    assert_eq!(heard("oware", "F:ccw f:cw"), json!([[1, 2]]));
}

#[test]
fn text_in_a_windows_code_page_is_read() {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254};
    for (encoding, event) in [
        (WINDOWS_1251, "Чемпионат области по тогызкумалаку"),
        (WINDOWS_1251, "Алматы"),
        (WINDOWS_1254, "İstanbul Şampiyonası, yarı final"),
        (WINDOWS_1254, "Ayşe Yılmaz"),
        (WINDOWS_1250, "Mistrzostwa Polski, Kraków, półfinał"),
        (WINDOWS_1252, "Championnat d’awalé, Côte d’Ivoire"),
        (WINDOWS_1252, "São Vicente"),
    ] {
        let tag = format!("[Event \"{event}\"]");
        let written = as_ogn(encoding.encode(&format!("{tag}\n1. F f")).0);
        assert!(written.contains(&tag), "{written}");
    }
}

#[test]
fn a_folder_or_a_wildcard_stands_for_its_records() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("more")).unwrap();
    for (name, text) in
        [("a.ogn", "F"), ("b.OGN", "F f"), ("more/c.csv", "move\nF\nf\nB"), ("d.jpg", "?")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |name: &str| {
        let output = sow(&[
            "replay",
            "--json",
            "--rules",
            "oware",
            folder.path().join(name).to_str().unwrap(),
        ]);
        let plies: Value = output.json_lines().iter().map(|game| game["plies"].clone()).collect();
        (output.code, plies, output.err.contains("d.jpg"))
    };
    assert_eq!(run(""), (0, json!([1, 2, 3]), true));
    assert_eq!(run("*/?.csv"), (0, json!([3]), false));
    assert_eq!(run("*.pgn").0, 2);
}

#[test]
fn no_row_is_lost_and_none_is_made_up() {
    for (record, expected) in [
        ("game,moves\n#1,A b\n#2,F f F\n# a note, and more", json!([[2, null], [2, 3]])),
        ("comment,move\nstart,A\n,b\n#1 blunder,A", json!([[2, 3]])),
        ("no,south,north\n1,1,2\n2,4,4\n3,6,6\nTotal,2,3", json!([[6, null]])),
        ("game,moves\n1,A b\n1,A d\n2,F", json!([[2, 3], [1, null]])),
        ("turn,player,moves\n1,South,A\n2,North,b", json!([[2, null]])),
        ("ply,move\n0,A\n1,b\n2,D\n0,F\n1,f", json!([[3, null], [2, null]])),
        ("ply,move,direction\n1,A,anti-clockwise\n2,b,Counter clockwise", json!([[2, null]])),
        ("| south | north |\n|---|---|\n| **A** | `b` |", json!([[2, null]])),
    ] {
        assert_eq!(heard("oware", record), expected, "{record}");
    }
    for record in [
        "game,moves,event\n1,A b,Accra\n2,F f,\"\n3,F f F,\"\n4,B a,Kumasi",
        "ply,move,comment\n1,A,\"quiet\n2,b,\n3,A,a board of 12\"",
        "ply,move,direction\n1,A,right",
    ] {
        assert_eq!(replaying("oware", &[], record).code, 2, "{record}");
    }
}

#[test]
fn games_are_cut_where_a_reader_would_cut_them() {
    for (record, expected) in [
        ("1. A b ; 0-0\n2. D d ; 0:35\n3. D e ; 0-0", json!([[4, 5]])),
        (
            "Game 1\n1. F f 2. B e\n\nGame 2: A b A d\n\nGame 3\n1. F f",
            json!([[4, null], [2, 3], [2, null]]),
        ),
        ("Moves: 1. A b 2. A d\n[Event \"a\"]\n1. F f", json!([[2, 3], [2, null]])),
        ("```\nA b\n```\n\n```\nF f\n```", json!([[2, null], [2, null]])),
        ("A b D\n-----\nF f", json!([[3, null], [2, null]])),
        ("1. A b\n-----\n2. D d", json!([[4, null]])),
        ("# Game 1\nA b D\n\n# Game 2\nF f", json!([[3, null], [2, null]])),
        ("1. A b (a quiet line; often seen) 2. D d", json!([[4, null]])),
    ] {
        assert_eq!(heard("oware", record), expected, "{record}");
    }
    assert_eq!(replaying("oware", &[], "1. A b 0-0\n2. D d 0-0\n3. D e 0-0").code, 2);
}

#[test]
fn moves_that_a_comment_may_hide_are_pointed_out() {
    for (record, is_doubted) in [
        ("1. A b; South thinks for a long time. 2. A d 3. D e", true),
        ("A b; good move; A d; D e", true),
        ("A b ; F", true),
        ("1. A b {good move) 2. A d 3. D e {ok}", true),
        ("1. A b ; now 2. F is a threat\n2. D d", false),
    ] {
        let output = replaying("oware", &[], record);
        assert_eq!((output.code, output.err.contains("comment")), (0, is_doubted), "{record}");
    }
}
