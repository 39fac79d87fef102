//! `verify` and `diff`.

use serde_json::Value;
use sowlang::{Ruleset, Verdict, verify};

use crate::support::{Output, read, rules, sow, sow_reading};

const URIL: &str = "docs/examples/uril.txt";
const KALAH: &str = "docs/examples/kalah.txt";

fn verdict_of(rules: &Ruleset, prose: &str, words: &str) -> Verdict {
    let verdicts = verify(rules, prose).unwrap();
    let found = verdicts.sentences().iter().find(|it| it.text().contains(words));
    found.unwrap_or_else(|| panic!("no sentence has {words:?}")).verdict()
}

#[track_caller]
fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old:?} is not there");
    text.replacen(old, new, 1)
}

fn with_claims(game: &str, description: &str, claims: &str, more: &[&str]) -> Output {
    let arguments = [&["verify", game, description, "--no-questions", "--claims", "-"], more];
    sow_reading(&arguments.concat(), claims)
}

fn strings(json: &Value, list: &str, key: &str) -> Vec<String> {
    let items = json[list].as_array().unwrap().iter();
    items.filter_map(|it| Some(it[key].as_str()?.to_string())).collect()
}

#[test]
fn each_account_verifies_against_its_own_game_and_not_the_other() {
    for (game, other, account) in [("uril", "kalah", URIL), ("kalah", "uril", KALAH)] {
        let output = sow(&["verify", game, account, "--strict", "--no-questions"]);
        assert_eq!(output.code, 0, "{}", output.all());
        let output = sow(&["verify", other, account, "--no-questions"]);
        assert!(output.code == 1 && output.out.contains("CONTRADICTED"), "{}", output.all());
    }
}

#[test]
fn a_change_to_the_rules_is_contradicted_at_the_right_sentence() {
    let uril = [
        ("board 2 x 6", "board 2 x 7", "two rows"),
        ("start seeds per", "start 5 per", "At the start"),
        ("sow anticlockwise", "sow clockwise", "anticlockwise"),
        ("sow anticlockwise", "sow anticlockwise, dropping 2 at a time", "anticlockwise"),
        ("board 2 x 6", "board 2 x 6\nplay from board", "one of their pits"),
        (", skip origin", "", "skipped"),
        ("pit holds 2 or 3", "pit holds 2", "last seed lands"),
        ("pit holds 2 or 3", "pit holds 2, 3 or 4", "last seed lands"),
        ("capture haul", "capture last where pit holds 2 or 3", "pit before it"),
        ("capture haul", "opponent captures haul", "last seed lands"),
        ("before moving if opponent's row is empty", "before moving if false", "gives them seeds"),
        ("for each player, capture own row", "opponent captures board", "no such move"),
        ("more than half_the_seeds", "more than 23", "25 seeds"),
        ("more than half_the_seeds", "more than 25", "25 seeds"),
    ];
    let kalah = [
        ("store on the right", "store on the left", "on their right"),
        (", into own store", "", "pass your own store"),
        ("into own store", "into both stores", "Skip your"),
        ("use extra_turn", "", "move again"),
        ("capture last and opposite last", "capture opposite last", "empty pit on"),
        ("last is in own row and last was empty", "last was empty", "empty pit on"),
        ("own row is empty or opponent's row is empty", "board is empty", "either row"),
        ("  end game", "  trailer wins", "most stones"),
    ];
    for (game, account, changes) in [("uril", URIL, &uril[..]), ("kalah", KALAH, &kalah[..])] {
        let (text, prose) = (read(format!("rulesets/{game}.sow")), read(account));
        for (old, new, words) in changes {
            let verdict = verdict_of(&rules(&changed(&text, old, new)), &prose, words);
            assert_eq!(verdict, Verdict::Contradicted, "{game} with {new:?} for {old:?}");
        }
    }
}

#[test]
fn a_change_to_the_prose_is_contradicted_at_that_sentence() {
    let uril = [
        ("for two players", "for one player"),
        ("rows of six", "rows of seven"),
        ("holds four", "holds five"),
        ("them anticlockwise", "them clockwise"),
        ("on the opponent's side and", "on their own side and"),
        ("to two or three", "to two"),
        ("to two or three", "to two, three or four"),
        ("holds two or three", "holds three"),
        ("capture 25", "capture 24"),
        ("capture 25", "capture 26"),
    ];
    let kalah = [
        ("on their right", "on their left"),
        ("Put four", "Put three"),
        ("counterclockwise", "clockwise"),
        ("you move again", "your turn ends"),
        ("an empty pit on\nyour side and", "an occupied pit on your side and"),
    ];
    for (game, account, changes) in [("uril", URIL, &uril[..]), ("kalah", KALAH, &kalah[..])] {
        let (rules, prose) = (Ruleset::load(game).unwrap(), read(account));
        for (old, new) in changes {
            let verdict = verdict_of(&rules, &changed(&prose, old, new), new);
            assert_eq!(verdict, Verdict::Contradicted, "{new}");
        }
    }
}

