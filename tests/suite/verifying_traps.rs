//! Sentences and rulesets that nearly agree, where a careless reader would give the wrong verdict.

use sowlang::{Ruleset, Verdict, verify};

use crate::support::rules;

const FOURS: &str = "game \"Fours\"\nboard 2 x 6\nstart 4 per pit\nsow anticlockwise\n\
                     rule fours: on landing if last holds 4\n  capture last\nuse relay, stuck_ends_game";

fn verdicts(game: &Ruleset, prose: &str) -> Vec<Verdict> {
    verify(game, prose).unwrap().sentences().iter().map(|it| it.verdict()).collect()
}

fn of_game(game: &str, prose: &str) -> Vec<Verdict> {
    verdicts(&Ruleset::load(game).unwrap(), prose)
}

/// Each is false of its game by a few words that are easily passed over or misplaced.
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
        "These are forbidden:\n- Capturing at home.\n- Sowing anticlockwise.",
        "A player must always leave the opponent at least one seed.",
        "A player must give the opponent seeds on every move.",
        "If a player has no seeds, he must give the opponent seeds.",
        "A player who cannot feed his opponent passes.",
        "If the last seed makes two or three in an opponent's pit, one of them is captured.",
        "If the last seed makes two or three in an opponent's pit, the second player captures them.",
        "If the last seed makes two or three in an opponent's pit, both players capture them.",
        "If the last seed makes two or three in an opponent's pit, the pit is captured and belongs to the player.",
        "If the last seed lands in one of the opponent's end pits and makes two or three, they are captured.",
        "The first player to lift 25 seeds wins.",
        "To win, a player must capture 25 seeds in a turn.",
        "If the opponent has no seeds, the player must make a move that gives himself seeds.",
        "If the last seed makes two or three in each of the opponent's pits, these seeds are captured.",
        "A player takes the seeds from one of his pits and sows them anticlockwise, one in each of his pits.",
        "A player takes the seeds from one of his pits and sows them, one in each of the opponent's pits.",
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
        "Put four seeds in each of the twelve pits and in both of the stores.",
        "Each player has a store at each end.",
        "Each player owns the six pits on the opposite side.",
        "After each move, each pit holds four seeds.",
        "On each turn, each pit receives four seeds.",
        "As soon as a player has the most seeds, he wins.",
        "The player who moves the most seeds wins.",
        "Captured seeds are placed in the player's store at the end of the game.",
        "The player drops one seed in each empty pit.",
        "A player takes the seeds from one of his pits and sows them in the opposite row.",
        "A last seed in an empty pit of his own row captures the seeds in the two opposite pits.",
        "If the last seed lands in an empty pit on his own side, the seeds opposite are captured by their owner.",
        "If the last seed lands in an empty pit on his own side, he captures the seeds opposite. \
         Only one of them is put in his store.",
        "There are two stores at each end.",
        "Each player owns the row nearest his opponent.",
        "Each player owns both rows.",
        "The players always alternate.",
        "Every time you drop a seed in your store, you get another turn.",
        "Every move must put a seed in the player's store.",
        "A player must sow into the opponent's row.",
        "The player who has sown the most seeds wins.",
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
    let kalah = [&kalah[..], &["Players sow one seed in each pit including the stores."]].concat();
    let ba_awa = [
        "When eight seeds remain on one side, the round ends.",
        "When only four seeds are left, the round ends.",
        "The turn ends as soon as a seed is dropped in an empty pit.",
        "If the last seed lands in an occupied pit, he picks up the last seed and continues sowing.",
        "If the last seed lands in an occupied pit, its seeds are lifted and sowing continues in the opponent's row.",
        "When eight seeds or fewer remain, they go to the player who has just moved, and the round ends.",
        "The turn ends only when the last seed falls in an empty pit.",
    ];
    let dakon = [
        "The first player starts the next round.",
        "The player who moved first starts the next round.",
        "A player who cannot fill at least three pits loses.",
    ];
    let pallanguzhi = [
        "The game goes on until a player cannot fill any pit.",
        "If the next pit is empty, the player captures the seeds in the next occupied pit.",
    ];
    let tuz = ["If the last seed makes four in an opponent's pit, the player claims that pit. \
                Claimed pits are skipped in sowing."];
    let mut held: Vec<&str> = Vec::new();
    for (game, all) in [
        ("uril", &uril[..]),
        ("kalah", &kalah),
        ("ba-awa", &ba_awa),
        ("dakon", &dakon),
        ("pallanguzhi", &pallanguzhi),
        ("tuz", &tuz),
    ] {
        let game = Ruleset::load(game).unwrap();
        let holds = |prose: &&&str| {
            verify(&game, prose).unwrap().sentences().last().unwrap().verdict() == Verdict::Holds
        };
        held.extend(all.iter().filter(holds));
    }
    assert!(held.is_empty(), "{held:#?}");
}

