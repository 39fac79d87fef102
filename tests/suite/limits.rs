//! Input past a limit is refused in a few words, and a long line below one is read.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::support::{replaying, sow_reading};

#[test]
fn a_refusal_names_the_limit_and_does_not_dump_the_input() {
    for (record, limit) in [
        ("F".repeat(33 << 20), "32 MB"),
        ("\n".repeat(500_001), "500000 lines"),
        ("Ff".repeat(500_001), "1000000 plies"),
        ("F f ".repeat(500_001), "1000000 plies"),
        ("[Event \"a\"]".repeat(1002), "1000 tags"),
        (format!("south,north\n{}F", ",".repeat(1001)), "1000 cells"),
    ] {
        let output = replaying("oware", &[], record);
        assert!(
            output.code == 2 && output.err.contains(limit) && output.all().len() < 1500,
            "{}",
            output.err
        );
    }
}

/// Work that grew with the square of a line's length would never finish these.
#[test]
fn very_long_lines_are_read() {
    let many = 1_000_000;
    for record in [
        format!("F {}{} f", "(".repeat(many), ")".repeat(many)),
        format!("F {} f", "{}".repeat(many)),
        format!("F {} f", "1.".repeat(many)),
        format!("F{}f", ", ".repeat(many)),
        format!("[Event \"{}\"] F f", "\\\"".repeat(many)),
    ] {
        assert_eq!(replaying("oware", &[], &record).json()["plies"], 2, "{}", &record[..20]);
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    for record in [
        "[Variant \"oware\"]\n[Event \"\x1b[2J\"]\nF {\x1b[2J\u{9b}\x07} f",
        "[Variant \"\x1b[2J\"]\nF",
        "[Variant \"oware\"]\nF \x1b]0;x\x07",
        r#"{"game":"oware","plies":[{"move":"\u001b[2J\u009b"}]}"#,
        r#"{"game":"oware","options":{"\u001b[2J":1},"plies":[]}"#,
    ] {
        for command in [&["replay"][..], &["replay", "--json"], &["replay", "--to", "ogn"]] {
            let shown = sow_reading(&[command, &["-"]].concat(), record).all();
            assert!(shown.chars().all(|c| c == '\n' || !c.is_control()), "{shown:?}");
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let games = ["tests/games/uril/first-to-25.ogn"; 50];
    let mut command = Command::new(env!("CARGO_BIN_EXE_sow"));
    command.args(["replay", "--verbose"]).args(games).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let mut complaints = String::new();
    child.stderr.take().unwrap().read_to_string(&mut complaints).unwrap();
    assert_eq!((child.wait().unwrap().code(), complaints.as_str()), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_files_name_do_not_reach_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a\x1b[2J\u{9b}\x07");
    let path = path.to_str().unwrap();
    for is_there in [false, true] {
        for line in [
            "replay --rules oware _ _",
            "replay --rules oware --json _",
            "identify --rules oware _",
            "check _",
            "verify uril _ --no-questions",
            "show uril --svg _/x",
            "show uril _",
        ] {
            let words: Vec<_> = line.split(' ').map(|it| it.replace('_', path)).collect();
            let shown =
                sow_reading(&words.iter().map(String::as_str).collect::<Vec<_>>(), "").all();
            assert!(shown.chars().all(|c| c == '\n' || !c.is_control()), "{is_there}: {shown:?}");
        }
        std::fs::write(path, "F f").unwrap();
    }
}

#[test]
fn a_dumb_terminal_gets_plain_characters() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sow"));
    command.args(["replay", "docs/records/slip.csv", "--rules", "oware"]).env("TERM", "dumb");
    let shown = command.output().unwrap().stderr;
    assert!(shown.len() > 100 && shown.iter().all(|it| matches!(it, b'\n' | b' '..=b'~')));
}

/// Each of these once took from 600 MB to 1.5 GB.
#[cfg(target_os = "linux")]
#[test]
fn long_games_and_large_rulesets_need_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    let board = "game \"x\"\nboard 2 x 6\nstart 4 per pit\nsow anticlockwise\nuse passing, stuck_ends_game\n";
    let rule = |n: usize, test: String| {
        format!(
            "rule take_{n}: on landing if last holds {} and {test}\n  capture last\n",
            2 + n % 7
        )
    };
    let rules: String = (0..380).map(|n| rule(n, format!("own store holds {}", n % 40))).collect();
    let option = |n| format!("option choice_{n} = false\n") + &rule(n, format!("choice_{n}"));
    for (name, text) in [
        ("loop.sow", board.into()),
        ("rules.sow", format!("{board}{rules}")),
        ("options.sow", board.to_string() + &(0..100).map(option).collect::<String>()),
        ("account.txt", "Sowing is anticlockwise.".into()),
        ("games.ogn", "1. A a\n1. B b\n1. C c".into()),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for line in [
        "simulate loop.sow --games 600 --save loop.ogn",
        "verify rules.sow account.txt",
        "identify --rules options.sow games.ogn",
    ] {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit -d 150000; exec \"$0\" {line}"),
            env!("CARGO_BIN_EXE_sow"),
        ]);
        let output =
            shell.env("RAYON_NUM_THREADS", "2").current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    }
}
