// Small pieces that every screen uses.

import { find, make } from "../../report/pages/viewer.js";

/**
 * A control that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLInputElement}
 */
export function control(selector, root = document) {
  return find(root, selector);
}

/**
 * @param {string} selector
 * @returns {HTMLElement}
 */
export function part(selector) {
  return find(document, selector);
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 * @returns {HTMLButtonElement}
 */
export function button(label, onclick, properties = {}) {
  // The second click of a double one may fall on a button that has taken the first one's place.
  const once = (/** @type {MouseEvent} */ event) => event.detail > 1 || onclick(event);
  return make(
    "button",
    { type: "button", onclick: (event) => void once(event), ...properties },
    label,
  );
}

/**
 * @param {string} text
 * @param {string} [value]
 * @returns {HTMLOptionElement}
 */
export function option(text, value = text) {
  return make("option", { value }, text);
}

/**
 * Markup from Rust, which has escaped all that came from the user.
 * @param {string} className
 * @param {string} innerHTML
 * @returns {HTMLElement}
 */
export function drawn(className, innerHTML) {
  return make("div", { className, innerHTML });
}

/** @returns {HTMLElement} a box for `attempt` */
export function alarm() {
  return make("div", { className: "finding disagrees", role: "alert", hidden: true });
}

/**
 * One of a list of things that were chosen, with what can be done to it.
 * @param {Node | string} text
 * @param {Record<string, () => unknown>} deeds
 * @returns {HTMLElement}
 */
export function chosen(text, deeds) {
  const buttons = Object.entries(deeds).map(([label, deed]) => button(label, deed));
  return make("li", {}, make("span", {}, text), ...buttons);
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A function that does the work only once it has not been called for a while.
 * @param {() => unknown} work
 * @param {number} [milliseconds]
 * @returns {() => void}
 */
export function lulled(work, milliseconds = 250) {
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}

/**
 * Makes a group of buttons one stop for the Tab key, within which the arrow keys move.
 * @param {HTMLElement} group
 * @returns {void}
 */
export function roving(group) {
  group.addEventListener("keydown", (event) => {
    const all = /** @type {HTMLElement[]} */ ([...group.querySelectorAll("[tabindex]")]);
    const at = all.findIndex((it) => it === event.target);
    const [back, on] = [Math.max(at - 1, 0), at + 1];
    const keys = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on };
    const to = { ...keys, Home: 0, End: all.length - 1 }[event.key];
    if (to === undefined || at < 0 || event.altKey) return;
    event.preventDefault();
    all[to]?.focus();
    all[to]?.click();
  });
}

/**
 * @typedef {"opened" | "changed" | "tab" | "stored"} News another ruleset is open; its
 *   text or options changed;  another tab shows; something was kept
 */
const news = new EventTarget();

/**
 * @param {News} what
 * @returns {void}
 */
export function announce(what) {
  news.dispatchEvent(new Event(what));
}

/**
 * @param {News[]} all
 * @param {() => unknown} listener
 * @returns {void}
 */
export function on(all, listener) {
  for (const what of all) news.addEventListener(what, () => listener());
}
