// An account: its text marked by verdict, its glosses, and what can be made of it alone.

import { find, make } from "../../report/pages/viewer.js";
import { ask, attempt, placed } from "./asking.js";
import { chooseText, download, slug } from "./files.js";
import { draft, openById, openCopy, rulesOf } from "./keeping.js";
import { control, drawn, on, option, part, roving } from "./parts.js";
import { Report, Runner } from "./running.js";
import { pane, showSentence } from "./sentence.js";
import { accounts } from "./shelves.js";
import * as storage from "./storage.js";
import { isShown, showTab } from "./tabs.js";

/**
 * @typedef {import("./sentence.js").Sentence} Sentence
 * @typedef {{page: string, conclusion: string, openings: string, sentences: Sentence[], sections: string[],
 *   source: string | null, warnings: import("./asking.js").Problem[]}} Verified
 */

const panel = part("#verify");
const [text, claims, section] = ["text", "claims", "section"].map((it) =>
  control(`[name=${it}]`, panel),
);
const [source, textBox] = [
  part("#source"),
  /** @type {HTMLDetailsElement} */ (part("#source-text")),
];
const runner = new Runner("verify", part("#verifying"));
const questioner = new Runner("questions", part("#questioning"));
const nearest = new Report("match", part("#nearest"), request);

/** @type {Verified | null} */
let verified = null;
/** The request that was last made, if the account is being checked. */
let asked = "";
/** Counts the checks, so that one which has been overtaken does nothing. */
let checks = 0;
let at = 0;
/** The glosses before each change.
 * @type {string[]} */
let undoes = [];
/** Changes to the glosses wait for one another. */
let editing = Promise.resolve();

function request() {
  const { name, text, claims, section } = accounts.paper;
  return { name, text, claims, section };
}
const whole = () => ({ ...request(), ...rulesOf() });
const stem = () => accounts.paper.name.replace(/\.(txt|md|html?)$/i, "");
/** @returns {string} */
const glosser = () => storage.get("setting/glosser") ?? "";

function hasText() {
  if (text.value.trim()) return true;
  textBox.open = true;
  text.focus();
  runner.say("Paste or open an account first.");
  return false;
}

/** @param {boolean} isStale */
function outdate(isStale) {
  questioner.stop();
  part("#conclusion").classList.toggle("outdated", isStale);
  control("#save-verified").disabled = control("#questions").disabled = isStale;
  if (isStale) part("#openings").replaceChildren();
}

function close() {
  [verified, asked, part("#verified").hidden] = [null, "", true];
  [runner, questioner].forEach((it) => it.stop());
}

async function verify() {
  const turn = ++checks;
  asked = JSON.stringify(whole());
  outdate(true);
  const answer = await runner.run("Checking", "verify", whole());
  if (answer) return draw(answer);
  if (turn !== checks || !asked) return;
  // No verdict may stay on the screen that is not of these rules and glosses.
  [verified, part("#verified").hidden] = [null, true];
  if (runner.refusal.textContent?.includes("the glosses"))
    Object.assign(part("#glosses"), { open: true });
}

/** @param {Verified} next */
function draw(next) {
  const isFirst = !verified;
  verified = next;
  const { sentences, sections } = next;
  const warnings = next.warnings.map((it) =>
    make("div", { className: "finding unsure" }, placed(it)),
  );
  part("#conclusion").replaceChildren(drawn("", next.conclusion), ...warnings);
  part("#openings").innerHTML = next.openings;
  if (document.activeElement !== control("#citation"))
    control("#citation").value = next.source ?? "";
  offerSections(sections);
  const hadFocus = source.contains(document.activeElement);
  source.replaceChildren();
  sentences.forEach((it, number) => {
    if (it.paragraph !== sentences[number - 1]?.paragraph) {
      source.append(make("p", { dir: "auto", className: it.is_heading ? "heading" : "" }));
    }
    // Such as a line of a form, which only its end sets apart.
    const isBare = /[\p{L}\d]$/u.test(it.text);
    source.lastElementChild?.append(marked(it, number), isBare ? make("br", {}) : " ");
  });
  outdate(false);
  part("#verified").hidden = false;
  part("#verified .columns").hidden = !sentences.length;
  if (isFirst) {
    const first = (/** @type {string} */ verdict) =>
      sentences.findIndex((it) => it.verdict === verdict);
    at = [first("contradicted"), first("unread"), 0].find((it) => it >= 0) ?? 0;
    textBox.open = false;
  }
  if (sentences.length) select(Math.min(at, sentences.length - 1), isFirst);
  if (hadFocus) find(source, "[aria-current]").focus({ preventScroll: true });
}

