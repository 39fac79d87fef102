//! Rulesets for seeded tests.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// A ruleset put together at random from every kind of thing that the fast path knows, and more.
pub(crate) fn generated(seed: u64) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut pick = |items: &[&str]| items[random.random_range(0..items.len())].to_string();
    #[rustfmt::skip]
    let (pits, groups, counts) = (
        ["last", "last", "origin", "lap start", "opposite last", "pit after last", "pit 2 before last", "pit 1 of own side", "behind opposite last"],
        ["own side", "opponent's side", "facing last", "own claims", "spot", "own store", "opponent's store", "board except last",
         "(run backward from last while pit holds 1 or 2)", "(run forward from last by 2 while pit is in opponent's side and pit is not empty)",
         "(pits 1 to 2 of opponent's side where pit holds an even number)", "(last and opposite last)", "(own side except claimed pits)"],
        ["1", "2 or 3", "at least 2", "at most 1", "an even number", "an odd number", "4", "more than 5"],
    );
    let mut text = format!(
        "game \"{}\"\nboard {}, store on the {}\noption seeds = {}, from 1 to 4\nstart seeds per pit\nsow {}{}\nscore {}\nmark spot on pit 2 of own side\n",
        pick(&["Generated", "Generated-round", "1. \\\"Odd\\\" [name]; {x}"]),
        pick(&["2 x 3", "2 x 6", "2 x 7", "2 x 9", "3 x 4", "4 x 3", "4 x 8"]),
        pick(&["left", "right"]),
        pick(&["1", "2", "3", "4"]),
        pick(&[
            "anticlockwise",
            "clockwise",
            "if column of origin is 1 then clockwise otherwise anticlockwise"
        ]),
        pick(&[
            "",
            "",
            ", skip origin",
            ", skip lap start",
            ", into own store",
            ", into both stores",
            ", skip spot"
        ]),
        pick(&["own store", "own store", "own store and own claims", "own store and own side"]),
    );
    for rule in 0..6 {
        let tests = [
            format!("{} holds {}", pick(&pits), pick(&counts)),
            format!("{} holds {}", pick(&groups), pick(&counts)),
            format!("{} is in {}", pick(&pits), pick(&groups[..5])),
            format!(
                "{} pit in {} holds {}",
                pick(&["every", "some", "no"]),
                pick(&groups[..5]),
                pick(&counts)
            ),
            format!("{} is empty", pick(&groups)),
            pick(&[
                "last was empty",
                "last held 2",
                "mover is leader",
                "trailer's score is 0",
                "captured is 0",
                "lap number is 1",
            ]),
            pick(&[
                "beforehand origin holds 2",
                "last mover is south",
                "turn number is 1",
                "owner of last is mover",
                "direction is clockwise",
            ]),
        ];
        let tests: Vec<&str> = tests.iter().map(String::as_str).collect();
        let test = format!(
            "{}{} {} {}",
            pick(&["", "", "not "]),
            pick(&tests),
            pick(&["and", "and", "or"]),
            pick(&tests)
        );
        let takes = [
            format!("capture {}", pick(&groups)),
            format!("capture {}", pick(&pits)),
            format!(
                "{} captures 1 from {}",
                pick(&["opponent", "leader", "owner of last"]),
                pick(&groups)
            ),
            format!("move {} to {}", pick(&groups), pick(&pits)),
            pick(&[
                "move again",
                "claim last",
                "mark last as spot",
                "for each player, capture own claims",
            ]),
        ];
        let take = pick(&takes.each_ref().map(String::as_str));
        let sows = [
            format!("relay from {}", pick(&pits)),
            format!("sow {} starting in {}", pick(&groups[..3]), pick(&pits)),
            "stop".into(),
        ];
        let sow = pick(&sows.each_ref().map(String::as_str));
        let ending = pick(&["end game", "mover wins", "leader loses", "draw"]);
        let rules = [
            format!("on landing if {test}\n  {take}"),
            format!("on landing if {test}\n  {take}\n  {sow}"),
            format!("on landing if last holds at least 2\n  if {test}, {take}\n  otherwise, {sow}"),
            format!("on landing in store\n  {take}"),
            format!(
                "on dropping if last holds {} and {} and {test}\n  {take}",
                pick(&counts),
                pick(&["true", "hand is empty", "hand is not empty"])
            ),
            format!(
                "on landing if last holds 3 and {test}\n  {}",
                pick(&[
                    "optionally choose hole from pit 1 of own side\n  capture hole",
                    "require captured is 0"
                ])
            ),
            format!("after sowing if {test}\n  {take}"),
            format!("after moving if {test} and own store holds at least 6\n  {take}\n  {ending}"),
            format!(
                "on starting if origin holds {}\n  sow origin starting in origin",
                pick(&counts)
            ),
            format!(
                "before moving\n  {} origin holds {}",
                pick(&["require", "prefer", "prefer"]),
                pick(&counts)
            ),
            format!(
                "before moving if {} holds {}\n  prefer afterwards own side holds {}",
                pick(&["origin", "own side"]),
                pick(&counts),
                pick(&counts)
            ),
            format!(
                "between moves if {} holds {}\n  {ending}",
                pick(&["leader's store", "own side"]),
                pick(&["more than 12", "0", "9"])
            ),
            format!(
                "when stuck\n  {}",
                pick(&[
                    "pass",
                    "move 1 from own store to pit 1 of own side",
                    "opponent captures board"
                ])
            ),
            format!(
                "between moves if own side holds {}\n  {}",
                pick(&counts),
                pick(&[
                    "capture 1 from pit 1 of own side",
                    "move 1 from own store to pit 2 of own side",
                    "discard 1 from spot"
                ])
            ),
            format!("when a position occurs 2 times\n  {ending}"),
            format!(
                "at game end if {}\n  for each player, capture own side",
                pick(&["true", "leader is nobody", "last mover is north"])
            ),
        ];
        text += &format!("rule rule_{rule}: {}\n", pick(&rules.each_ref().map(String::as_str)));
    }
    // Names that a record could take for a result, a side, a heading or a run of pits.
    let name = pick(&[
        "swap",
        "enter",
        "abc",
        "bead",
        "game",
        "result",
        "won",
        "draws",
        "moves",
        "tie",
        "draw_lots",
    ]);
    let action = pick(&[
        "swap seats",
        "choose way from left or right\n  if way is left, capture pit 1 of own side",
        "choose heap from 1 to 2\n  capture heap from pit 2 of own side",
    ]);
    let named = format!("rule {name}: as a move if own side holds {}\n  {action}\n", pick(&counts));
    let rounds = "use stuck_ends_round, gather_own_side, take_turns_starting\n\
                  rule refill: between rounds\n  for each player\n    fill own side with seeds each from own store\n    \
                  close own side where pit is empty\n    if own side is empty, mover loses\n";
    text + &pick(&["", "", "", &named])
        + &pick(&["use stuck_ends_game\n", "use stuck_ends_game\n", rounds])
}