#[test]
fn a_short_rule_is_never_background_or_optional() {
    for prose in [
        "Ties are replayed.",
        "Captured seeds count double.",
        "The pie rule applies.",
        "You get another go.",
        "Do this twice.",
        "You may decline.",
        "So are threes.",
        "The cattle are driven leftwards.",
        "It goes the way of the sun.",
        "Doubles are taboo.",
        "The game is for four.",
        "The game is played alone.",
        "The other player then does the same.",
        "Some players may have no seeds, in which case they pass.",
        "# No singles",
        "The game has two rows. Taşlar sağa dağıtılır.",
        "Игрок берёт все зёрна из одной лунки.",
        "Le joueur prend toutes les graines du trou choisi.",
        "種を反時計回りにまく。",
    ] {
        assert_eq!(verdicts(&rules(FOURS), prose).last(), Some(&Verdict::Unread), "{prose}");
    }
    assert_eq!(of_game("uril", "It is a very old pastime of the islands."), [Verdict::Background]);
}

#[test]
fn no_word_that_matters_is_passed_over() {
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
        "Sowing is anticlockwise?",
        "The first move is from pit A Sowing is anticlockwise.",
    ] {
        assert_ne!(verdicts(&rules(FOURS), prose).last(), Some(&Verdict::Holds), "{prose}");
    }
}

#[test]
fn what_can_be_taken_two_ways_is_left_to_a_person() {
    for (game, prose) in [
        ("uril", "The board is 6 x 2."),
        ("uril", "6x2 board."),
        (
            "uril",
            "If the last seed lands in an opponent's hole containing two or three, they are captured.",
        ),
        ("kalah", "The player who captures 25 seeds wins."),
        ("kalah", "The round ends when either row is empty."),
        ("congkak", "The game ends when either row is empty."),
        ("ayoayo", "If the sowing comes back to the starting pit, that pit is skipped."),
    ] {
        assert_eq!(of_game(game, prose), [Verdict::Unread], "{prose}");
    }
}

#[test]
fn a_sentence_is_not_contradicted_where_another_may_correct_or_confine_it() {
    use Verdict::{Contradicted, Holds, Unread};
    let any = "Players sow from any of their pits.";
    assert_eq!(of_game("um-el-bagara", any), [Contradicted]);
    assert_eq!(
        of_game("um-el-bagara", &format!("{any} Single seeds cannot be sown.")),
        [Unread, Holds]
    );
    let two = "Two seeds in each pit.";
    assert_eq!(of_game("nsolo", two), [Contradicted]);
    assert_eq!(
        of_game("nsolo", &format!("{two} One corner is left bare, however.")),
        [Unread, Unread]
    );
    assert_eq!(
        of_game("uril", &format!("For the second round they lay out afresh. {two}")),
        [Unread, Unread]
    );
}

#[test]
fn a_false_sentence_does_not_bring_down_its_neighbour() {
    let prose = "If the last seed makes two or four in an opponent's pit, these are captured. \
                 If the previous pit also holds two or three, it is captured too.";
    assert_eq!(of_game("uril", prose), [Verdict::Contradicted, Verdict::Holds]);
}

#[test]
fn a_misspelling_hides_no_number() {
    for (seeds, wanted) in
        [(25, Verdict::Holds), (24, Verdict::Contradicted), (30, Verdict::Contradicted)]
    {
        let prose = format!(
            "Whoever plays well may hope. The player who captures {seeds} coutners first wins."
        );
        assert_eq!(of_game("uril", &prose)[1], wanted, "{seeds}");
    }
}

#[test]
fn a_pits_letter_ends_a_sentence() {
    let prose = "The first move is from pit A. Sowing is anticlockwise.";
    assert_eq!(of_game("uril", prose), [Verdict::Unread, Verdict::Holds]);
}

#[test]
fn a_solitaires_player_moves_again() {
    let prose = "If the last seed falls in the store, the player moves again.";
    assert_eq!(of_game("tchuka-ruma", prose), [Verdict::Holds]);
}

#[test]
fn a_rare_exception_is_found() {
    for (game, sentence) in [
        ("oware", "As soon as the board holds 1 seed or fewer, the game ends."),
        ("um-el-bagara", "As soon as the board holds 2 seeds or fewer, the game ends."),
        (
            "wari",
            "A move that would capture all of the opponent's seeds is allowed only if there is no other.",
        ),
        ("msuwa", "Every move must leave the opponent a seed."),
        ("unnee-tugalluulax", "If neither player has a legal move, the player to move loses."),
    ] {
        assert_eq!(of_game(game, sentence), [Verdict::Contradicted], "{game}: {sentence}");
    }
    let msuwa =
        sowlang::Ruleset::load("msuwa").unwrap().with_options([("account", "summary")]).unwrap();
    let sentence =
        "After a capture the mover may also take 2 more pits of their choice from the opponent.";
    assert_eq!(
        sowlang::verify(&msuwa, sentence).unwrap().sentences()[0].verdict(),
        Verdict::Contradicted
    );
}

