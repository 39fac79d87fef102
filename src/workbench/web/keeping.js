// Which ruleset is open, and how it stands to the file on disk. No text is dropped without a copy.

import { find, make } from "../../report/pages/viewer.js";
import { ask, attempt, download } from "./asking.js";
import * as drafts from "./drafts.js";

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
const SAVED = "Saved. ";
const notice = find(document, "#notice");
/** @type {HTMLSelectElement} */
const picker = find(document, "#games");
const own = picker.appendChild(make("optgroup", { label: "Yours" }));

export let draft = drafts.fresh("", "", "");
/** @type {OnDisk | null} */
let file = null;
let isSaving = false;
let onOpen = () => {};

const isTheFile = () => draft.id === `file:${file?.path}`;
/** @param {drafts.Draft} it */
const isEdited = (it) => it.rules !== it.original;

/**
 * Call it after every change to `draft`.
 * @returns {void}
 */
export function keep() {
  drafts.store(draft);
  showStanding();
}

/** How the open rules stand to the file, if they are its own. */
function fileStanding() {
  if (!isTheFile()) return "";
  if (!find(document, "#unread-file").hidden) return "The file cannot be read. ";
  if (!file?.version) return "There is no such file now; Save makes it. ";
  return isEdited(draft) ? "Not saved to the file. " : SAVED;
}

function showStanding() {
  const standing = fileStanding();
  const safety = drafts.isAllStored()
    ? standing !== SAVED && "Edits are kept in this browser."
    : "This browser cannot keep your work: save or download it before you leave.";
  const kept = find(document, "#kept");
  // A status that is set again is read out again.
  if (kept.textContent !== standing + (safety || "")) kept.textContent = standing + (safety || "");
  find(document, "#save").hidden = !isTheFile();
  find(document, "#conflict").hidden = !isTheFile() || draft.version === file?.version;
  const revert = find(document, "#revert");
  revert.textContent = draft.id.startsWith("copy:") ? "Delete" : "Revert";
  revert.hidden = !isEdited(draft) && !draft.id.startsWith("copy:");
}

function listOwn() {
  const isListed = (/** @type {drafts.Draft} */ it) => !it.id.startsWith("game:") || isEdited(it);
  const options = drafts
    .all()
    .filter(isListed)
    .map((it) => {
      const isElsewhere = it.id.startsWith("file:") && it.id !== `file:${file?.path}`;
      const label = it.id.startsWith("game:")
        ? `${it.name}, edited`
        : isElsewhere
          ? it.id.slice(5)
          : it.name;
      return make("option", { value: it.id }, label);
    });
  own.replaceChildren(...options, make("option", { value: "new" }, "A new game…"));
  picker.value = draft.id;
}

/** @param {drafts.Draft} next */
function open(next) {
  draft = next;
  history.replaceState(null, "", `#${encodeURIComponent(draft.id)}`);
  document.title = `${draft.name} · sow`;
  keep();
  listOwn();
  onOpen();
}

/** @param {string} id */
async function openById(id) {
  const known = drafts.recall(id);
  if (id === "new") return openCopy("my-game.sow", BEGINNING);
  if (known && (!id.startsWith("game:") || isEdited(known))) {
    open(known);
    return file && follow(file);
  }
  const rules = await ask("game", id.replace(/^game:/, ""));
  open({ ...(known ?? drafts.fresh(id, id.slice(5), rules)), rules, original: rules });
}

const copyId = () => `copy:${Date.now()}-${Math.random().toString(36).slice(2)}`;

/**
 * Opens text that has no file here.
 * @param {string} name
 * @param {string} rules
 * @returns {void}
 */
export function openCopy(name, rules) {
  open(drafts.fresh(copyId(), name, rules));
}

/**
 * @param {string} rules
 * @param {string} why
 */
function putAside(rules, why) {
  const name = `${draft.name} (${why}, ${new Date().toLocaleString()})`;
  drafts.store({ ...drafts.fresh(copyId(), name, rules), options: { ...draft.options } });
}

/** @param {OnDisk} now */
function adopt(now) {
  open({
    ...draft,
    rules: now.text,
    original: now.text,
    version: now.version,
    wasSavedHere: false,
  });
}

/**
 * Follows the file, unless that would drop some text.
 * @param {OnDisk} now
 */
