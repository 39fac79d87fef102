"""The installed package, and its Kalah and Oware against OpenSpiel's."""

import copy
import random
import re
import unittest
from pathlib import Path

import pyspiel
import sowlang

ROOT = Path(__file__).parents[2]


def kalah_state(state):
    """OpenSpiel's ring begins with North's store."""
    ring = [int(it) for it in state.observation_tensor(0)[:14]]
    return [ring[1:7], ring[13:7:-1]], [ring[7], ring[0]]


def oware_state(state):
    _, stores, pits = (
        [int(it) for it in part.split()]
        for part in state.observation_string(0).split("|")
    )
    return [pits[:6], pits[:5:-1]], stores


class AgainstOpenSpiel(unittest.TestCase):
    def play_both(self, rules, name, read):
        chance, theirs = random.Random(1), pyspiel.load_game(name)
        for _ in range(300):
            game, state = sowlang.Game(rules), theirs.new_initial_state()
            while not state.is_terminal():
                self.assertEqual((game.board, game.stores), read(state))
                self.assertEqual(game.turn, state.current_player())
                first = 1 + 7 * game.turn if name == "mancala" else 0
                letters = "abcdef" if game.turn else "ABCDEF"
                actions = {letters[it - first]: it for it in state.legal_actions()}
                self.assertEqual(game.legal_moves(), sorted(actions))
                move = chance.choice(game.legal_moves())
                game.play(move)
                state.apply_action(actions[move])
            self.assertTrue(game.is_over)
            self.assertEqual(game.winner, {1: 0, -1: 1, 0: None}[state.returns()[0]])

    def test_kalah(self):
        self.play_both(sowlang.Ruleset.load("kalah"), "mancala", kalah_state)

    def test_oware(self):
        self.play_both(sowlang.Ruleset.load("oware"), "oware", oware_state)


class Package(unittest.TestCase):
    def test_a_ruleset_is_loaded_or_parsed_with_options(self):
        rules = sowlang.Ruleset.load(
            ROOT / "rulesets/kalah.sow", pits=3, empty_capture=True
        )
        self.assertEqual(
            (rules.options["pits"], rules.options["empty_capture"]), (3, True)
        )
        self.assertEqual(sowlang.Game(rules.with_options(seeds=1)).board, [[1] * 3] * 2)
        self.assertTrue(
            sowlang.Ruleset.parse('game "Mine"\nextends "bao"').check()["ok"]
        )
        self.assertIn("oware", sowlang.catalogue())
        with self.assertRaisesRegex(
            sowlang.Error, "(?s)ruleset:2:9.*did you mean `kalah`"
        ):
            sowlang.Ruleset.parse('game "Mine"\nextends "kalha"')

    def test_a_copy_goes_on_alone_and_an_illegal_move_changes_nothing(self):
        game = sowlang.Game(
            sowlang.Ruleset.load("kalah"), "0-0-0-0-0-1-5-0-0-0-0-0-22-20-S"
        )
        for other in game.clone(), copy.copy(game), copy.deepcopy(game):
            other.play("F")
            self.assertEqual(
                (other.status, other.winner, other.scores), ("won", 1, [23, 25])
            )
        with self.assertRaisesRegex(ValueError, "A is empty"):
            game.play("A")
        self.assertEqual((game.plies, game.legal_moves()), (0, ["F"]))

    def test_the_jobs_give_the_commands_json(self):
        uril = sowlang.Ruleset.load("uril")
        [slip] = sowlang.replay('[Variant "Oware"]\n1. F f 2. F'.encode("utf-16"))
        self.assertEqual((slip["ok"], slip["error"]["ply"]), (False, 3))
        [sentence] = sowlang.verify(uril, "Sowing is clockwise.")["sentences"]
        self.assertEqual(sentence["verdict"], "contradicted")
        account = [
            (ROOT / f"docs/examples/uril.{it}").read_bytes() for it in ("txt", "claims")
        ]
        self.assertTrue(sowlang.verify(uril, *account)["ok"])
        self.assertEqual(sowlang.simulate(uril, 50, south="greedy")["games"], 50)

    def test_the_manuals_example_runs(self):
        manual = (ROOT / "docs/python.md").read_text()
        exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})  # noqa: S102


if __name__ == "__main__":
    unittest.main()
