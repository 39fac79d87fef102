//! `sow draft`

use crate::glossing::Desk;
use crate::support::{sow, sow_reading};

pub fn assert_plays(game: &str, account: &str) {
    let draft = sow(&["draft", account]);
    let output = sow_reading(&["diff", game, "-"], &draft.out);
    assert!(draft.code == 0 && output.code == 0, "{}\n{}", draft.all(), output.all());
}

fn drafted(prose: &str) -> String {
    sow_reading(&["draft", "-"], prose).out
}

fn from_claim(lines: &str) -> String {
    Desk::new("So.", Some(&format!("claim \"So.\"\n  {lines}"))).run(&["draft"], &[], "").out
}

#[test]
fn drafts_play_their_games() {
    assert_plays("uril", "docs/examples/uril.txt");
    assert_plays("kalah", "docs/examples/kalah.txt");
}

#[test]
fn a_draft_owns_up_to_what_it_left_out_or_guessed() {
    let draft = drafted(
        "It is played under trees. 2x5 board. The elder sows backwards. Each player owns 3 pits.",
    );
    for wanted in [
        "# Taken as background: It is played under trees.",
        "# TODO (not read): The elder sows backwards.",
        "# TODO (the draft contradicts it): Each player owns 3 pits.",
        "board 2 x 5\n  cite \"2x5 board.\"",
        "sow anticlockwise\n  assumed \"No sentence that was read gives the direction.\"",
    ] {
        assert!(draft.contains(wanted), "{wanted}\n{draft}");
    }
    assert_eq!(sow_reading(&["draft", "-"], "The elder sows backwards.").code, 1);
}

#[test]
fn every_rule_of_a_draft_can_fire() {
    let draft = drafted(
        "The board has two rows of six pits. Put four seeds in each pit. Sowing is anticlockwise. When your \
         last seed lands in an occupied pit, you pick them up and keep sowing. When your last seed makes \
         four, you capture them. A last seed in one's own store earns another move.",
    );
    assert_eq!(draft.matches("relay from").count(), 1, "{draft}");
    assert!(draft.contains("capture last") && !draft.contains("extra_turn"), "{draft}");
    assert!(
        draft
            .contains("# TODO (no position of the draft tries it): A last seed in one's own store")
    );
    let checked = sow_reading(&["check", "-"], &draft);
    assert_eq!(checked.code, 0, "{}", checked.all());
    assert!(
        ["`harvest`", "`sow_on`"].iter().all(|rule| !checked.err.contains(rule)),
        "{}",
        checked.all()
    );
}

#[test]
fn a_condition_is_kept_or_its_rule_is_not_written() {
    for (lines, wanted) in [
        (
            "means \"After each player's second turn, a single seed is never played.\"",
            "before moving if turn number is more than 2",
        ),
        (
            "means \"On the first move, sowing is clockwise.\"",
            "TODO (not drafted, as a declaration cannot have its condition)",
        ),
        (
            "on landing if turn number is at least 3 and last holds 4\n    expect capture last",
            "where (turn number is at least 3 and last holds 4)",
        ),
        (
            "on landing if round number is 1 and last holds 2\n    unless last is in own row\n    expect relay",
            "(round number is 1 and last holds 2) and not (last is in own row)",
        ),
        (
            "on lifting if turn number is 1\n    expect sow clockwise",
            "TODO (the draft contradicts it)",
        ),
        (
            "on landing if last holds 2\n    unless claim\n    expect relay",
            "TODO (the draft contradicts it)",
        ),
    ] {
        let draft = from_claim(lines);
        assert!(draft.contains(wanted) && draft.contains("sow anticlockwise"), "{draft}");
        assert!(!wanted.starts_with("TODO") || !draft.contains("cite"), "{draft}");
    }
}

#[test]
fn a_rounds_end_is_not_drafted_as_the_games() {
    let draft = drafted("The round ends when one player cannot move.");
    assert!(
        draft.contains(
            "when stuck\n  cite \"The round ends when one player cannot move.\"\n  end round"
        ),
        "{draft}"
    );
}
