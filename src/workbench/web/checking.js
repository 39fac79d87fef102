// Checks the rules after each edit, and says them in words.

import { make } from "../../report/pages/viewer.js";
import { ask, attempt, drop, told } from "./asking.js";
import { area, goTo, paint } from "./editor.js";
import { draft, keepRules, rulesOf } from "./keeping.js";
import { offer } from "./options.js";
import { button, lulled, on, part } from "./parts.js";
import { Report } from "./running.js";
import { showLine, useRules } from "./table.js";

/** @typedef {import("./asking.js").Problem & {moves?: string[], position?: string | null}} Finding */

const summary = part("#summary");
const inWords = new Report("explain", part("#explain"), rulesOf);
/** @param {Finding} finding */
const isHere = (finding) => finding.file === rulesOf().file;

/**
 * @param {string} text
 * @param {Finding[]} findings
 */
function tell(text, findings) {
  const hasError = findings.some((it) => it.severity === "error");
  paint(findings.filter(isHere));
  summary.className = hasError ? "disagrees" : findings.length ? "unsure" : "agrees";
  summary.textContent = `${hasError ? "✗" : "✓"} ${text}`;
  part("#findings").replaceChildren(...findings.map(finding));
}

/** @param {Finding} it */
function finding(it) {
  const item = make("li", {});
  const { line, column, moves } = it;
  const goThere = () => {
    showAs("text");
    goTo(line ?? 1, column ?? 1);
  };
  if (line)
    item.append(isHere(it) ? button(`Line ${line}`, goThere) : `Line ${line} of ${it.file}: `);
  item.append(it.severity === "error" ? "" : "Warning. ", ...told(it));
  if (moves?.length) item.append(button("Show it on the board", () => showLine(moves)));
  else if (it.position) item.append(make("p", { className: "faint" }, `Position: ${it.position}`));
  return item;
}

async function check() {
  const rules = rulesOf();
  const { mistakes, refused, options } = await ask("load", rules);
  offer(options, refused);
  const [faults, stale] = [[...mistakes, ...refused], part("#stale")];
  stale.hidden = !faults.length;
  stale.textContent = part("#table").hidden
    ? "The rules have an error. The board appears once they load."
    : "The rules have an error, so the board plays the last ones that loaded.";
  if (!part("#explain").hidden) inWords.run("Reading", "explain");
  if (faults.length) return tell(`The rules do not load. Errors: ${faults.length}.`, faults);
  useRules(rules);
  const checked = await ask("check", rules);
  tell(checked.summary, checked.findings);
}

const checkNow = () => attempt(part("#unchecked"), check);
const checkSoon = lulled(checkNow);

function forget() {
  ["load", "check"].forEach(drop);
  if (area.value !== draft.rules) area.value = draft.rules;
  area.readOnly = false;
  paint([]);
  summary.className = "background";
  summary.textContent = "Checking…";
}

/** @param {"text" | "words"} form */
function showAs(form) {
  const isText = form === "text";
  part("#as-text").ariaPressed = String(isText);
  part("#as-words").ariaPressed = String(!isText);
  part(".editor").hidden = part("#help").hidden = !isText;
  part("#explain").hidden = isText;
  if (!isText) inWords.run("Reading", "explain");
}

part("#as-text").onclick = () => showAs("text");
part("#as-words").onclick = () => showAs("words");
area.addEventListener("input", () => {
  draft.rules = area.value;
  keepRules();
});
on(["changed"], () => {
  forget();
  checkSoon();
});
on(["opened"], () => {
  useRules(null);
  part("#findings").replaceChildren();
  inWords.clear();
  forget();
  part(".editor").scrollTo(0, 0);
  checkNow();
});
