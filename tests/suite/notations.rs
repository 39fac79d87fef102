//! Every notation and layout of a record, against the same game in letters.

use serde_json::{Value, json};
use sowlang::Ruleset;

use crate::support::{played, replaying, sow};

#[track_caller]
fn all_read_as(rules: &str, moves: &str, records: &[&str]) {
    let position = played(&Ruleset::load(rules).unwrap(), "", moves).position();
    for record in records {
        let output = replaying(rules, &[], record);
        assert_eq!(
            (output.code, &output.json()["position"]),
            (0, &json!(position)),
            "{record}\n{}",
            output.err
        );
    }
}

#[track_caller]
fn caught(rules: &str, record: &str, ply: usize, words: &str) {
    let output = replaying(rules, &[], record);
    let error = &output.json()["error"];
    assert_eq!((output.code, &error["ply"]), (1, &json!(ply)), "{record}\n{}", output.err);
    assert!(error["message"].as_str().unwrap().contains(words), "{error}");
}

fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn a_first_move_from_pit_one_is_not_taken_for_the_number_of_a_row() {
    let records = ["1 6; 3 4", "1 6;3 4", "1, 6; 3, 4", "1 6! 3 4", "1 {a} 6 3 4"];
    all_read_as("oware", "A f C d", &records);
    all_read_as("oware", "F f", &["1 F f", "1,F,f", "1;64;64"]);
    for record in ["1 2;\n2 3;", "1,10\n2,9"] {
        let output = replaying("oware", &[], record);
        assert!(output.code == 2 && output.err.contains("may count the rows"), "{}", output.err);
    }
}

#[test]
fn oware() {
    all_read_as(
        "oware",
        "F f B e B c D a A",
        &[
            "1. F f 2. B e { a quiet line } 3. B c 4. D a+2 5. A+3",
            "1) F f (1... e (1... d) {a ) b} ; )\n2. A) 2) B e ; f\n3) B! $1 c 4) D a + 2 5) A + 3",
            "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S moves FfBeBcDaA",
            "1. 64 64  2. 21 53\n3. 23 32  4. 44 12 (2)\n5. 13 (3)",
            "6 6 2 5 2 3 4 1 1",
            "5 11 1 10 1 8 3 6 0",
            "5 5 1 4 1 2 3 0 0",
            "6 12 2 11 2 9 4 7 1",
        ],
    );
    all_read_as("oware", "D e", &["d1e2 b2c1", "D1-E2 B2-C1"]);
    caught("oware", "64 64 21 53 23 32 44 12 (3)", 8, "total is 3");
    caught("oware", "d1e2 b2d1", 2, "last seed");
}

#[test]
fn toguz_kumalak() {
    let game = "1. 76(10) 98 2. 66 87(4) 3. 12(22) 76(8) 4. 25(34) 78 5. 48(38) 36X 1-0";
    all_read_as(
        "toguz-kumalak",
        "G i F h A g B g D c",
        &[
            game,
            "1.\t76\t98\n2.\t66\t87\n3.\t12\t76\n4.\t25\t78\n5.\t48\t36х\nResult 0,5 - 0,5",
            "1. 76\n9 9 9 - 10 10 10 10 10\n9 9 9 9 9 9 1 10 10\n1... 98 2. 66 87 3. 12 76 4. 25 78 5. 48 36x",
        ],
    );
    caught("toguz-kumalak", &game.replace("66", "65"), 3, "last seed");
    caught("toguz-kumalak", &game.replace("(22)", "(12)"), 5, "total is 12");
    caught("toguz-kumalak", &game.replace("36X", "36"), 10, "no tuzdyk");
    caught("toguz-kumalak", &game.replace("78", "78X"), 8, "claims no pit");
    caught("toguz-kumalak", "1. 76\n9 9 9 1 10 10 10 10 10\n9 9 9 9 9 9 - 10 10", 1, "G holds 1");
}

