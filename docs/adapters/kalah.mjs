// Stands for your program. Its ring goes anticlockwise: South's pits and store, then North's.

/**
 * @param {number[]} ring is changed
 * @param {number} turn
 * @param {number} pit
 * @returns {{turn: number, over: boolean} | null} null if the move is illegal
 */
export function play(ring, turn, pit) {
  /** @type {(player: number) => number[]} */
  const pits = (player) => [0, 1, 2, 3, 4, 5].map((it) => it + 7 * player);
  /** @type {(from: number, player: number) => void} */
  const take = (from, player) => {
    ring[6 + 7 * player] += ring[from];
    ring[from] = 0;
  };
  if (!pits(turn).includes(pit) || ring[pit] === 0) return null;
  let [seeds, last] = [ring[pit], pit];
  for (ring[pit] = 0; seeds > 0; seeds--) {
    last = (last + (last === 12 - 7 * turn ? 2 : 1)) % 14;
    ring[last] += 1;
  }
  if (pits(turn).includes(last) && ring[last] === 1 && ring[12 - last] > 0) {
    [last, 12 - last].forEach((it) => take(it, turn));
  }
  const over = [0, 1].some((player) => pits(player).every((it) => ring[it] === 0));
  if (over) [0, 1].forEach((player) => pits(player).forEach((it) => take(it, player)));
  return { turn: last === 6 + 7 * turn ? turn : 1 - turn, over };
}
