// A new game, begun by picking traits.

import { make } from "../../report/pages/viewer.js";
import { attempt, placed } from "./asking.js";
import * as drafts from "./drafts.js";
import { openCopy } from "./keeping.js";
import { chosen, control, drawn, lulled, on, part } from "./parts.js";
import { Runner } from "./running.js";
import * as storage from "./storage.js";
import { isShown, showTab } from "./tabs.js";
import { Picker, formOf } from "./traits.js";

/** @typedef {{title: string, traits: string[]}} Design */

const FIRST = [
  "The board has 2 rows.",
  "Each row has 6 pits.",
  "Each pit starts with 4 seeds.",
  "Sowing is anticlockwise.",
  "A last seed that makes 2 or 3 in a pit on the opponent's side captures that pit.",
];
const runner = new Runner("design", part("#drafting"));
/** @type {Picker | undefined} */
let picker;
/** @type {{title: string, rules: string} | null} */
let drafted = null;
let isWanted = false;

/** @returns {Design} */
const design = () => storage.get("setting/design") ?? { title: "", traits: FIRST };

/** @param {Partial<Design>} changes */
function change(changes) {
  storage.set("setting/design", { ...design(), ...changes });
  drafted = null;
  part("#sketch").classList.add("outdated");
  list();
  sketchSoon();
}

function list() {
  /** @param {string} says */
  const item = (says) =>
    chosen(says, {
      Change: () => attempt(runner.refusal, () => formOf(says).then((it) => picker?.fill(it, it))),
      Remove: () => {
        change({ traits: design().traits.filter((it) => it !== says) });
        picker?.back();
      },
    });
  part("#picked").replaceChildren(...design().traits.map(item));
}

/** Two games of one name would be saved to one file. */
function unusedTitle() {
  const [name, taken] = [
    design().title.trim() || "My game",
    drafts.all().map((it) => drafts.title(it.rules)),
  ];
  let title = name;
  for (let number = 2; taken.includes(title); number++) title = `${name} ${number}`;
  return title;
}

async function sketch() {
  const [title, text] = [unusedTitle(), design().traits.join("\n\n")];
  /** @type {{rules: string, board: string | null, warnings: import("./asking.js").Problem[]} | undefined} */
  const answer = await runner.run("Writing the rules", "draft", {
    name: "Its designer",
    text,
    title,
  });
  if (!answer) return;
  drafted = { title, rules: answer.rules };
  const todo = [...answer.rules.matchAll(/^# TODO \((.*?)\): ([^]*?\.)$/gm)];
  const doubts = todo.map(
    ([, why, says]) =>
      `“${says.replace(/\n# +/g, " ")}”: ${why}. It may need another trait, or clash with one.`,
  );
  part("#sketch").classList.remove("outdated");
  part("#sketch").replaceChildren(
    drawn("", answer.board ?? ""),
    ...[...answer.warnings.map(placed), ...doubts].map((it) =>
      make("div", { className: "finding unsure" }, it),
    ),
    make(
      "p",
      { className: "faint" },
      "What you leave unsaid is filled in, and marked as assumed in the text.",
    ),
    make(
      "details",
      { className: "card" },
      make("summary", {}, "The ruleset so far"),
      make("pre", {}, answer.rules),
    ),
  );
  if (isWanted) makeIt();
}
const sketchSoon = lulled(sketch);

function makeIt() {
  isWanted = !drafted;
  if (!drafted) return sketchSoon();
  const { title, rules } = drafted;
  drafted = null;
  showTab("play");
  openCopy(title, rules);
}

/** @type {import("./traits.js").Use["take"]} */
async function take(form, replaced) {
  // A board has one size and a sowing one direction, but a game may capture in several ways.
  const subject = (/** @type {import("./traits.js").Form} */ it) =>
    JSON.stringify([it.subject, it.qualifiers]);
  const forms = form.topic === "capturing" ? [] : await Promise.all(design().traits.map(formOf));
  const rival = replaced ?? forms.find((it) => subject(it) === subject(form));
  const traits = design().traits.map((it) => (it === rival?.says ? form.says : it));
  change({ traits: [...new Set([...traits, form.says])] });
}

part("#title").oninput = () => change({ title: control("#title").value });
part("#make").onclick = makeIt;
on(["tab"], () => {
  isWanted = false;
  if (!isShown("design")) return;
  picker ??= new Picker(part("#picking"), { action: "Add this trait", take });
  control("#title").value = design().title;
  list();
  sketch();
});
