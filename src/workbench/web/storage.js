// The browser's store. What it will not take lasts as long as the page, which then says so.

import { announce } from "./parts.js";

const PREFIX = "sow/1/";
/** @type {Map<string, string>} */
const unstored = new Map();

/**
 * @param {string} key
 * @returns {any} null if there is nothing
 */
export function get(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} whether the browser took it
 */
export function set(key, value) {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(PREFIX + key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
  announce("stored");
  return !unstored.has(key);
}

/**
 * @param {string} key
 * @returns {void}
 */
export function remove(key) {
  unstored.delete(key);
  if (get(key) !== null) localStorage.removeItem(PREFIX + key);
  announce("stored");
}

/**
 * @param {string} kind
 * @returns {string[]} each `id` for which there is a key `kind/id`
 */
export function ids(kind) {
  const keys = new Set([...unstored.keys()].map((it) => PREFIX + it));
  try {
    Object.keys(localStorage).forEach((it) => keys.add(it));
  } catch {
    // A browser may forbid storage altogether.
  }
  const lead = `${PREFIX}${kind}/`;
  return [...keys].flatMap((it) => (it.startsWith(lead) ? it.slice(lead.length) : [])).sort();
}

/** @returns {string} an id that sorts after those made earlier */
export function newId() {
  return `${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

/** @returns {boolean} */
export function isAllStored() {
  return unstored.size === 0;
}

/**
 * Calls back whenever another tab changes something.
 * @param {(kind: string, id: string) => void} callback
 * @returns {void}
 */
export function watch(callback) {
  addEventListener("storage", ({ key }) => {
    const [kind, ...id] = key?.startsWith(PREFIX) ? key.slice(PREFIX.length).split("/") : [];
    if (kind) callback(kind, id.join("/"));
  });
}

addEventListener("beforeunload", (event) => isAllStored() || event.preventDefault());