#[test]
fn relays_singles_columns_claims_and_passes_are_tried_from_both_sides() {
    let host = "game \"Host\"\nstart 2 per pit\nsow anticlockwise\n";
    let (two, four) = ("board 2 x 6\nuse stuck_loses", "board 4 x 6\nuse stuck_loses");
    let claim = |seeds| format!("rule mine: on landing if last holds {seeds}\n  claim last");
    let [four_claims, three_claims] = [4, 3].map(claim);
    let relay = "When your last seed lands in an occupied pit, pick them up and continue sowing.";
    let column = "When the last seed lands in an empty hole in the inner row, the seeds in the \
                  opposite hole are captured; if there are also seeds in the opponent's outer row \
                  opposite, these are also captured.";
    let singles = "Single seeds cannot be sown unless there are no holes with multiple seeds.";
    let marking = "If the last seed lands in a hole, making it contain four, this hole is marked.";
    for (board, prose, right, wrong) in [
        (two, relay, "use relay", "use relay_from_next"),
        (four, column, "use capture_column", "use capture_opposite"),
        (two, "Single seeds cannot be sown.", "use no_singles", "use singles_last"),
        (two, singles, "use singles_last", "use no_singles"),
        (two, marking, &four_claims, &three_claims),
        (two, "If a player cannot move, they pass.", "use passing before stuck_loses", ""),
        (two, "If the last seed lands in an occupied hole, the turn ends.", "", "use relay"),
    ] {
        for (rule, verdict) in [(right, Verdict::Holds), (wrong, Verdict::Contradicted)] {
            let rules = rules(&format!("{host}{board}\n{rule}"));
            assert_eq!(verdict_of(&rules, prose, ""), verdict, "{prose} / {rule}");
        }
    }
}

#[test]
fn what_is_not_wholly_understood_never_holds() {
    let uril = Ruleset::load("uril").unwrap();
    for prose in [
        "Sowing is not anticlockwise.",
        "Sowing is never anticlockwise.",
        "Sowing is anticlockwise, except on feast days.",
        "A player may sow anticlockwise.",
        "The starting hole isn't skipped.",
        "Four seeds in each hole but the middle one.",
        "Players sow four seeds in each hole.",
        "The player who captures 25 seeds loses.",
        "These are captured.",
        "If the last seed lands in the opponent's row, making two or three, they are not captured.",
        "If the last seed lands in a hole containing one or two, making it two, three or four, they are captured.",
    ] {
        let verdict = verdict_of(&uril, prose, "");
        assert!(matches!(verdict, Verdict::Unread | Verdict::Contradicted), "{prose}: {verdict}");
    }
}

#[test]
fn the_exit_code_says_whether_all_was_checked() {
    let unread = "Sowing is anticlockwise on feast days.";
    for (prose, code, strictly) in [
        ("2x6 board.", 0, 0),
        (&format!("2x6 board. {unread}"), 3, 1),
        (unread, 3, 1),
        ("2x6 board. Each player's store is on their right.", 3, 1),
        ("2x6 board. As a variant, sowing is clockwise.", 3, 1),
        ("2x6 board. As a variant, put three seeds in each pit.", 0, 0),
        (&format!("{unread}\n\n2x7 board."), 1, 1),
    ] {
        let run = |more: &[&str]| {
            sow_reading(
                &[&["verify", "uril", "-", "--no-questions", "--json"], more].concat(),
                prose,
            )
        };
        assert_eq!((run(&[]).code, run(&["--strict"]).code), (code, strictly), "{prose}");
        assert_eq!(run(&[]).json()["ok"], code == 0, "{prose}");
    }
    let json = sow_reading(&["verify", "uril", "-", "--no-questions", "--json"], unread).json();
    let best = serde_json::json!({"id": "direction", "says": "Sowing is anticlockwise.", "verdict": "holds"});
    assert_eq!(json["sentences"][0]["suggestions"][0], best);
}

