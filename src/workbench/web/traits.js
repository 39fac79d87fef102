// Picking a trait and filling its blanks, for a gloss, a search or a new game.

import { make, words } from "../../report/pages/viewer.js";
import { ask, attempt, drop } from "./asking.js";
import { alarm, button, drawn, lulled, option } from "./parts.js";

/**
 * A trait, with its blanks filled as far as they are.
 * @typedef {object} Form
 * @property {string} id
 * @property {string} topic
 * @property {unknown} subject the same for traits that answer one question
 * @property {string} says
 * @property {string | null} note
 * @property {string[]} words before, between and after the blanks
 * @property {{choices?: string[], hint?: string, is_number?: boolean}[]} blanks
 * @property {(string | null)[]} values
 * @property {string[]} qualifiers
 */

/**
 * What a picker is for.
 * @typedef {object} Use
 * @property {string} action the words on the button that takes a trait
 * @property {(form: Form, replaced: Form | null) => void | Promise<void>} take
 * @property {Form[]} [suggestions]
 * @property {() => object} [trial] the rules to try it on, and the glosses
 */

/** The value of a choice that has not been made. */
const UNCHOSEN = "?";
/** @type {Form[] | undefined} */
let vocabulary;

/**
 * The form of a sentence that is a trait, word for word.
 * @param {string} sentence
 * @returns {Promise<Form>}
 */
export async function formOf(sentence) {
  return (await ask("traits", sentence, { channel: sentence }))[0];
}

let pickers = 0;

export class Picker {
  number = ++pickers;
  finding = make("div", {});
  filling = make("form", { hidden: true });
  trouble = alarm();

  /**
   * @param {HTMLElement} box
   * @param {Use} use
   */
  constructor(box, use) {
    this.use = use;
    this.found = make("div", { className: "topics" });
    this.search = make("input", { type: "search", placeholder: "capture, relay, empty row…" });
    this.search.oninput = lulled(() => this.find());
    const suggested = use.suggestions?.length
      ? [make("p", { className: "faint" }, "Suggestions"), this.offers(use.suggestions)]
      : [];
    this.finding.append(
      ...suggested,
      make("label", { className: "wide" }, "Search the traits", this.search),
      this.found,
    );
    box.replaceChildren(this.finding, this.filling, this.trouble);
    this.find();
  }

  /** @param {Form[]} forms */
  offers(forms) {
    /** @param {Form} it */
    const offer = (it) =>
      make(
        "li",
        {},
        button(it.says.replace(/\{.*?\}/g, "___"), () => this.fill(it)),
      );
    return make("ul", { className: "offers" }, ...forms.map(offer));
  }

  find() {
    return attempt(this.trouble, async () => {
      const typed = this.search.value.trim();
      /** @type {Form[]} */
      const forms = typed
        ? await ask("traits", typed)
        : (vocabulary ??= await ask("traits", "", { channel: "vocabulary" }));
      if (typed !== this.search.value.trim()) return;
      /** @param {string} name */
      const topic = (name) =>
        make(
          "details",
          {},
          make("summary", {}, name),
          this.offers(forms.filter((it) => it.topic === name)),
        );
      const shown = typed
        ? [this.offers(forms)]
        : [...new Set(forms.map((it) => it.topic))].map(topic);
      this.found.replaceChildren(
        ...(forms.length ? shown : [make("p", {}, "No trait has any of those words.")]),
      );
    });
  }

  /** @returns {void} */
  back() {
    drop("try");
    [this.finding.hidden, this.filling.hidden] = [false, true];
    this.search.focus({ preventScroll: true });
  }

