"""Random games from Python, one ply a call, as a ratio to OpenSpiel's in the same run."""

import random
import statistics
import time
from collections.abc import Callable

import pyspiel
import sowlang

GAMES = 1000
ROUNDS = 15


def ours(name: str) -> int:
    rules, plies = sowlang.Ruleset.load(name), 0
    for _ in range(GAMES):
        game = sowlang.Game(rules)
        while not game.is_over:
            game.play(random.choice(game.legal_moves()))
            plies += 1
    return plies


def theirs(name: str) -> int:
    rules, plies = pyspiel.load_game(name), 0
    for _ in range(GAMES):
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            plies += 1
    return plies


def rate(play: Callable[[str], int], name: str) -> float:
    began = time.process_time()
    return play(name) / (time.process_time() - began)


for own, other in ("kalah", "mancala"), ("oware", "oware"):
    pairs = [(rate(ours, own), rate(theirs, other)) for _ in range(ROUNDS)]
    speed = statistics.median(one for one, _ in pairs)
    ratio = statistics.median(one / two for one, two in pairs)
    print(f"{own}: {speed:,.0f} plies a second, {ratio:.2f} times OpenSpiel's")
