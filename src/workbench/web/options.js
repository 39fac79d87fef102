// The boxes that set the open game's options. A box that is set overrules the text, and says so.

import { make } from "../../report/pages/viewer.js";
import { placed } from "./asking.js";
import { draft, keepRules } from "./keeping.js";
import { button, on, option, part } from "./parts.js";
import { playOn } from "./table.js";

/** @typedef {{name: string, value: string, values: string[] | null}} Option with the text's value */

const panel = part("#options");
/** @type {Option[]} */
let offered = [];
/** Each brings one box up to date.
 * @type {(() => void)[]} */
let refreshers = [];

/** @param {Option} it */
const isSet = (it) => Object.hasOwn(draft.options, it.name);

/** @param {Option} it */
function box(it) {
  const { name, value: usual, values } = it;
  const input = values
    ? make("select", {}, ...values.map((it) => option(it)))
    : make("input", { size: 3, inputMode: "numeric" });
  /** @param {string} value */
  const set = (value) => {
    if (value === usual || !value) delete draft.options[name];
    else draft.options[name] = value;
    playOn();
    keepRules();
  };
  input.oninput = () => set(input.value.trim());
  input.onblur = refresh;
  const reset = button(`Use the text's ${usual}`, () => {
    set(usual);
    input.focus();
  });
  refreshers.push(() => {
    if (document.activeElement !== input) input.value = isSet(it) ? draft.options[name] : usual;
    reset.hidden = !isSet(it);
  });
  return make("span", {}, make("label", {}, `${name} `, input), reset);
}

function refresh() {
  refreshers.forEach((it) => it());
  const set = offered.filter((it) => isSet(it) && draft.options[it.name] !== it.value);
  const told = set.map(
    (it) => `${it.name} is ${draft.options[it.name]}, not the text's ${it.value}`,
  );
  const summary = set.length
    ? make("strong", {}, `In force: ${told.join("; ")}`)
    : "all as the text has them";
  part("#options summary").replaceChildren(`Options (${offered.length}): `, summary);
  panel.hidden = !offered.length;
}

/**
 * The boxes are redrawn only when the options differ, so that none loses the keyboard.
 * @param {Option[] | null} options null if the text does not load
 * @param {import("./asking.js").Problem[]} refused why their settings are
 * @returns {void}
 */
export function offer(options, refused) {
  if (options && JSON.stringify(options) !== JSON.stringify(offered)) {
    [offered, refreshers] = [options, []];
    part("#options .controls").replaceChildren(...options.map(box));
    const sweep = (/** @type {Option} */ it) =>
      it.values ? it.name : `${it.name}=${it.value}..${Number(it.value) + 2}`;
    part("#sweeps").replaceChildren(...options.map((it) => option(sweep(it))));
  }
  part("#refused").replaceChildren(...refused.map(placed));
  part("#refused").hidden = !refused.length;
  refresh();
}

on(["opened"], () => offer([], []));
on(["changed"], refresh);
