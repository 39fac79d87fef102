// Joins the parts: each edit is kept, checked, and played on the board.

import { find, make } from "../../report/pages/viewer.js";
import { ask, attempt, server, told } from "./asking.js";
import { area, goTo, keywords, paint } from "./editor.js";
import { begin, draft, keep, openCopy } from "./keeping.js";
import { fill, outdate } from "./reports.js";
import { replaceLine, useRules } from "./table.js";

/**
 * @typedef {import("./asking.js").Problem & {moves: string[], position: string | null}} Finding
 * @typedef {{name: string, value: string, values: string[] | null}} Option
 * @typedef {{loads: boolean, summary: string, options: Option[] | null, checkup: {findings: Finding[]}}} Checked
 */

/** @type {(finding: Finding) => boolean} */
const isHere = (finding) => finding.file === "ruleset";

/** Milliseconds after the last key at which the rules are checked. */
const LULL = 250;
const notice = find(document, "#notice");
const summary = find(document, "#summary");
const settings = find(document, "#options");
let timer = 0;
let shownId = "";
let shownOptions = "";

function check() {
  return attempt(find(document, "#unchecked"), async () => {
    const rules = { rules: draft.rules, options: { ...draft.options } };
    /** @type {Checked} */
    const checked = await ask("check", rules);
    if (rules.rules !== draft.rules) return;
    const { findings } = checked.checkup;
    paint(findings.filter(isHere));
    const hasError = findings.some((it) => it.severity === "error");
    summary.className = hasError ? "disagrees" : findings.length ? "unsure" : "agrees";
    summary.textContent = `${hasError ? "✗" : "✓"} ${checked.summary}`;
    find(document, "#findings").replaceChildren(...findings.map(finding));
    if (checked.options) offer(checked.options);
    const stale = find(document, "#stale");
    stale.hidden = checked.loads;
    stale.textContent = find(document, "#table").hidden
      ? "The rules have an error. The board appears once they load."
      : "The rules have an error, so the board plays the last ones that loaded.";
    if (checked.loads) useRules(rules);
  });
}

/** @param {Finding} it */
function finding(it) {
  const item = make("li", {});
  const { line, column, moves } = it;
  if (line && isHere(it))
    item.append(make("button", { onclick: () => goTo(line, column ?? 1) }, `Line ${line}`));
  else if (line) item.append(`${it.file}, line ${line}: `);
  item.append(it.severity === "error" ? "" : "Warning. ", ...told(it));
  if (moves.length) {
    const onclick = () => {
      replaceLine({ start: "", moves, plies: moves.length });
      find(document, "#tab-play").click();
      changed();
    };
    item.append(make("button", { onclick }, "Show it on the board"));
  } else if (it.position) {
    item.append(make("p", { className: "faint" }, `Position: ${it.position}`));
  }
  return item;
}

/**
 * Redrawn only when the options differ, so that none loses the keyboard while it is being set.
 * @param {Option[]} options
 */
function offer(options) {
  if (shownOptions === (shownOptions = JSON.stringify(options))) return;
  const labels = options.map(({ name, value: usual, values }) => {
    const choices = values?.map((it) => make("option", {}, it));
    const control = choices
      ? make("select", {}, ...choices)
      : make("input", { size: 3, inputMode: "numeric" });
    control.value = Object.hasOwn(draft.options, name) ? draft.options[name] : usual;
    control.onchange = () => {
      if (control.value === usual) delete draft.options[name];
      else draft.options[name] = control.value;
      changed();
    };
    return make("label", {}, `${name} `, control);
  });
  settings.replaceChildren(...labels);
}

function recheck() {
  summary.className = "background";
  summary.textContent = "Checking…";
  clearTimeout(timer);
  timer = setTimeout(() => {
    check();
    outdate();
  }, LULL);
}

function changed() {
  keep();
  recheck();
}

function opened() {
  if (draft.id !== shownId) {
    useRules(null);
    document.querySelectorAll(".answer").forEach((it) => it.replaceChildren());
    settings.replaceChildren();
  }
  [shownId, shownOptions] = [draft.id, ""];
  area.readOnly = false;
  if (area.value !== draft.rules) area.value = draft.rules;
  paint([]);
  fill();
  recheck();
}

area.oninput = () => {
  draft.rules = area.value;
  paint([]);
  changed();
};

/** @type {HTMLInputElement} */
const opener = find(document, "#opener");
for (const button of document.querySelectorAll("button")) {
  const target = button.dataset.open;
  if (!target) continue;
  button.onclick = () => {
    opener.value = "";
    opener.onchange = () =>
      attempt(notice, async () => {
        const file = opener.files?.[0];
        if (!file) return;
        // The server decodes it, so that it reads as it would on the command line.
        const text = await ask("decode", file);
        if (target === "rules") return openCopy(file.name, text);
        /** @type {HTMLTextAreaElement} */
        const field = find(document, `[name=${target}]`);
        if (
          field.value.trim() &&
          !confirm(`Replace the ${target} that is there with ${file.name}?`)
        )
          return;
        field.value = text;
        field.dispatchEvent(new Event("input", { bubbles: true }));
        field.form?.requestSubmit();
      });
    opener.click();
  };
}

const start = await ask("start");
Object.assign(server, { largest: start.largest, onReturn: check });
for (const word of start.keywords) keywords.add(word);
for (const [value, about] of start.notations) {
  find(document, "[name=notation]").append(make("option", { value, title: about }, value));
}
await begin(start, opened);
