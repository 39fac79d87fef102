//! Which files a command may replace, and what it leaves behind.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{read, sow};

/// The exit code of a command that is run in a folder.
fn run_in(folder: &Path, line: &str) -> i32 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sow"));
    command.current_dir(folder).args(line.split(' ')).output().unwrap().status.code().unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

const GAME: (&str, &str) = ("game.ogn", "[Variant \"Oware\"]\nF f");
const ACCOUNT: (&str, &str) = ("account.txt", "Sowing is anticlockwise.");
const PAGES: [&str; 4] = [
    "replay game.ogn --html",
    "show uril --svg",
    "simulate uril --games 2 --html",
    "verify uril account.txt --no-questions --html",
];
const RECORDS: [&str; 3] = [
    "replay game.ogn --save",
    "simulate uril --games 2 --save",
    "play kalah --south random --north random --save",
];

#[test]
fn a_persons_file_is_replaced_only_by_force() {
    for command in PAGES.iter().chain(&RECORDS) {
        for text in ["mine", "", "<!DOCTYPE html><title>sow</title>"] {
            let folder = folder_with(&[GAME, ACCOUNT, ("it", text)]);
            let (folder, file) = (folder.path(), folder.path().join("it"));
            assert_eq!((run_in(folder, &format!("{command} it")), &*read(&file)), (2, text));
            assert_eq!(run_in(folder, &format!("{command} it --force")), 0, "{command}");
            assert_ne!(read(&file), text);
            assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
        }
    }
}

#[test]
fn its_own_page_is_replaced_until_someone_edits_it_but_a_record_never_is() {
    for (commands, second_time) in [(&PAGES[..], 0), (&RECORDS, 2)] {
        for command in commands {
            let folder = folder_with(&[GAME, ACCOUNT]);
            let run = || run_in(folder.path(), &format!("{command} it"));
            assert_eq!([run(), run()], [0, second_time], "{command}");
            let file = folder.path().join("it");
            let edited = read(&file).replacen('a', "e", 1);
            fs::write(&file, &edited).unwrap();
            assert_eq!((run(), read(&file)), (2, edited), "{command}");
        }
    }
}

#[test]
fn a_folder_keeps_the_games_that_it_has() {
    let folder = folder_with(&[GAME, ("other.ogn", "[Variant \"Oware\"]\nA a")]);
    assert_eq!(run_in(folder.path(), "replay game.ogn --save games/"), 0);
    assert_eq!(run_in(folder.path(), "replay other.ogn --save games/"), 2);
    assert!(read(folder.path().join("games/game-0001.ogn")).contains("1. F f"));
}

#[test]
fn an_input_is_never_written_over_and_a_failure_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_string();
    let kept = [
        ("good.ogn", "F f"),
        ("bad.ogn", "F F"),
        ("old.ogn", "old"),
        ("base.sow", "game \"Base\"\nextends \"oware\""),
        ("mine.sow", "game \"Mine\"\nextends \"base.sow\""),
    ];
    kept.iter().for_each(|(name, text)| fs::write(path(name), text).unwrap());
    fs::hard_link(path("good.ogn"), path("link.ogn")).unwrap();
    for (inputs, output, code) in [
        (&["good.ogn"][..], "good.ogn", 2),
        (&["good.ogn"], "./link.ogn", 2),
        (&["good.ogn"], "base.sow", 2),
        (&["good.ogn"], "nowhere/new.ogn", 2),
        (&["good.ogn", "missing.ogn"], "old.ogn", 2),
        (&["bad.ogn"], "old.ogn", 1),
    ] {
        let mut arguments = vec![
            "replay".into(),
            "--force".into(),
            "--rules".into(),
            path("mine.sow"),
            "--save".into(),
            path(output),
        ];
        arguments.extend(inputs.iter().map(|name| path(name)));
        assert_eq!(
            sow(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).code,
            code,
            "{output}"
        );
        assert!(kept.iter().all(|(name, text)| read(path(name)) == *text));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), kept.len() + 1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sow"));
    command.args([
        "simulate",
        "uril",
        "--games",
        "100000000",
        "--save",
        "g.ogn",
        "--html",
        "g.html",
    ]);
    let mut child = command.current_dir(folder.path()).spawn().unwrap();
    let is_writing = || {
        let open = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten();
        let mut drafts = open
            .filter(|it| fs::read_link(it.path()).is_ok_and(|it| it.starts_with(folder.path())));
        drafts.any(|it| fs::metadata(it.path()).is_ok_and(|it| it.len() > 0))
    };
    let has_begun = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        is_writing()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((has_begun, fs::read_dir(folder.path()).unwrap().count()), (true, 0));
}

/// The run would take days if it went on.
#[cfg(unix)]
#[test]
fn a_failed_write_stops_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "trap '' XFSZ; ulimit -f 100; exec \"$0\" simulate uril --games 100000000000 --save g.ogn";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_sow")]).current_dir(folder.path());
    let output = shell.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert_eq!((output.status.code(), fs::read_dir(folder.path()).unwrap().count()), (Some(2), 0));
}

#[test]
fn a_folders_name_is_not_taken_for_a_files() {
    let folder = folder_with(&[GAME, ACCOUNT]);
    for command in PAGES.iter().chain(&RECORDS[1..]) {
        assert_eq!(run_in(folder.path(), &format!("{command} new/")), 2, "{command}");
        assert!(!folder.path().join("new").exists());
    }
}
