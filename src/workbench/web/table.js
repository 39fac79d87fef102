// The board to play on, with its list of moves.

import { find, follow, make, words } from "../../report/pages/viewer.js";
import { ask, attempt, drop } from "./asking.js";
import { append } from "./editor.js";
import { download, slug } from "./files.js";
import { draft, gameName, keep } from "./keeping.js";
import { button, control, on, option, part, pause, roving } from "./parts.js";
import { NAMES, fillSetup, setUp } from "./setup.js";

/**
 * @typedef {import("./drafts.js").Line} Line
 * @typedef {{begun: string, question: string, answers: string[]}} Asks
 * @typedef {object} View
 * @property {string} board
 * @property {string} key
 * @property {{board: string, told: string[]}[]} laps of the last move, or of the one being made
 * @property {number} all_laps
 * @property {string} heading
 * @property {string[]} told
 * @property {string} standing
 * @property {string} position
 * @property {string} start
 * @property {{name: string, seat: string}[]} line with any moves that were taken back
 * @property {number} plies
 * @property {string | null} refusal why the game stops short
 * @property {boolean} is_made
 * @property {boolean} is_swapped
 * @property {string} seat where the person to move began
 * @property {Asks | null} asks
 * @property {string} record
 * @property {import("./setup.js").Setup} setup
 */

const PLAYERS = ["person", "random", "easy", "medium", "hard"];
/** @type {Record<string, string | undefined>} */
const WAYS = { cw: "↻ clockwise", ccw: "↺ anticlockwise" };
/** Milliseconds for which a lap is shown, and all the laps of a ply. */
const LAP = 450;
const ALL_LAPS = 3000;

const [board, asks, trouble, list] = ["#board", "#asks", "#trouble", "#line"].map(part);

/** The last rules that loaded.
 * @type {import("./keeping.js").Rules | null} */
let rules = null;
/** @type {View | null} */
let view = null;
/** The lap that is shown. One past the last is the move as a whole. */
let lap = 0;
/** Counts the showings, so that one which has been overtaken stops. */
let showing = 0;
/** Whether the computer may move even though later moves would be lost. */
let isUrged = false;
/** Settles when the latest move or set-up has been answered.
 * @type {Promise<unknown>} */
let making = Promise.resolve();

/** @param {string} seat */
const isPerson = (seat) => (draft.seats[seat] ?? "person") === "person";

/**
 * Plays the game so far under other rules, or under none.
 * @param {import("./keeping.js").Rules | null} next
 * @returns {void}
 */
export function useRules(next) {
  rules = next;
  // A move that is on its way would be lost if it were overtaken.
  const turn = showing;
  if (rules) return void making.then(() => (turn === showing ? show(draft.line) : undefined));
  [showing, view, isUrged] = [showing + 1, null, false];
  ["play", "think", "example"].forEach(drop);
  part("#table").hidden = true;
}

/**
 * Lets the computer move the next time that the board is shown.
 * @returns {void}
 */
export function playOn() {
  isUrged = true;
}

/**
 * Puts a game from the start on the board.
 * @param {string[]} moves
 * @returns {void}
 */
export function showLine(moves) {
  show({ start: "", moves, plies: moves.length });
  board.scrollIntoView({ block: "nearest" });
}

/**
 * A game that is not just the beginning of the new one stays as the previous game.
 * @param {Line} line
 */
function replaceLine(line) {
  if (JSON.stringify(line) === JSON.stringify(draft.line)) return;
  const { start, moves } = draft.line;
  const isKept = start === line.start && moves.every((move, at) => move === line.moves[at]);
  if (!isKept && (start || moves.length)) draft.earlier = draft.line;
  draft.line = line;
  keep();
}

/**
 * Nothing changes until the answer comes, so what fails is not done later.
 * @param {Line} line
 * @param {{begun?: string, is_new?: boolean}} [more] a move or its start; or that the position was just typed
 * @returns {Promise<void>}
 */