/// The same, with rules that remember, name things, choose, steer and look ahead.
pub(crate) fn livelier(seed: u64) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed ^ 0x11fe);
    let mut pick = |items: &[&str]| items[random.random_range(0..items.len())].to_string();
    let way = pick(&["\nsow clockwise", "\nsow either way"]);
    let mut text = generated(seed).replace("\nsow clockwise", &way);
    text += "remember tally = 0 for each player\nremember flag = false, for the move\n\
             remember steps = 0\nmark taken, for the move\n";
    for rule in 0..4 {
        let test = pick(&[
            "true",
            "flag",
            "not flag",
            "own tally is at least 2",
            "steps is an odd number",
            "own side holds an even number",
            "move number is at most 3",
            "opponent's reserve is empty",
            "pit 1 of own side is in taken or own store holds at least 3",
        ]);
        let action = pick(&[
            "set flag to true",
            "set own tally to (own tally + 1) mod 4",
            "set steps to seeds in pit 1 of own side",
            "set steps to seeds in own side * 3 - seeds in own store",
            "let rich = own side where pit holds at least 2\n  capture 1 from rich\n  mark rich as taken",
            "let share = seeds in pit 2 of own side / 2\n  move share from pit 2 of own side to own reserve",
            "for each pit in (own side where pit holds 1), move pit to pit 1 clockwise from pit",
            "for each hole in own side except taken, if hole holds 3, discard 1 from hole",
            "repeat 2 times, move 1 from own reserve to pit 2 of own side",
            "unmark pit 2 of own side as spot",
            "if pit 3 of own side is empty, close pit 3 of own side",
            "if own store holds 2, release own claims",
            "if mover is trailer, capture 1 from own side",
            "if pit 2 of opponent's side holds 3, give pit 2 of opponent's side to mover",
        ]);
        let in_move = pick(&[
            "if lap number is at most 3, go either way",
            "if lap number is 2, go clockwise",
            "if lap number is at most 2\n    choose hole from opponent's side where pit holds 2\n    capture hole",
            "if lap number is at most 2\n    choose up to 2 holes from pits 1 to 3 of own side where pit is not empty\n    mark holes as taken",
            "if lap number is at most 1\n    choose heap from 0 to own tally\n    capture heap from origin\n    require heap is at most 2",
            "if lap number is at most 2\n    choose side_step from halt or onward\n    if side_step is halt, set flag to true",
            "require not (flag and captured is 1)",
            "if direction is clockwise, capture 1 from origin",
            "if hand holds 2, move 1 from hand to first pit of (own side where pit is empty)",
            "if beforehand steps is 2, move again",
        ]);
        let ahead = pick(&[
            "prefer afterwards captured is at least 1",
            "prefer afterwards flag",
            "prefer afterwards not opponent could move so that captured is at least 2",
            "require afterwards seeds in own side * 2 is at least seeds in own reserve",
            "prefer origin holds at least 2",
            "prefer afterwards not endless",
            "if origin holds 1, require pit 1 clockwise from origin is empty",
            "prefer highest seeds in origin",
        ]);
        let rules = [
            format!("on starting if {test}\n  {action}"),
            format!("on starting if {test}\n  {}", in_move.replace("lap number", "steps")),
            format!("on lifting if {test}\n  {}", pick(&[&action, &in_move])),
            format!(
                "on landing if last holds at least 2 and {test}\n  {in_move}\n  relay from last"
            ),
            format!("on landing if {test}\n  {action}\n  {in_move}"),
            format!(
                "on landing if last holds 2 and {test}\n  move facing last to hand\n  sow hand starting after origin"
            ),
            format!(
                "on landing if {test}\n  if pit after last is empty, capture pit 2 after last\n  \
                 otherwise, relay from pit after last"
            ),
            format!(
                "{} if {test}\n  {action}",
                pick(&["after sowing", "after moving", "between moves"])
            ),
            format!("on landing if {test}\n  capture 1 from (sown pits where pit holds 3)"),
            format!("before moving if {test}\n  {ahead}"),
            format!("after moving if opponent is stuck\n  {action}"),
            format!(
                "{} if own reserve is not empty and {test}\n  choose hole from own side\n  \
                 move 1 from own reserve to hole\n  {}",
                pick(&["as a move", "as the only move"]),
                pick(&["relay from hole", "sow hole starting in hole", "set flag to true"])
            ),
        ];
        text += &format!("rule lively_{rule}: {}\n", pick(&rules.each_ref().map(String::as_str)));
    }
    let handful = pick(&["2", "(seeds in pit + 1)", "(steps mod 3)"]);
    let handfuls = format!(", dropping {handful} at a time\nscore ");
    let changes = [
        ("\nscore ", pick(&["\nscore ", "\nscore ", "\nscore ", &handfuls])),
        ("board 2 x 9", pick(&["board 2 x 9", "board 2 x 32"])),
        ("board 4 x 8", pick(&["board 4 x 8", "board 4 x 16"])),
    ];
    let text = changes.iter().fold(text, |text, (old, new)| text.replacen(old, new, 1));
    text + &pick(&[
        "",
        "",
        "rule finding: before moving\n  prefer pit after origin is not empty\n",
        "rule finding: before moving\n  prefer origin is not last pit of (own side where pit holds 2)\n",
        "rule finding: after sowing\n  let hole = if last holds 1 then last otherwise origin\n  \
         capture 1 from first pit of ((run forward from hole) where pit holds more than 3)\n",
    ])
}

