// The form for self-play, which each game keeps for itself.

import { find } from "../../report/pages/viewer.js";
import { draft, keep, rulesOf } from "./keeping.js";
import { on, part } from "./parts.js";
import { Report } from "./running.js";

const form = /** @type {HTMLFormElement} */ (part("#simulate form"));
const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
const report = new Report("simulate", find(part("#simulate"), ".result"), request);

function request() {
  const { from_board, ...given } = Object.fromEntries(new FormData(form));
  const { start, moves, plies } = draft.line;
  return { ...rulesOf(), ...given, ...(from_board && { start, moves: moves.slice(0, plies) }) };
}

form.oninput = ({ target }) => {
  const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
  draft.fields[name] = type === "checkbox" ? String(checked) : value;
  keep();
  report.outdate();
};
form.onsubmit = (event) => {
  event.preventDefault();
  report.run("Playing", "simulate");
};
on(["opened"], () => {
  report.clear();
  form.reset();
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = draft.fields[field.name] === "true";
    else if (field.name in draft.fields) field.value = draft.fields[field.name];
  }
});