  /**
   * @param {Form} form
   * @param {Form | null} [replaced] one that was taken earlier, and is being changed
   * @returns {void}
   */
  fill(form, replaced = null) {
    const inputs = form.blanks.map((_, at) => blank(form, at));
    const sentence = form.words.flatMap((it, at) => [it, inputs[at] ?? ""]);
    const hints = new Set(
      form.blanks.flatMap((it) => (it.hint && !it.is_number ? `Write ${it.hint}.` : [])),
    );
    const narrowings = make("details", {
      className: "narrowings",
      hidden: true,
      open: form.qualifiers.length > 0,
    });
    const [standing, evidence] = [make("p", { role: "status" }), make("div", {})];
    const qualifiers = new Set(form.qualifiers);

    /** @type {(channel?: string) => Promise<Form | null>} the form, if it has a meaning */
    const read = async (channel) => {
      const request = {
        id: form.id,
        values: inputs.map((it) => it.value),
        qualifiers: [...qualifiers],
        ...this.use.trial?.(),
      };
      /** @type {{form: Form, narrowings: string[][], why_not: string | null}} */
      const filled = await ask("fill", request, { channel });
      inputs.forEach((it, at) => (it.ariaInvalid = String(filled.form.values[at] === null)));
      if (narrowings.hidden && filled.narrowings.length) {
        narrowings.append(
          make("summary", {}, "Only in some cases"),
          ...filled.narrowings.map(narrowing),
        );
        narrowings.hidden = false;
      }
      const lack = filled.form.values.includes(null) ? "Fill each marked blank." : filled.why_not;
      standing.replaceChildren(...words(lack ?? (this.use.trial ? "Trying it…" : "")));
      return lack ? null : filled.form;
    };
    const tryOut = () =>
      attempt(this.trouble, async () => {
        const filled = await read();
        if (!filled || !this.use.trial || this.filling.hidden) return;
        const tried = await ask("try", { ...filled, ...this.use.trial() });
        standing.replaceChildren(
          make("span", { className: tried.verdict, innerHTML: tried.badge }),
          "under these rules.",
        );
        evidence.replaceChildren(drawn("evidence", tried.evidence));
      });
    let isTaking = false;
    const trySoon = lulled(() => isTaking || tryOut());
    /** @param {string[]} narrowing */
    const narrowing = ([id, text]) => {
      const box = make("input", { type: "checkbox", checked: qualifiers.has(id) });
      box.oninput = () => (box.checked ? qualifiers.add(id) : qualifiers.delete(id));
      return make("label", {}, box, " ", text);
    };
    this.filling.oninput = () => {
      drop("try");
      [standing, evidence].forEach((it) => it.replaceChildren());
      trySoon();
    };
    this.filling.onsubmit = async (event) => {
      event.preventDefault();
      isTaking = true;
      await attempt(this.trouble, async () => {
        // On a channel of its own, so that trying another form does not drop it.
        const filled = await read(`take ${this.number}`);
        if (!filled) return inputs.find((it) => it.ariaInvalid === "true")?.focus();
        this.search.value = "";
        this.find();
        this.back();
        await this.use.take(filled, replaced);
      });
      isTaking = false;
    };
    const take = make(
      "button",
      { className: "main" },
      replaced ? "Keep the change" : this.use.action,
    );
    this.filling.replaceChildren(
      make("p", { className: "blanks" }, ...sentence),
      ...[...hints, form.note ?? ""].map((it) => make("p", { className: "faint" }, ...words(it))),
      narrowings,
      make(
        "div",
        { className: "controls" },
        take,
        button("Back", () => this.back()),
      ),
      standing,
      evidence,
    );
    [this.finding.hidden, this.filling.hidden] = [true, false];
    (inputs[0] ?? take).focus();
    tryOut();
  }
}

/**
 * @param {Form} form
 * @param {number} at
 */
function blank({ blanks, values, words }, at) {
  const { choices, is_number } = blanks[at];
  const ariaLabel = `${words[at].trim()} …`.trim() + ` (blank ${at + 1})`;
  if (!choices) {
    const [value, isShort] = [values[at] ?? "", is_number || blanks[at].hint?.startsWith("all")];
    return make("input", {
      ariaLabel,
      value,
      size: is_number ? 3 : isShort ? 8 : 22,
      inputMode: is_number ? "numeric" : "text",
      autocapitalize: "off",
    });
  }
  const select = make(
    "select",
    { ariaLabel },
    ...choices.map((it) => option(it || "(nothing more)", it)),
  );
  if (values[at] === null) select.prepend(option("choose…", UNCHOSEN));
  select.value = values[at] ?? UNCHOSEN;
  return select;
}
