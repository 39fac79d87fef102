"""Stands for your program. Each player's row runs from their own left."""

from dataclasses import dataclass


@dataclass
class Kalah:
    rows: list[list[int]]
    stores: list[int]
    turn: int
    over: bool = False

    def play(self, pit: int) -> bool:
        me, other = self.turn, 1 - self.turn
        ring = [*self.rows[me], self.stores[me], *self.rows[other]]
        seeds, ring[pit] = ring[pit], 0
        if seeds == 0:
            return False
        for step in range(1, seeds + 1):
            ring[(pit + step) % 13] += 1
        last = (pit + seeds) % 13
        if last < 6 and ring[last] == 1 and ring[12 - last] > 0:
            ring[6] += 1 + ring[12 - last]
            ring[last] = ring[12 - last] = 0
        self.rows[me], self.stores[me], self.rows[other] = ring[:6], ring[6], ring[7:]
        self.turn = me if last == 6 else other
        self.over = not all(map(any, self.rows))
        if self.over:
            self.stores = [
                store + sum(row) for store, row in zip(self.stores, self.rows)
            ]
            self.rows = [[0] * 6, [0] * 6]
        return True
