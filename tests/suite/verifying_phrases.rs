//! Each kind of sentence that the reader knows, against a ruleset that obeys it and one that does not.

use sowlang::{Ruleset, Verdict, verify};

use crate::support::{rules, sow_reading};

const TWO: &str = "board 2 x 6\nstart 4 per pit\nsow anticlockwise\n";
const STORES: &str =
    "board 2 x 6, store on the right\nstart 4 per pit\nsow anticlockwise, into own store\n";
const FOUR: &str = "board 4 x 6\nstart 2 per pit\nsow anticlockwise\n";
const FOURS: &str = "rule fours: on landing if last holds 4\n  capture last\n";
const CLAIMING: &str =
    "rule mine: on landing if last is not claimed and last holds 4\n  claim last\n";

/// The verdict on the last sentence.
fn verdict(ruleset: &str, prose: &str) -> Verdict {
    let ending = if ruleset.contains("stuck") { "" } else { "use stuck_ends_game" };
    let found = verify(&rules(&format!("game \"Host\"\n{ruleset}\n{ending}")), prose).unwrap();
    found.sentences().last().unwrap().verdict()
}

/// Each row has the prose, the rules that obey its last sentence, and rules that do not.
#[track_caller]
fn assert_tried(host: &str, rows: &[(&str, &str, &str)]) {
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
fn any_pit_is_more_than_the_rearmost() {
    let rearmost = "rule rear: before moving\n  require not (pit before origin is in own side and pit before origin is not empty)";
    for prose in ["You may play any of your occupied pits.", "Players sow from any of their pits."]
    {
        assert_eq!(verdict(TWO, prose), Verdict::Holds, "{prose}");
        assert_eq!(verdict(&format!("{TWO}{rearmost}"), prose), Verdict::Unread, "{prose}");
    }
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
fn a_plain_truth_holds() {
    let mut failed = Vec::new();
    for (game, prose) in [
        ("kalah", "At the end of the game, the player with more than 24 seeds wins."),
        ("kalah", "A player with 25 or more seeds at the end wins."),
        ("kalah", "The object is to capture more than half of the seeds."),
        ("kalah", "Each player places four seeds in each of his six pits."),
        ("uril", "Moves begin only in the mover's row."),
        ("uril", "Only twos and threes can be captured."),
        (
            "hus",
            "If the last stone falls in an occupied hole of the inner row and both opposite holes are \
             occupied, the stones in those holes are captured and sown from the next hole.",
        ),
    ] {
        let found = verify(&Ruleset::load(game).unwrap(), prose).unwrap();
        failed.extend((found.sentences()[0].verdict() != Verdict::Holds).then_some(prose));
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn a_ruleset_cannot_meet_a_sentence_by_a_quibble() {
    let counted = "The player with the most seeds wins. A last seed that makes four captures them.";
    let feeding = "A player must feed an opponent who has no seeds, if possible.";
    let banned = "use feeding\nrule ban: before moving if opponent's side is empty\n  require origin holds at least 30";
    assert_tried(
        TWO,
        &[(counted, FOURS, &FOURS.replace("capture", "discard")), (feeding, "use feeding", banned)],
    );
    assert_eq!(verdict(FOUR, "Each player has a store."), Verdict::Unread);

    let slam = "If he captures all the opponent's seeds, he moves again. \
                If the last seed makes two or three in an opponent's pit, they are captured. \
                So are the twos and threes just before it.";
    for (game, wanted) in [("uril", Verdict::Holds), ("oware", Verdict::Contradicted)] {
        let found = verify(&Ruleset::load(game).unwrap(), slam).unwrap();
        assert_eq!(found.sentences()[1].verdict(), wanted, "{game}");
    }
}

#[test]
fn a_short_rule_is_never_background() {
    for prose in ["Ties are replayed.", "Captured seeds count double.", "The pie rule applies."] {
        assert_eq!(verdict(TWO, prose), Verdict::Unread, "{prose}");
    }
    assert_eq!(verdict(&format!("{TWO}{FOURS}"), "There are no draws."), Verdict::Contradicted);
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

/// Each is false of its game by a few words, which the reader once passed over or misplaced.
#[test]
fn a_small_falsehood_never_holds() {
    let uril = [
        "The board has two rows of six pits for each player.",
        "Two players use a board of twelve holes in two rows each.",
        "The game uses 48 counters each, four to a hole.",
        "The game starts with forty-eight seeds, four in each pit and store.",
        "Four seeds are placed in all twelve holes by each player.",
        "You and your opponent have six pits between you.",
        "Players sow anticlockwise from a pit on either side.",
        "Sowing runs anticlockwise and always places a seed in the selected pit.",
        "A player lifts the seeds from one of their pits and sows them anticlockwise until a capture is made.",
        "A player must feed his opponent when his own row is empty.",
        "If your opponent has no pieces, select a pit that will not give them any.",
        "Whoever first sows twenty-five seeds is the winner.",
        "The winner is the first to take exactly 25 seeds.",
        "If your side is empty and you cannot feed it, the game ends.",
        "A pit of twelve or more is skipped whenever either player's sowing comes to it.",
        "If the last seed makes two or three in an opponent's pit, they are captured at the end of the round.",
        "If the last seed makes two or three in an opponent's pit, they are captured. \
         So are the pits behind it, for as long as each holds the same number.",
        "The object is to capture 28 of the 48 seeds.",
        "A player must take the seeds from his leftmost pit and sow them anticlockwise.",
        "Sowing is counter - clockwise.",
        "These are forbidden:\n- Capturing at home.\n- Sowing anticlockwise.",
        "You need 25 counters more than the other player to win.",
        "The game stops as soon as the players have captured 25 counters together.",
        "When the same position arises three times, play ends and neither side takes the seeds in its own row.",
        "If the last seed makes two or three in an opponent's pit, they are captured, unless they are the last in his row.",
        "If the last seed makes two or three in an opponent's pit, they are captured. \
         If the pit before it is your opponent's and holds two or three seeds, you capture that instead.",
    ];
    let kalah = [
        "Kalah is played on two rows of six holes, with one store for both players.",
        "Each of the two players owns six holes and two stores.",
        "Each side of the board has six holes, counting the store.",
        "The 48 seeds are shared equally among the pits and stores.",
        "Sowing includes the player's store and excludes the opponent's store and empty pits.",
        "Each player has six holes, each with a store.",
        "Each player has two stores.",
        "The board has two rows of six pits and one store.",
        "Play continues until both players have no seeds.",
        "The game ends when neither player can move.",
        "If the last seed lands in an empty pit on his own side, he captures all the opponent's seeds.",
        "The board has two rows of six pits, and two stores for each player.",
        "A sowing that reaches the mover's store earns another move.",
        "A last seed in an empty pit of your own row captures the seeds in the adjacent pit.",
        "The game ends when one row is empty. Each then adds the seeds on his side to his opponent's store.",
        "The game ends when one row is empty. Each adds the seeds on his side to his opponent's captures.",
        "A last counter in his store gives them both another turn.",
        "If the last seed lands in an occupied pit, the turn does not end.",
        "If the last counter falls in her own empty pit across from an occupied one, the counters in both pits go to his store.",
        "The game ends when one row is empty. Seeds left in a player's row are removed from the game.",
        "The game ends when one row is empty. Each player then transfers the counters on the opposite side to his store.",
    ];
    let mut held: Vec<&str> = Vec::new();
    for (game, all) in [("uril", &uril[..]), ("kalah", &kalah[..])] {
        let game = Ruleset::load(game).unwrap();
        let holds = |prose: &&&str| {
            verify(&game, prose).unwrap().sentences().last().unwrap().verdict() == Verdict::Holds
        };
        held.extend(all.iter().filter(holds));
    }
    assert!(held.is_empty(), "{held:#?}");
}

#[test]
fn no_word_that_matters_is_passed_over() {
    let game = format!("{TWO}{FOURS}use relay");
    for prose in [
        "If the first seed lands in an empty pit, the turn ends.",
        "If the last seed lands in an empty pit (a store), the turn ends.",
        "If the last seed lands in an empty pit (optional), the turn ends.",
        "If the last seed does not land in an empty pit, the turn ends.",
        "Unless the last seed lands in an empty pit, the turn ends.",
        "The game ends when all seven pits on one side are empty.",
        "There are 2 x 6 pits and three stores.",
        "If the last seed makes four, the five seeds are captured.",
        "If the last seed makes four, they are captured. Occupied corner pit: the turn ends.",
        "You sow anticlockwise, but not in the opponent's.",
        "Is the sowing anticlockwise?",
    ] {
        assert_ne!(verdict(&game, prose), Verdict::Holds, "{prose}");
    }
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
