//! Each kind of sentence that the reader knows, against a ruleset that obeys it and one that does not.

use sowlang::{Verdict, verify};

use crate::support::{rules, sow_reading};

pub const TWO: &str = "board 2 x 6\nstart 4 per pit\nsow anticlockwise\n";
const STORES: &str =
    "board 2 x 6, store on the right\nstart 4 per pit\nsow anticlockwise, into own store\n";
pub const FOUR: &str = "board 4 x 6\nstart 2 per pit\nsow anticlockwise\n";
pub const FOURS: &str = "rule fours: on landing if last holds 4\n  capture last\n";
const CLAIMING: &str =
    "rule mine: on landing if last is not claimed and last holds 4\n  claim last\n";

/// The verdict on the last sentence.
pub fn verdict(ruleset: &str, prose: &str) -> Verdict {
    let ending = if ruleset.contains("stuck") { "" } else { "use stuck_ends_game" };
    let found = verify(&rules(&format!("game \"Host\"\n{ruleset}\n{ending}")), prose).unwrap();
    found.sentences().last().unwrap().verdict()
}

/// Each row has the prose, the rules that obey its last sentence, and rules that do not.
#[track_caller]
pub fn assert_tried(host: &str, rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for (prose, obeying, breaking) in rows {
        for (rule, wanted) in [(obeying, Verdict::Holds), (breaking, Verdict::Contradicted)] {
            let found = verdict(&format!("{host}{rule}"), prose);
            wrong.extend((found != wanted).then(|| format!("{found}: {prose} / {rule}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn set_ups() {
    let free = "board 2 x 6\nstart 24 in own reserve\nuse lay_out";
    let four = "board 4 x 6\nstart 2 per pit, 0 in pit 1 of own inner row, 1 in pit ";
    let [second, third] = [2, 3].map(|it| format!("{four}{it} of own inner row"));
    let (six, seven) = ("board 2 x 6\nstart 6 per pit", "board 2 x 7\nstart 6 per pit");
    assert_tried(
        "sow anticlockwise\n",
        &[
            ("Twelve wells are dug in the sand, six to a side.", six, seven),
            ("You each control the six cups in front of you.", six, seven),
            ("Each pit holds as many seeds as there are pits in a row.", six, seven),
            ("Players may arrange their seeds however they like.", free, six),
            (
                "Two seeds go in each pit, except the leftmost pit of the inner row, which is empty, and the pit to its right, which gets one.",
                &second,
                &third,
            ),
        ],
    );
}

#[test]
fn sowing() {
    let plain = "sow anticlockwise";
    let split = "sow if column of origin is at most 3 then clockwise otherwise anticlockwise";
    let fixed =
        "sow anticlockwise\nrule first: before moving if move number is 1\n  require origin is F";
    assert_tried(
        "board 2 x 6\nstart 4 per pit\n",
        &[
            ("Empty one of your cups and deal the beans out to the right.", plain, "sow clockwise"),
            (
                "Seeds are sown starting with the next pit.",
                plain,
                "sow anticlockwise\nuse first_seed_back",
            ),
            ("The emptied pit is not skipped.", plain, "sow anticlockwise, skip origin"),
            ("There is no second lap.", plain, "sow anticlockwise\nuse relay"),
            (
                "Players sow clockwise from their left three pits and anticlockwise from their right three pits.",
                split,
                plain,
            ),
            (
                "Any opponent's pit that holds two seeds is jumped over.",
                "sow anticlockwise, skip opponent's row where pit holds 2",
                plain,
            ),
            (
                "A pit with three seeds may not be played.",
                "sow anticlockwise\nrule three: before moving\n  require origin does not hold 3",
                plain,
            ),
            ("The game begins with a fixed opening.", fixed, plain),
        ],
    );
    let path = "Sowing runs left to right in your row, right to left in your half of the middle row, \
                right to left in the opponent's row, and left to right in the opponent's half of the middle row.";
    assert_tried("board 3 x 6\nstart 3 per pit\n", &[(path, plain, "sow clockwise")]);
}

#[test]
fn relays() {
    let back = "rule back: on landing if last was not empty\n  go backward\n  relay from last";
    let (relay, but_fours) = ("use relay", &format!("{FOURS}use relay"));
    let but_threes = &but_fours.replace("holds 4", "holds 3 or 4");
    assert_tried(
        TWO,
        &[
            (
                "End in a cup with other beans in it and you scoop them up and keep going.",
                relay,
                "",
            ),
            (
                "If the last seed falls in an occupied pit, its seeds are lifted and sown in the opposite direction.",
                back,
                relay,
            ),
            (
                "If the last seed falls in an occupied pit, its seeds are lifted and sown in the same direction.",
                relay,
                back,
            ),
            (
                "If the last seed lands in an empty pit, the turn ends. Otherwise its contents are sown on.",
                relay,
                "",
            ),
            ("Your turn ends only when your last seed lands in an empty pit.", relay, ""),
            (
                "When the last seed makes four, they are captured. If the last seed lands in an occupied pit, they are picked up and sown.",
                but_fours,
                but_threes,
            ),
        ],
    );
}

#[test]
fn captures() {
    let column =
        "rule take: on landing if last is in own inner row and opposite last is not empty\n  ";
    let [after, inside, kept, one_more] = [
        "sow opposite last starting after last",
        "sow opposite last starting in lap start",
        "capture opposite last",
        "capture opposite last\n  choose more from (opponent's side except facing last) where pit is not empty\n  capture more",
    ]
    .map(|it| format!("{column}{it}"));
    let taken = "If the last seed lands in the inner row and the opposite pit is occupied, its seeds are captured.";
    let said = |more: &str| format!("{taken} {more}");
    assert_tried(
        FOUR,
        &[
            (&said("The captured seeds are sown again."), &after, &kept),
            (&said("They are then sown, beginning with the next pit."), &after, &inside),
            (
                &said("They are then sown, beginning in the pit where the lap began."),
                &inside,
                &after,
            ),
            (&said("The player also takes the seeds from any one other pit."), &one_more, &kept),
        ],
    );

    let owner = "rule fours: on dropping if last holds 4\n  owner of last captures last";
    let run = "If the last seed makes two or three in an opponent's pit, they are captured, along with any \
               preceding pits on the opponent's side that hold two or three.";
    let haul = "define haul = run backward from last while pit is in opponent's row and pit holds 2 or 3\n";
    let always = format!("{haul}rule take: on landing\n  capture haul");
    let sparing =
        always.replace("on landing", "on landing if (opponent's row except haul) is not empty");
    let barring = format!(
        "{always}\nrule slam: before moving\n  require not afterwards (opponent's row is empty and captured is at least 1)"
    );
    let slam =
        |what: &str| format!("{run} A move that would take all the opponent's seeds {what}.");
    assert_tried(
        TWO,
        &[
            (
                "Whenever a pit reaches four seeds during sowing, its owner takes them.",
                owner,
                FOURS,
            ),
            (
                "If the last seed makes four, these are captured, as well as the seeds opposite.",
                "rule both: on landing if last holds 4\n  capture last and opposite last",
                "rule one: on landing if last holds 4\n  capture opposite last",
            ),
            (
                "If the last seed makes four, they are captured. The player may then sow from any of their pits.",
                &format!("{FOURS}  move again"),
                FOURS,
            ),
            (run, &always, &always.replace("capture haul", "capture haul where pit is last")),
            (&slam("captures nothing"), &sparing, &always),
            (&slam("is forbidden"), &barring, &sparing),
        ],
    );
}

#[test]
fn single_seeds() {
    assert_tried(
        TWO,
        &[
            ("A lone bean may not be moved into an occupied cup.", "use singles_to_empty", ""),
            (
                "Lone beans cannot be played while there are cups with two or more beans.",
                "use singles_last",
                "use no_singles",
            ),
            ("A cup must hold at least two beans to be played.", "use no_singles", ""),
            (
                "The first bean goes back into the original cup, unless it is a lone bean.",
                "use first_seed_back",
                "",
            ),
        ],
    );
}

#[test]
fn where_captures_are_made_and_what_follows() {
    let theirs = &FOURS.replace("holds 4", "holds 4 and last is in opponent's row");
    let again = &format!("{FOURS}  move again");
    let after = |more: &str| format!("If the last seed makes four, they are captured. {more}");
    assert_tried(
        TWO,
        &[
            ("Beans cannot be captured from your own row.", theirs, FOURS),
            ("Captures are only allowed in the opponent's row.", theirs, FOURS),
            (
                "If the last seed lands in an empty pit in your row, the seeds opposite are captured, but the last seed stays in its pit.",
                "use capture_opposite",
                "use capture_opposite_and_last",
            ),
            ("Captures may occur in either row.", FOURS, theirs),
            (&after("After a capture, you move again."), again, FOURS),
            (&after("Making a capture ends your turn."), FOURS, again),
        ],
    );
    // Nobody's outer row is named, and only the opponent's can be captured from here.
    let game = format!("{FOUR}use capture_column");
    assert_eq!(verdict(&game, "You cannot capture from the outer row."), Verdict::Unread);
}

#[test]
fn captures_across_gaps() {
    let leap = |pit: usize| {
        let gaps = (2..=pit).map(|it| {
            format!(" and pit {it} after last is {}empty", if it % 2 == 0 { "not " } else { "" })
        });
        format!(
            "rule leap_{pit}: on landing if pit after last is empty{}\n  capture pit {pit} after last\n",
            gaps.collect::<String>()
        )
    };
    let [one, two, all] =
        [1, 2, 5].map(|most| (1..=most).rev().map(|it| leap(2 * it)).collect::<String>());
    let prose = "If the pit after the last seed is empty, the seeds in the next pit are captured. \
                 If there is a series of alternating empty and occupied pits, the seeds in the occupied pits are taken.";
    assert_tried(TWO, &[(prose, &all, &one), (prose, &all, &two)]);
}

#[test]
fn pits_with_names_of_their_own() {
    let made = "If the last seed makes four, the pit becomes a kraal.";
    let raid = |seeds| {
        format!(
            "rule raid: on landing if last is in opponent's claims\n  capture {seeds} from last\n{CLAIMING}"
        )
    };
    assert_tried(
        TWO,
        &[
            (made, CLAIMING, FOURS),
            (
                &format!(
                    "{made} If the opponent drops their last seed into it, the opponent takes that seed and one more."
                ),
                &raid(2),
                &raid(1),
            ),
            (
                &format!(
                    "{made} If the last seed falls in the opponent's kraal, two seeds are captured from it."
                ),
                &raid(2),
                &raid(1),
            ),
        ],
    );
    let named = "Each large pit is called a lodge. Ending in your lodge earns you another turn.";
    assert_tried(STORES, &[(named, "use extra_turn", "")]);
}

#[test]
fn endings() {
    let circling = "use passing, stuck_ends_game\nrule again: when a position occurs 3 times\n  ";
    let [shared, dropped] = ["for each player, capture own side\n  end game", "end game"]
        .map(|it| format!("{circling}{it}"));
    let circle =
        "If the position repeats, the game ends and each player takes the seeds in their own row.";
    assert_tried(
        &format!("{TWO}{FOURS}"),
        &[
            (circle, &shared, &dropped),
            ("The game ends when the position repeats.", &dropped, "use passing, stuck_ends_game"),
            ("Whoever cannot move is beaten.", "use stuck_loses", "use stuck_ends_game"),
            ("If you cannot move, your turn is skipped.", "use passing, stuck_ends_game", ""),
            ("You must sow into the opponent's row if it is empty.", "use feeding", ""),
            ("Whoever has fewer beans loses.", "", "rule upset: at game end\n  trailer wins"),
            (
                "The game ends when fewer than nine beans remain on the board.",
                "rule few: after moving if board holds fewer than 9\n  end game",
                "",
            ),
            (
                "Play ends when a row is empty, and the owner of that row loses.",
                "use no_seeds_loses",
                "rule bare: between moves\n  for each player, if own side is empty, mover wins",
            ),
            ("The fuller store wins.", "", "rule upset: at game end\n  trailer wins"),
        ],
    );
}

#[test]
fn later_rounds() {
    let host = format!("{TWO}define seeds = 4\n{FOURS}use stuck_ends_round, gather_own_side\n");
    let (closing, gaining) =
        ("use refill_or_close, take_turns_starting", "use winner_gains_pits, take_turns_starting");
    let from_right = "rule refill: between rounds\n  for each player\n    fill reversed own row with 4 each from own store\n    if own row is empty, mover loses\nuse take_turns_starting";
    let loser = "use refill_or_close\nrule next: between rounds\n  if loser is nobody, south starts\n  otherwise, loser starts";
    let lapsing = format!(
        "{closing}\nrule later: on landing if round number is at least 2 and last holds 2\n  capture last"
    );
    let said = |more: &str| {
        format!(
            "Each pit holds four seeds. If the last seed makes four, they are captured. A new round begins. {more}"
        )
    };
    assert_tried(
        &host,
        &[
            (
                &said("Players refill their pits with four seeds each, starting from the left."),
                closing,
                from_right,
            ),
            (&said("Pits that cannot be filled are closed."), closing, from_right),
            (&said("The winner gains one pit for every four extra seeds."), gaining, closing),
            (&said("The loser starts the next round."), loser, closing),
            (&said("The player who lost the previous round moves first."), loser, closing),
            (&said("Players take turns to start."), closing, loser),
            (&said("Play continues as before."), closing, &lapsing),
        ],
    );
}

#[test]
fn lots_are_told_from_choices() {
    let prose = "Four seeds in each pit. A new round begins. If each player has two extra, ownership is decided by lot.";
    let tuz = crate::support::read("rulesets/tuz.sow");
    let last = |text: &str| verify(&rules(text), prose).unwrap().sentences()[2].verdict();
    assert_eq!(last(&tuz), Verdict::Holds);
    assert_eq!(last(&tuz.replace(" by lot", "")), Verdict::Contradicted);
}

#[test]
fn words_that_narrow_a_rule_are_tried_too() {
    let (kalah, theirs) =
        ("use extra_turn", &FOURS.replace("holds 4", "holds 4 and last is in opponent's row"));
    assert_tried(
        STORES,
        &[
            (
                "You only get another turn when your last seed lands in your store.",
                kalah,
                &format!("{kalah}\n{FOURS}  move again"),
            ),
            (
                "If the last seed lands in an empty pit, the turn ends, unless the pit is in your row.",
                "rule again: on landing if last was empty and last is in own row\n  move again",
                "",
            ),
        ],
    );
    let owner = "rule passing_fours: on dropping if last holds 4 and hand is not empty\n  owner of last captures last\n";
    let sole = "Whenever a pit reaches four seeds during sowing, its owner takes them. \
                A four made with the last seed belongs to the sower only if it is in the opponent's row.";
    assert_tried(TWO, &[(sole, &format!("{owner}{theirs}"), &format!("{owner}{FOURS}"))]);
    let (count, need) = (format!("{TWO}{FOURS}use keep_own_side"), "You need 25 seeds to win.");
    assert_eq!(verdict(&count, need), Verdict::Holds);
    assert_eq!(verdict(&count, &need.replace("25", "28")), Verdict::Contradicted);
}

#[test]
fn a_way_that_is_allowed_only_to_capture() {
    let bound =
        format!("rule back: on landing if direction is clockwise\n  require last holds 4\n{FOURS}");
    let prose = "A clockwise move is allowed only if it leads to a capture.";
    assert_tried("board 2 x 6\nstart 4 per pit\nsow either way\n", &[(prose, &bound, FOURS)]);
}

#[test]
fn terse_and_joined_sentences() {
    let threes = FOURS.replace('4', "3");
    let (ends, most) = (
        "rule bare: between moves\n  for each player, if own side is empty, end game\n",
        "rule upset: at game end\n  trailer wins",
    );
    let kept = format!("{FOURS}{ends}use keep_own_side\n");
    let theirs = FOURS.replace("if last", "if last is in opponent's side and last");
    assert_tried(
        TWO,
        &[
            ("Capture: the last seed makes four in a pit.", FOURS, &threes),
            ("A pit brought to three is not captured.", FOURS, &threes),
            ("Your last seed never captures in your own row.", &theirs, FOURS),
            (
                "The game ends when one row is empty. The other player adds the seeds on his side \
                 to his own store, and the player with more seeds wins.",
                &kept,
                &format!("{kept}{most}"),
            ),
        ],
    );
}

#[test]
fn a_repetition_is_counted() {
    let at = |times| {
        format!(
            "use passing, stuck_ends_game\nrule again: when a position occurs {times} times\n  end game"
        )
    };
    let prose = "The game ends when the same position occurs for the third time.";
    assert_tried(&format!("{TWO}{FOURS}"), &[(prose, &at(3), &at(2)), (prose, &at(3), &at(4))]);
}

#[test]
fn only_an_unread_sentence_on_the_same_matter_excuses_a_failure() {
    let game = format!("{TWO}{}", FOURS.replace("holds 4", "holds 3 or 4"));
    let prose = |other: &str| format!("{other} If the last seed makes four, they are captured.");
    let unrelated = "Captured seeds are not eaten by the winner.";
    assert_eq!(verdict(&game, &prose(unrelated)), Verdict::Contradicted);
    assert_eq!(
        verdict(&game, &prose("Threes are also captured when the moon is full.")),
        Verdict::Unread
    );
}

#[test]
fn claims_are_put_in_plain_english() {
    let prose = "Sow from one of your pits. If the last seed lands in an opponent's pit and makes two or three, they are captured.";
    let output = sow_reading(&["verify", "uril", "-", "--no-questions"], prose).out;
    let output = output.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(output.contains("if a pit is played") && output.contains("except where the last pit"));
    assert!(!output.contains("nowhere") && !output.contains("not so that"), "{output}");
}
