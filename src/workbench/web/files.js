// Files that come into the page, and go out of it.

import { make } from "../../report/pages/viewer.js";
import { ask, attempt } from "./asking.js";
import { control, part } from "./parts.js";

/**
 * @param {string} name
 * @param {string} text
 * @returns {void}
 */
export function download(name, text) {
  // With a type of text, some browsers add .txt to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A title as the name of a file.
 * @param {string} title
 * @returns {string}
 */
export function slug(title) {
  const letters = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  return [...letters.join("-")].slice(0, 80).join("");
}

/**
 * Asks the user for a file.
 * @param {(file: File) => unknown} use
 * @returns {void}
 */
export function chooseFile(use) {
  const opener = control("#opener");
  opener.value = "";
  opener.onchange = () => attempt(part("#notice"), () => opener.files?.[0] && use(opener.files[0]));
  opener.click();
}

/**
 * The same for text, which Rust decodes so that it reads as it would on the command line.
 * @param {(name: string, text: string) => unknown} use
 * @returns {void}
 */
export function chooseText(use) {
  chooseFile(async (file) => use(file.name, await ask("decode", file)));
}
