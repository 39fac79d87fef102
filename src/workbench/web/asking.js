// Requests to the server, where all rules are run.

import { find, make, words } from "../../report/pages/viewer.js";

/**
 * @typedef {{severity: string, message: string, help: string | null, file: string | null,
 *   line: number | null, column: number | null, length: number | null}} Problem
 */

/** The server's reasons for not doing what was asked. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0].message);
    this.problems = problems;
  }
}

/** The server is gone, or a newer request has taken this one's place. */
class NoAnswer extends Error {}

/** @type {Map<string, AbortController>} */
const waiting = new Map();
export const server = { largest: Infinity, onReturn: () => {} };

/**
 * Gives up a request, which also stops its work.
 * @param {string} name
 * @returns {void}
 */
export function drop(name) {
  waiting.get(name)?.abort();
}

/**
 * Only the latest request of each name is answered.
 * @param {string} name
 * @param {unknown} [request] a file, or anything for JSON; without it, nothing is posted
 * @returns {Promise<any>}
 */
export async function ask(name, request) {
  const body = request instanceof Blob ? request : new Blob([JSON.stringify(request ?? null)]);
  if (body.size > server.largest) {
    throw new Error(`This is over the workbench's limit of ${server.largest >> 20} MB.`);
  }
  const type = request instanceof Blob ? "application/octet-stream" : "application/json";
  const post =
    request === undefined ? {} : { method: "POST", headers: { "Content-Type": type }, body };
  const control = new AbortController();
  const line = request !== undefined && name === "file" ? "saving" : name;
  drop(line);
  waiting.set(line, control);
  const offline = find(document, "#offline");
  let response, answer;
  try {
    response = await fetch(`/api/${name}${location.search}`, { ...post, signal: control.signal });
    answer = await response.json();
  } catch {
    if (!control.signal.aborted) offline.hidden = false;
    throw new NoAnswer();
  }
  if (!offline.hidden) {
    offline.hidden = true;
    setTimeout(server.onReturn);
  }
  if (control.signal.aborted) throw new NoAnswer();
  if (!response.ok) throw new Refusal(answer.problems);
  return answer;
}

/**
 * @param {Problem} problem
 * @returns {(Node | string)[]}
 */
export function told(problem) {
  const help = problem.help
    ? [make("p", { className: "faint lines" }, ...words(problem.help))]
    : [];
  return [...words(problem.message[0].toUpperCase() + problem.message.slice(1)), ...help];
}

/**
 * Does some work, and shows in a box why it failed, if it does.
 * @param {HTMLElement} box
 * @param {() => Promise<unknown>} work
 * @returns {Promise<void>}
 */
export async function attempt(box, work) {
  box.hidden = true;
  try {
    await work();
  } catch (error) {
    if (error instanceof NoAnswer) return;
    /** @param {Problem} it */
    const placed = (it) =>
      make("div", {}, it.line ? `${it.file}, line ${it.line}: ` : "", ...told(it));
    const reason = error instanceof Error ? error.message : String(error);
    box.replaceChildren(...(error instanceof Refusal ? error.problems.map(placed) : [reason]));
    box.hidden = false;
  }
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {void}
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
