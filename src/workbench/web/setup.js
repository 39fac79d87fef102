// The form that sets up a position.

import { make } from "../../report/pages/viewer.js";
import { control, option, part } from "./parts.js";

/**
 * @typedef {{name: string, holds: string, place: number, is_gap: boolean}} Pit
 * @typedef {{rows: Pit[][], stores: number[], reserves: number[], mover: number, extras: string}} Setup
 */

export const NAMES = ["South", "North", "East", "West", "Centre"];
/** What it was last filled with, so that what is typed there outlasts a redraw. */
let filled = "";

/**
 * @param {Setup} setup
 * @param {string} position
 * @returns {void}
 */
export function fillSetup(setup, position) {
  if (filled === (filled = JSON.stringify(setup))) return;
  const { rows, stores, reserves, mover, extras } = setup;
  /** @param {Pit} it */
  const pit = (it) =>
    make(
      "label",
      {},
      it.name,
      make("input", { value: it.holds, name: String(it.place), disabled: it.is_gap }),
    );
  /** @type {(name: string) => (seeds: number, at: number) => HTMLElement} */
  const holding = (name) => (seeds, at) =>
    make(
      "label",
      {},
      `${NAMES[at]}'s ${name} `,
      make("input", { name, value: String(seeds), size: 3, inputMode: "numeric" }),
    );
  part("#pits").style.gridTemplateColumns = `repeat(${rows[0].length}, auto)`;
  part("#pits").replaceChildren(...rows.flat().map(pit));
  part("#holdings").replaceChildren(
    ...stores.map(holding("store")),
    ...reserves.map(holding("reserve")),
  );
  part("#mover").replaceChildren(...stores.map((_, at) => option(NAMES[at], NAMES[at][0])));
  control("#mover").value = NAMES[mover][0];
  control("#extras").value = extras;
  control("#position").value = position;
}

/** @returns {string} the position in the form */
export function setUp() {
  /** @param {string} selector */
  const inputs = (selector) =>
    /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
  /** @param {HTMLInputElement} it */
  const count = (it) => it.value.trim() || "0";
  const pits = inputs("#pits input").sort((a, b) => Number(a.name) - Number(b.name));
  const counts = [...pits, ...inputs("#holdings [name=store]"), control("#mover")].map(count);
  const reserves = inputs("#holdings [name=reserve]").map(
    (it, at) => `${NAMES[at].toLowerCase()}.reserve=${count(it)}`,
  );
  return [counts.join("-"), ...reserves, control("#extras").value].join(" ");
}