#[test]
fn a_text_in_another_language_is_said_to_be() {
    for (prose, is_english) in [
        ("Chaque trou contient quatre graines au départ.", false),
        ("2x6 board. He sows as he likes.", true),
    ] {
        let output = sow_reading(&["verify", "uril", "-", "--no-questions"], prose);
        assert_eq!(
            (output.code, output.out.contains("not seem to be in English")),
            (3, !is_english),
            "{prose}"
        );
    }
}

#[test]
fn two_spellings_of_a_game_get_one_verdict() {
    let backwards = "game \"Backwards\"\nboard 2 x 6\nstart 4 per pit\nsow clockwise\n\
                     track reversed own row and reversed opponent's row\nuse stuck_loses\n\
                     rule late: after moving if last holds 4\n  move last to own store";
    let prose = "Sowing is anticlockwise. If the last seed lands in a hole, making four, they are captured.";
    let verdicts = verify(&rules(backwards), prose).unwrap();
    assert!(verdicts.sentences().iter().all(|it| it.verdict() == Verdict::Holds), "{verdicts:?}");
}

#[test]
fn sizes_are_alternatives_and_a_section_can_be_named() {
    let uril = Ruleset::load("uril").unwrap();
    assert_eq!(verdict_of(&uril, "2x6-12 board.", ""), Verdict::Holds);
    assert_eq!(verdict_of(&uril, "2x5, 7 or 8 board.", ""), Verdict::Contradicted);
    let prose = "[Ruleset: Small] 2x4 board.\n\n[Ruleset: Usual] 2x6 board.";
    for (section, code) in [("usual", 0), ("small", 1), ("large", 2)] {
        let arguments = ["verify", "uril", "-", "--no-questions", "--section", section];
        assert_eq!(sow_reading(&arguments, prose).code, code, "{section}");
    }
}

fn verdicts(prose: &str, flags: &[&str]) -> Vec<String> {
    let arguments = [&["verify", "uril", "-", "--no-questions", "--json"], flags].concat();
    let found = sow_reading(&arguments, prose).json();
    let verdict = |it: &Value| it["verdict"].as_str().unwrap().to_string();
    found["sentences"].as_array().unwrap().iter().map(verdict).collect()
}

#[test]
fn a_heading_governs_its_subheadings_and_ends_at_the_next() {
    let (wrong, heading) = ("Sowing is clockwise.", "background");
    let nested = format!("# Uril\n2x6 board.\n## Sowing\n{wrong}\n# Other\n2x4 board.");
    assert_eq!(
        verdicts(&nested, &["--section", "uril"]),
        [heading, "holds", heading, "contradicted"]
    );
    let rulesets =
        format!("[Ruleset: Uril] 2x6 board.\n[Ruleset: Other] 2x4 board.\n## Sowing\n{wrong}");
    assert_eq!(verdicts(&rulesets, &[]), ["holds", "untested", heading, "untested"]);
    for (variants, next) in
        [("## Variations\n### Direction", "## End of the game"), ("Variations", "End of the game")]
    {
        let prose = format!(
            "# A variant of wari\n2x6 board.\n\n{variants}\n\n{wrong}\n\n{next}\n\n{wrong}"
        );
        let mut found = verdicts(&prose, &[]);
        found.retain(|it| it != heading && it != "unread");
        assert_eq!(found, ["holds", "untested", "contradicted"], "{next}");
    }
}

#[test]
fn marks_of_print_and_of_the_web_are_no_part_of_a_sentence() {
    for prose in [
        "Each pit holds four seeds.[1][23] Sowing is counter–clockwise.[4]",
        "Each pit holds four seeds.² Sowing is anti\u{ad}clockwise.",
        "a. Each [pit](https://example.org/pit) holds four seeds.\nb. Sowing is anticlockwise.",
        "<html><body><p>Each pit holds <b>four</b> seeds.<p>Sowing is&nbsp;anticlockwise.</body></html>",
        "* Each pit holds **four** seeds.\n* Sowing is _anticlockwise_.",
        "The board has two rows\n\nof six holes.\n\nThe ﬁrst player to cap-\nture 25 seeds wins.",
    ] {
        assert_eq!(verdicts(prose, &[]), ["holds", "holds"], "{prose}");
    }
}

#[test]
fn checking_nothing_is_no_pass() {
    for prose in ["", "It is played under trees."] {
        let output = sow_reading(&["verify", "uril", "-", "--no-questions"], prose);
        assert!(output.code == 1 && output.out.contains("Nothing could be checked"));
    }
}

