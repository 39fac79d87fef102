// Recorded games: replaying them, finding their game, and correcting a slip.

import { find } from "../../report/pages/viewer.js";
import { ask, attempt } from "./asking.js";
import { download } from "./files.js";
import { draft, gameName, isChosen, rulesOf } from "./keeping.js";
import { chosen, control, on, option, part } from "./parts.js";
import { Report } from "./running.js";
import { records } from "./shelves.js";

const panel = part("#replay");
const form = /** @type {HTMLFormElement} */ (find(panel, "form"));
const FIELDS = /** @type {const} */ (["text", "notation", "play_on", "game_per_line"]);
const under = control("[name=under]", panel);
const report = new Report("replay", find(panel, ".result"), request);

/** What the user has picked in `under`, if anything. */
let picked = "";
/** A built-in game that was found for this record. The open game is left as it is.
 * @type {{file: string, rules: string} | null} */
let found = null;
/** Options that overrule the record's.
 * @type {Map<string, string>} */
let settings = new Map();

function request() {
  const { name, text, notation, play_on, game_per_line } = records.paper;
  const rules =
    found && under.value === "found"
      ? { ...found, under: "given" }
      : { ...rulesOf(), under: under.value };
  return { name, text, notation, play_on, game_per_line, settings: [...settings], ...rules };
}

function draw() {
  under.replaceChildren(
    option("the game that it names, or else find one", "named_or_found"),
    option(`the game that it names, or else ${gameName()}`, "named_or_given"),
    option(`${gameName()}, whatever it names`, "given"),
    found ? option(`${found.file.replace(/\.sow$/, "")}, as found`, "found") : "",
  );
  under.value = picked || (isChosen ? "named_or_given" : "named_or_found");
  /** @param {string} name */
  const unset = (name) => () => settings.delete(name) && run();
  const corrections = records.paper.corrections.split("\n").filter(Boolean);
  part("#amends").replaceChildren(
    ...[...settings].map((it) => chosen(`With ${it.join("=")}`, { Remove: unset(it[0]) })),
    ...corrections.map((it) => chosen(`Corrected in this copy: ${it}.`, {})),
  );
  report.outdate();
}

/** @param {object} [changes] to the usual request */
async function run(changes = {}) {
  draw();
  part("#uncorrected").hidden = true;
  if (!form.reportValidity()) return;
  records.update({ game: draft.id });
  const asked = { ...request(), ...changes };
  const doing = asked.under.endsWith("found")
    ? "Trying the catalogue (choosing a game is quicker)"
    : "Replaying";
  const isShown = await report.run(doing, "replay", asked);
  const first = report.body.querySelector("[data-go], .act");
  if (isShown && first instanceof HTMLElement) first.focus({ preventScroll: true });
  if (isShown) report.heading.scrollIntoView({ block: "nearest" });
}

/**
 * The record as it was written stays on the shelf, beside a corrected copy.
 * @param {number[]} correction
 */
async function correct(correction) {
  const [{ paper }, asked] = [records, JSON.stringify(request())];
  const { text, said } = await ask("correct", { ...request(), correction });
  if (asked !== JSON.stringify(request())) return;
  const [kept, corrections] = [{ picked, found, settings }, `${paper.corrections}${said}\n`];
  if (paper.corrections) records.update({ text, corrections });
  const name = paper.name.replace(/(\.\w+)?$/, " (corrected)$1");
  records.open(paper.corrections ? records.id : records.add({ ...paper, name, text, corrections }));
  ({ picked, found, settings } = kept);
}

report.onAct = (deed) =>
  attempt(part("#uncorrected"), async () => {
    if (deed.set) settings.set(deed.set[0], deed.set[1]);
    if (deed.correct) await correct(deed.correct);
    if (deed.replay) {
      const { name, rules } = await ask("game", deed.replay.game, { channel: "found" });
      [picked, found, settings] = [
        "found",
        { file: `${name}.sow`, rules },
        new Map(deed.replay.options),
      ];
    }
    run();
  }).then(() => part("#uncorrected").scrollIntoView({ block: "nearest" }));

records.onOpen = () => {
  for (const name of FIELDS) {
    const [field, value] = [control(`[name=${name}]`, form), records.paper[name]];
    if (typeof value === "boolean") field.checked = value;
    else if (field.value !== value) field.value = value;
  }
  [picked, found, settings] = ["", null, new Map()];
  report.clear();
  draw();
};
records.onFile = records.onExample = run;
form.oninput = ({ target }) => {
  const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
  if (target === under) [picked, settings] = [value, new Map()];
  else records.update({ [name]: type === "checkbox" ? checked : value });
  if (target === under) draw();
  else report.outdate();
};
form.onsubmit = (event) => {
  event.preventDefault();
  run();
};
part("#identify").onclick = () => run({ under: "found" });
part("#save-record").onclick = () =>
  download(records.paper.name.replace(/^[^.]*$/, "$&.txt"), records.paper.text);
on(["opened"], () => ([picked, settings] = [picked === "given" ? picked : "", new Map()]));
on(["opened", "changed", "tab"], draw);
