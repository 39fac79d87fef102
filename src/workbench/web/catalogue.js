// Browsing the built-in games by name, place and trait, and comparing two.

import { find, make } from "../../report/pages/viewer.js";
import { ask, attempt } from "./asking.js";
import { catalogueGroup, draft, fetchDraft, openById, ownOptions, rulesOf } from "./keeping.js";
import { button, chosen, control, lulled, on, option, part } from "./parts.js";
import { Report, Runner } from "./running.js";
import { isShown, showTab } from "./tabs.js";
import { Picker } from "./traits.js";

/**
 * @typedef {{name: string, title: string, aliases: string[], place: string, summary: string, source: string,
 *   follows: string, rows: number, columns: number, missing: string[]}} Entry
 */

/** Games that are shown at a time. */
const PAGE = 24;
const [cards, comparing] = [part("#cards"), /** @type {HTMLDetailsElement} */ (part("#comparing"))];
const pair = ["one", "other"].map((it) => control(`[name=${it}]`, comparing));
const runner = new Runner("games", part("#listing"));
const comparison = new Report("compare", find(comparing, ".result"), () =>
  pair.map((it) => (it.value === draft.id ? rulesOf() : it.value)),
);

/** Those that have all the `traits`.
 * @type {Entry[] | null} */
let games = null;
/** @type {string[]} */
let traits = [];
/** Those of them that also have the words and the place.
 * @type {Entry[]} */
let matching = [];
/** @type {Map<string, string>} */
const boards = new Map();
/** @type {string[]} */
let names = [];
/** @type {Picker | undefined} */
let picker;

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replaceAll("ı", "i")
    .replace(/[^\p{L}\p{N}]/gu, "");
/** @type {(text: string, typed: string) => boolean} */
const hasAll = (text, typed) =>
  typed.split(/\s+/).every((word) => folded(text).includes(folded(word)));
/** @param {Entry} it */
const called = (it) => [it.name, it.title, ...it.aliases].join(" ");

/** @param {string[]} wanted */
async function load(wanted) {
  /** @type {Entry[] | undefined} */
  const answer = await runner.run(
    wanted.length ? "Trying each game" : "Loading the catalogue",
    "games",
    wanted,
  );
  if (!answer) return;
  const places = answer.flatMap(
    (it) => it.place.match(/\p{Lu}[\p{L}']+( (of |the )*\p{Lu}[\p{L}']+)*/gu) ?? [],
  );
  part("#places").replaceChildren(...[...new Set(places)].sort().map((it) => option(it)));
  [games, traits] = [answer, wanted];
  const Remove = (/** @type {string} */ it) => () => load(traits.filter((other) => other !== it));
  part("#having").replaceChildren(...traits.map((it) => chosen(it, { Remove: Remove(it) })));
  search();
}

function search() {
  const [typed, place] = [control("#words").value, control("#place").value];
  /** @param {Entry} it */
  const all = (it) =>
    `${called(it)} ${it.place} ${it.summary} ${it.source} ${it.rows}x${it.columns}`;
  /** @param {Entry} it */
  const rank = (it) => (folded(it.title) === folded(typed) ? 0 : hasAll(called(it), typed) ? 1 : 2);
  matching = (games ?? []).filter((it) => hasAll(all(it), typed) && hasAll(it.place, place));
  matching.sort((a, b) => rank(a) - rank(b));
  const { length } = matching;
  part("#found").textContent = length
    ? `${length} ${length === 1 ? "game" : "games"}.`
    : "No game matches.";
  cards.replaceChildren();
  showMore();
}

function showMore() {
  cards.append(...matching.slice(cards.children.length, cards.children.length + PAGE).map(card));
  part("#more").hidden = cards.children.length === matching.length;
  const shown = matching.slice(0, cards.children.length).map((it) => it.name);
  attempt(runner.refusal, async () => {
    const lacking = shown.filter((it) => !boards.has(it));
    /** @type {string[]} */
    const pictures = lacking.length ? await ask("boards", lacking) : [];
    lacking.forEach((name, at) => boards.set(name, pictures[at]));
    // Rust drew them, from the built-in games.
    cards
      .querySelectorAll(".picture")
      .forEach((it, at) => (it.innerHTML ||= boards.get(matching[at].name) ?? ""));
  });
}

/** @param {Entry} it */
function card({ name, title, aliases, place, summary, source, follows, missing }) {
  const open = () =>
    attempt(runner.refusal, () => openById(`game:${name}`).then(() => showTab("play")));
  const compare = () => {
    [pair[1].value, comparing.open] = [`game:${name}`, true];
    pair[0].focus();
    runComparison();
  };
  const facts = [
    aliases.length > 0 && `Also called ${aliases.join(", ")}.`,
    `Source: ${source}`,
    follows && `The ruleset follows ${follows}.`,
    ...missing.map((it) => `Not implemented: ${it}`),
  ];
  return make(
    "li",
    { className: "card" },
    make("h2", {}, title),
    make("p", { className: "faint" }, place),
    make("div", { className: "picture" }),
    make("p", {}, summary),
    make(
      "details",
      {},
      make(
        "summary",
        { className: "faint" },
        missing.length ? "Source, and what it lacks" : "Source",
      ),
      ...facts.flatMap((it) => (it ? make("p", { className: "faint" }, it) : [])),
    ),
    make(
      "div",
      { className: "controls" },
      button("Play", open, { ariaLabel: `Play ${title}` }),
      button("Compare", compare, { ariaLabel: `Compare ${title}` }),
    ),
  );
}

function runComparison() {
  return attempt(comparison.runner.refusal, async () => {
    const both = await Promise.all(pair.map((it) => fetchDraft(it.value, it.name)));
    await comparison.run(
      "Comparing",
      "compare",
      both.map((it) => rulesOf(it)),
    );
  });
}

/**
 * @param {string[]} catalogue
 * @returns {void}
 */
export function offerToCompare(catalogue) {
  names = catalogue;
}

function begin() {
  pair.forEach((select, at) => {
    const was = at === 0 && !comparison.asked ? draft.id : select.value || "game:kalah";
    select.replaceChildren(
      make("optgroup", { label: "Yours" }, ...ownOptions()),
      catalogueGroup(names),
    );
    select.value = was;
    select.value ||= draft.id;
  });
  comparison.outdate();
  /** @type {import("./traits.js").Use["take"]} */
  const take = (form) => {
    Object.assign(part("#by-trait"), { open: false });
    part("#by-trait summary").focus();
    return load([...new Set([...traits, form.says])]);
  };
  picker ??= new Picker(part("#by-trait div"), { action: "Show games with this", take });
  if (!games) load([]);
}

part("#browsing").oninput = lulled(search, 150);
part("#browsing").onsubmit = (event) => event.preventDefault();
part("#more").onclick = () => {
  const first = cards.children.length;
  showMore();
  find(cards.children[first], "summary").focus();
};
find(comparing, "form").oninput = () => comparison.outdate();
find(comparing, "form").onsubmit = (event) => {
  event.preventDefault();
  runComparison();
};
on(["tab", "opened"], () => isShown("catalogue") && begin());
