// All of the user's work as one file. Importing only adds.

import * as drafts from "./drafts.js";
import { chooseFile, download } from "./files.js";
import { draft, listOwn, open } from "./keeping.js";
import { part } from "./parts.js";
import { accounts, records } from "./shelves.js";
import * as storage from "./storage.js";

const FORMAT = "sow workbench";
const VERSION = 1;

/**
 * Whether a value has each of the model's keys, with a value of the same kind.
 * @param {any} value
 * @param {any} model an empty list or object stands for one of strings, and null for anything
 * @returns {boolean}
 */
function isLike(value, model) {
  if (model === null) return true;
  if (typeof value !== typeof model || (!value !== !model && typeof model === "object"))
    return false;
  if (typeof model !== "object") return true;
  if (Array.isArray(value) !== Array.isArray(model)) return false;
  const keys = Object.keys(model);
  return keys.length
    ? keys.every((key) => isLike(value[key], model[key]))
    : Object.values(value).every((it) => typeof it === "string");
}

/** @param {drafts.Draft} it */
const content = (it) =>
  JSON.stringify([it.rules, it.options, it.fields, it.line, it.earlier, it.seats]);

/** @param {drafts.Draft} game */
function addGame(game) {
  if (drafts.all().some((it) => content(it) === content(game))) return;
  const isTaken = drafts.recall(game.id) !== null;
  const { id, name } = isTaken ? drafts.copy(`${drafts.label(game)} (imported)`, "") : game;
  drafts.store({ ...game, id, name, original: isTaken ? game.rules : game.original });
  if (id === draft.id) open(drafts.recall(id) ?? draft);
}

/** @param {File} file */
async function bringIn(file) {
  const work = await new Response(file).json().catch(() => null);
  if (work?.format !== FORMAT)
    throw new Error(`${file.name} is not work that was exported from this page.`);
  if (work.version !== VERSION)
    throw new Error(`${file.name} was exported by a later version of this page.`);
  const model = drafts.fresh("", "", "");
  /** @type {(all: any, isSound: (it: any) => boolean) => boolean} */
  const each = (all, isSound) => Array.isArray(all) && all.every(isSound);
  const isSound =
    each(
      work.games,
      (it) => isLike(it, model) && (it.earlier === null || isLike(it.earlier, model.line)),
    ) &&
    each(work.accounts, (it) => isLike(it, accounts.blank)) &&
    each(work.records, (it) => isLike(it, records.blank)) &&
    (work.design === null || isLike(work.design, { title: "", traits: [] }));
  if (!isSound) throw new Error(`${file.name} is damaged, so nothing was imported.`);

  const kept = () => [drafts.all(), accounts.all(), records.all()].map((it) => it.length);
  const before = kept();
  work.games.forEach(addGame);
  work.accounts.forEach((/** @type {typeof accounts.blank} */ it) => accounts.add(it));
  work.records.forEach((/** @type {typeof records.blank} */ it) => records.add(it));
  if (work.design && !storage.get("setting/design")) storage.set("setting/design", work.design);
  const [games, texts, played] = kept().map((it, at) => it - before[at]);
  listOwn();
  [accounts, records].forEach((it) => it.paper.text || it.openFirst(draft.id));
  part("#imported").textContent =
    `Added games: ${games}; accounts: ${texts}; records: ${played}. Nothing was replaced.`;
}

part("#export").onclick = () => {
  const work = {
    format: FORMAT,
    version: VERSION,
    games: drafts.all(),
    accounts: accounts.all().map((it) => it[1]),
    records: records.all().map((it) => it[1]),
    design: storage.get("setting/design"),
  };
  download(`sow-work-${new Date().toISOString().slice(0, 10)}.json`, JSON.stringify(work, null, 1));
};
part("#import").onclick = () => chooseFile(bringIn);

const menu = /** @type {HTMLDetailsElement} */ (part("#work"));
addEventListener("keydown", (event) => event.key === "Escape" && (menu.open = false));
part("main").addEventListener("pointerdown", () => (menu.open = false));
part("nav").addEventListener("focusin", () => (menu.open = false));
