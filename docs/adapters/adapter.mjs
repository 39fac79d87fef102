import { createInterface } from "node:readline";
import { play } from "./kalah.mjs"; // your program

for await (const line of createInterface({ input: process.stdin })) {
  const { board, stores, turn, move } = JSON.parse(line);
  const ring = [...board[0], stores[0], ...board[1].reverse(), stores[1]];
  const after = play(ring, turn, move[0] === 0 ? move[1] : 12 - move[1]);
  const answer = after && {
    board: [ring.slice(0, 6), ring.slice(7, 13).reverse()],
    stores: [ring[6], ring[13]],
    turn: after.turn,
    over: after.over,
  };
  console.log(JSON.stringify(answer ?? { illegal: true }));
}
