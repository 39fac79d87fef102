// The text of the rules: its colours, and the marks of what is wrong in it.

import { find, make } from "../../report/pages/viewer.js";

/** @typedef {import("./asking.js").Problem} Problem */

/** @type {HTMLTextAreaElement} */
export const area = find(document, "#rules");
const colours = find(document, "#colours");
/** A quotation runs on only to indented lines, as in the language. */
const TOKEN =
  /(#.*)|(["“](?:\\.|[^"”\\\n]|\n(?=[ \t]))*["”]?)|(\d+)|([\p{L}_][\p{L}\d_]*)|[^\S\n]+|[^]/gu;
/** @type {Set<string>} */
export const keywords = new Set();
/** What each line was last drawn from, so that typing redraws only one.
 * @type {string[]} */
let drawn = [];

/**
 * @param {Problem[]} problems
 * @returns {void}
 */
export function paint(problems) {
  /** @type {[string, string][][]} */
  const lines = [[]];
  for (const [token, comment, quoted, number, word] of area.value.matchAll(TOKEN)) {
    const isKeyword = word && keywords.has(word.toLowerCase());
    const kind = comment
      ? "comment"
      : quoted
        ? "quoted"
        : number
          ? "number"
          : isKeyword
            ? "keyword"
            : "";
    token.split("\n").forEach((piece, at) => {
      if (at > 0) lines.push([]);
      if (piece) lines[lines.length - 1].push([kind, piece]);
    });
  }
  const rows = [...colours.children];
  rows.slice(lines.length).forEach((row) => row.remove());
  drawn = lines.map((pieces, at) => {
    const here = problems.filter((it) => it.line === at + 1);
    const key = JSON.stringify([pieces, here]);
    if (key !== drawn[at]) {
      const row = line(pieces, here);
      if (rows[at]) rows[at].replaceWith(row);
      else colours.append(row);
    }
    return key;
  });
  // The textarea may have scrolled in the moment before the sheet grew.
  area.scrollTo(0, 0);
}

/**
 * @param {[string, string][]} pieces each with its kind
 * @param {Problem[]} problems
 */
function line(pieces, problems) {
  let column = 1;
  const spans = pieces.map(([className, text]) => {
    const from = column;
    column += [...text].length;
    /** @param {Problem} it */
    const covers = (it) => (it.column ?? 0) < column && from < (it.column ?? 0) + (it.length || 1);
    return make("span", { className }, problems.some(covers) ? make("u", {}, text) : text);
  });
  const worst = problems.find((it) => it.severity === "error") ?? problems[0];
  return make("div", { className: worst?.severity ?? "" }, ...spans);
}

/**
 * Puts the caret at a place, both counted from 1.
 * @param {number} row
 * @param {number} column
 * @returns {void}
 */
export function goTo(row, column) {
  const lines = area.value.split("\n");
  const before = [
    ...lines.slice(0, row - 1),
    [...(lines[row - 1] ?? "")].slice(0, column - 1).join(""),
  ];
  const offset = before.join("\n").length;
  area.focus({ preventScroll: true });
  area.setSelectionRange(offset, offset);
  colours.children[row - 1]?.scrollIntoView({ block: "center" });
}

/**
 * Types at the caret. Only this old command leaves the browser's undo intact.
 * @param {string} text
 * @returns {void}
 */
export function type(text) {
  if (document.execCommand("insertText", false, text)) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input"));
}

/**
 * Adds a statement after the last.
 * @param {string} text
 * @returns {void}
 */
export function append(text) {
  find(document, "#as-text").click();
  area.focus({ preventScroll: true });
  area.setSelectionRange(area.value.length, area.value.length);
  type((area.value.endsWith("\n") ? "\n" : "\n\n") + text);
  colours.lastElementChild?.scrollIntoView({ block: "nearest" });
}

// Enter keeps the indentation. Tab is left to the keyboard's way round the page.
area.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.defaultPrevented) return;
  const before = area.value.slice(0, area.selectionStart);
  const indent = before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]+(?=\S)/);
  if (!indent) return;
  event.preventDefault();
  type(`\n${indent[0]}`);
});