#[test]
fn playstrategys_positions() {
    let start = "9S,9S,9S,9S,9S,9S,9S,9S,9S/9S,9S,9S,9S,9S,9S,9S,9S,9S 0 0 S 1";
    let after = "9S,9S,9S,1,10S,10S,10S,10S,10S/9S,9S,9S,9S,9S,9S,1S,10S,10S 10 0 N 1";
    all_read_as(
        "toguz-kumalak",
        "G",
        &[&format!("{start}\ng1d2\n{after}"), &format!("[FEN \"{after}\"]")],
    );
    caught("toguz-kumalak", &format!("{start}\nh1c2\n{after}"), 1, "position differs");
    let tuzdyks = replaying("toguz-kumalak", &[], "[FEN \"6,t,2S,3S/1S,3,t,3,4S 70 80 N 40\"]");
    assert_eq!(tuzdyks.json()["position"], "1-0-0-0-0n-0-0-0-4-3-2-0s-0-0-0-0-0-0-70-80-N");
    // After a sweep its scores hold the seeds that its board still shows.
    let swept = "[FEN \"0-0-0-0-0-1-5-0-0-0-0-0-22-20-S\"]\nF 5,5S/6 23 25 N 9";
    assert_eq!(replaying("kalah", &[], swept).code, 0);
    caught("kalah", &swept.replace("5S", "4S"), 1, "position differs");
}

#[test]
fn kalah() {
    all_read_as(
        "kalah",
        "C F a",
        &[
            "3-6 8",
            "3, 6, 8",
            "[3, 6, 8]",
            "['C', 'F', 'a']",
            "3 6 1",
            "4 1 6\u{305}",
            "C-F a",
            "3-6\twin by 2\t8 ...",
        ],
    );
    caught("kalah", "2-6 8", 2, "moving again");
    caught("kalah", "3 6 7", 3, "no pit or move 7");
}

#[test]
fn bao() {
    all_read_as("bao", "A7:ccw a5:ccw", &["1. 7L* 5R", "A7L a5R", "7l 5r"]);
    all_read_as("bao", "A6:ccw a6:ccw", &["1: A6L* a6R;", "1: A6<* a6>;"]);
    caught("bao", "7L* 5R*", 2, "no capture");
    caught("bao", "7", 1, "needs an L or an R");
    caught("bao", "7L>", 1, "no such choice");
}

#[test]
fn tables() {
    all_read_as(
        "oware",
        "F f B e",
        &[
            "Move,South,North\n1,F,f\n2,B,e",
            "Accra,,\n,,\nNo.;WHITE;Black;\n1;f;f;\n;;;\n2;b;e;\nResult;1-0",
            "North\tSouth\n64\t64\n53\t21",
            "ply,player,pit,captured,notes\n1,Ama,6,0,\"so, \"\"fast\"\"\nand sure\"\n2,Kofi,6.0,,\n3,Ama,2,0,\n4,Kofi,5,-,",
            "[Event \"Accra\"]\nmove,to\nF,d\nf,D\nB,a\ne,C",
            "who,move,note\nAma,F,\nKofi,f,house\nAma,B,move\nKofi,e,",
            "1;F;f\n2;B;e",
            "F;f\nB;e",
            "\"F\",\"f\"\n\"B\",\"e\"",
            "1,6\n2,6\n3,2\n4,5",
            "1,South,F\n2,North,f\n3,South,B\n4,North,e",
        ],
    );
    all_read_as(
        "kalah",
        "C F a",
        &["South,North\nC F,a", "South,North\n3,\n6,1", "South,North\nC;F,a"],
    );
    caught("oware", "player,move\nSouth,F\nSouth,f", 2, "North's turn");
    caught("oware", "player,move\nAma,F\nAma,f", 2, "North's turn");
    caught("oware", "move,captured\nF,0\nf,2", 2, "2 captured");
    caught("oware", "move,north store\nF,0\nf,2", 2, "total is 2");
    assert!(
        replaying("oware", &[], "move,mood\nF,calm")
            .err
            .contains("nothing is checked under `mood`")
    );
    for lost in ["south,north\nF,#REF!\nB,e", "move\nF\n#N/A\nB", "south,north\nF,f,B"] {
        assert_eq!(replaying("oware", &[], lost).code, 2, "{lost}");
    }
}

