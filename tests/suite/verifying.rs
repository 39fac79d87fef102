//! `verify`, `claims`, `draft` and `diff`.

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
        ("own row is empty or opponent's row is empty", "mover is stuck", "either row"),
        ("if count_remaining, for", "if not count_remaining, for", "collects"),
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
        ("one of their pits", "one of the opponent's pits"),
        ("on the opponent's side and", "on their own side and"),
        ("to two or three", "to two"),
        ("to two or three", "to two, three or four"),
        ("holds two or three", "holds three"),
        ("the player takes the remaining", "the opponent takes the remaining"),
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
    let relay =
        "If the last seed falls in an occupied hole, these are picked up and sowing continues.";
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
    let prose = "2x6 board. Sowing is anticlockwise on feast days.";
    let output = sow_reading(&["verify", "uril", "-", "--no-questions"], prose);
    assert!(output.code == 0 && output.out.contains("Not understood: “on feast days”"));
    assert_eq!(sow_reading(&["verify", "uril", "-", "--no-questions", "--strict"], prose).code, 1);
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
fn a_sentence_with_two_readings_says_which_the_ruleset_follows() {
    let prose =
        "If the last seed lands in an opponent's hole containing two or three, they are captured.";
    let output = sow_reading(&["verify", "uril", "-", "--no-questions"], prose);
    assert!(output.out.contains("before the seed falls”, which the ruleset does not follow"));
    assert!(output.out.contains("after the seed falls”, which the ruleset follows"));
}

#[test]
fn a_sentence_about_the_opening_is_tried_only_there() {
    let game = "game \"Opening\"\nboard 2 x 6\nstart 4 per pit\nsow anticlockwise\nuse stuck_loses\n\
                rule first: before moving if move number is 1\n  require origin is F";
    for (end, verdict) in [("rightmost", Verdict::Holds), ("leftmost", Verdict::Contradicted)] {
        let prose = format!("The first move must be from the {end} hole.");
        assert_eq!(verdict_of(&rules(game), &prose, ""), verdict);
    }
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
    assert_eq!(verdicts(&rulesets, &[]), ["holds", "optional", heading, "optional"]);
    for (variants, next) in
        [("## Variations\n### Direction", "## End of the game"), ("Variations", "End of the game")]
    {
        let prose = format!(
            "# A variant of wari\n2x6 board.\n\n{variants}\n\n{wrong}\n\n{next}\n\n{wrong}"
        );
        let mut found = verdicts(&prose, &[]);
        found.retain(|it| it != heading && it != "unread");
        assert_eq!(found, ["holds", "optional", "contradicted"], "{next}");
    }
}

#[test]
fn marks_of_print_and_of_the_web_are_no_part_of_a_sentence() {
    for prose in [
        "Each pit holds four seeds.[1][23] Sowing is counter–clockwise.[4]",
        "Each pit holds four seeds.² Sowing is anti\u{ad}clockwise.",
        "a. Each [pit](https://example.org/pit) holds four seeds.\nb. Sowing is anticlockwise.",
        "The board has two rows\n\nof six holes.\n\nThe ﬁrst player to cap-\nture 25 seeds wins.",
    ] {
        assert_eq!(verdicts(prose, &[]), ["holds", "holds"], "{prose}");
    }
}

