"""Records random games as OpenSpiel plays them, with nothing added by a model."""

import json
import random
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyspiel

FOLDER = Path(__file__).resolve().parents[2] / "conformance"
GAMES = {"mancala": 30, "oware": 20}


def square(name: str, player: int, action: int) -> list[int]:
    # OpenSpiel's mancala numbers the stores too: North's is 0 and South's is 7.
    pit = action if name == "oware" else action % 7 - 1
    return [player, 5 - pit if player else pit]


def seeds(name: str, state: Any) -> dict[str, object]:
    if name == "oware":
        _, held, counts = state.observation_string(0).split("|")
        pits, stores = [*map(int, counts.split())], [*map(int, held.split())]
    else:
        cells = [int(n) for n in state.observation_tensor(0)]
        pits, stores = cells[1:7] + cells[8:14], [cells[7], cells[0]]
    return {"board": [pits[:6], pits[6:][::-1]], "stores": stores}


def play(name: str, seed: int) -> dict[str, object]:
    state, rng = pyspiel.load_game(name).new_initial_state(), random.Random(seed)
    plies = []
    while not state.is_terminal():
        player, legal = state.current_player(), state.legal_actions()
        action = rng.choice(legal)
        state.apply_action(action)
        ply: dict[str, object] = {
            "player": player,
            "legal": [square(name, player, it) for it in legal],
            "move": square(name, player, action),
        }
        # Its mancala counts the last seeds without moving them to the stores.
        is_unswept = name == "mancala" and state.is_terminal()
        plies.append(ply if is_unswept else ply | seeds(name, state))
    returns = state.returns()
    return {
        "source": f"Engine-played: OpenSpiel {version('open-spiel')} {name}, seed {seed}",
        "plies": plies,
        "result": {"winner": returns.index(1) if 1 in returns else None},
    }


def main() -> None:
    for name, games in GAMES.items():
        lines = (
            json.dumps(play(name, it), separators=(",", ":")) for it in range(games)
        )
        text = "".join(f"{line}\n" for line in lines)
        (FOLDER / f"openspiel-{name}.jsonl").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
