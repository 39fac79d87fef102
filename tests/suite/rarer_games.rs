//! More players, races, special seeds, matches and replies, on boards small enough to follow by eye.

use serde_json::json;
use sowlang::{Outcome, Player, Ruleset};

use crate::support::{assert_leads, game, legal, played, replaying, small, sow, sow_reading};

const THREE: &str = "players 3\nside equal shares\n";
const RACE: &str = "race seed for seed, first to finish starts\n";
const STONE: &str = "special seed stone, worth 10\nstart 2 per pit, 1 stone in A\n";

#[track_caller]
fn assert_refused(lines: &str, why: &str) {
    let error = Ruleset::parse(&small(lines)).expect_err(lines).to_string();
    assert!(error.contains(why), "{error}");
}

#[test]
fn three_players_move_in_turn_from_their_own_shares() {
    let rules = game(THREE);
    let turns = ["", "A", "A C", "A C c"].map(|it| legal(&played(&rules, "", it)));
    assert_eq!(turns, ["A B", "C a", "b c", "A B"]);
    let stores =
        format!("{THREE}board 2 x 3, store on the right\nsow anticlockwise, into own store");
    assert_leads(&stores, "", "B a", "2-0-3-0-3-2-1-1-0-E");
}

#[test]
fn the_highest_of_three_scores_wins_and_a_shared_one_draws() {
    let lines = format!("{THREE}rule over: after moving\n  end game");
    let outcome = |lines: &str, from| played(&game(lines), from, "A").outcome().cloned();
    assert_eq!(outcome(&lines, "1-0-0-0-0-0-3-3-5-S"), Some(Outcome::Won(Player::East)));
    assert_eq!(outcome(&lines, "1-0-0-0-0-0-5-1-5-S"), Some(Outcome::Draw));
    let broken = format!("{lines}\nbreak ties by highest own score, then lowest seeds in own side");
    assert_eq!(outcome(&broken, "1-0-0-0-0-0-5-1-5-S"), Some(Outcome::Won(Player::East)));
}

#[test]
fn words_for_two_players_are_refused_among_three() {
    for action in ["opponent captures last", "capture own row", "swap seats", "capture own reserve"]
    {
        assert_refused(&format!("{THREE}rule it: on landing\n  {action}"), "player");
    }
    assert_refused("players 3", "whose the pits are");
    assert_refused("players 4\nside equal shares", "cannot be shared equally");
    assert_refused("rule it: on landing\n  east captures last", "nobody sits east");
    assert_eq!(sow(&["solve", "raja-pasu-mandiri"]).code, 2);
}

#[test]
fn check_tries_every_number_of_players_that_an_option_allows() {
    let lines =
        "option people = 2, from 2 to 3\nplayers people\nside equal shares\nuse stuck_loses";
    let output = sow_reading(&["check", "-"], small(lines));
    assert!(output.code != 0 && output.err.contains("with people=3"), "{}", output.all());
}

#[test]
fn a_record_of_three_players_has_its_result_checked() {
    let record = |result: &str| {
        format!("[FEN \"1-0-0-2-0-0-0-0-0-0-0-0-0-0-86-5-4-S\"]\n[Result \"{result}\"]\nA")
    };
    let replay = |result: &str| replaying("raja-pasu-mandiri", &[], record(result));
    assert_eq!((replay("1-0-0").code, replay("0-0-1").code), (0, 1));
    let scores = replay("1-0-0").json()["scores"].as_array().unwrap().clone();
    let said = format!("South wins {}-{}-{}", scores[0], scores[1], scores[2]);
    assert_eq!((replay(&said).code, replay("South wins 50-30-18").code), (0, 1));
    let early = sow_reading(
        &["replay", "--rules", "pic", "--to", "ogn", "-"],
        "[Result \"East wins\"]\nC E H",
    );
    assert!(early.out.contains("[Result \"0-0-1\"]"), "{}", early.all());
}

#[test]
fn tables_of_three_players_are_read() {
    for (table, code) in [
        ("south,north,east\nC,E,H", 0),
        ("player 1,player 2,player 3\nC,E,H", 0),
        ("player,move\nAli,C\nBora,E\nCan,H\nAli,A", 0),
        ("player,move\nAli,C\nBora,E\nAli,H", 1),
        ("player,move\nSouth,C\nEast,E", 1),
        ("player,move\nAli,C\nBora,E\nCan,H\nDeniz,A", 2),
        ("3 2 2", 2),
    ] {
        assert_eq!(replaying("pic", &[], table).code, code, "{table}");
    }
}