/** @param {string[]} names */
function offerSections(names) {
  section.replaceChildren(option("all of it", ""), ...names.map((it) => option(it)));
  section.value = accounts.paper.section;
  Object.assign(section.parentElement ?? {}, { hidden: names.length < 2 && !section.value });
}

/**
 * @param {Sentence} it
 * @param {number} number
 */
function marked({ text, verdict, sign }, number) {
  const label = make("b", { ariaHidden: "true" }, verdict === "background" ? "" : sign);
  const span = make(
    "span",
    {
      className: verdict,
      role: "button",
      tabIndex: -1,
      ariaLabel: `${text} (${verdict})`,
      title: verdict,
    },
    label,
    text,
  );
  span.onclick = (event) => {
    select(number, true);
    // On a narrow screen the pane is below the text.
    if (event.detail && pane.box.offsetLeft <= source.offsetLeft) pane.box.scrollIntoView();
  };
  span.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pane.box.focus();
  };
  return span;
}

/**
 * @param {number} number
 * @param {boolean} isAfresh whether to drop a form that is being filled
 */
function select(number, isAfresh) {
  const sentences = verified?.sentences ?? [];
  if (!sentences[number]) return;
  at = number;
  source.querySelectorAll("span").forEach((it, number) => {
    Object.assign(
      it,
      number === at ? { ariaCurrent: "true", tabIndex: 0 } : { ariaCurrent: null, tabIndex: -1 },
    );
  });
  part("#next-open").ariaDisabled = String(nextOpen() < 0);
  control("#ungloss").disabled = !undoes.length;
  const wording = () => JSON.stringify([accounts.id, accounts.paper.text, accounts.paper.section]);
  const seen = wording();
  /** @param {import("./sentence.js").Saying[]} sayings */
  const say = async (sayings) =>
    seen === wording() && editGlosses(part("#unglossed"), "gloss", { sentence: number, sayings });
  showSentence({ sentence: sentences[number], say }, isAfresh);
}

function nextOpen() {
  const open =
    verified?.sentences.flatMap((it, number) =>
      it.verdict === "unread" && number !== at ? number : [],
    ) ?? [];
  return open.find((it) => it > at) ?? open[0] ?? -1;
}

/** @param {string} glosses */
function useGlosses(glosses) {
  accounts.update({ claims: glosses });
  if (claims.value !== glosses) claims.value = glosses;
  nearest.outdate();
  if (asked) verify();
}

/**
 * @param {HTMLElement} box for its failure
 * @param {string} job
 * @param {object} change
 * @returns {Promise<boolean>} whether it was made
 */
async function editGlosses(box, job, change) {
  const { id } = accounts;
  let isMade = false;
  const edit = async () => {
    const before = request();
    const glosses =
      id === accounts.id && (await ask(job, { ...before, glosser: glosser(), ...change }));
    if (id !== accounts.id || JSON.stringify(before) !== JSON.stringify(request())) return;
    if (glosses !== before.claims) undoes.push(before.claims);
    useGlosses(glosses);
    isMade = true;
  };
  await (editing = editing.then(() => attempt(box, edit)));
  return isMade;
}

pane.trial = () => ({ ...rulesOf(), claims: accounts.paper.claims });

