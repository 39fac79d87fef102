// The user's rulesets, each with its options and its game on the board.

import * as storage from "./storage.js";

/**
 * @typedef {object} Line a game on the board
 * @property {string} start a position, or nothing for the ruleset's own
 * @property {string[]} moves with any that were taken back
 * @property {number} plies how many of them are on the board
 */

/**
 * A ruleset, with the work that belongs to it.
 * @typedef {object} Draft
 * @property {string} id `file:PATH`, `game:NAME` or `copy:…`
 * @property {string} name
 * @property {string} rules
 * @property {string} original the text that the edits began from
 * @property {string | null} version of the file that held it
 * @property {boolean} wasSavedHere whether that text came from this page
 * @property {Record<string, string>} options
 * @property {Record<string, string>} fields what was chosen in the form that simulates
 * @property {Line} line
 * @property {Line | null} earlier the line that it replaced
 * @property {Record<string, string>} seats who began on each side
 */

/** Each part is stored alone and only when it changes, so that a move in one tab cannot undo typing in another.
 * @type {Record<string, (keyof Draft)[]>} */
const PARTS = {
  text: ["name", "rules", "original", "version", "wasSavedHere"],
  options: ["options"],
  fields: ["fields"],
  play: ["line", "earlier", "seats"],
};
/** Each draft's parts as they were last read or written.
 * @type {WeakMap<Draft, Record<string, string>>} */
const seen = new WeakMap();

/**
 * @param {string} id
 * @param {string} name
 * @param {string} rules
 * @returns {Draft}
 */
export function fresh(id, name, rules) {
  const text = { name, rules, original: rules, version: null, wasSavedHere: false };
  return {
    id,
    ...text,
    options: {},
    fields: {},
    line: { start: "", moves: [], plies: 0 },
    earlier: null,
    seats: {},
  };
}

/**
 * One that has no file here, and is not the catalogue's.
 * @param {string} name
 * @param {string} rules
 * @returns {Draft}
 */
export function copy(name, rules) {
  return fresh(`copy:${storage.newId()}`, name, rules);
}

/**
 * Brings one part of a draft up to date with the browser's store.
 * @param {Draft} draft
 * @param {string} part
 * @returns {boolean} whether the store has it
 */
export function refresh(draft, part) {
  const stored = Object.hasOwn(PARTS, part) ? storage.get(`${part}/${draft.id}`) : null;
  if (stored === null) return false;
  Object.assign(draft, stored);
  seen.set(draft, { ...seen.get(draft), [part]: JSON.stringify(stored) });
  return true;
}

/**
 * @param {string} id
 * @returns {Draft | null}
 */
export function recall(id) {
  const draft = fresh(id, "", "");
  const found = Object.keys(PARTS).filter((it) => refresh(draft, it));
  return found.includes("text") ? draft : null;
}

/**
 * @param {Draft} draft
 * @returns {void}
 */
export function store(draft) {
  for (const [part, names] of Object.entries(PARTS)) {
    const value = Object.fromEntries(names.map((name) => [name, draft[name]]));
    const now = JSON.stringify(value);
    if (seen.get(draft)?.[part] !== now && storage.set(`${part}/${draft.id}`, value)) {
      seen.set(draft, { ...seen.get(draft), [part]: now });
    }
  }
}

/**
 * @param {string} id
 * @returns {void}
 */
export function forget(id) {
  Object.keys(PARTS).forEach((it) => storage.remove(`${it}/${id}`));
}

/** @returns {Draft[]} */
export function all() {
  return storage.ids("text").flatMap((id) => recall(id) ?? []);
}

/**
 * @param {Draft} draft
 * @returns {boolean}
 */
export function isEdited(draft) {
  return draft.rules !== draft.original;
}

/**
 * The name that a text gives its game, even if it does not load.
 * @param {string} rules
 * @returns {string}
 */
export function title(rules) {
  return rules.match(/^game\s+["“](.+?)["”]\s*(#.*)?$/im)?.[1].replace(/\\(.)/g, "$1") ?? "";
}

/**
 * What the user knows it by: its file, or else the name in its text once that has been changed.
 * @param {Draft} draft
 * @returns {string}
 */
export function label({ id, name, rules, original }) {
  const isRenamed = !id.startsWith("file:") && title(rules) !== title(original);
  return (isRenamed && title(rules)) || name;
}
