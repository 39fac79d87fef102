// The page as a static host or a disk gives it, whose jobs are done by web workers.

/* global CORE, IS_ONE_FILE, WORKER */

import { begin, connect } from "../workbench/web/main.js";
import { part } from "../workbench/web/parts.js";

/** Workers that are kept, with what they have loaded, for the next jobs. */
const SPARE = 3;
const script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
/** @type {Worker[]} */
const idle = [];

async function compile() {
  const response = await fetch(CORE);
  if (!response.ok) throw new Error(`its core gave ${response.status}`);
  const unpacked = IS_ONE_FILE && response.body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await (unpacked ? new Response(unpacked) : response).arrayBuffer());
}

const compiled = compile().catch((cause) => {
  const advice = "It needs a browser of 2024 or later. From a disk, open sow.html.";
  throw new Error(`The workbench cannot start (${cause.message}). ${advice}`, { cause });
});

/** @type {import("../workbench/web/asking.js").Reach} */
async function reach(job, body, signal, hear) {
  const [module, request] = await Promise.all([compiled, body?.arrayBuffer()]);
  if (signal.aborted) return;
  const worker = idle.pop() ?? new Worker(script);
  const isSound = await new Promise((resolve) => {
    // A worker that is busy cannot be spoken to, and one that has failed cannot be trusted.
    signal.onabort = () => resolve(false);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve(false);
    };
    worker.onmessage = ({ data }) => {
      const line = JSON.parse(data);
      hear(line);
      if (line.percent === undefined) resolve(true);
    };
    worker.postMessage({ module, job, request });
  });
  if (isSound && idle.length < SPARE) idle.push(worker);
  else worker.terminate();
}

part("#take-away").hidden = IS_ONE_FILE;
connect(reach);
begin();