/// The same, with something that the fast path leaves to the general engine: a race, more players, special seeds or a match.
pub(crate) fn rarer(seed: u64) -> String {
    let text = generated(seed);
    let mut random = Pcg64Mcg::seed_from_u64(!seed);
    let mut pick = |items: &[&'static str]| items[random.random_range(0..items.len())];
    let rule = pick(&[
        "on landing\n  capture 2 in all from track neighbours of last",
        "on landing if opponent could capture own side\n  capture grid neighbours of last",
        "before moving\n  prefer afterwards not opponent could move so that captured is at least 2",
        "on starting if not racing\n  choose up to 2 holes from pits 1 to 3 of own side\n  capture 1 from each of holes",
    ]);
    match pick(&["race", "players", "special", "match"]) {
        "race" => {
            let pace = pick(&["seed for seed", "lap for lap", "3 seeds to 2"]);
            format!(
                "{text}race {pace}, {} to finish starts\nrule rare: {rule}\n",
                pick(&["first", "last"])
            )
        }
        "players" => {
            let text = text.replace("opponent's store", "leader's store").replace("loses", "wins");
            let text = text.replace("opponent captures", "player after mover captures");
            format!("{text}players {}\nside equal shares\n", pick(&["3", "4"]))
        }
        "special" => {
            let start = "start seeds per pit, 1 stone in pit 1 of own side";
            let text = text.replace("start seeds per pit", start);
            format!(
                "{text}special seed stone, worth 5{}\nrule rare: {rule}\n",
                pick(&["", ", sown first"])
            )
        }
        _ => {
            let text = text
                .replace("use stuck_ends_game", "use stuck_ends_round, start_afresh, loser_starts");
            format!(
                "{text}rounds 2\nmatch score own rounds won\nbreak ties by lowest seeds in own side\nuse lot\n"
            )
        }
    }
}
