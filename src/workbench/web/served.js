// The page as `sow serve` gives it, whose jobs the server does.

import { ask } from "./asking.js";
import { lookAtDisk } from "./disk.js";
import { disk } from "./keeping.js";
import { begin, connect } from "./main.js";
import { announce, part, pause } from "./parts.js";

/** Milliseconds in which a server that is running begins to answer. */
const PATIENCE = 5000;
const BETWEEN_LOOKS = 2000;
const SILENCE = "The server does not answer, so this was not done.";
const offline = part("#offline");

/** @type {import("./asking.js").Reach} */
async function reach(job, body, signal, hear) {
  // What is sent to a suspended server would be done when it wakes.
  if (!offline.hidden && job !== "start") throw new Error(SILENCE);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), PATIENCE);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body };
  try {
    const either = AbortSignal.any([signal, late.signal]);
    const response = await fetch(`/api/${job}${location.search}`, { ...post, signal: either });
    clearTimeout(timer);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read; (read = await reader?.read()) && !read.done;) {
      const lines = read.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      lines.forEach((it) => hear(JSON.parse(it)));
    }
    if (rest) hear(JSON.parse(rest));
  } catch (cause) {
    if (!signal.aborted) offline.hidden = false;
    throw new Error(SILENCE, { cause });
  }
}

/** Also finds out whether the server has stopped or come back. */
async function look() {
  /** @type {import("./disk.js").Start | null} */
  const start = await ask("start").catch(() => null);
  if (!start) return null;
  const isBack = !offline.hidden;
  offline.hidden = true;
  await lookAtDisk(start);
  if (isBack) announce("changed");
  return start;
}

connect(reach);
const start = await look();
await begin(disk.id || (start?.game ? `game:${start.game}` : null), start?.options);
for (;;) await pause(BETWEEN_LOOKS).then(look);
