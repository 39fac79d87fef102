// Links that carry a game: `#game=oware` or `#rules=…`, then any `set`, `position` and `moves`.

import { ask, attempt } from "./asking.js";
import * as drafts from "./drafts.js";
import { draft, open } from "./keeping.js";
import { control, on, part } from "./parts.js";

/** A short link must not unpack to more than a ruleset may hold. */
const LONGEST = 1 << 20;

/** @param {string} text */
async function packed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
async function unpacked(text) {
  let size = 0;
  const bounded = new TransformStream({
    transform: (chunk, out) =>
      (size += chunk.length) > LONGEST ? out.error() : out.enqueue(chunk),
  });
  try {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const stream = new Blob([Uint8Array.from(binary, (it) => it.charCodeAt(0))]).stream();
    const whole = stream.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
    return await new Response(whole).text();
  } catch (cause) {
    throw new Error("The rules in this link cannot be read. It may have been cut short.", {
      cause,
    });
  }
}

async function link() {
  const { id, name, rules, options, line } = draft;
  const isBuiltIn = id.startsWith("game:") && !drafts.isEdited(draft);
  const parts = new URLSearchParams(isBuiltIn ? { game: name } : { rules: await packed(rules) });
  Object.entries(options).forEach((it) => parts.append("set", it.join("=")));
  if (line.start) parts.set("position", line.start);
  if (line.plies) parts.set("moves", line.moves.slice(0, line.plies).join(" "));
  const address = new URL(location.href);
  // The query may hold the server's token. These signs are safe in a link, and easier to read in print.
  address.search = "";
  address.hash = parts.toString().replace(/%3[AD]/g, decodeURIComponent);
  return address;
}

/**
 * Opens it as a copy, which is kept only once it is changed.
 * @param {string} hash
 * @returns {Promise<boolean>} whether it is a link
 */
export async function openLink(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  const [game, text] = [parts.get("game"), parts.get("rules")];
  if (game === null && text === null) return false;
  const rules = text === null ? (await ask("game", game)).rules : await unpacked(text);
  const settings = parts.getAll("set").map((it) => [it.split("=")[0], it.split("=")[1] ?? ""]);
  const options = Object.fromEntries(settings);
  /** @type {{options: {name: string}[] | null}} */
  const loaded = await ask("load", { rules }, { channel: "link" });
  const stray = settings.find(([name]) => loaded.options?.every((it) => it.name !== name));
  if (stray) throw new Error(`This link sets ${stray[0]}, which is no option of its game.`);
  const moves = parts.get("moves")?.match(/\S+/g) ?? [];
  const line = { start: parts.get("position") ?? "", moves, plies: moves.length };
  open({
    ...drafts.copy(`${drafts.title(rules) || "A game"} (from a link)`, rules),
    options,
    line,
  });
  return true;
}

part("#link").onclick = () =>
  attempt(part("#trouble"), async () => {
    const [address, field] = [await link(), control("#linked input")];
    const isLocal = ["", "localhost", "127.0.0.1"].includes(address.hostname);
    part("#linked").hidden = false;
    field.value = address.href;
    field.select();
    const copying = navigator.clipboard?.writeText(address.href).then(() => "Copied. ");
    part("#linked p").textContent =
      ((await copying?.catch(() => "")) ?? "") +
      (isLocal
        ? "This page is on your computer. To cite the game, put the part from # on after the address of a published copy."
        : "Whoever opens it can play on from here, under these rules.");
  });
on(["opened", "stored"], () => (part("#linked").hidden = true));
