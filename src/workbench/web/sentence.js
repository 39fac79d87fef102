// The pane for one sentence of an account: its verdict, the evidence, and what a person says of it.

import { find, make } from "../../report/pages/viewer.js";
import { button, chosen, control, part } from "./parts.js";
import { Picker } from "./traits.js";

/**
 * @typedef {import("./traits.js").Form} Form
 * @typedef {{kind: "means" | "background" | "optional" | "aside" | "unread", text?: string}} Saying
 * @typedef {{saying: Saying, form: Form | null}} Said
 * @typedef {{text: string, paragraph: number, is_heading: boolean, verdict: string, sign: string,
 *   meaning: string, evidence: string, is_glossed: boolean, sayings: Said[], suggestions: Form[]}} Sentence
 * @typedef {{sentence: Sentence, say: (sayings: Saying[]) => Promise<boolean>}} Subject
 *   a sentence, and how to make these all that is said of it
 */

/** How each kind of line is told, and the button that adds it. */
const MARKS = {
  background: ["It states no rule.", "It states no rule"],
  optional: ["It offers a variant.", "It offers a variant"],
  unread: ["It says more, which is still unread.", "It says more than this"],
};

export const pane = {
  box: part("#sentence"),
  /** The rules and glosses under which a trait is tried. */
  trial: () => ({}),
};
const [grounds, glossing] = /** @type {HTMLDetailsElement[]} */ (
  ["#grounds", "#glossing"].map(part)
);
/** @type {Subject} */
let shown;
/** @type {Picker} */
let picker;

/** @param {Said[]} sayings */
async function restate(sayings, subject = shown) {
  const changed = subject.sentence;
  if (!(await subject.say(sayings.map((it) => it.saying)))) return;
  // Until the verdict comes, a further change must start from this one.
  Object.assign(changed, {
    sayings,
    is_glossed: sayings.length > 0,
    verdict: "pending",
    sign: "",
    evidence: "",
  });
  if (changed !== shown.sentence) return;
  showSentence(shown, false);
  glossing.open = false;
  pane.box.focus({ preventScroll: true });
}

/** @param {Saying} saying */
function add(saying, { sentence } = shown) {
  const excuses = (/** @type {Saying} */ it) => it.kind === "background" || it.kind === "aside";
  const isWholly = (/** @type {Saying} */ it) =>
    it.kind === "unread" && sentence.sayings.length === 1;
  const kept = excuses(saying)
    ? []
    : sentence.sayings.filter((it) => !excuses(it.saying) && !isWholly(it.saying));
  return [...kept, { saying, form: null }];
}

/** @param {Said} said */
function item(said) {
  const { saying, form } = said;
  const Remove = () => {
    const { sentence } = shown;
    const rest = sentence.sayings.filter((it) => it !== said);
    // With nothing said, the reader would speak for it again.
    const isRefused = !sentence.is_glossed && !rest.length;
    restate(isRefused ? [{ saying: { kind: "unread", text: sentence.text }, form: null }] : rest);
  };
  if (saying.kind === "aside") return chosen(`Set aside: ${saying.text}`, { Remove });
  if (saying.kind !== "means") return chosen(MARKS[saying.kind][0], { Remove });
  const Change = () => {
    glossing.open = true;
    if (form) picker.fill(form, form);
  };
  return chosen(saying.text ?? "", { Change, Remove });
}

/**
 * @param {Subject} next
 * @param {boolean} isAfresh whether to drop a form that is being filled
 * @returns {void}
 */
export function showSentence(next, isAfresh) {
  const wasPending = shown?.sentence.verdict === "pending";
  shown = isAfresh || !shown ? next : Object.assign(shown, next);
  const { text, verdict, sign, meaning, evidence, sayings, suggestions, is_glossed } =
    next.sentence;
  Object.assign(find(pane.box, "blockquote"), { textContent: text, className: verdict });
  const badge = make("span", { className: `verdict ${verdict}` }, `${sign} ${verdict}`);
  part("#verdict").replaceChildren(...(verdict === "pending" ? ["Trying it…"] : [badge, meaning]));
  const sayer = is_glossed ? "It is glossed as:" : "The reader takes it to say:";
  part("#sayer").textContent = sayings.length ? sayer : "";
  part("#sayings").replaceChildren(...sayings.map(item));
  // Rust has escaped all that came from the user.
  find(grounds, ".evidence").innerHTML = evidence;
  grounds.hidden = !evidence;
  const has = (/** @type {string} */ kind) => sayings.some((it) => it.saying.kind === kind);
  find(glossing, "summary").textContent = has("means") ? "Add a meaning" : "Say what it means";

  const marks = /** @type {(keyof typeof MARKS)[]} */ (Object.keys(MARKS))
    .filter((kind) => !has(kind) && (kind === "background" || has("means")))
    .map((kind) =>
      button(MARKS[kind][1], () => restate(add(kind === "unread" ? { kind, text } : { kind }))),
    );
  const setAside = () => {
    part("#aside").hidden = false;
    control("#aside input").value = "";
    control("#aside input").focus();
  };
  part("#marks").replaceChildren(...marks, has("aside") ? "" : button("Set it aside…", setAside));
  if (isAfresh || wasPending) grounds.open = verdict !== "unread";
  if (!isAfresh) return;
  part("#aside").hidden = part("#unglossed").hidden = true;
  glossing.open = verdict === "unread";
  pane.box.scrollTop = 0;
  picker = new Picker(find(glossing, "div"), {
    action: "Keep this meaning",
    // Another sentence may be on show by the time that the form has been read.
    take: (form, replaced) => take(form, replaced, next),
    suggestions,
    trial: pane.trial,
  });
}

/**
 * @param {Form} form
 * @param {Form | null} replaced
 * @param {Subject} subject
 */
function take(form, replaced, subject) {
  const all = add({ kind: "means", text: form.says }, subject);
  all[all.length - 1].form = form;
  return restate(
    all.filter((it, at) => at === all.length - 1 || it.saying.text !== replaced?.says || !replaced),
    subject,
  );
}

part("#aside").onsubmit = (event) => {
  event.preventDefault();
  part("#aside").hidden = true;
  restate(add({ kind: "aside", text: control("#aside input").value }));
};
