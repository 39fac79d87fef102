import json
import sys

from kalah import Kalah  # your program

for line in sys.stdin:
    asked = json.loads(line)
    (south, north), (row, column) = asked["board"], asked["move"]
    game = Kalah([south, north[::-1]], asked["stores"], asked["turn"])
    pit = column if row == 0 else 5 - column
    answer: dict[str, object] = {"illegal": True}
    if row == game.turn and game.play(pit):
        board = [game.rows[0], game.rows[1][::-1]]
        answer = {
            "board": board,
            "stores": game.stores,
            "turn": game.turn,
            "over": game.over,
        }
    print(json.dumps(answer), flush=True)
