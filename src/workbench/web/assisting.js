// Completion and help at the cursor.

import { make, words } from "../../report/pages/viewer.js";
import { ask } from "./asking.js";
import { area, type } from "./editor.js";
import { lulled, on, part } from "./parts.js";

/** @typedef {{text: string, column: number, help: string | null}} Completion */

const HINT =
  "Put the cursor on a word to see what it means. As you type, Tab or a tap completes a word.";
const list = part("#completions");
/** @type {Completion[]} */
let offered = [];
/** None at first, so that Enter still ends a line. */
let chosen = -1;
/** Whether the last thing done calls for completions, and not only for help. */
let isWanted = false;

/** The lines up to the cursor, the last in characters. */
function cursor() {
  const lines = area.value.slice(0, area.selectionStart).split("\n");
  return { line: lines.length, before: [...(lines.at(-1) ?? "")] };
}

/** @param {string | null} markdown */
function explain(markdown) {
  const text = markdown?.replace(/^```\w*\n?/gm, "").replace(/\[([^\]]*)\]\([^)]*\)/g, "$1");
  part("#help").replaceChildren(...words(text?.replace(/\n+/g, "\n").trim() || HINT));
}

function close() {
  [offered, chosen, isWanted, list.hidden] = [[], -1, false, true];
  area.removeAttribute("aria-activedescendant");
}

/**
 * Puts the list under a place in the coloured copy of the text.
 * @param {number} line
 * @param {number} offset in that line
 */
function place(line, offset) {
  const [row, sheet] = [
    part("#colours").children[line - 1],
    part("#sheet").getBoundingClientRect(),
  ];
  const [texts, range] = [document.createTreeWalker(row, NodeFilter.SHOW_TEXT), new Range()];
  range.selectNode(row);
  for (
    let text;
    offset >= 0 && (text = texts.nextNode());
    offset -= text.textContent?.length ?? 0
  ) {
    range.setStart(text, Math.min(offset, text.textContent?.length ?? 0));
    range.collapse(true);
  }
  const { left, top, bottom } = range.getBoundingClientRect();
  const fitsBelow = bottom + list.offsetHeight < part(".editor").getBoundingClientRect().bottom;
  list.style.left = `${Math.max(0, Math.min(left - sheet.left, sheet.width - list.offsetWidth))}px`;
  list.style.top = `${Math.max(0, (fitsBelow ? bottom + 2 : top - list.offsetHeight - 2) - sheet.top)}px`;
}

/** @param {Completion} completion */
function accept({ text, column }) {
  const typed = cursor()
    .before.slice(column - 1)
    .join("");
  area.setSelectionRange(area.selectionStart - typed.length, area.selectionStart);
  type(text);
  close();
}

/** @param {number} at */
function choose(at) {
  chosen = (at + offered.length) % offered.length;
  [...list.children].forEach((it, at) => (it.ariaSelected = String(at === chosen)));
  list.children[chosen].scrollIntoView({ block: "nearest" });
  area.setAttribute("aria-activedescendant", list.children[chosen].id);
  explain(offered[chosen].help);
}

let isAsking = false;
async function assist() {
  if (isAsking) return assistSoon();
  const [{ line, before }, rules, at] = [cursor(), area.value, area.selectionStart];
  isAsking = true;
  /** @type {{completions: Completion[], help: string | null} | null} */
  const answer = await ask("assist", { rules, line, column: before.length + 1 }).catch(() => null);
  isAsking = false;
  if (!answer || rules !== area.value || at !== area.selectionStart || chosen >= 0) return;
  explain(answer.help);
  const isNew = (/** @type {Completion} */ it) => it.text !== before.slice(it.column - 1).join("");
  offered = isWanted && document.activeElement === area ? answer.completions.filter(isNew) : [];
  // Of words that begin as one has been typed, the shortest is the likeliest.
  if (/\p{L}/u.test(before.at(-1) ?? "")) offered.sort((a, b) => a.text.length - b.text.length);
  /** @type {(it: Completion, at: number) => HTMLElement} */
  const item = (it, at) =>
    make("li", { role: "option", id: `completion-${at}`, onclick: () => accept(it) }, it.text);
  list.replaceChildren(...offered.map(item));
  list.hidden = !offered.length;
  if (offered.length) place(line, before.slice(0, offered[0].column - 1).join("").length);
}
const assistSoon = lulled(assist, 120);

area.addEventListener("input", (event) => {
  close();
  isWanted = event instanceof InputEvent && /^[\p{L}_ "]$/u.test(event.data?.at(-1) ?? "");
  assistSoon();
});
/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, ctrlKey, target } = event;
  if (target !== area) return;
  if (key === " " && ctrlKey) {
    isWanted = true;
    assist().then(() => offered.length && choose(0));
  } else if (list.hidden) return void (key.length > 1 && key !== "Shift" && (isWanted = false));
  else if (key === "ArrowDown" || (key === "ArrowUp" && chosen >= 0))
    choose(chosen + (key === "ArrowUp" ? -1 : 1));
  else if ((key === "Enter" && chosen >= 0) || (key === "Tab" && !event.shiftKey))
    accept(offered[Math.max(chosen, 0)]);
  else if (key === "Escape") close();
  else return close();
  event.preventDefault();
}
// Before the editor, which has its own use for Enter.
part("#sheet").addEventListener("keydown", onKey, { capture: true });
area.addEventListener("keyup", assistSoon);
area.addEventListener("click", () => {
  close();
  assistSoon();
});
area.addEventListener("blur", close);
// The text keeps the keyboard.
list.onmousedown = (event) => event.preventDefault();
on(["opened"], () => explain(null));
