// Which ruleset is open. Looking at one keeps nothing, and no text is dropped without a copy.

import { make } from "../../report/pages/viewer.js";
import { ask, attempt, drop } from "./asking.js";
import * as drafts from "./drafts.js";
import { chooseText, download, slug } from "./files.js";
import { announce, control, on, option, part } from "./parts.js";
import * as storage from "./storage.js";

/** @typedef {{file: string, rules: string, options: Record<string, string>}} Rules as jobs take them */

const picker = control("#games");
const own = picker.appendChild(make("optgroup", { label: "Yours" }));

export let draft = drafts.fresh("", "", "");
/** The page begins with a game that nobody has chosen. */
export let isChosen = false;
/** The server's file, if there is one, and how the open rules stand to it. */
export const disk = { id: "", standing: () => "" };

/**
 * @param {drafts.Draft} it
 * @returns {string}
 */
export function fileName(it) {
  const label = drafts.label(it);
  return /\.sow$/i.test(label) ? label : `${slug(label.replace(".sow", ""))}.sow`;
}

/**
 * @param {drafts.Draft} [it]
 * @returns {Rules}
 */
export function rulesOf(it = draft) {
  return { file: fileName(it), rules: it.rules, options: { ...it.options } };
}

/** @returns {string} the name of the open game */
export function gameName() {
  return drafts.title(draft.rules) || draft.name;
}

function choose() {
  isChosen = true;
  const hash = `#${encodeURIComponent(draft.id)}`;
  if (location.hash !== hash) history.replaceState(history.state, "", hash);
  if (storage.get("setting/game") !== draft.id) storage.set("setting/game", draft.id);
}

/**
 * Call it after every change to `draft`.
 * @returns {void}
 */
export function keep() {
  drafts.store(draft);
  choose();
}

/**
 * The same, after a change to its text or options.
 * @returns {void}
 */
export function keepRules() {
  keep();
  announce("changed");
}

/** @returns {void} */
export function showStanding() {
  const standing = draft.id === disk.id ? disk.standing() : "";
  const safety = storage.isAllStored()
    ? !standing.startsWith("Saved") && "Your work is kept in this browser."
    : "This browser cannot keep your work: export it before you leave.";
  const kept = part("#kept");
  // A status that is set again is read out again.
  if (kept.textContent !== standing + (safety || "")) kept.textContent = standing + (safety || "");
  kept.classList.toggle("urgent", Boolean(standing) || !storage.isAllStored());
  part("#save").hidden = draft.id !== disk.id;
  const isCopy = draft.id.startsWith("copy:");
  Object.assign(part("#revert"), {
    textContent: isCopy ? "Delete" : "Revert",
    hidden: !isCopy && !drafts.isEdited(draft),
  });
}

/** @returns {HTMLOptionElement[]} */
export function ownOptions() {
  const kept = drafts.all();
  const all = kept.some((it) => it.id === draft.id) || !draft.id ? kept : [...kept, draft];
  return all.flatMap((it) => {
    const [label, kind] = [drafts.label(it), it.id.split(":")[0]];
    if (kind === "file" && it.id !== disk.id) return option(it.id.slice("file:".length), it.id);
    if (kind === "game" && !drafts.isEdited(it)) return [];
    return option(kind === "game" && label === it.name ? `${label}, edited` : label, it.id);
  });
}

/** @returns {void} */
export function listOwn() {
  own.replaceChildren(...ownOptions());
  own.hidden = !own.hasChildNodes();
  picker.value = draft.id;
  document.title = `${gameName()} · sow`;
  document.querySelectorAll("span.game").forEach((it) => (it.textContent = gameName()));
}

/**
 * @param {drafts.Draft} next
 * @returns {void}
 */
export function open(next) {
  drop("game");
  const isSame = next.id === draft.id;
  draft = next;
  announce(isSame ? "changed" : "opened");
}

/**
 * A game as the user last left it, or else the catalogue's.
 * @param {string} id
 * @param {string} [channel]
 * @returns {Promise<drafts.Draft>}
 */
export async function fetchDraft(id, channel) {
  const known = id === draft.id ? draft : drafts.recall(id);
  if (known && (!id.startsWith("game:") || drafts.isEdited(known))) return known;
  const { name, rules } = await ask("game", id.replace(/^game:/, ""), { channel });
  if (id !== `game:${name}`) return fetchDraft(`game:${name}`, channel);
  return Object.assign(known ?? drafts.fresh(id, name, rules), { rules, original: rules });
}

/**
 * @param {string} id
 * @returns {Promise<void>}
 */
export async function openById(id) {
  const next = await fetchDraft(id);
  isChosen = true;
  open(next);
  choose();
}

/**
 * Opens and keeps a text that has no file here.
 * @param {string} name
 * @param {string} rules
 * @returns {void}
 */
export function openCopy(name, rules) {
  isChosen = true;
  open(drafts.copy(name, rules));
  keep();
}

/**
 * @param {string} rules
 * @param {string} why
 * @returns {void}
 */
export function putAside(rules, why) {
  const name = `${drafts.label(draft)} (${why}, ${new Date().toLocaleString()})`;
  drafts.store({ ...drafts.copy(name, rules), options: { ...draft.options } });
}

/**
 * Opens the game in the address, or the one that is asked for, or the last one.
 * @param {string[]} catalogue
 * @param {string | null} asked
 * @returns {Promise<boolean>} whether it was the one asked for
 */
export async function openFirst(catalogue, asked) {
  const known = [...storage.ids("text"), ...catalogue.map((it) => `game:${it}`)];
  const addressed = known.find((it) => `#${encodeURIComponent(it)}` === location.hash);
  const id = addressed ?? asked ?? known.find((it) => it === storage.get("setting/game"));
  if (id) await openById(id);
  else open(await fetchDraft("game:uril"));
  return !addressed;
}

/**
 * @param {string[]} catalogue
 * @returns {HTMLElement}
 */
export function catalogueGroup(catalogue) {
  const options = catalogue.map((it) => option(it, `game:${it}`));
  return make("optgroup", { label: "The catalogue" }, ...options);
}

picker.onchange = async () => {
  const id = picker.value;
  await attempt(part("#notice"), () => openById(id));
  if (picker.value === id) picker.value = draft.id;
};
part("#open-rules").onclick = () => chooseText(openCopy);
part("#download").onclick = () => download(fileName(draft), draft.rules);
part("#revert").onclick = () => {
  if (!draft.id.startsWith("copy:")) {
    putAside(draft.rules, "my edits");
    draft.rules = draft.original;
    keepRules();
  } else if (confirm(`Delete ${drafts.label(draft)} from this browser?`)) {
    const { id } = draft;
    attempt(part("#notice"), async () => {
      await openById(disk.id || "game:uril");
      drafts.forget(id);
      listOwn();
    });
  }
};
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  part(draft.id === disk.id ? "#save" : "#download").click();
});
storage.watch((kind, id) => {
  if (id === draft.id && drafts.refresh(draft, kind)) announce("changed");
  else if (kind === "text") listOwn();
});
on(["opened", "changed"], listOwn);
on(["opened", "changed", "stored"], showStanding);