#[test]
fn between_two_players_east_and_west_are_peoples_names() {
    assert_eq!(replaying("kalah", &[], "player,move\nEast,A\nWest,a\nEast,B").code, 0);
    for result in ["East wins", "South wins, 12-3-1999"] {
        let output = replaying("kalah", &[], format!("[Result \"{result}\"]\nA a"));
        assert!(output.code == 0 && output.err.contains("not checked"), "{}", output.all());
    }
    assert_eq!(replaying("kalah", &[], "south,north,east\nA,a,B").code, 2);
}

#[test]
fn a_match_that_is_played_out_is_not_one_to_so_many_rounds() {
    let sentence = "The first player to win 3 rounds wins the game.";
    let output =
        sow_reading(&["verify", "mangala", "-", "--set", "sets=3", "--no-questions"], sentence);
    assert_eq!(output.code, 1, "{}", output.all());
}

#[test]
fn the_pace_of_a_race_decides_who_finishes_first() {
    // South has three seeds to sow, and North two.
    let after =
        |race: &str| played(&game(race), "3-0-0-2-0-1-0-0-S race.on=both", "A a").position();
    assert_eq!(after(RACE), "0-1-1-1-1-2-0-0-N");
    assert_eq!(after("race seed for seed, last to finish starts"), "0-1-1-1-1-2-0-0-S");
    assert_eq!(after("race lap for lap, first to finish starts"), "0-1-1-1-1-2-0-0-S");
    assert_eq!(after("race 2 seeds to 1, first to finish starts"), "0-1-1-1-1-2-0-0-S");
}

#[test]
fn both_pits_are_lifted_before_a_seed_of_a_race_falls() {
    assert_leads(RACE, "", "C a", "2-2-0-1-4-3-0-0-S");
    assert_leads("", "", "C a", "3-2-0-0-4-3-0-0-S");
}

#[test]
fn a_record_says_how_the_hands_interleaved() {
    let record =
        |moves| format!("[FEN \"0-0-0-1-0-0-1-1-0-0-0-0-2-0-47-46-S race.on=both\"]\n{moves}");
    let replay = |moves| replaying("congkak-racing", &[], record(moves)).json();
    assert_eq!(
        (&replay("D f")["stores"][0], &replay("D f:N1")["stores"][0]),
        (&json!(48), &json!(49))
    );
    assert_eq!(replay("D f:S9")["ok"], false);
    assert_eq!(sow(&["solve", "congkak-racing"]).code, 2);
}

#[test]
fn a_special_seed_is_sown_last_unless_it_is_sown_first() {
    assert_leads(STONE, "", "A", "0-3-3-3-2-2-0-0-N stone=a");
    assert_leads(&STONE.replace("10", "10, sown first"), "", "A", "0-3-3-3-2-2-0-0-N stone=B");
}

#[test]
fn a_special_seed_is_told_from_the_others_and_has_its_worth() {
    let after = |action: &str| {
        let rule = format!("{STONE}rule it: on landing if last seed is a stone\n  {action}");
        let game = played(&game(&rule), "", "A");
        (game.store(Player::South), game.score(Player::South))
    };
    assert_eq!(after("capture last"), (3, 12));
    assert_eq!(after("capture stones from board"), (1, 10));
    assert_eq!(after("capture 2 from last"), (2, 2));
    assert_eq!(after("capture plain seeds from last"), (2, 2));
    assert_eq!(after("if last holds no stone, capture last"), (0, 0));
    assert_eq!(after("if worth of last is 12 and total worth is 22, capture B"), (3, 3));
}

#[test]
fn a_match_is_decided_by_its_own_score() {
    let lines = "rounds 3\nmatch score own rounds won, in rounds\n\
                 rule take: after moving\n  capture last\n  end round\n\
                 use start_afresh, take_turns_starting";
    let two = played(&game(lines), "", "A a");
    assert_eq!(two.position(), "2-2-2-2-2-2-0-0-S round=3 south.rounds.won=1 north.rounds.won=1");
    let three = played(&game(lines), "", "A a A");
    assert_eq!(three.outcome(), Some(&Outcome::Won(Player::South)));
    assert_eq!([Player::South, Player::North].map(|it| three.score(it)), [2, 1]);
    assert_refused("rounds 3", "no round of this game ever ends");
}

#[test]
fn a_lot_is_a_ply_that_says_who_starts() {
    let rules = game("use lot");
    let moves = ["", "lot:north", "lot:south"].map(|it| legal(&played(&rules, "", it)));
    assert_eq!(moves, ["lot:south lot:north", "a b c", "A B C"]);
    let opening = game("rule opening: as the only move if move number is 1\n  capture B\nuse lot");
    let moves = ["", "lot:north", "lot:north opening"].map(|it| legal(&played(&opening, "", it)));
    assert_eq!(moves, ["lot:south lot:north", "opening", "A C"]);
}