#[test]
fn written_claims_overrule_the_reader_and_are_judged_alike() {
    for (body, verdict) in [
        ("on landing if last is in own row\n    never capture", "holds"),
        ("on landing if last is in own row\n    expect capture last", "contradicted"),
        ("on landing if last holds 99\n    expect relay", "untested"),
        ("on moving\n    expect afterwards origin is empty", "holds"),
        ("example \"F\"\n    play F\n    expect a holds 5", "holds"),
        ("example \"F\"\n    play F\n    expect a holds 4", "contradicted"),
        ("set aside \"A misprint.\"", "background"),
    ] {
        let claims = format!("claim \"The board has two\n  rows of six pits.\"\n  {body}\n");
        let json = with_claims("uril", URIL, &claims, &["--json"]).json();
        assert_eq!(json["sentences"][1]["verdict"], verdict, "{body}");
        assert_eq!(json["sentences"][1]["claims"][0]["by"], "person");
    }
}

#[test]
fn faulty_claims_are_errors_with_a_place() {
    for (claims, message) in [
        (
            "claim \"four seeds\"\n  means \"Each hole starts with 4 seeds.\"",
            "near it: Each pit starts with 4 seeds.",
        ),
        (
            "claim \"four seeds\"\n  means \"Each pit starts with {counts} seeds.\"",
            "{counts} is not filled",
        ),
        (
            "claim \"four seeds\"\n  means \"In later rounds, the board has 2 rows.\"",
            "cannot go with “In later rounds”",
        ),
        (
            "claim \"four seeds\"\n  background\n  means \"The board has 2 rows.\"",
            "can have no checks",
        ),
        ("names \"1 2\" for \"A B C\"", "2 names for 3 pits"),
        ("claim \"four seeds\"\n  on landing", "nothing is expected"),
        ("claim \"four seeds\"\n  at start\n    expect relay", "cannot be seen"),
        ("claim \"four seeds\"\n  at start\n    expect lats holds 2", "`lats` has no meaning"),
    ] {
        let output = with_claims("uril", URIL, claims, &[]);
        let is_placed = output.err.contains(message) && output.err.contains("standard input:");
        assert!(output.code == 2 && is_placed, "{}", output.all());
    }
}

#[test]
fn the_readers_claims_read_back_to_the_same_report() {
    let direct = sow(&["verify", "kalah", KALAH, "--no-claims", "--no-questions", "--json"]).json();
    let again = with_claims("kalah", KALAH, &sow(&["claims", KALAH]).out, &["--json"]).json();
    assert_eq!(direct["sentences"], again["sentences"]);
    let options = direct["sentences"].as_array().unwrap().iter();
    let options: Vec<_> = options.filter_map(|it| it["claims"][0]["option"].as_str()).collect();
    assert_eq!(options, ["seeds=6"]);
}

#[test]
fn open_questions_are_found_and_a_settled_assumption_is_reported() {
    let asked = strings(&sow(&["verify", "uril", URIL, "--json"]).json(), "questions", "about");
    for option in ["capture_run", "grand_slam", "feeding", "repetition"] {
        assert!(asked.contains(&format!("option `{option}`")), "{asked:?}");
    }
    assert!(!asked.iter().any(|it| it.contains("`seeds`") || it.contains("`sow`")), "{asked:?}");

    let prose = "The player with the most seeds wins. If the stores are level, the game is a draw.";
    let json = sow_reading(&["verify", "kalah", "-", "--json"], prose).json();
    assert_eq!(strings(&json, "settled", "about"), ["rule `tie`"]);
}

#[test]
fn a_question_says_how_each_reading_answers_it() {
    let rules = "game \"Small\"\nboard 2 x 5\nstart 3 per pit\nsow anticlockwise\n\
                 use singles_last, capture_opposite, stuck_ends_game";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("small.sow");
    std::fs::write(&file, rules).unwrap();
    let told =
        sow_reading(&["verify", file.to_str().unwrap(), "-"], "Sowing is anticlockwise.").out;
    assert!(told.contains("As written: The board is 2 x 5."), "{told}");
    let allowed = |who| told.contains(&format!("Without it: {who} may play "));
    assert!(allowed("South") || allowed("North"), "{told}");
}