#[test]
fn pronouns_and_plurals_are_not_passed_over() {
    for (game, prose) in [
        ("kalah", "If your last seed lands in their store, you get another turn."),
        ("kalah", "You own the six pits on his side."),
        ("kalah", "Their store is on your left."),
        ("kalah", "Pick up all the seeds from one of their pits and sow them anticlockwise."),
        ("kalah", "A player takes all the seeds from his row and sows them anticlockwise."),
        ("oware", "If your last seed makes two or three in an opponent's pit, he captures them."),
        ("oware", "If your last seed makes two or three in one of their pits, you capture them."),
        ("oware", "If your opponent has no seeds, he must make a move that gives you seeds."),
        (
            "congkak",
            "If the last seed lands in an empty hole on the player's own side, the seeds in the \
             opposite holes are captured.",
        ),
    ] {
        assert_eq!(of_game(game, prose), [Verdict::Unread], "{prose}");
    }
}

#[test]
fn a_sentence_that_may_be_true_in_its_place_is_not_contradicted() {
    for (game, prose) in [
        ("kalah", "There are 14 pits in total."),
        ("kalah", "In each of the six pits are put four stones."),
        ("kalah", "In Sungka, sowing is clockwise."),
        ("lisolo", "Two seeds in each pit. Players may arrange their seeds as they wish."),
        (
            "omweso",
            "Sowing is anticlockwise. However, a player may turn about in order to capture.",
        ),
    ] {
        assert_eq!(of_game(game, prose)[0], Verdict::Unread, "{prose}");
    }
    let beyond_mending = "Sowing is clockwise. A player may not touch the seeds to count them.";
    assert_eq!(of_game("kalah", beyond_mending)[0], Verdict::Contradicted);
    assert_eq!(of_game("kalah", "There are 16 pits in total."), [Verdict::Contradicted]);
}

#[test]
fn a_word_of_time_or_of_person_is_not_passed_over() {
    for (game, prose) in [
        ("kalah", "On each turn, each pit holds four seeds."),
        ("kalah", "As soon as both players have the same number of seeds, the game is a draw."),
        (
            "kalah",
            "If the last seed lands in the store, he moves again and play passes to the opponent.",
        ),
        (
            "kalah",
            "A player takes all the seeds from one of his pits and sows them into his store.",
        ),
        (
            "kalah",
            "When your side is empty, the game ends and the other player takes all remaining seeds on your side.",
        ),
        ("kalah", "Each player has:\n- 48 seeds."),
        (
            "kalah",
            "## The opponent's pits\nIf the last seed lands in an empty pit, the seeds opposite are captured.",
        ),
    ] {
        assert_ne!(of_game(game, prose).last(), Some(&Verdict::Holds), "{prose}");
    }
}

#[test]
fn a_true_sentence_is_not_taken_for_a_false_one_that_is_worded_alike() {
    for (game, prose) in [
        ("kalah", "One seed is placed in each pit."),
        ("kalah", "If the last seed lands in the player's store, the sowing stops."),
        ("kalah", "Each player owns a row. It has six pits."),
        ("kalah", "There are six pits on each side."),
        ("kalah", "Each player has:\n- 24 seeds."),
        ("kalah", "Your side:\n- 6 pits."),
        ("kalah", "A player sits across from the opponent. His store is skipped."),
        ("oware", "For beginners there is a shorter game. Three seeds are put in each pit."),
    ] {
        assert!(!of_game(game, prose).contains(&Verdict::Contradicted), "{prose}");
    }
    for prose in [
        "Fours are eaten.",
        "What is left is yours.",
        "Touch it and it stays.",
        "Coins can go back.",
    ] {
        assert_eq!(of_game("kalah", prose), [Verdict::Unread], "{prose}");
    }
}

#[test]
fn play_that_ends_soon_after_a_position_came_back_was_not_ended_by_repetition() {
    let of_repetition = |game: &Ruleset| {
        ["each player takes the seeds on their own side", "the seeds left count for nobody"]
            .map(|it| verdicts(game, &format!("When a repetition ends play, {it}."))[0])
    };
    // None of these has a rule on repetition.
    for game in ["ako-okwe", "deka", "erherhe", "eson-xorgol", "pandi", "uthi", "walak-pussa"] {
        assert_eq!(of_repetition(&Ruleset::load(game).unwrap()), [Verdict::Untested; 2], "{game}");
    }
    let oware = Ruleset::load("oware").unwrap();
    assert_eq!(of_repetition(&oware), [Verdict::Holds, Verdict::Contradicted]);
}

#[test]
fn a_position_is_counted_through_any_pass() {
    // In this game a player with only single seeds passes.
    let ends_at =
        |times| of_game("i", &format!("When a position comes up {times} times, the game ends."))[0];
    assert_eq!([ends_at(2), ends_at(3)], [Verdict::Contradicted, Verdict::Holds]);
}

#[test]
fn a_count_of_moves_ends_play_that_goes_round() {
    let counted = rules(
        "game \"Counted\"\nboard 2 x 6\nstart 4 per pit\nsow anticlockwise\nremember idle = 0\n\
         rule count: after moving\n  set idle to idle + 1\n\
         rule twos: on landing if last holds 2\n  capture last\n  set idle to 0\n\
         rule limit: between moves if idle is at least 100\n  end game\nuse passing, stuck_ends_game",
    );
    let prose = "If play goes round in circles, sooner or later the game ends.";
    assert_eq!(verdicts(&counted, prose), [Verdict::Holds]);
}