#[test]
fn a_rule_can_look_at_the_other_players_replies() {
    let takes =
        "rule take: on landing if last is in opponent's row and last holds 2\n  capture last\n";
    // North's c reaches A. So A must not be left with one seed.
    let safe = |test| {
        let rules =
            game(&format!("{takes}rule safe: before moving\n  require afterwards not ({test})"));
        legal(&played(&rules, "1-1-0-0-0-1-0-0-S", ""))
    };
    assert_eq!(safe("opponent could capture own row"), "A");
    assert_eq!(safe("opponent could move so that own store holds 2"), "A");
    assert_eq!(safe("opponent could capture C"), "A B");
    assert_eq!(safe("opponent could move so that mover is south"), "A B");
}

#[test]
fn long_moves_are_forbidden_or_stopped() {
    let from = "1-1-1-0-0-0-0-0-S";
    assert_eq!(
        legal(&played(&game("define most_laps = 1\nuse no_long_moves, relay"), from, "")),
        "C"
    );
    assert_leads(
        "define most_laps = 1\nuse stop_long_moves, relay",
        from,
        "A",
        "0-2-1-0-0-0-0-0-N",
    );
    let circling = "rule on: on landing if origin is A\n  relay from last\n";
    assert_eq!(legal(&played(&game(circling), from, "")), "A B C");
    assert_eq!(legal(&played(&game(&format!("{circling}use no_endless_moves")), from, "")), "B C");
}

#[test]
fn several_pits_are_chosen_at_once() {
    let lines = |count| {
        format!(
            "rule it: on landing if origin is A\n  choose {count} holes from opponent's row\n  capture holes"
        )
    };
    assert_eq!(legal(&played(&game(&lines("2")), "", "")), "A:a&b A:a&c A:b&c B C");
    assert_eq!(legal(&played(&game(&lines("up to 1")), "", "")), "A:a A:b A:c A:none B C");
    assert_leads(&lines("2"), "", "A:c&a", "0-3-3-0-2-0-4-0-N");
}

#[test]
fn seeds_are_taken_from_neighbours_each_or_in_all() {
    let lines = |taken| format!("rule it: on landing\n  capture {taken}");
    assert_leads(
        &lines("if last is A then nowhere otherwise own row"),
        "",
        "C",
        "0-0-0-3-3-2-4-0-N",
    );
    assert_leads(&lines("track neighbours of last"), "", "C", "2-2-0-0-3-0-5-0-N");
    assert_leads(&lines("grid neighbours of last"), "", "C", "2-0-0-0-3-0-7-0-N");
    assert_leads(&lines("2 from each of opponent's row"), "", "C", "2-2-0-1-1-0-6-0-N");
    assert_leads(&lines("4 in all from opponent's row"), "", "C", "2-2-0-0-2-2-4-0-N");
}

#[test]
fn a_pit_off_the_track_is_never_sown_but_holds_what_rules_put_there() {
    let lines =
        "off the track B\nplay from own side except B\nrule it: on landing\n  move last to B";
    assert_leads(lines, "", "A", "0-5-3-0-2-2-0-0-N");
}

#[test]
fn plain_english_means_the_same_as_the_languages_own_words() {
    let explained = |lines: &str| sow_reading(&["explain", "-"], small(lines)).out;
    let rule = |test| format!("rule it: on landing {test}\n  capture last");
    for (english, usual) in [
        ("sow counter-clockwise".into(), "sow anticlockwise".to_string()),
        ("start four seeds in each pit".into(), "start 4 per pit".into()),
        (rule("if last holds 3 or more"), rule("if last holds at least 3")),
        (rule("if last holds two or fewer seeds"), rule("if last holds at most 2")),
        (rule("if last holds less than 3"), rule("if last holds fewer than 3")),
        (rule("unless last is A or last is B"), rule("if not (last is A or last is B)")),
    ] {
        assert!(explained(&usual).contains("Trial"));
        assert_eq!(explained(&english), explained(&usual));
    }
}

#[test]
fn a_released_ruleset_may_have_the_new_words_as_its_own_names() {
    let output = sow(&["check", "tests/released/later-words.sow"]);
    assert!(output.code == 0 && output.out.contains("1 example"), "{}", output.all());
}

#[test]
#[ignore = "needs ../shared"]
fn a_replay_follows_a_relay_of_five_million_laps_to_its_rule() {
    let output =
        sow(&["replay", "--rules", "omweso", "--json", "../shared/faults/omweso-long-cycle.txt"]);
    assert_eq!((output.code, &output.json()["status"]), (0, &"unknown".into()));
}