#[test]
fn a_file_is_cut_into_its_games() {
    let start = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
    for (record, plies) in [
        (format!("{start}\n{start} FfB\n{start} moves Ff"), json!([0, 3, 2])),
        (format!("[FEN \"{start}\"]\nF f\n[FEN \"{start}\"]\nA"), json!([2, 1])),
        ("Game 1\n1. F f\n\nGame 2\n1. A".into(), json!([2, 1])),
        ("1. F f 2. B\n1. A".into(), json!([3, 1])),
        ("F f 1-0\nA".into(), json!([2, 1])),
        ("[Event \"a\"]\n\n[Event \"b\"]\nF".into(), json!([0, 1])),
        ("game,move\n1,F\n1,f\n2,A".into(), json!([2, 1])),
        ("ply,move\n1,F\n2,f\n1,A".into(), json!([2, 1])),
        ("id,moves\n7,F f B\n8,Ff".into(), json!([3, 2])),
        ("[Event \"a\"]\nF {never closed\n\n[Event \"b\"]\nF f {closed}".into(), json!([0, 2])),
    ] {
        assert_eq!(
            column(&replaying("oware", &[], &record).json_lines(), "plies"),
            plies,
            "{record}"
        );
    }
    let lines = replaying("oware", &["--game-per-line"], "FfBe\nAa").json_lines();
    assert_eq!(column(&lines, "plies"), json!([4, 2]));
}

#[test]
fn two_readings_that_give_different_games_are_not_guessed_between() {
    let output = replaying("oware", &[], "3 8 4 9");
    assert_eq!(output.code, 2);
    assert!(output.err.contains("--notation index") && output.err.contains("--notation round"));
    let oware = Ruleset::load("oware").unwrap();
    for (notation, moves) in [("index", "D c E d"), ("1-12", "C b D c")] {
        let json = replaying("oware", &["--notation", notation], "3 8 4 9").json();
        assert_eq!(json["position"], played(&oware, "", moves).position());
    }
    assert_eq!(replaying("oware", &[], "3 4 1 2").code, 2);
    assert_eq!(replaying("oware", &[], "[Notation \"per-side\"]\n3 4 1 2").code, 0);
    assert!(replaying("oware", &[], "1,6\n2,6").out.contains("add a header"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_records_replay() {
    let replay = |file: &str, flags: &[&str]| {
        sow(&[&["replay", "--json", &format!("../shared/records/{file}")], flags].concat())
    };
    let kalah = ["--rules", "kalah", "--set", "seeds=6", "--set", "empty_capture=true"];
    for (file, flags, games) in [
        ("toguz-kumalak/playok.txt", &["--rules", "toguz-kumalak"][..], 1200),
        ("toguz-kumalak/tournament.txt", &["--rules", "toguz-kumalak"], 150),
        ("kalah/rawlings-6-6-empty-capture.txt", &kalah, 10),
        ("oware/benchmark.suite", &["--rules", "oware", "--play-on"], 8),
        ("oware/oware-bench.suite", &["--rules", "oware", "--play-on"], 8),
    ] {
        let output = replay(file, flags);
        assert_eq!((output.code, output.json_lines().len()), (0, games), "{file}");
    }
    let suite = replay("oware/benchmark.suite", &["--rules", "oware"]).json_lines();
    assert_eq!(suite.iter().filter(|game| game["ok"] == false).count(), 5);
    let master = replay("bao/ramadhan-kijumbe-1994.txt", &["--rules", "bao"]);
    assert_eq!((master.code, &master.json()["plies"]), (0, &json!(52)));
    let endless = sow(&["replay", "--rules", "bao", "../shared/records/bao/never-ending-2006.txt"]);
    assert!(endless.code == 0 && endless.out.contains("repeating every 228 laps"));
    let lines = replay("playstrategy.tsv", &["--play-on"]).json_lines();
    assert_eq!((lines.len(), lines.iter().filter(|game| game["ok"] == true).count()), (10, 9));
    assert_eq!(
        (&lines[0]["error"]["ply"], &lines[0]["error"]["corrections"][0]["move"]),
        (&json!(35), &json!("b1d1"))
    );
}
