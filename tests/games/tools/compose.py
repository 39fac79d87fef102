"""Composes the games that OpenSpiel cannot play, or would take long to reach.

A case gives a position and the moves that make its point; the model does the rest.
"""

import copy
import random
from dataclasses import dataclass, field

from formats import parse_fen, parse_move, render, save

from model import Game, Kalah, Options, Uril

SOURCE = "Composed: tests/games/tools/compose.py"
PLAYOUTS = 300


@dataclass(frozen=True)
class Case:
    file: str
    fen: str | None
    opening: str
    options: Options = field(default_factory=dict)
    play_out: bool = True


# Cases that share a position differ only by their options.
RUN = "1-0-1-0-0-1-0-0-0-3-1-2-21-18-N"
SLAM = "1-0-0-3-0-2-1-2-0-0-0-0-18-21-S"
SLAM_TO_25 = "1-2-0-0-0-0-1-0-0-3-0-2-19-20-N"
FEED_AND_CAPTURE = "0-0-0-0-2-17-0-0-0-0-0-0-10-19-S"
TIE = "0-0-0-0-0-1-1-0-0-1-0-0-22-23-S"
CHASE = "0-0-0-0-0-1-0-0-0-0-0-1-24-22-S"
LAP = "F f A a B b C c D d E e "
FACING_NOTHING = "0-0-2-0-0-1-2-0-0-0-1-0-21-21-S"
LEFT_BEHIND = "0-0-0-0-2-1-0-3-0-4-0-0-20-18-S"

URIL = [
    Case("origin-skipped-once.ogn", "0-1-0-0-0-13-2-0-3-0-0-1-8-20-S", "F"),
    Case("origin-skipped-twice.jsonl", "0-2-0-1-0-0-0-1-0-0-24-0-10-10-N", "e"),
    Case("capture-run-broken-by-four.ogn", "0-2-0-0-0-5-1-2-3-1-2-0-15-17-S", "F"),
    Case("capture-run-stops-at-own-row.ogn", RUN, "d"),
    Case(
        "capture-run-both-rows.ogn",
        RUN,
        "d",
        {"capture_run": "both_rows"},
    ),
    Case(
        "capture-run-never-starts-in-own-row.jsonl",
        "1-1-0-0-2-2-1-0-0-1-0-0-20-20-S",
        "A d E",
        {"capture_run": "both_rows"},
    ),
    Case("grand-slam-moves-again.jsonl", SLAM, "F D"),
    Case("grand-slam-then-cannot-feed.ogn", "2-1-0-0-0-2-1-2-0-0-0-0-18-22-S", "F"),
    Case("grand-slam-reaches-25.ogn", SLAM_TO_25, "f"),
    Case("grand-slam-ends-game.ogn", SLAM, "F", {"grand_slam": "ends_game"}),
    Case(
        "grand-slam-ends-game-unswept-at-25.jsonl",
        SLAM_TO_25,
        "f",
        {"grand_slam": "ends_game"},
    ),
    Case("grand-slam-forbidden.jsonl", SLAM, "D", {"grand_slam": "forbidden"}),
    Case(
        "grand-slam-forbidden-but-forced.jsonl",
        "0-0-0-0-2-0-1-0-0-0-0-0-21-24-S",
        "E",
        {"grand_slam": "forbidden"},
    ),
    Case(
        "grand-slam-captures-nothing.ogn", SLAM, "F", {"grand_slam": "captures_nothing"}
    ),
    Case("must-feed.jsonl", "2-0-1-3-0-1-0-0-0-0-0-1-20-20-N", "f D"),
    Case("cannot-feed-takes-the-rest.ogn", "0-0-0-0-0-1-3-0-1-0-0-0-22-21-S", "F"),
    Case("feeding-must-leave-a-seed.jsonl", FEED_AND_CAPTURE, "E"),
    Case("feeding-would-capture-all.ogn", "0-0-0-0-0-17-0-0-0-0-0-1-10-20-N", "f"),
    Case("feeding-any-seed.jsonl", FEED_AND_CAPTURE, "F", {"feeding": "any_seed"}),
    Case(
        "feeding-by-cancelled-capture.ogn",
        FEED_AND_CAPTURE,
        "F",
        {"grand_slam": "captures_nothing"},
    ),
    Case("tie-is-a-draw.jsonl", TIE, "F"),
    Case("tie-has-no-result.jsonl", TIE, "F", {"tie": "unknown"}),
    Case("repetition-third.ogn", CHASE, LAP * 2),
    Case("repetition-second.ogn", CHASE, LAP, {"repetition": "second"}),
    Case(
        "repetition-second-with-an-empty-row.jsonl",
        "0-0-0-0-0-0-1-0-0-0-0-1-23-23-N",
        LAP.removeprefix("F ") + "F",
        {"repetition": "second"},
    ),
    Case(
        "repetition-never.ogn",
        CHASE,
        LAP * 2 + "F f",
        {"repetition": "never"},
        play_out=False,
    ),
    Case(
        "single-seeds-wait.jsonl",
        "1-0-2-0-0-1-1-0-0-0-1-0-19-23-S",
        "C",
        {"single_seeds": True},
    ),
    Case(
        "single-seed-must-feed.jsonl",
        "0-2-0-0-0-1-0-0-0-0-0-1-23-21-N",
        "f F",
        {"single_seeds": True},
    ),
    Case(
        "single-seed-avoids-grand-slam.jsonl",
        "1-0-0-0-0-2-1-1-0-0-0-0-19-24-S",
        "A",
        {"grand_slam": "forbidden", "single_seeds": True},
    ),
]

