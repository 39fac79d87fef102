//! `sow replay --save`

use crate::support::{files, read, sow, sow_reading};

#[test]
fn ogn_is_written_as_auale_writes_it() {
    let record = "[White \"A \\\"B\\\"\"]\n[Time \"9\"]\n{ first } 64 64 ; so } quiet\n21 53 (33 11) 23 32 44 12 (2) 13 {a} {b} 1-0";
    let output = sow_reading(&["replay", "--rules", "oware", "--to", "ogn", "-"], record);
    let expected = "[Variant \"Oware\"]\n[Event \"?\"]\n[Site \"?\"]\n[Date \"?\"]\n[Round \"?\"]\n\
        [South \"A \\\"B\\\"\"]\n[North \"?\"]\n[Result \"1-0\"]\n[Comment \"first\"]\n[Time \"9\"]\n\n\
        1. F f { so ) quiet } 2. B e { (33 11) } 3. B c 4. D a+2 5. A+3 { a b } 1-0\n";
    assert_eq!((output.code, output.out.as_str()), (0, expected));
}

#[test]
fn written_games_replay_as_the_originals_do() {
    let folder = tempfile::tempdir().unwrap();
    let originals = [
        files("tests/games/kalah", &["ogn", "jsonl"]),
        files("tests/games/uril", &["ogn", "jsonl"]),
    ]
    .concat();
    let originals: Vec<_> = originals.iter().map(|path| path.to_str().unwrap()).collect();
    let ends = |arguments: &[&str]| {
        let output = sow(&[&["replay", "--json"], arguments].concat());
        assert_eq!(output.code, 0, "{}", output.err);
        let end =
            |it: &serde_json::Value| ["position", "plies", "status"].map(|key| it[key].clone());
        output.json_lines().iter().map(end).collect::<Vec<_>>()
    };
    for (name, first) in [("all.ogn", '['), ("all.jsonl", '{')] {
        let path = folder.path().join(name);
        let path = path.to_str().unwrap();
        assert_eq!(ends(&[&originals[..], &["--save", path]].concat()), ends(&[path]));
        assert!(read(path).starts_with(first));
    }
    let each = tempfile::tempdir().unwrap();
    ends(&[&originals[..], &["--save", each.path().to_str().unwrap()]].concat());
    assert_eq!(files(each.path(), &["ogn"]).len(), originals.len());
}

#[test]
fn an_unusual_start_is_written_out_for_programs_that_ignore_options() {
    let written = |record: &str| sow_reading(&["replay", "--to", "ogn", "-"], record).out;
    let three = written("[Variant \"Oware\"]\n[Options \"seeds=3\"]\nF f");
    assert!(three.contains("[FEN \"3-3-3-3-3-3-3-3-3-3-3-3-0-0-S\"]"), "{three}");
    assert_eq!(written(&three), three);
    let usual = written("[Variant \"Kalah\"]\n[Options \"empty_capture=true\"]\nF f");
    assert!(usual.contains("1. F+1 f+1") && !usual.contains("FEN"), "{usual}");
}
