// Which job is on the screen.

import { announce, part, roving } from "./parts.js";

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);
/** @param {HTMLElement} tab */
const nameOf = (tab) => tab.id.replace("tab-", "");

/**
 * @param {string} name
 * @returns {boolean}
 */
export function isShown(name) {
  return !part(`#${name}`).hidden;
}

/**
 * @param {string} name
 * @returns {void}
 */
export function showTab(name) {
  const hadFocus = part("main").contains(document.activeElement);
  for (const tab of tabs) {
    const isIt = nameOf(tab) === name;
    Object.assign(tab, { ariaSelected: String(isIt), tabIndex: isIt ? 0 : -1 });
    part(`#${nameOf(tab)}`).hidden = !isIt;
    if (isIt && hadFocus) tab.focus();
  }
  part("#optional").hidden = ["catalogue", "design"].includes(name);
  // It outlasts a reload, and stays out of the address.
  history.replaceState({ tab: name }, "");
  announce("tab");
}

for (const tab of tabs) tab.onclick = () => showTab(nameOf(tab));
roving(part("[role=tablist]"));
