"""Records whole games from OpenSpiel, and checks the model against it."""

import random
from collections.abc import Callable, Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import pyspiel
from formats import save
from open_spiel.python.algorithms.generate_playthrough import playthrough

from model import Game, Kalah, Options, Position, Uril

RANDOM_GAMES = 3000
MCTS_SIMULATIONS = 1000
# With these the model plays OpenSpiel's oware, bar the sweep after a majority.
OWARE: Options = {"grand_slam": "captures_nothing", "repetition": "second"}
# OpenSpiel's mancala numbers the stores too: North's is 0 and South's is 7.
KALAH_PITS = [*range(1, 7), *range(8, 14)]


def load(game: Game) -> Any:
    if isinstance(game, Kalah):
        return pyspiel.load_game("mancala")
    return pyspiel.load_game("oware", {"num_seeds_per_house": game.rules["seeds"]})


def pit_of(game: Game, state: Any, action: int) -> int:
    if isinstance(game, Kalah):
        return KALAH_PITS.index(action)
    return game.position.row(state.current_player())[action]


def observe(game: Game, state: Any) -> Position:
    turn = state.current_player()
    if isinstance(game, Kalah):
        cells = [int(n) for n in state.observation_tensor(0)]
        return Position(tuple(cells[i] for i in KALAH_PITS), (cells[7], cells[0]), turn)
    _, stores, pits = state.observation_string(0).split("|")
    return Position(
        tuple(map(int, pits.split())), tuple(map(int, stores.split())), turn
    )


def follow(game: Game, choose: Callable[[Any], int]) -> Game:
    """Plays a game in OpenSpiel and in the model, which must agree on every ply."""
    state = load(game).new_initial_state()
    while not state.is_terminal():
        assert game.position == observe(game, state), state.history()
        legal = [pit_of(game, state, action) for action in state.legal_actions()]
        assert sorted(legal) == game.legal(), state.history()
        action = choose(state)
        game.play(pit_of(game, state, action))
        state.apply_action(action)

    # OpenSpiel always sweeps in oware and never in mancala, so compare after a
    # sweep. The record keeps the model's last position, unswept after a majority.
    assert game.over, state.history()
    assert game.position.swept().stores == observe(game, state).swept().stores
    returns = state.returns()
    assert game.winner() == (returns.index(1) if 1 in returns else None)
    return game


def random_game(game: Game, seed: int) -> Game:
    rng = random.Random(seed)
    return follow(game, lambda state: int(rng.choice(state.legal_actions())))


def mcts_game(game: Game, seed: int) -> Game:
    bot = pyspiel.MCTSBot(
        load(game),
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=1.4,
        max_simulations=MCTS_SIMULATIONS,
        max_memory_mb=100,
        solve=True,
        seed=seed,
        verbose=False,
    )
    return follow(game, bot.step)


def as_uril(oware: Game, options: Options) -> Game | None:
    """The same game as Uril, unless it meets a rule on which the two differ."""
    uril = Uril(options)
    seen = {uril.start}
    for ply in oware.plies:
        if any(uril.is_grand_slam(ply.before, pit) for pit in ply.before.occupied()):
            return None
        uril.play(ply.move)
        if uril.position in seen:
            return None
        seen.add(uril.position)
    if not uril.over:  # OpenSpiel stopped at a repetition.
        return None
    assert uril.plies == oware.plies
    return uril


def games(
    kind: type[Game], options: Options, *, mcts: bool = False
) -> Iterator[tuple[Game, str]]:
    """Games with their sources. MCTS is slow, so its games come one at a time."""
    play = mcts_game if mcts else random_game
    players = f"MCTS, {MCTS_SIMULATIONS} simulations" if mcts else "random moves"
    peer = "mancala" if kind is Kalah else "oware"
    for seed in count() if mcts else range(RANDOM_GAMES):
        if kind is Kalah:
            game: Game | None = play(Kalah(options), seed)
        else:
            game = as_uril(play(Uril({**options, **OWARE}), seed), options)
        if game:
            source = f"OpenSpiel {version('open-spiel')} {peer}, {players}, seed {seed}"
            yield game, f"Engine-played: {source}"


def save_shortest(
    file: str, pool: list[tuple[Game, str]], wanted: Callable[[Game], bool]
) -> None:
    fitting = (entry for entry in pool if wanted(entry[0]))
    game, source = min(fitting, key=lambda entry: len(entry[0].plies))
    save(game, file, source)


def won_outright(game: Game) -> bool:
    return any(game.position.pits)


def drawn(game: Game) -> bool:
    return game.winner() is None


def save_playthrough(game: str, seed: int) -> None:
    file = Path(__file__).parents[1] / "playthroughs" / f"{game.split('(')[0]}.txt"
    file.write_text(playthrough(game, None, seed=seed), encoding="utf-8")


def main() -> None:
    save_playthrough("mancala", 2)
    save_playthrough("oware(num_seeds_per_house=2)", 3)

    kalah = list(games(Kalah, {}))
    save_shortest("whole-game-north-wins.jsonl", kalah, lambda g: g.winner() == 1)
    save_shortest("whole-game-drawn.ogn", kalah, drawn)
    game, source = next(games(Kalah, {}, mcts=True))
    save(game, "whole-game-by-mcts.ogn", source)

    uril = list(games(Uril, {}))
    save_shortest(
        "whole-game-north-wins.jsonl",
        uril,
        lambda g: g.winner() == 1 and won_outright(g),
    )
    save_shortest("whole-game-cannot-feed.ogn", uril, lambda g: not won_outright(g))
    three = list(games(Uril, {"seeds": 3}))
    save_shortest(
        "three-seeds-first-to-19.ogn",
        three,
        lambda g: won_outright(g) and max(g.position.stores) == 19,
    )
    for game, source in games(Uril, {}, mcts=True):
        exactly_25 = won_outright(game) and max(game.position.stores) == 25
        if exactly_25 and 30 <= len(game.plies) <= 50:
            save(game, "first-to-25.ogn", source)
            break


if __name__ == "__main__":
    main()