#[test]
fn diff_finds_a_game_and_says_whether_it_is_shortest() {
    let diff = |more: &[&str]| sow(&[&["diff", "--json"], more].concat());
    let output = diff(&["uril", "kalah"]);
    let json = output.json();
    assert!(output.code == 1 && json["differ"] == true && json["proved_shortest"] == true);
    assert_eq!(json["moves"], serde_json::json!(["C"]));
    assert_eq!(
        diff(&["uril", "uril", "--set-second", "seeds=3"]).json()["moves"],
        serde_json::json!([])
    );

    let json = diff(&["uril", "uril", "--set-second", "grand_slam=captures_nothing"]).json();
    assert!(json["differ"] == true && json["proved_shortest"] == false);
    let moves: Vec<_> =
        json["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let shown =
        |set| sow(&["show", "uril", "--json", "--set", set, "--moves", &moves.join(" ")]).json();
    assert_ne!(
        shown("grand_slam=move_again")["position"],
        shown("grand_slam=captures_nothing")["position"]
    );
}

/// The verdict on a claim that a person wrote, under a small game with these lines.
fn on_own_claim(lines: &str, claim: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [account, claims] = ["a.txt", "a.claims"].map(|it| folder.path().join(it));
    std::fs::write(&account, "So it is.").unwrap();
    std::fs::write(claims, format!("claim \"So it is.\"\n{claim}")).unwrap();
    let game = format!("game \"x\"\nboard 2 x 4\nstart 2 per pit\n{lines}\nuse stuck_loses");
    let json =
        sow_reading(&["verify", "-", account.to_str().unwrap(), "--json", "--no-questions"], game)
            .json();
    json["sentences"][0]["verdict"].as_str().unwrap().into()
}

#[test]
fn a_claim_knows_the_direction_and_the_laps_start_as_rules_do() {
    let claim = "  on moving if origin holds 1\n    expect pit after origin is empty";
    for (way, verdict) in [("clockwise", "holds"), ("anticlockwise", "contradicted")] {
        let lines = format!(
            "remember way = clockwise\nsow way\nrule singles: before moving if origin holds 1\n  require pit 1 {way} from origin is empty"
        );
        assert_eq!(on_own_claim(&lines, claim), verdict, "{way}");
    }
    let lines = "sow clockwise\nrule across: on starting\n  sow origin starting in opposite origin";
    assert_eq!(
        on_own_claim(lines, "  on lifting\n    expect lap start is opposite origin"),
        "holds"
    );
    assert_eq!(on_own_claim(lines, "  on lifting\n    expect lap start is origin"), "contradicted");
}

/// The verdicts are those of that release, but for a variant that no option plays.
#[test]
fn claims_of_the_released_version_mean_what_they_did() {
    for line in read("tests/released/claims/verdicts.txt").lines() {
        let words: Vec<_> = line.split(' ').collect();
        let account = format!("tests/released/claims/{}.txt", words[1]);
        let json = sow(&["verify", words[0], &account, "--no-questions", "--json"]).json();
        assert_eq!(strings(&json, "sentences", "verdict"), words[2..], "{line}");
    }
}

#[test]
fn several_accounts_stand_side_by_side() {
    let folder = tempfile::tempdir().unwrap();
    let [one, other, page] = ["one.txt", "other.txt", "both.html"].map(|it| folder.path().join(it));
    std::fs::write(&one, "Four seeds in each pit. Sowing is anticlockwise.").unwrap();
    std::fs::write(&other, "Cinq graines par trou.").unwrap();
    let claims = "source \"<i>Carnet</i>\"\nclaim \"Cinq graines par trou.\"\n  means \"Each pit starts with 5 seeds.\"";
    std::fs::write(other.with_extension("claims"), claims).unwrap();
    let paths = [&one, &other, &page].map(|it| it.to_str().unwrap());
    let output = sow(&[
        "verify",
        "uril",
        paths[0],
        paths[1],
        "--no-questions",
        "--json",
        "--html",
        paths[2],
    ]);
    let json = output.json();
    assert_eq!(
        (output.code, strings(&json, "traits", "id")),
        (1, vec!["seeds_per_pit".into(), "direction".into()])
    );
    assert_eq!(
        (&json["traits"][0]["differ"], &json["traits"][1]["differ"]),
        (&true.into(), &false.into())
    );
    assert_eq!(json["traits"][0]["said"][1][0]["verdict"], "contradicted");
    assert!(read(&page).contains("&lt;i&gt;Carnet") && read(&page).contains("they differ"));
}
