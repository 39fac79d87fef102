// The user's accounts and records. They belong to no game, so each can be held against any.

import { make } from "../../report/pages/viewer.js";
import { ask, attempt } from "./asking.js";
import { chooseText } from "./files.js";
import { button, option, part } from "./parts.js";
import * as storage from "./storage.js";

/**
 * @template {{name: string, text: string, game: string}} Paper `game` is the last that it was used with
 */
class Shelf {
  id = storage.newId();
  /** Is told whenever another paper is open, or another tab has changed this one. */
  onOpen = () => {};
  /** The same after a file has been opened. */
  onFile = () => {};
  /** And after the example has.
   * @type {() => unknown} */
  onExample = () => {};

  /**
   * @param {string} kind
   * @param {HTMLElement} box for its controls
   * @param {Paper} blank
   */
  constructor(kind, box, blank) {
    this.kind = kind;
    this.blank = blank;
    this.picker = make("select", { onchange: () => this.open(this.picker.value) });
    const openFile = () =>
      chooseText((name, text) => {
        this.open(this.add({ ...blank, name, text }));
        this.onFile();
      });
    const rename = () => {
      const name = prompt(`A name for this ${kind}`, this.paper.name)?.trim();
      if (name) this.update({ ...this.paper, name });
    };
    const remove = () => {
      if (!confirm(`Delete ${this.paper.name} from this browser?`)) return;
      storage.remove(`${kind}/${this.id}`);
      this.openFirst("");
    };
    this.whenKept = [
      button("New", () => this.open(storage.newId())),
      button("Rename", rename),
      button("Delete", remove),
    ];
    const label = make("label", {}, kind[0].toUpperCase() + kind.slice(1), " ", this.picker);
    this.whenAny = label;
    this.example = button("Try an example", () =>
      attempt(part("#notice"), async () => {
        this.open(this.add({ ...blank, ...(await ask("sample", kind)) }));
        await this.onExample();
      }),
    );
    box.append(
      label,
      button(`Open ${kind === "account" ? "an" : "a"} ${kind}…`, openFile),
      ...this.whenKept,
      this.example,
    );
    storage.watch(
      (changed, id) => changed === kind && (id === this.id ? this.open(id) : this.list()),
    );
  }

  /** @returns {Paper} */
  get paper() {
    return { ...this.blank, ...storage.get(`${this.kind}/${this.id}`) };
  }

  /** @returns {[string, Paper][]} each with its id, the oldest first */
  all() {
    return storage
      .ids(this.kind)
      .map((id) => [id, { ...this.blank, ...storage.get(`${this.kind}/${id}`) }]);
  }

  /** @param {string} name */
  unused(name) {
    const taken = this.all().map((it) => it[1].name);
    let numbered = name;
    for (let number = 2; taken.includes(numbered); number++) numbered = `${name} (${number})`;
    return numbered;
  }

  /**
   * Keeps another paper, unless it has that one.
   * @param {Partial<Paper>} given
   * @returns {string} its id
   */
  add(given) {
    const paper = { ...this.blank, ...given };
    const content = (/** @type {Paper} */ it) => JSON.stringify({ ...it, name: "", game: "" });
    const known = this.all().find((it) => content(it[1]) === content(paper));
    if (known) return known[0];
    const id = storage.newId();
    storage.set(`${this.kind}/${id}`, { ...paper, name: this.unused(paper.name) });
    this.list();
    return id;
  }

  /**
   * @param {Partial<Paper>} changes to the open paper
   * @returns {void}
   */
  update(changes) {
    const key = `${this.kind}/${this.id}`;
    const isNew = !storage.get(key);
    storage.set(key, {
      ...this.paper,
      ...(isNew && { name: this.unused(this.blank.name) }),
      ...changes,
    });
    if (isNew) storage.set(`setting/${this.kind}`, this.id);
    if (isNew || changes.name) this.list();
  }

  /** @returns {void} */
  list() {
    const options = this.all().map(([id, it]) => option(it.name, id));
    const isKept = options.some((it) => it.value === this.id);
    this.picker.replaceChildren(...options, ...(isKept ? [] : [option("a new one", this.id)]));
    this.picker.value = this.id;
    this.whenKept.forEach((it) => (it.hidden = !isKept));
    this.whenAny.hidden = !options.length;
    this.example.hidden = isKept;
  }

  /**
   * @param {string} id
   * @returns {void}
   */
  open(id) {
    this.id = id;
    if (storage.get(`${this.kind}/${id}`)) storage.set(`setting/${this.kind}`, id);
    this.list();
    this.onOpen();
  }

  /**
   * Opens the paper that was open last, or one that was used with this game, or the newest.
   * @param {string} game
   * @returns {void}
   */
  openFirst(game) {
    const all = this.all();
    const last = all.find((it) => it[0] === storage.get(`setting/${this.kind}`));
    const found = last ?? all.findLast((it) => it[1].game === game) ?? all.at(-1);
    this.open(found?.[0] ?? storage.newId());
  }
}

export const accounts = new Shelf("account", part("#verify .shelf"), {
  name: "My account",
  text: "",
  game: "",
  claims: "",
  section: "",
});

export const records = new Shelf("record", part("#replay .shelf"), {
  name: "My record",
  text: "",
  game: "",
  notation: "",
  play_on: false,
  game_per_line: false,
  /** What was changed in this copy of another record, one correction a line. */
  corrections: "",
});
