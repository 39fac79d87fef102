// What people cite must not depend on where it was worked out: WebAssembly has 32-bit words, and one thread.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { program, read, root } from "./support.js";

const bound = `${root}/target/portable/wasm32-unknown-unknown/page/bound`;
const core = runInThisContext(`${read(`${bound}/sow_wasm.js`)}; wasm_bindgen`);
const wasm = readFileSync(`${bound}/sow_wasm_bg.wasm`);
core.initSync({ module: new WebAssembly.Module(wasm) });

function assertSame(job, request) {
  const input = JSON.stringify(request);
  let answer;
  globalThis.postMessage = (line) => (answer = line);
  core.work(job, Buffer.from(input));
  const { stdout } = spawnSync(program, ["serve", `--job=${job}`], { input, maxBuffer: 1 << 28 });
  const [ours, theirs] = [answer, String(stdout).trim().split("\n").pop()];
  const from = Math.max(0, [...ours].findIndex((it, at) => it !== theirs[at]) - 100);
  assert.ok(ours.startsWith('{"answer"'), ours.slice(0, 300));
  assert.ok(
    ours === theirs,
    `${job}, ${request.file}:\n${ours.substr(from, 300)}\n${theirs.substr(from, 300)}`,
  );
}

const rules = (file) => ({ file, rules: read(`${root}/rulesets/${file}`) });
const text = read(`${root}/docs/examples/uril.txt`);

test("the catalogue is checked and simulated as the command does it", () => {
  const files = readdirSync(`${root}/rulesets`).filter((it) => it.endsWith(".sow"));
  for (const file of files.filter((_, at) => process.env.SOW_ALL_GAMES || at % 16 === 0)) {
    assertSame("check", rules(file));
    assertSame("simulate", { ...rules(file), games: "20", south: "random", north: "greedy" });
    assertSame("verify", { ...rules(file), text });
  }
});

test("so are open questions, drafts and records", () => {
  assertSame("verify", { ...rules("uril.sow"), text, questions: true });
  assertSame("draft", { text, title: "Uril" });
  assertSame("replay", {
    ...rules("oware.sow"),
    text: read(`${root}/docs/records/slip.csv`),
    under: "given",
  });
  assertSame("replay", { text: "76(10) 98 66 87(4)" });
  assertSame("simulate", {
    ...rules("kalah.sow"),
    games: "5000",
    south: "random",
    north: "random",
    seed: "18446744073709551615",
  });
});

test("the page is under 2 MB compressed", () => {
  const size = (file) => gzipSync(file, { level: 9 }).length;
  assert.ok(size(wasm) + size(read(`${root}/target/page/index.html`)) < 2e6);
});
