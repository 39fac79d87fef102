// Long jobs: their progress, stopping them, and showing and saving their reports.

import { find, make, view } from "../../report/pages/viewer.js";
import { ask, attempt, drop } from "./asking.js";
import { download, slug } from "./files.js";
import { alarm, button, on } from "./parts.js";

/** Shows how far one job at a time has come, or why it failed. */
export class Runner {
  status = make("div", { className: "working", hidden: true });
  refusal = alarm();

  /**
   * @param {string} channel
   * @param {HTMLElement} box
   */
  constructor(channel, box) {
    this.channel = channel;
    box.append(this.status, this.refusal);
  }

  /**
   * @param {string} text
   * @param {HTMLElement[]} more
   * @returns {void}
   */
  say(text, ...more) {
    this.status.replaceChildren(make("span", { role: "status" }, text), ...more);
    this.status.hidden = !text;
  }

  /**
   * @param {string} [text] to say
   * @returns {void}
   */
  stop(text = "") {
    drop(this.channel);
    this.refusal.hidden = true;
    this.say(text);
  }

  /**
   * @param {string} doing such as "Replaying"
   * @param {string} job
   * @param {unknown} request
   * @returns {Promise<any>} nothing if it failed or was stopped
   */
  async run(doing, job, request) {
    const [bar, clock] = [
      make("progress", { max: 100, ariaLabel: doing }),
      make("span", { className: "faint" }),
    ];
    const began = Date.now();
    const timer = setInterval(
      () => (clock.textContent = `${Math.round((Date.now() - began) / 1000)} s`),
      1000,
    );
    this.say(
      `${doing}…`,
      bar,
      button("Stop", () => this.stop("Stopped.")),
      clock,
    );
    let answer;
    await attempt(this.refusal, async () => {
      answer = await ask(job, request, {
        channel: this.channel,
        onPercent: (it) => (bar.value = it),
      });
    });
    clearInterval(timer);
    if (bar.isConnected) this.say("");
    return answer;
  }
}

/** A job whose answer is a page. It is greyed as soon as it is no longer of what is on the screen. */
export class Report {
  /** Is given what a button in the report stands for.
   * @type {(deed: any) => unknown} */
  onAct = () => {};
  heading = make("div", { className: "controls" });
  body = make("div", {});
  /** The request that the report is of. */
  asked = "";

  /**
   * @param {string} channel
   * @param {HTMLElement} box
   * @param {() => object} request as it would be now
   */
  constructor(channel, box, request) {
    this.runner = new Runner(channel, box);
    this.request = request;
    box.append(this.heading, this.body);
    this.body.onclick = ({ target }) => {
      const deed = target instanceof HTMLElement && target.dataset.act;
      if (deed) this.onAct(JSON.parse(deed));
    };
    on(["opened", "changed", "tab"], () => this.outdate());
  }

  /** @returns {void} */
  clear() {
    this.runner.stop();
    this.asked = "";
    [this.heading, this.body].forEach((it) => it.replaceChildren());
  }

  /** @param {boolean} isStale */
  grey(isStale) {
    for (const it of [this.heading, this.body])
      it.classList.toggle("outdated", (it.inert = isStale));
  }

  /** @returns {void} */
  outdate() {
    if (!this.asked || this.asked === JSON.stringify(this.request())) return;
    this.asked = "";
    this.runner.stop(this.body.hasChildNodes() ? "Out of date: run it again." : "");
    this.grey(true);
  }

  /**
   * @param {string} doing
   * @param {string} job
   * @param {unknown} [request] if not the usual one
   * @returns {Promise<boolean>} whether a report is shown
   */
  async run(doing, job, request = this.request()) {
    this.asked = JSON.stringify(this.request());
    this.grey(true);
    /** @type {{page: string, csv?: string} | undefined} */
    const answer = await this.runner.run(doing, job, request);
    if (!this.runner.refusal.hidden)
      [this.heading, this.body].forEach((it) => it.replaceChildren());
    if (!answer) return false;
    const { page, csv } = answer;
    // Rust has escaped all that came from the user.
    const report = new DOMParser().parseFromString(page, "text/html");
    const name = slug(report.title);
    this.heading.replaceChildren(
      make("h2", {}, report.title),
      button("Save the report", () => download(`${name}.html`, page)),
      csv ? button("Save as a table", () => download(`${name}.csv`, csv)) : "",
    );
    find(report, "h1").remove();
    this.body.replaceChildren(...find(report, "main").childNodes);
    this.grey(false);
    if (this.body.querySelector(".gallery")) view(find(this.body, ".gallery"), this.body);
    return true;
  }
}
