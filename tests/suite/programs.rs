//! For authors of programs: `test`, `cases`, `engine`, `perft --each-move`, and failures by cause.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use sowlang::{Examinee, Game, Report, Ruleset, Status};

use crate::planted::Planted;
use crate::support::{read, sow, sow_reading};

fn tested(game: &str, program: &mut Planted) -> (Value, String) {
    let tested =
        sowlang::test(&Ruleset::load(game).unwrap(), program, Default::default(), &()).unwrap();
    (json!(tested), tested.to_string())
}

fn planted(game: &str, faults: &'static [&'static str]) -> (Value, String) {
    tested(game, &mut Planted { is_kalah: game == "kalah", faults })
}

#[test]
fn a_sound_program_passes() {
    for game in ["kalah", "uril"] {
        let (json, text) = planted(game, &[]);
        assert_eq!((&json["ok"], &json["positions"]), (&json!(true), &json!(8000)), "{text}");
    }
}

#[test]
fn each_planted_fault_is_told_once_with_its_rule_and_a_small_position() {
    let cases: [(_, &[_], _, _); 20] = [
        ("uril", &["no ending"], "cannot_feed", ""),
        ("uril", &["landing before skip"], "harvest", "comes right round"),
        ("uril", &["vanish"], "harvest", ""),
        ("uril", &["fours"], "harvest", ""),
        ("uril", &["run goes home"], "harvest", ""),
        ("uril", &["wins at 24"], "target", ""),
        ("uril", &["no feeding"], "feed", ""),
        ("uril", &["hangs"], "cannot_feed", "breaks down here each time"),
        ("kalah", &["no sweep"], "empty_row", "plays `count_remaining=false`"),
        ("kalah", &["winner before sweep"], "empty_row", "`winner` as"),
        ("kalah", &["own row only"], "empty_row", ""),
        ("kalah", &["other store"], "sow", "comes back to the mover's side"),
        ("kalah", &["skips origin"], "sow", "skipping `origin`"),
        ("kalah", &["empty capture"], "capture_across", "plays `empty_capture=true`"),
        ("kalah", &["not in origin"], "capture_across", "the pit that was played"),
        ("kalah", &["south only"], "capture_across", "only when North moves"),
        ("kalah", &["not in pit 0"], "capture_across", "only when North moves"),
        ("kalah", &["vanish"], "capture_across", ""),
        ("kalah", &["counted twice"], "capture_across", ""),
        ("kalah", &["no extra turn"], "extra_turn", "without rule `extra_turn`"),
    ];
    let mut misses = Vec::new();
    for (game, fault, rule, words) in cases {
        let (json, text) = planted(game, fault);
        let found = &json["faults"][0];
        let position = Game::from_position(
            &Ruleset::load(game).unwrap(),
            found["position"].as_str().unwrap_or_default(),
        );
        let is_small = position.is_ok_and(|it| it.board().concat().iter().sum::<u32>() <= 15);
        let has_words = text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words);
        if !(json["faults"][1].is_null() && found["rule"] == rule && is_small && has_words) {
            misses.push(format!("{fault:?}: {text}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn several_faults_are_told_apart() {
    let (json, text) = planted("kalah", &["other store", "no extra turn", "empty capture"]);
    let mut rules: Vec<_> =
        json["faults"].as_array().unwrap().iter().map(|it| it["rule"].as_str().unwrap()).collect();
    rules.sort_unstable();
    assert_eq!(rules, ["capture_across", "extra_turn", "sow"], "{text}");
    let (json, text) = planted("kalah", &["empty capture", "no sweep"]);
    assert_eq!(json["options"], json!(["empty_capture=true", "count_remaining=false"]), "{text}");
}

#[test]
fn a_program_for_another_game_is_recognised() {
    let (json, text) = tested("oware", &mut Planted { is_kalah: true, faults: &[] });
    assert!(json["games"].as_array().unwrap().contains(&json!("kalah")), "{text}");
}

/// It answers from the question alone, as a program for any game must be able to.
struct Mirror(Ruleset);

impl Examinee for Mirror {
    fn ask(&mut self, question: &str) -> Result<String, String> {
        let asked: Value = serde_json::from_str(question).unwrap();
        let has = |list: &Value, pit: [usize; 2]| {
            list.as_array().is_some_and(|it| it.contains(&json!(pit)))
        };
        let count = |pit @ [row, column]: [usize; 2]| {
            let claim = ["s", "n"].into_iter().zip(0..).find(|it| has(&asked["claims"][it.1], pit));
            format!("{}{}-", asked["board"][row][column], claim.map_or("", |it| it.0))
        };
        let pits = (0..9).map(|it| [0, it]).chain((0..9).rev().map(|it| [1, it]));
        let mover = if asked["turn"] == 0 { "S" } else { "N" };
        let position = format!(
            "{}{}-{}-{mover}",
            String::from_iter(pits.map(count)),
            asked["stores"][0],
            asked["stores"][1]
        );
        let mut game = Game::from_position(&self.0, &position).unwrap();
        let [row, column] = [0, 1].map(|it| asked["move"][it].as_u64().unwrap() as u8);
        let name = char::from(if row == 0 { b'A' + column } else { b'i' - column });
        let played = game.find_move(&name.to_string()).and_then(|it| game.play(&it));
        let stores = Vec::from_iter(game.players().iter().map(|&it| game.store(it)));
        Ok(played
            .map_or(
                json!({ "illegal": true }),
                |()| json!({ "board": game.board(), "stores": stores }),
            )
            .to_string())
    }

    fn end(&mut self) {}
}

#[test]
fn a_game_with_claims_gets_them_in_its_questions() {
    let rules = Ruleset::load("toguz-kumalak").unwrap();
    let tested =
        sowlang::test(&rules, &mut Mirror(rules.clone()), Default::default(), &()).unwrap();
    assert_eq!(tested.status(), Status::Agrees, "{tested}");
}

#[cfg(unix)]
#[test]
fn a_program_that_breaks_down_is_told_so_and_ended() {
    let folder = tempfile::tempdir().unwrap();
    let pid = folder.path().join("pid");
    let sleeper = format!("sleep 600 & echo $! > {}; wait", pid.display());
    let cases = [
        ("echo oops >&2; exit 3", "oops"),
        (&*sleeper, "no answer in 5 seconds"),
        ("yes '{\"illegal\":true}'", "more than one line"),
        ("yes | tr -d '\\n'", "a line of over"),
        ("read it; echo Welcome; sleep 9", "no JSON object"),
        ("read it; echo '{\"board\":[1],\"stores\":[0,0]}'", "is not shaped as"),
        ("read it; echo '{\"stores\":[0,0]}'", "lacks `board`"),
        ("read it; echo '{\"bord\":0}'", "the key `bord`"),
        (
            "read it; echo '{\"illegal\":true}'; read it; echo '{\"illegal\":true}'",
            "stopped without answering",
        ),
    ];
    for (script, words) in cases {
        let output = sow(&["test", "kalah", "--time", "1", "--json", "--", "sh", "-c", script]);
        let json = output.json();
        assert_eq!(
            (output.code, &json["ok"], &json["faults"]),
            (2, &json!(false), &json!([])),
            "{script}"
        );
        assert!(json["error"].as_str().unwrap().contains(words), "{script}: {json}");
    }
    let state = Command::new("ps").args(["-o", "stat=", "-p", read(&pid).trim()]).output();
    assert!(state.is_ok_and(|it| !it.stdout.starts_with(b"S")));
    assert!(sow(&["test", "kalah", "--", "no-such-program"]).err.contains("cannot start"));
}

/// Changes to the text, which the traces were not made from.
fn mutations(text: &str) -> Vec<String> {
    let swaps = [
        ("own", "opponent's"),
        ("opponent's", "own"),
        (" and ", " or "),
        (" or ", " and "),
        (" not ", " "),
        ("more than", "at least"),
        ("at least", "more than"),
        ("anticlockwise", "clockwise"),
        ("backward", "forward"),
        ("is empty", "is not empty"),
        (", skip origin", ""),
        ("leader", "trailer"),
        ("1", "2"),
        ("2", "1"),
        ("3", "4"),
        ("3", "2"),
        ("6", "5"),
        ("4", "5"),
        ("9", "8"),
        ("true", "false"),
    ];
    let rules = text.split("\nexample").next().unwrap();
    let is_code = |at: usize| rules[..at].matches('"').count().is_multiple_of(2);
    let each = |(from, to): (&'static str, &'static str)| {
        rules
            .match_indices(from)
            .filter(|it| is_code(it.0))
            .map(move |(at, _)| format!("{}{to}{}", &rules[..at], &rules[at + from.len()..]))
    };
    swaps.into_iter().flat_map(each).collect()
}

fn assert_cases_catch_mutations(game: &str) {
    let rules = Ruleset::load(game).unwrap();
    let traces = sowlang::cases(&rules, 1, &()).unwrap().to_string();
    let agree = |rules: &Ruleset| {
        sowlang::replay(rules, traces.as_bytes())
            .unwrap()
            .all(|it| it.is_ok_and(|it| it.disagreement().is_none()))
    };
    assert!(agree(&rules) && traces.lines().count() < 100, "{game}: {}", traces.lines().count());
    let changed: Vec<_> =
        mutations(rules.text()).iter().filter_map(|it| Ruleset::parse(it).ok()).collect();
    assert!(changed.len() > 10);
    for other in changed.iter().filter(|it| agree(it)) {
        let line = other.text().lines().zip(rules.text().lines()).find(|it| it.0 != it.1);
        assert_eq!(sowlang::diff(&rules, other, 1, 1).status(), Status::Agrees, "{game}: {line:?}");
    }
}

#[test]
fn kalahs_cases_catch_every_mutation_that_diff_can_tell() {
    assert_cases_catch_mutations("kalah");
}

#[test]
#[ignore = "slow"]
fn slow_other_games_cases_catch_them_too() {
    ["uril", "oware", "toguz-kumalak"].into_iter().for_each(assert_cases_catch_mutations);
}

#[test]
fn cases_catch_the_faults_that_are_no_change_to_a_ruleset() {
    for (game, faults) in [
        ("uril", &[&["landing before skip"][..], &["run goes home"]]),
        ("kalah", &[&["not in origin"], &["south only"]]),
    ] {
        let traces = sowlang::cases(&Ruleset::load(game).unwrap(), 1, &()).unwrap().to_string();
        let passes = |faults| {
            traces
                .lines()
                .map(|it| serde_json::from_str::<Value>(it).unwrap())
                .filter(|it| it["start"].is_object())
                .all(|mut trace| {
                    trace["start"]["move"] = trace["plies"][0]["move"].take();
                    let answer = Planted { is_kalah: game == "kalah", faults }
                        .ask(&trace["start"].to_string());
                    serde_json::from_str::<Value>(&answer.unwrap()).unwrap()["board"]
                        == trace["plies"][0]["board"]
                })
        };
        assert!(passes(&[]));
        faults.iter().for_each(|it| assert!(!passes(it), "{it:?}"));
    }
}

#[test]
fn many_failures_are_told_by_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    sow(&[
        "simulate",
        "kalah",
        "--set",
        "empty_capture=true",
        "--games",
        "200",
        "--save",
        path.to_str().unwrap(),
    ]);
    let faulty = read(&path).replace(r#""options":{"empty_capture":true},"#, "");
    let output = sow_reading(&["replay", "--rules", "kalah", "-"], &faulty);
    assert_eq!((output.code, output.err.matches('×').count()), (1, 5), "{}", output.all());
    assert!(
        output.out.contains("games, it agrees under the option empty_capture=true."),
        "{}",
        output.out
    );
    for flag in ["--summary", "--json"] {
        let told = sow_reading(&["replay", "--rules", "kalah", flag, "-"], &faulty).out;
        assert!(told.contains("game 200") && told.lines().count() >= 200);
    }
}

#[test]
fn perft_gives_the_count_under_each_move() {
    let json = sow(&["perft", "kalah", "6", "--each-move", "--json"]).json();
    let under_c = sow(&["perft", "kalah", "5", "--moves", "C", "--json"]).json();
    assert_eq!(
        (&json["leaves"], &json["moves"][2]),
        (&json!(23233), &json!({ "move": "C", "leaves": under_c["leaves"] }))
    );
    assert_eq!(sow(&["perft", "kalah", "0", "--divide"]).out, "1\n");
}

#[test]
fn the_engine_speaks_auales_protocol() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sow"));
    let mut child = command
        .args(["engine", "oware"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut talk = |said: &str, until: &str| {
        writeln!(input, "{said}").unwrap();
        let mut heard = String::new();
        while !heard.lines().last().is_some_and(|it| it.starts_with(until)) {
            heard += &(lines.next().unwrap().unwrap() + "\n");
        }
        heard
    };
    assert!(talk("uci", "uciok").contains("option name seeds type spin default 4 min 1 max 100"));
    let won = talk(
        "setoption name Hash value 32\nucinewgame\nposition fen 1-0-0-0-0-3-1-2-1-4-0-0-18-18-S\ngo depth 4 movetime 9000",
        "bestmove",
    );
    assert!(won.contains("score cp 10700 pv F\n") && won.ends_with("bestmove F\n"), "{won}");
    let reply = talk("position startpos moves FfBeB\r\ngo movetime 50", "bestmove");
    assert!(reply.lines().last().unwrap()[9..].starts_with(['a', 'b', 'c', 'd', 'f']), "{reply}");
    for go in ["go infinite", "go ponder depth 1", "go depth 60"] {
        assert!(!talk(&format!("{go}\nisready"), "readyok").contains("bestmove"));
        talk("stop", "bestmove");
    }
    assert!(
        talk("position startpos moves FF\ngo depth 1", "bestmove").contains("info string ply 2")
    );
    assert_eq!(talk("go depth 1", "bestmove"), "bestmove 0000\n");
    talk("position startpos\ngo infinite\nquit", "bestmove");
    assert!(child.wait().unwrap().success());
    assert!(sow(&["engine", "bao"]).err.contains("does not fit"));
}