accounts.onOpen = () => {
  const { paper } = accounts;
  [text.value, claims.value, textBox.open, undoes] = [paper.text, paper.claims, true, []];
  control("#citation").value = "";
  control("#glosser").value = glosser();
  offerSections(paper.section ? [paper.section] : []);
  nearest.clear();
  close();
  // One that has been checked before is checked again when it is next seen.
  if (paper.game && paper.text) asked = "earlier";
  recheck();
};
accounts.onExample = () => openById("game:uril").then(() => part("#check").click());
text.oninput = () => {
  accounts.update({ text: text.value });
  nearest.outdate();
  close();
};
section.onchange = () => {
  accounts.update({ section: section.value });
  close();
  verify();
};
claims.oninput = () => {
  accounts.update({ claims: claims.value });
  undoes = [];
};
claims.onchange = () => useGlosses(claims.value);

find(panel, "form").onsubmit = (event) => {
  event.preventDefault();
  if (!hasText()) return;
  accounts.update({ game: draft.id });
  nearest.clear();
  verify();
};
part("#match").onclick = () => {
  if (!hasText()) return;
  close();
  nearest.run("Trying the catalogue", "match");
};
nearest.onAct = ({ verify: name }) =>
  attempt(runner.refusal, async () => {
    await openById(`game:${name}`);
    part("#check").focus();
    part("#check").click();
  });
part("#draft").onclick = async () => {
  if (!hasText()) return;
  const title = stem() === accounts.blank.name ? "Draft" : stem();
  const drafted = await nearest.runner.run("Drafting", "draft", { ...request(), title });
  if (!drafted) return;
  showTab("play");
  openCopy(`${title} (drafted)`, drafted.rules);
  part("#notice").replaceChildren(...drafted.warnings.map(placed));
  part("#notice").hidden = !drafted.warnings.length;
};

roving(source);
/** @param {number} number */
const goTo = (number) => {
  select(number, true);
  if (pane.box.offsetLeft > source.offsetLeft)
    find(source, "[aria-current]").scrollIntoView({ block: "nearest" });
};
part("#previous").onclick = () => goTo(at - 1);
part("#next").onclick = () => goTo(at + 1);
part("#next-open").onclick = () => goTo(nextOpen());
part("#ungloss").onclick = () => useGlosses(undoes.pop() ?? accounts.paper.claims);
part("#questions").onclick = async () => {
  const answer = await questioner.run("Changing each rule in turn", "verify", {
    ...whole(),
    questions: true,
  });
  if (answer) draw(answer);
};
part("#save-verified").onclick = () =>
  verified && download(`${slug(stem())}-report.html`, verified.page);
part("#save-claims").onclick = () => download(`${stem()}.claims`, accounts.paper.claims);
part("#save-account").onclick = () =>
  download(
    stem() === accounts.paper.name ? `${stem()}.txt` : accounts.paper.name,
    accounts.paper.text,
  );
part("#open-claims").onclick = () =>
  chooseText(async (name, glosses) => {
    await ask("credit", { ...request(), claims: glosses }).catch((cause) => {
      throw new Error(`${name} was not opened, as it cannot be read as glosses: ${cause.message}`, {
        cause,
      });
    });
    const { paper } = accounts;
    undoes.push(paper.claims);
    useGlosses(glosses);
    if (paper.claims.trim() && paper.claims !== glosses)
      accounts.add({ ...paper, name: `${stem()} (earlier glosses)` });
  });
part("#citation").onchange = () =>
  editGlosses(part("#uncredited"), "credit", {
    source: control("#citation").value,
    former_glosser: glosser(),
  });
part("#glosser").onchange = () => {
  const former_glosser = glosser();
  storage.set("setting/glosser", control("#glosser").value.trim());
  if (accounts.paper.claims) editGlosses(part("#uncredited"), "credit", { former_glosser });
};
function recheck() {
  if (!asked || asked === JSON.stringify(whole())) return;
  // The verdicts are of other rules.
  [verified, part("#verified").hidden] = [null, true];
  if (isShown("verify")) verify();
  else runner.stop();
}
on(["opened", "changed", "tab"], recheck);
