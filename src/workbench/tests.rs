use std::sync::Mutex;

use serde_json::{Value, json};

use super::simulating::{number, sweeps};
use crate::catalogue::{built_in, catalogue};
use crate::{Form, Game, Ruleset, Session};

fn lines(job: &str, request: &Value) -> Vec<Value> {
    let sent = Mutex::new(Vec::new());
    super::work(job, request.to_string().as_bytes(), &|it| {
        sent.lock().unwrap().push(serde_json::from_str(it).unwrap())
    });
    sent.into_inner().unwrap()
}

/// The request is about a built-in game.
fn last(job: &str, game: &str, mut request: Value) -> Value {
    request["rules"] = built_in(game).unwrap().text.into();
    lines(job, &request).pop().unwrap()
}

fn ask(job: &str, game: &str, request: Value) -> Value {
    let mut line = last(job, game, request);
    assert!(line["problems"].is_null(), "{line}");
    line["answer"].take()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn a_choice_in_mid_move_shows_the_board_as_it_then_stands() {
    let rules = "game \"x\"\nboard 2 x 3\nstart 2 per pit\nsow anticlockwise\n\
        rule pick: on landing\n  choose victim from opponent's row\n  capture victim";
    let view = &lines("play", &json!({ "rules": rules, "begun": "B" }))[0]["answer"];
    assert!(text(&view["board"]).contains("The board: 2-0-3-3-2-2-0-0-S"), "{view}");
    assert_eq!((&view["plies"], text(&view["heading"])), (&json!(0), "1. South is playing B"));
    assert!(text(&view["told"][0]).starts_with("Sows 2 seeds from B"));
}

#[test]
fn every_choice_in_the_catalogue_has_a_board() {
    let mut choices = 0;
    for name in catalogue() {
        let mut session = Session::new(Game::new(&Ruleset::load(name).unwrap()), Some(1));
        for turn in 0..25 {
            let Some(asks) = session.question() else { break };
            assert_eq!(session.in_mid_move().is_some(), !asks.begun.is_empty(), "{name}");
            choices += usize::from(!asks.begun.is_empty());
            session.enter(&asks.answers[turn % asks.answers.len()]).unwrap();
        }
    }
    assert!(choices > 100);
}

#[test]
fn a_move_made_again_keeps_those_that_followed_it() {
    let line = |begun| {
        ask("play", "uril", json!({ "moves": ["A", "a", "B"], "plies": 1, "begun": begun }))["line"]
            .clone()
    };
    assert_eq!(line("a")[2], json!({ "name": "B", "seat": "south" }));
    assert_eq!(line("b").as_array().unwrap().len(), 2);
}

#[test]
fn the_winners_score_comes_first_on_a_page() {
    let start = "0-0-0-0-0-1-0-0-0-0-0-1-8-38-N";
    let view = ask("play", "kalah", json!({ "start": start, "begun": "f" }));
    assert_eq!(view["standing"], "North wins, 39 to 9");
    let record = ask("replay", "kalah", json!({ "text": view["record"] }));
    assert!(text(&record["page"]).contains("1 ply. North wins, 39 to 9."));
}

#[test]
fn a_message_that_begins_with_a_pit_keeps_its_case() {
    let page = ask("replay", "uril", json!({ "text": "A f B f", "under": "given" }));
    assert!(text(&page["page"]).contains("<p>f is empty"));
    let refused = last("simulate", "uril", json!({ "games": "none" }));
    assert!(text(&refused["problems"][0]["message"]).starts_with("The number of games"));
}

#[test]
fn numbers_and_sweeps_are_read_as_people_type_them() {
    for typed in ["10,000", " 10 000", "10.000", "10'000", "10\u{202f}000", "10000"] {
        assert_eq!(number(typed, "", 1..=20_000), Ok(10_000), "{typed}");
    }
    for typed in ["1,5", "10,0000", "-3", "0", "", "1e3", "99999999999999999999999"] {
        assert!(number(typed, "", 1..=20_000).is_err(), "{typed}");
    }
    let uril = Ruleset::load("uril").unwrap();
    for typed in ["seeds=3, 4 tie", "seeds = 3 ,4, tie", "seeds 3 and 4; tie"] {
        assert_eq!(sweeps(&uril, typed), ["seeds=3,4", "tie"], "{typed}");
    }
    assert_eq!(sweeps(&uril, "seeds = 3 to 5"), ["seeds=3..5"]);
}

#[test]
fn a_sweep_tells_of_both_sides_the_first_player_and_its_start() {
    let request = json!({
        "games": "60", "south": "search", "north": "search", "sweep": "pie_rule",
        "start": "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S",
    });
    let page = ask("simulate", "kalah", request);
    let told = ["South wins", "North wins", "Draws", "First player wins"]
        .map(|it| format!("<h2>{it}</h2>"));
    for told in
        told.iter().map(|it| &**it).chain(["Take care", "Kalah from 4-4-4-4-4-4-4-4-4-4-4-4-0-0-S"])
    {
        assert!(text(&page["page"]).contains(told), "{told}");
    }
}

#[test]
fn a_long_job_tells_how_far_it_has_come() {
    let request = json!({ "rules": built_in("kalah").unwrap().text, "games": "5000", "south": "random", "north": "random" });
    let percents =
        Vec::from_iter(lines("simulate", &request).iter().filter_map(|it| it["percent"].as_u64()));
    assert!(percents.len() > 2 && percents.iter().max() == Some(&100), "{percents:?}");
}

#[test]
fn no_message_names_a_command_or_a_flag() {
    let replay =
        |game, text: &str| last("replay", game, json!({ "text": text, "under": "named_or_given" }));
    let verify = |text: &str, claims: &str| {
        last("verify", "uril", json!({ "text": text, "claims": claims }))
    };
    let variant = "claim \"Or five.\"\n  optional\n  means \"Each pit starts with 5 seeds.\"";
    let searching = json!({
        "games": "40", "south": "search", "north": "search",
        "start": "0-0-0-0-2-1-0-0-0-0-2-1-21-21-S",
    });
    let answers = [
        (replay("uril", "[Variant \"Nope\"]\nA"), "no game or file called"),
        (replay("oware", "[FEN \"0-0-0-0-1-1-1-4-0-0-0-0-23-18-S\"]\nF b"), "moves after the end"),
        (replay("kalah", "[FEN \"1-0-0-0-0-1-1-0-0-0-0-1-22-22-S\"]\nA+1"), "empty_capture=true"),
        (replay("oware", "1 1"), "in two ways"),
        (last("replay", "uril", json!({ "text": "76(10) 98 66 87(4)" })), "Toguz"),
        (
            verify("On sème les graines une à une vers la droite, et puis le tour est fini.", ""),
            "English",
        ),
        (verify("Or five.", variant), "seeds=5"),
        (verify("Odd.", "claim \"Odd.\"\n  means \"Odd things happen.\""), "trait says"),
        (last("match", "uril", json!({ "text": "It is old." })), "No sentence could be tried"),
        (last("simulate", "kalah", searching), "repeat themselves"),
    ];
    for (answer, told) in answers.map(|it| (it.0.to_string(), it.1)) {
        // A page's style has variables.
        let pieces = answer.split("<style>").map(|it| it.rsplit("</style>").next().unwrap());
        let words: String = pieces.collect();
        assert!(words.contains(told), "{told}: {words:.600}");
        assert!(
            !words.contains("--") && !words.contains("`sow ") && !words.contains("<code>sow "),
            "{told}"
        );
    }
}

#[test]
fn a_record_names_its_game_or_has_it_found() {
    let page = |text: &str, under| {
        ask("replay", "kalah", json!({ "text": text, "under": under }))["page"].to_string()
    };
    let tagged = "[Variant \"Oware\"]\n1. F f 2. B e 3. B c 4. D a+2";
    assert!(page(tagged, "named_or_found").contains("agrees with Oware"));
    assert!(page(tagged, "named_or_given").contains("agrees with Oware"));
    assert!(page(tagged, "given").contains("disagrees with Kalah"));
    assert!(page("C F", "named_or_given").contains("agrees with Kalah"));
    assert!(page("76(10) 98 66 87(4)", "named_or_found").contains("Replay as this"));
    let own =
        json!({ "rules": "game \"Mine\"\nextends \"kalah\"", "text": "[Variant \"mine\"]\nC F" });
    assert!(lines("replay", &own).pop().unwrap().to_string().contains("agrees with Mine"));
}

/// Each slip, in each layout, is mended so that the record is the game again.
#[test]
fn a_correction_is_written_into_every_layout() {
    let mut session = Session::new(Game::new(&Ruleset::load("oware").unwrap()), Some(1));
    for ply in 0..24 {
        let answers = session.question().unwrap().answers;
        session.enter(&answers[(ply * ply + 1) % answers.len()]).unwrap();
    }
    let (moves, end) = (session.moves(), session.game().position());
    let rounds = |moves: &[String], each: fn(usize, &[String]) -> String| -> String {
        moves.chunks(2).zip(1..).map(|(pair, number)| each(number, pair)).collect()
    };
    let rows = |moves: &[String], each: fn(usize, &str) -> String| -> String {
        moves.iter().zip(1..).map(|(it, number)| each(number, it)).collect()
    };
    type Layout<'a> = &'a dyn Fn(&[String]) -> String;
    let layouts: [Layout; 8] = [
        &|it| it.join(" "),
        &|it| it.concat(),
        &|it| it.join(", "),
        &|it| it.join("\n"),
        &|it| {
            format!(
                "[Event \"one\"]\n\nA a\n\n[Event \"two\"]\n\n{}",
                rounds(it, |n, pair| format!("{n}. {} ", pair.join(" ")))
            )
        },
        &|it| format!("ply,move,note\n{}", rows(it, |n, ply| format!("{n},{ply},fine\n"))),
        &|it| {
            let cells = it.iter().map(|it| {
                if it.contains(char::is_uppercase) {
                    format!("\n{it};")
                } else {
                    format!("\n;{it}")
                }
            });
            format!("South;North{}", String::from_iter(cells).replace(";\n;", ";"))
        },
        &|it| {
            json!({ "plies": Vec::from_iter(it.iter().map(|it| json!({ "move": it }))) })
                .to_string()
        },
    ];
    let slips: [fn(&mut Vec<String>); 4] = [
        |it| it[10] = it[8].clone(),
        |it| drop(it.remove(10)),
        |it| it.insert(10, it[9].clone()),
        |it| it.swap(8, 10),
    ];
    for (layout, slip) in
        layouts.iter().flat_map(|layout| slips.iter().map(move |slip| (layout, slip)))
    {
        let mut slipped = moves.clone();
        slip(&mut slipped);
        let record = layout(&slipped);
        let game = 1 + usize::from(record.contains("two"));
        let request = |at| json!({ "text": record, "under": "given", "correction": [game, at] });
        let offered =
            ask("replay", "oware", request(0))["page"].to_string().matches("Correct it").count();
        let ends = (0..offered).map(|at| {
            let line = last("correct", "oware", request(at));
            let corrected =
                line["answer"]["text"].as_str().unwrap_or_else(|| panic!("{record}\n{line}"));
            let replays = crate::replay(&session.game().rules, corrected.as_bytes()).unwrap();
            replays.last().unwrap().unwrap().game().position()
        });
        assert!(Vec::from_iter(ends).contains(&end), "{record}");
    }
}

#[test]
fn a_wrong_mark_or_pit_is_corrected_in_each_form_that_is_written() {
    let mut session = Session::new(Game::new(&Ruleset::load("oware").unwrap()), Some(1));
    "F f B e B c D a C".split(' ').for_each(|it| session.play(it).unwrap());
    let record = session.record(Form::Ogn).unwrap();
    let request = json!({ "text": record.replace("a+2", "a+3"), "correction": [1, 0] });
    assert_eq!(ask("correct", "oware", request)["text"], record.replace("+2", ""));
    let table = include_str!("../../docs/records/slip.csv");
    let corrected =
        ask("correct", "oware", json!({ "text": table, "under": "given", "correction": [1, 0] }));
    let changed = text(&corrected["text"]).chars().zip(table.chars()).filter(|it| it.0 != it.1);
    assert_eq!(changed.count(), 1);
}

#[test]
fn move_numbers_stay_right_in_a_correction() {
    let right = "1. F f 2. B e 3. B c 4. D a+2 5. A+3 b+2 6. C c\n";
    for slipped in [
        "1. F f 2. B e 3. c D 4. a+2 A+3 5. b+2 C 6. c",
        "1. F f 2. B e 3. B B 4. c D 5. a+2 A+3 6. b+2 C 7. c",
        "1. F f 2. B e 3. B 4. D a+2 5. A+3 b+2 6. C c",
    ] {
        let corrected = |at| {
            last(
                "correct",
                "oware",
                json!({ "text": slipped, "under": "given", "correction": [1, at] }),
            )
        };
        assert!(
            (0..4).any(|at| corrected(at)["answer"]["text"] == right),
            "{slipped}: {}",
            corrected(0)
        );
    }
}

const ACCOUNT: &str =
    "Each hole holds five seeds. La main va à droite. Les deux jouent. Ils rient.";

fn gloss(claims: &str, sentence: usize, sayings: Value, glosser: &str) -> String {
    let request = json!({ "text": ACCOUNT, "claims": claims, "sentence": sentence, "sayings": sayings, "glosser": glosser });
    text(&ask("gloss", "uril", request)).into()
}

fn means(sentence: &str) -> Value {
    json!({ "kind": "means", "text": sentence })
}

#[test]
fn a_gloss_overrules_the_reader_and_can_be_taken_back() {
    let first = |claims: &str| {
        ask("verify", "uril", json!({ "text": ACCOUNT, "claims": claims }))["sentences"][0].take()
    };
    assert_eq!(first("")["sayings"][0]["form"]["values"], json!(["5"]));
    let claims = gloss("", 0, json!([means("Each pit starts with 4 seeds.")]), "");
    assert_eq!(
        claims,
        "claim \"Each hole holds five seeds.\"\n  means \"Each pit starts with 4 seeds.\"\n"
    );
    assert_eq!(first(&claims)["verdict"], "holds");
    assert_eq!(first(&gloss(&claims, 0, json!([]), ""))["verdict"], "contradicted");
    let aside = gloss(&claims, 0, json!([{ "kind": "aside", "text": "a \"misprint\"" }]), "");
    assert_eq!(
        aside,
        "claim \"Each hole holds five seeds.\"\n  set aside \"a \\\"misprint\\\"\"\n"
    );
}

#[test]
fn a_gloss_keeps_code_comments_passages_and_credit() {
    let theirs = "glossed by \"One\"\nclaim \"La main va à droite.\" # doubtful\n    \
        means \"sowing is clockwise\" # or not\n    board 2 x 6\nclaim \"Les deux\" to \"rient.\"\n  background";
    let changed = gloss(theirs, 1, json!([means("Sowing is anticlockwise.")]), "Two");
    let mine = "\n\nglossed by \"Two\"\n\nclaim \"La main va à droite.\"\n  means \"Sowing is anticlockwise.\"\n";
    assert_eq!(changed, theirs.replace("means \"sowing is clockwise\"", "") + mine);
    assert_eq!(
        gloss(theirs, 1, json!([means("Sowing is clockwise.")]), "Two"),
        format!("{theirs}\n")
    );
    assert_eq!(gloss(theirs, 2, json!([]), "Two"), format!("{theirs}\n"));
    assert!(
        gloss(theirs, 0, json!([{ "kind": "background" }]), "").contains("glossed by \"A person\"")
    );

    let request = json!({ "text": ACCOUNT, "claims": changed, "source": "Notes, p. 3", "former_glosser": "Two", "glosser": "Deux" });
    assert_eq!(
        ask("credit", "uril", request),
        format!("source \"Notes, p. 3\"\n{}", changed.replace("Two", "Deux"))
    );
}

#[test]
fn every_trait_has_a_form_that_gives_its_sentence_back() {
    for example in crate::traits::vocabulary::VOCABULARY
        .traits
        .iter()
        .map(crate::traits::statement::Statement::example)
    {
        let form = &lines("traits", &json!(example.to_string()))[0]["answer"][0];
        let filled = &lines("fill", form)[0]["answer"];
        assert_eq!((&filled["form"], &filled["why_not"]), (form, &Value::Null));
        assert_eq!(form["says"], example.to_string());
    }
}

#[test]
fn help_at_the_cursor_reads_no_file() {
    let help = |parent: &str| {
        let rules = format!("game \"x\"\nextends \"{parent}\"\ndefine x = half_the_seeds");
        lines("assist", &json!({ "rules": rules, "line": 3, "column": 15 }))
            .pop()
            .unwrap()
            .to_string()
    };
    assert!(help("uril").contains("6 * seeds"));
    assert!(!help("rulesets/uril.sow").contains("6 * seeds"));
}
