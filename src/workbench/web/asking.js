// Asks for work. All rules are run in Rust, by a server or by a web worker.

import { make, words } from "../../report/pages/viewer.js";

/**
 * @typedef {{severity: string, message: string, help: string | null, file: string | null,
 *   line: number | null, column: number | null, length: number | null}} Problem
 * @typedef {{percent?: number, answer?: any, problems?: Problem[]}} Line of a job's output
 * @typedef {(job: string, request: Blob | null, signal: AbortSignal, hear: (line: Line) => void)
 *   => Promise<void>} Reach does a job, or stops it at the signal
 */

/** The reasons why a job was not done. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0].message);
    this.problems = problems;
  }
}

/** It was stopped, or a newer request has taken its place. */
export class Dropped extends Error {}

/** @type {Map<string, AbortController>} */
const waiting = new Map();
/** @type {{reach: Reach, largest: number}} */
export const core = { reach: async () => {}, largest: Infinity };

/**
 * Gives up a request, which also stops its work.
 * @param {string} channel
 * @returns {void}
 */
export function drop(channel) {
  waiting.get(channel)?.abort();
}

/**
 * Only the latest request on a channel is answered.
 * @param {string} job
 * @param {unknown} [request] a file, or anything for JSON
 * @param {{channel?: string, onPercent?: (percent: number) => void}} [how]
 * @returns {Promise<any>}
 */
export async function ask(job, request, { channel = job, onPercent } = {}) {
  const body = request instanceof Blob ? request : new Blob([JSON.stringify(request ?? null)]);
  if (body.size > core.largest) {
    throw new Error(`This is over the workbench's limit of ${core.largest >> 20} MB.`);
  }
  const control = new AbortController();
  drop(channel);
  waiting.set(channel, control);
  /** @type {Line} */
  let last = {};
  /** @param {Line} line */
  const hear = (line) => (line.percent === undefined ? (last = line) : onPercent?.(line.percent));
  try {
    await core.reach(job, request === undefined ? null : body, control.signal, hear);
  } catch (error) {
    if (!control.signal.aborted) throw error;
  }
  if (control.signal.aborted) throw new Dropped();
  waiting.delete(channel);
  if (last.problems) throw new Refusal(last.problems);
  if (!("answer" in last)) throw new Error("The work broke off, perhaps for want of memory.");
  return last.answer;
}

/**
 * @param {Problem} problem
 * @returns {(Node | string)[]}
 */
export function told({ message, help }) {
  const below = help ? [make("p", { className: "faint lines" }, ...words(help))] : [];
  return [...words(message), ...below];
}

/**
 * A problem with its file and line.
 * @param {Problem} it
 * @returns {HTMLElement}
 */
export function placed(it) {
  return make("div", {}, it.line ? `Line ${it.line} of ${it.file}: ` : "", ...told(it));
}

/**
 * Does some work, and shows in a box why it failed, if it does.
 * @param {HTMLElement} box
 * @param {() => unknown} work
 * @returns {Promise<void>}
 */
export async function attempt(box, work) {
  box.hidden = true;
  try {
    await work();
  } catch (error) {
    if (error instanceof Dropped) return;
    const reason = error instanceof Error ? error.message : String(error);
    box.replaceChildren(...(error instanceof Refusal ? error.problems.map(placed) : [reason]));
    box.hidden = false;
  }
}