function show(line, more = {}) {
  const turn = ++showing;
  drop("think");
  return attempt(trouble, async () => {
    if (!rules) return;
    part("#table").hidden = false;
    /** @type {Promise<View>} */
    const asking = ask("play", { ...rules, ...line, ...more });
    if (more.begun || more.is_new) making = asking.catch(() => {});
    const next = await asking;
    const played = { start: next.start, moves: next.line.map((it) => it.name), plies: next.plies };
    replaceLine(next.is_made || more.is_new ? played : line);
    const hadFocus = [board, asks].some((it) => it.contains(document.activeElement));
    const lapsSeen = view?.asks?.begun && more.begun ? view.laps.length : 0;
    const mayMove = isUrged || next.is_made || (next.plies === line.moves.length && !next.refusal);
    // If the rules have changed since, the urging is meant for the new ones.
    [view, isUrged] = [next, isUrged && turn !== showing];
    if (more.begun && !matchMedia("(prefers-reduced-motion)").matches) {
      asks.replaceChildren();
      for (const it of next.laps.slice(lapsSeen)) {
        board.innerHTML = it.board;
        await pause(Math.min(LAP, ALL_LAPS / next.laps.length));
        if (turn !== showing) return;
      }
    }
    draw(next);
    if (hadFocus && document.activeElement === document.body) board.focus({ preventScroll: true });
    if (next.asks && !isPerson(next.seat) && mayMove) return think(turn);
    if (next.refusal) throw new Error(next.refusal);
  });
}

/** @param {number} turn */
async function think(turn) {
  asks.replaceChildren("The computer is thinking…");
  // Two tabs on one game must not both move for the computer.
  do await pause(2 * LAP);
  while (document.hidden && turn === showing);
  if (turn !== showing || !view) return;
  const begun = await ask("think", { ...rules, ...draft.line, player: draft.seats[view.seat] });
  await show(draft.line, { begun });
}

/** @param {number} at */
function drawLap(at) {
  if (!view) return;
  lap = at;
  const isWhole = lap === view.laps.length;
  const picture = isWhole ? view : view.laps[lap];
  // Rust has escaped all that came from the user.
  board.innerHTML = picture.board;
  follow(board);
  part("#play .story h2").textContent =
    view.heading + (isWhole ? "" : `: lap ${lap + 1} of ${view.all_laps}`);
  part("#play .story ul").replaceChildren(
    ...picture.told.map((it) => make("li", {}, ...words(it))),
  );
  const isLastDrawn = lap + 1 === view.laps.length && view.all_laps > lap + 1;
  part("#play .standing").textContent = isWhole
    ? `${view.standing}.`
    : isLastDrawn
      ? "The later laps are not drawn."
      : "";
  part("#lap-back").ariaDisabled = String(lap === 0);
  part("#lap-on").ariaDisabled = String(isWhole);
  asks.replaceChildren();
  control("#hint").disabled = true;
  if (!isWhole)
    asks.append(button("To the end of the move", () => drawLap(view?.laps.length ?? 0)));
  else if (view.asks && isPerson(view.seat)) offer(view.asks);
  else if (view.asks) asks.append(button("Let the computer play on from here", urge));
}

function urge() {
  playOn();
  show(draft.line);
}

/** @param {View} next */
function draw(next) {
  drawLap(next.laps.length);
  part("#key").innerHTML = next.key;
  control("#undo").disabled = control("#example").disabled = next.plies === 0;
  control("#redo").disabled = next.plies >= next.line.length;
  part("#earlier").hidden = !draft.earlier;
  const own = next.line[ownPly() - 1];
  part("#example").textContent = `Make ${own ? `${ownPly()}. ${own.name}` : "a move"} an example`;
  drawMoves(next);
  drawSeats(next);
  fillSetup(next.setup, next.position);
}

