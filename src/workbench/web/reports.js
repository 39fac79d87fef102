// The tabs, and those of them that show a report: the rules in words, verify, replay and simulate.

import { find, make, view } from "../../report/pages/viewer.js";
import { ask, attempt, drop } from "./asking.js";
import { draft, keep } from "./keeping.js";

const REPORTS = ["explain", "verify", "replay", "simulate"];
const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);
const fields = /** @type {HTMLInputElement[]} */ ([
  ...document.querySelectorAll("[role=tabpanel] > form [name]"),
]);
/** @param {string} name */
const panel = (name) => find(document, `#${name}`);

/**
 * @param {string} name
 * @param {string} text
 */
function say(name, text) {
  panel(name).querySelector("form [role=status]")?.replaceChildren(text);
}

/** @param {string} name */
async function run(name) {
  const answer = find(panel(name), ".answer");
  const own = fields.filter((it) => panel(name).contains(it));
  const given = Object.fromEntries(
    own.map((it) => [it.name, it.type === "checkbox" ? it.checked : it.value]),
  );
  const refusal = make("div", { className: "finding disagrees", role: "alert" });
  const { rules, options } = draft;
  answer.ariaBusy = "true";
  say(name, "Working…");
  await attempt(refusal, async () => {
    // The server has escaped all that came from the user.
    answer.innerHTML = await ask(name, { rules, options, ...given });
    if (name === "replay") {
      view(find(answer, ".gallery"), answer);
      answer.querySelector("button")?.focus();
    }
    answer.ariaBusy = null;
    say(name, "");
  });
  if (!find(document, "#offline").hidden) say(name, "The server did not answer.");
  if (refusal.hidden) return;
  answer.replaceChildren(refusal);
  answer.ariaBusy = null;
  say(name, "");
}

/**
 * A report of other rules, or of other text, must not pass for one of these.
 * @param {string[]} [names]
 * @returns {void}
 */
export function outdate(names = REPORTS) {
  for (const name of names) {
    const answer = find(panel(name), ".answer");
    if (name === "explain" && !panel(name).hidden) run(name);
    else if (answer.hasChildNodes() || answer.ariaBusy) {
      drop(name);
      answer.ariaBusy = "true";
      say(name, "Out of date: run it again.");
    }
  }
}

/**
 * Shows what the open draft has in each form.
 * @returns {void}
 */
export function fill() {
  fields.forEach((field) => field.form?.reset());
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = draft.fields[field.name] === "true";
    else if (field.name in draft.fields) field.value = draft.fields[field.name];
  }
}

/** @param {HTMLElement} chosen */
function select(chosen) {
  for (const tab of tabs) {
    Object.assign(tab, { ariaSelected: String(tab === chosen), tabIndex: tab === chosen ? 0 : -1 });
    panel(tab.id.replace("tab-", "")).hidden = tab !== chosen;
  }
  if (chosen.id === "tab-explain") run("explain");
}

tabs.forEach((tab, at) => {
  tab.onclick = () => select(tab);
  tab.onkeydown = (event) => {
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[
      event.key
    ];
    const next = to === undefined ? undefined : tabs.at(to);
    if (!next) return;
    event.preventDefault();
    next.focus();
    select(next);
  };
});
select(tabs[0]);

for (const name of REPORTS.slice(1)) {
  const form = find(panel(name), "form");
  form.onsubmit = (event) => {
    event.preventDefault();
    run(name);
  };
  form.oninput = ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    draft.fields[field.name] = field.type === "checkbox" ? String(field.checked) : field.value;
    keep();
    outdate([name]);
  };
}