#[test]
fn a_draft_owns_up_to_what_it_left_out_or_guessed() {
    let prose = "It is played under trees. If the last seed makes two or three in an opponent's pit, \
                 they are captured. So are the twos and threes just before it.";
    let guess = "TODO (assumed): a capture of all";
    let plain = sow_reading(&["draft", "-"], prose).out;
    assert!(plain.contains("# Taken as background: It is played") && !plain.contains(guess));
    let unread = format!("{prose} A grand slam is frowned upon.");
    assert!(sow_reading(&["draft", "-"], &unread).out.contains(guess));
    let read = format!("{prose} A grand slam captures nothing.");
    assert!(!sow_reading(&["draft", "-"], &read).out.contains(guess));

    let broken = "TODO (the draft contradicts it)";
    let given =
        sow_reading(&["draft", "-"], "If the last seed makes four, the opponent captures them.");
    assert!(given.out.contains("opponent captures last") && !given.out.contains(broken));
    assert!(sow_reading(&["draft", "-"], "Each player owns two rows.").out.contains(broken));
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
fn the_guides_claims_hold() {
    let guide = read("docs/verifying.md");
    let claims = guide.split("```claims").nth(1).unwrap().split("```").next().unwrap();
    let output = with_claims("uril", URIL, claims, &["--strict"]);
    assert!(output.code == 0 && output.out.contains("A person takes it"), "{}", output.all());
}

#[test]
fn faulty_claims_are_errors_with_a_place() {
    for (claims, message) in [
        ("claim \"each pit holds five seeds\"\n  background", "does not say"),
        ("claim \"5 seeds wins\"\n  background", "does not say"),
        ("claim \"four seeds\"", "says nothing"),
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
    assert_eq!(options, ["seeds=6", "empty_capture=true"]);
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

fn assert_drafts_play(accounts: [&str; 2]) {
    for (game, account) in ["uril", "kalah"].into_iter().zip(accounts) {
        let draft = sow(&["draft", account]);
        let output = sow_reading(&["diff", game, "-"], &draft.out);
        assert!(draft.code == 0 && output.code == 0, "{}\n{}", draft.all(), output.all());
        assert!(output.out.contains("Every game of up to") && !output.out.contains("equivalent"));
    }
}

#[test]
fn drafts_play_their_games_and_list_what_was_not_read() {
    assert_drafts_play([URIL, KALAH]);
    let draft = sow_reading(&["draft", "-"], "2x5 board. The elder sows backwards.");
    assert!(draft.out.contains("# TODO (not read): The elder sows backwards."), "{}", draft.all());
    assert!(draft.out.contains("board 2 x 5"));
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

#[test]
#[ignore = "needs ../shared"]
fn the_two_saved_accounts_are_read_whole() {
    let accounts = ["../shared/descriptions/uril.txt", "../shared/descriptions/kalah.txt"];
    for (game, other, account) in [("uril", "kalah", accounts[0]), ("kalah", "uril", accounts[1])] {
        let output = sow(&["verify", game, account, "--strict"]);
        assert_eq!(output.code, 0, "{}", output.all());
        assert_eq!(sow(&["verify", other, account, "--no-questions"]).code, 1);
    }
    assert_drafts_play(accounts);
}

/// The games whose descriptions contradict them, for the reasons that their files note.
const NOTED: [&str; 5] = ["Bay Khom", "Gabata (Wuqro)", "Iyogh", "Makonn", "Selus"];

#[test]
#[ignore = "needs ../shared"]
fn the_catalogue_obeys_the_descriptions_that_it_cites() {
    let games = sow(&["list", "--json"]).json();
    let (mut paired, mut contradicted) = (0, Vec::new());
    for line in read("../shared/descriptions/corpus.jsonl").lines() {
        let entry: Value = serde_json::from_str(line).unwrap();
        let [name, source, prose] =
            ["name", "source", "rules"].map(|it| entry[it].as_str().unwrap_or_default());
        let cites = |game: &&Value| {
            let author = game["source"].as_str().unwrap().split([' ', ',']).next().unwrap();
            source.contains(author) && !author.is_empty() && author != "The"
        };
        let Ok(rules) = Ruleset::load(if name.starts_with("Bao Kiswahili") { "bao" } else { name })
        else {
            continue;
        };
        let is_it = |game: &&Value| {
            Ruleset::load(game["name"].as_str().unwrap()).unwrap().name() == rules.name()
        };
        let is_named = rules.name() == name || name.starts_with("Bao Kiswahili");
        if !is_named || !games.as_array().unwrap().iter().filter(cites).any(|it| is_it(&it)) {
            continue;
        }
        paired += 1;
        if verify(&rules, prose)
            .unwrap()
            .sentences()
            .iter()
            .any(|it| it.verdict() == Verdict::Contradicted)
        {
            contradicted.push(name.to_string());
        }
    }
    contradicted.sort();
    assert_eq!(contradicted, NOTED);
    assert!(paired > 100, "{paired}");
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

#[test]
fn a_sentence_in_another_language_is_unread_and_not_background() {
    let uril = Ruleset::load("uril").unwrap();
    for prose in [
        "Игрок берёт все зёрна из одной лунки.",
        "Le joueur prend toutes les graines du trou choisi.",
    ] {
        assert_eq!(verdict_of(&uril, prose, " "), Verdict::Unread, "{prose}");
    }
    assert_eq!(
        verdict_of(&uril, "It is a very old pastime of the islands.", " "),
        Verdict::Background
    );
}

#[test]
fn a_draft_keeps_the_rows_that_it_read_and_applies_its_rules_from_the_first_turn() {
    let prose = "The board has four rows. Play begins with a stylized move. If the last seed lands in an occupied hole, its seeds are picked up and sowing continues.";
    let draft = sow_reading(&["draft", "-"], prose).out;
    assert!(draft.contains("board 4 x 6") && draft.contains("relay from last"), "{draft}");
    assert!(!draft.contains("turn number"), "{draft}");
}