/** @param {View} next */
function drawMoves({ line, plies }) {
  const hadFocus = list.contains(document.activeElement);
  const names = ["start", ...line.map((it, at) => `${at + 1}. ${it.name}`)];
  const buttons = names.map((name, at) =>
    button(name, () => show({ ...draft.line, plies: at }), { tabIndex: -1 }),
  );
  const current = Object.assign(buttons[plies], { ariaCurrent: "step", tabIndex: 0 });
  list.replaceChildren(...buttons);
  list.hidden = !line.length;
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

/** @param {View} next */
function drawSeats({ setup, is_swapped }) {
  const [box, seats] = [
    part("#seats"),
    NAMES.slice(0, setup.stores.length).map((it) => it.toLowerCase()),
  ];
  /** @param {string} seat */
  const chooser = (seat) => {
    const players = PLAYERS.map((it) =>
      option(it === "person" ? "a person" : `computer, ${it}`, it),
    );
    const select = make("select", { id: seat }, ...players);
    select.onchange = () => {
      draft.seats[seat] = select.value;
      keep();
      urge();
    };
    return make("label", {}, make("span", {}), " ", select);
  };
  if (box.children.length !== seats.length) box.replaceChildren(...seats.map(chooser));
  seats.forEach((seat, at) => {
    find(box.children[at], "span").textContent = NAMES[at < 2 ? at ^ Number(is_swapped) : at];
    control(`#${seat}`).value = draft.seats[seat] ?? "person";
  });
}

/** @param {Asks} next */
function offer({ begun, question, answers }) {
  /** @type {(answer: string) => (event: UIEvent) => void} */
  const choose = (answer) => (event) => {
    // The second click of a double one would fall on the next board.
    if (event.detail > 1 || (event instanceof KeyboardEvent && event.repeat)) return;
    show(draft.line, { begun: begun ? `${begun}:${answer}` : answer });
  };
  asks.append(question, ...answers.map((it) => button(WAYS[it] ?? it, choose(it))));
  if (begun) asks.append(button("Cancel", () => show(draft.line)));
  control("#hint").disabled = false;
  find(board, "svg").role = "group";
  for (const pit of board.querySelectorAll(".pit")) {
    if (!(pit instanceof SVGElement) || !answers.includes(pit.dataset.pit ?? "")) continue;
    const onclick = choose(pit.dataset.pit ?? "");
    Object.assign(pit, { role: "button", tabIndex: 0, onclick });
    pit.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onclick(event);
    };
  }
}

/** The move that an example is made of: the one picked from the list, or else a person's last. */
function ownPly() {
  if (!view) return 0;
  const { line, plies } = view;
  return plies < line.length ? plies : line.findLastIndex((it) => isPerson(it.seat)) + 1 || plies;
}

/**
 * Steps back or on to a person's turn, or by one ply if there is none.
 * @param {1 | -1} by
 */
function step(by) {
  if (!view) return;
  const { line, plies } = view;
  const stops = [...line.flatMap((it, at) => (isPerson(it.seat) ? at : [])), line.length];
  const stop = by > 0 ? stops.find((it) => it > plies) : stops.findLast((it) => it < plies);
  show({ ...draft.line, plies: stops.length > 1 && stop !== undefined ? stop : plies + by });
}

/** @param {1 | -1} by */
function stepLap(by) {
  if (!view || lap + by < 0 || lap + by > view.laps.length) return;
  showing += 1;
  drop("think");
  drawLap(lap + by);
}

/** @param {string} start */
const setOut = (start) => show({ start, moves: [], plies: 0 }, { is_new: true });

roving(list);
part("#undo").onclick = () => step(-1);
part("#redo").onclick = () => step(1);
part("#lap-back").onclick = () => stepLap(-1);
part("#lap-on").onclick = () => stepLap(1);
part("#restart").onclick = () => setOut("");
part("#earlier").onclick = () => show(draft.earlier ?? draft.line);
part("#record").onclick = () => view && download(`${slug(gameName())}.ogn`, view.record);
part("#hint").onclick = () =>
  attempt(trouble, async () => {
    const standing = part("#play .standing");
    standing.textContent = `${view?.standing}. The computer is thinking…`;
    const move = await ask("think", { ...rules, ...draft.line, player: "hard" });
    standing.textContent = `${view?.standing}. The computer would play ${move}.`;
  });
part("#example").onclick = () =>
  attempt(trouble, async () =>
    append(await ask("example", { ...rules, ...draft.line, plies: ownPly() })),
  );
part("#placing").onsubmit = (event) => {
  event.preventDefault();
  setOut(control("#position").value);
};
part("#setup").onsubmit = (event) => {
  event.preventDefault();
  setOut(setUp());
};
// The computer must not move under rules that are about to be replaced.
on(["changed"], () => {
  showing += 1;
  drop("think");
});
