// The file that `sow serve` was given: following it, saving to it, and conflicts.

import { make } from "../../report/pages/viewer.js";
import { ask, attempt } from "./asking.js";
import * as drafts from "./drafts.js";
import { disk, draft, keep, keepRules, listOwn, putAside, showStanding } from "./keeping.js";
import { on, part } from "./parts.js";

/**
 * @typedef {{path: string, name: string, text: string, version: string | null}} OnDisk
 * @typedef {{has_file: boolean, game: string | null, options: Record<string, string>}} Start
 */

const BEGINNING = `game "My game"

board 2 x 6
start 4 per pit
sow anticlockwise

rule harvest: on landing if last is in opponent's row and last holds 2 or 3
  capture last

use stuck_ends_game, keep_own_side
`;
const unread = part("#unread-file");
/** @type {OnDisk | null} */
let file = null;
let isSaving = false;

disk.standing = () => {
  if (!unread.hidden) return "The file cannot be read. ";
  if (!file?.version) return "There is no such file now; Save makes it. ";
  return drafts.isEdited(draft) ? "Not saved to the file. " : "Saved. ";
};

/** @param {OnDisk} now */
function adopt({ text, version }) {
  Object.assign(draft, { rules: text, original: text, version, wasSavedHere: false });
  keepRules();
}

/** Follows the file, unless that would drop some text. */
function follow() {
  if (file && draft.id === disk.id && draft.version !== file.version) {
    if (file.version === null || file.text === draft.original || file.text === draft.rules) {
      Object.assign(draft, { original: file.text, version: file.version });
      keep();
    } else if (!drafts.isEdited(draft)) {
      // What was saved from here may be nowhere else now.
      if (draft.wasSavedHere) putAside(draft.rules, "as last saved here");
      adopt(file);
    }
  }
  part("#conflict").hidden = draft.id !== disk.id || draft.version === file?.version;
  showStanding();
}

/** @param {string | null} version of the file that may be written over */
async function save(version) {
  if (isSaving) return;
  const { id, rules } = draft;
  isSaving = true;
  await attempt(part("#notice"), async () => {
    const edits = { path: id.slice("file:".length), text: rules, version };
    const answer = await ask("file", edits, { channel: "saving" });
    file = answer.file;
    if (answer.saved && draft.id === id) {
      Object.assign(draft, { original: rules, version: answer.file.version, wasSavedHere: true });
      keep();
    }
    follow();
  });
  isSaving = false;
}

/** @param {Start} start */
async function read(start) {
  const before = file;
  /** @type {OnDisk | null} */
  const now = start.has_file ? await ask("file") : null;
  // An answer from before a save is out of date.
  if (isSaving || file !== before) return;
  const id = now ? `file:${now.path}` : "";
  if (now && !drafts.recall(id)) {
    const begun = drafts.fresh(id, now.name, now.version ? now.text : BEGINNING);
    drafts.store({ ...begun, original: now.text, version: now.version });
  }
  file = now;
  if (disk.id !== (disk.id = id)) listOwn();
}

/**
 * @param {Start} start
 * @returns {Promise<void>}
 */
export async function lookAtDisk(start) {
  const found = make("div", {});
  await attempt(found, () => read(start));
  // An alert that is set again is read out again.
  if (unread.textContent !== found.textContent) unread.replaceChildren(...found.childNodes);
  unread.hidden = found.hidden;
  if (draft.id) follow();
}

part("#save").onclick = () => save(draft.version);
part("#take-file").onclick = () => {
  putAside(draft.rules, "my edits");
  if (file) adopt(file);
};
part("#take-edits").onclick = () => {
  putAside(file?.text ?? "", "from disk");
  listOwn();
  save(file?.version ?? null);
};
on(["opened", "changed"], follow);