KALAH = [
    Case("extra-turns.ogn", "1-0-0-3-2-1-0-1-0-0-2-0-18-20-S", "F E F D F"),
    Case("opponents-store-skipped.jsonl", "0-2-0-0-0-9-1-0-0-0-0-10-13-13-S", "F f"),
    Case(
        "full-circle-captures-at-origin.jsonl", "0-0-1-2-0-0-0-0-13-0-0-0-17-15-N", "c"
    ),
    Case("long-sowing-passes-origin.ogn", "0-0-0-0-15-0-0-1-0-0-0-0-16-16-S", "E"),
    Case("capture-opposite.ogn", "2-0-0-0-3-1-1-0-0-4-0-1-18-18-S", "A a"),
    Case("capture-empties-opponents-row.ogn", "1-0-0-2-0-0-0-0-0-0-5-0-18-22-S", "A"),
    Case("no-capture-in-opponents-row.jsonl", "1-0-0-0-3-3-1-0-0-0-0-0-20-20-S", "F"),
    Case("no-capture-facing-empty-pit.ogn", FACING_NOTHING, "C"),
    Case("empty-capture.ogn", FACING_NOTHING, "C", {"empty_capture": True}),
    Case(
        "empty-capture-ends-game.jsonl",
        "0-2-0-0-0-1-1-0-0-0-0-0-20-24-N",
        "a",
        {"empty_capture": True},
    ),
    Case(
        "empty-row-outranks-extra-turn.jsonl",
        "0-1-2-0-0-0-0-0-0-0-2-1-20-22-N",
        "f e f",
    ),
    Case("remaining-seeds-decide.ogn", LEFT_BEHIND, "F E F"),
    Case(
        "remaining-seeds-not-counted.jsonl",
        LEFT_BEHIND,
        "F E F",
        {"count_remaining": False},
    ),
    Case("tie-is-a-draw.jsonl", "0-0-0-0-0-2-0-0-1-0-0-0-23-22-S", "F"),
    Case(
        "pie-rule-swap.jsonl", None, "C F swap b a", {"pie_rule": True}, play_out=False
    ),
    Case(
        "pie-rule-declined.jsonl", None, "A c d B a", {"pie_rule": True}, play_out=False
    ),
    Case(
        "pie-rule-winner-is-a-side.jsonl",
        None,
        "C D swap",
        {"pits": 4, "seeds": 2, "pie_rule": True},
    ),
    Case("one-pit.jsonl", None, "", {"pits": 1}),
    Case("four-pits-three-seeds.ogn", None, "", {"pits": 4, "seeds": 3}),
]


def compose(kind: type[Game], case: Case) -> Game:
    game = kind(case.options, parse_fen(case.fen) if case.fen else None)
    # With the usual total there is no doubt about what "half the seeds" means.
    assert game.start.total == game.usual_start.total, case.file
    for move in case.opening.split():
        game.play(parse_move(move, game.start.width))
    if not case.play_out:
        return game
    endings = (play_out(game, random.Random(seed)) for seed in range(PLAYOUTS))
    return min(endings, key=lambda ending: len(ending.plies))


def play_out(opening: Game, rng: random.Random) -> Game:
    game = copy.deepcopy(opening)
    while not game.over:
        game.play(rng.choice(game.legal()))
    return game


def differs(game: Game, file: str, changed: Options) -> bool:
    """Whether the same moves would give another record under changed options."""
    other = type(game)({**game.options, **changed}, game.set_up)
    try:
        for ply in game.plies:
            other.play(ply.move)
    except ValueError:
        return True
    other.options = game.options  # The label alone is no difference.
    return render(other, file, SOURCE) != render(game, file, SOURCE)


def check_coverage(kind: type[Game], games: dict[str, Game]) -> None:
    """Each value of each option needs a game that tells it from each other value."""
    for key, values in kind.choices.items():
        if kind is Uril and key == "seeds":
            continue  # record.py has a game for each.
        for value in values:
            under = [(f, g) for f, g in games.items() if g.rules[key] == value]
            for other in values:
                told = any(differs(g, f, {key: other}) for f, g in under)
                assert told or other == value, (
                    f"no game tells {key}={value} from {other}"
                )


def main() -> None:
    cases: dict[type[Game], list[Case]] = {Uril: URIL, Kalah: KALAH}
    for kind, listed in cases.items():
        games = {case.file: compose(kind, case) for case in listed}
        check_coverage(kind, games)
        for file, game in games.items():
            save(game, file, SOURCE)


if __name__ == "__main__":
    main()