function follow(now) {
  file = now;
  if (isTheFile() && draft.version !== now.version) {
    if (now.version === null || now.text === draft.original || now.text === draft.rules) {
      Object.assign(draft, { original: now.text, version: now.version });
      keep();
    } else if (!isEdited(draft)) {
      // What was saved from here may be nowhere else now.
      if (draft.wasSavedHere) putAside(draft.rules, "as last saved here");
      adopt(now);
    }
  }
  showStanding();
}

/** @param {string | null} version of the file that may be written over */
async function save(version) {
  if (isSaving) return;
  const { id, rules } = draft;
  isSaving = true;
  try {
    const answer = await ask("file", { path: id.slice("file:".length), text: rules, version });
    if (answer.saved && draft.id === id) {
      Object.assign(draft, { original: rules, version: answer.file.version, wasSavedHere: true });
      keep();
    }
    follow(answer.file);
  } finally {
    isSaving = false;
  }
}

/** Also finds out whether the server has stopped or come back. */
async function lookAtDisk() {
  /** @type {Start} */
  const start = await ask("start");
  const before = file;
  if (!start.has_file) {
    file = null;
    return showStanding();
  }
  const now = await ask("file");
  // An answer from before a save is out of date.
  if (isSaving || file !== before) return;
  if (!drafts.recall(`file:${now.path}`)) {
    const begun = drafts.fresh(`file:${now.path}`, now.name, now.version ? now.text : BEGINNING);
    drafts.store({ ...begun, original: now.text, version: now.version });
    listOwn();
  }
  follow(now);
}

async function listGames() {
  /** @type {{name: string, rows: number, place: string | null}[]} */
  const games = await ask("games", {});
  for (const rows of [...new Set(games.map((it) => it.rows))].sort((a, b) => a - b)) {
    const options = games
      .filter((it) => it.rows === rows)
      .map((it) =>
        make("option", { value: `game:${it.name}` }, it.name, it.place ? ` · ${it.place}` : ""),
      );
    picker.append(make("optgroup", { label: rows === 1 ? "One row" : `${rows} rows` }, ...options));
  }
  picker.value = draft.id;
}

/**
 * @param {Start} start
 * @param {() => void} callback is told whenever `draft` is replaced
 * @returns {Promise<void>}
 */
export async function begin(start, callback) {
  onOpen = callback;
  const act = (/** @type {() => Promise<unknown>} */ work) => attempt(notice, work);
  const saveOrDownload = () => {
    if (isTheFile()) act(() => save(draft.version));
    else find(document, "#download").click();
  };
  picker.onfocus = listOwn;
  picker.onchange = () =>
    act(() => openById(picker.value).finally(() => (picker.value = draft.id)));
  find(document, "#save").onclick = saveOrDownload;
  find(document, "#download").onclick = () =>
    download(draft.name.replace(/(\.sow.*)?$/, ".sow"), draft.rules);
  find(document, "#take-file").onclick = () => {
    putAside(draft.rules, "my edits");
    if (file) adopt(file);
  };
  find(document, "#take-edits").onclick = () => {
    putAside(file?.text ?? "", "from disk");
    listOwn();
    act(() => save(file?.version ?? null));
  };
  const usual = () => (file ? `file:${file.path}` : `game:${start.game ?? "uril"}`);
  find(document, "#revert").onclick = () => {
    if (!draft.id.startsWith("copy:")) {
      putAside(draft.rules, "my edits");
      if (isTheFile() && file) adopt(file);
      else open({ ...draft, rules: draft.original });
    } else if (confirm(`Delete ${draft.name} from this browser?`)) {
      drafts.forget(draft.id);
      act(() => openById(usual()));
    }
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    saveOrDownload();
  });
  drafts.watch((id, part) => {
    if (id !== draft.id || !drafts.refresh(draft, part)) return;
    showStanding();
    onOpen();
  });
  const look = async () => {
    const [shown, found] = [find(document, "#unread-file"), make("div", {})];
    await attempt(found, lookAtDisk);
    // An alert that is set again is read out again.
    if (shown.textContent !== found.textContent) shown.replaceChildren(...found.childNodes);
    shown.hidden = found.hidden;
    showStanding();
  };
  await look();
  await act(async () => {
    const wanted = drafts.all().find((it) => `#${encodeURIComponent(it.id)}` === location.hash);
    await openById(wanted?.id ?? usual());
    if (!wanted) open({ ...draft, options: { ...draft.options, ...start.options } });
    await listGames();
  });
  setInterval(look, 2000);
}
