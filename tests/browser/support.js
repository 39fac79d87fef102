import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.SOW ?? join(root, "target/debug/sow");
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking"],
});
after(() => browser.close());

export const HOSTILE = "</script><img src=x onerror='window.hit=1'><b>bold</b>";
export const read = (path) => readFileSync(path, "utf8");

export function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "sow-"));
  t.after(() => rmSync(path, { recursive: true }));
  return (name) => join(path, name);
}

export const sow = (...words) => spawnSync(program, words, { cwd: root, encoding: "utf8" });

export async function serve(t, ...words) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(program, ["serve", "--json", ...port, ...words], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), ended);
  t.after(stop);
  const { url } = JSON.parse(await once(child.stdout, "data"));
  return { url, port: new URL(url).port, stop, child };
}

export const ONE_FILE = pathToFileURL(join(root, "target/page/sow.html")).href;

/** The built folder on a host that knows nothing of it, below its root as on GitHub Pages. */
export async function host(t) {
  const server = createServer((request, response) => {
    const name = request.url.match(/^\/some\/where\/([\w.-]*)$/)?.[1];
    if (name === undefined) return response.writeHead(404).end();
    response.setHeader(
      "Content-Type",
      name.endsWith(".wasm") ? "application/octet-stream" : "text/html",
    );
    response.end(readFileSync(join(root, "target/page", name || "index.html")));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/some/where/`;
}

/** A page on which a script's error, or a request to anywhere else, fails the test. */
export async function visit(t, url, settings = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...settings });
  const faults = [];
  context.on("weberror", (it) => faults.push(it.error().message));
  context.on(
    "request",
    (it) =>
      it.url().startsWith(url.split(/[?#]/)[0]) ||
      /^(blob|data):/.test(it.url()) ||
      faults.push(it.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

export const shows = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor();

/** The static page, ready to play. */
export async function workbench(t, hash = "", settings = {}) {
  const page = await visit(t, (await host(t)) + hash, settings);
  await shows(page, "#play .standing", /./);
  return page;
}

export const button = (page, name) =>
  page.getByRole("button", { name, exact: true }).filter({ visible: true }).first();

/** Chooses from the Game menu, and waits for the rules. */
export async function pick(page, label) {
  const value = await page
    .locator("#games option", { hasText: label })
    .first()
    .getAttribute("value");
  await page.selectOption("#games", value);
  await page.waitForFunction((it) => decodeURIComponent(location.hash) === `#${it}`, value);
}

export async function play(page, moves) {
  for (const move of moves.split(" ")) {
    const before = await page.locator("#play .story").textContent();
    await page.locator("#asks button", { hasText: new RegExp(`^${move}$`) }).click();
    await page.waitForFunction(
      (it) => document.querySelector("#play .story").textContent !== it,
      before,
    );
  }
}

/** The name and text of the file that a button gives. */
export async function saved(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: read(await file.path()), path: await file.path() };
}

export async function give(page, label, name, content) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, label).click(),
  ]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

/** Presses Tab until the keyboard is on a thing, and then Enter. */
export async function tabTo(page, target, key = "Enter") {
  await target.waitFor();
  for (
    let presses = 0;
    !(await target.evaluate((it) => it === document.activeElement));
    presses++
  ) {
    assert.ok(presses < 150, `Tab does not reach ${target}`);
    await page.keyboard.press("Tab");
  }
  if (key) await page.keyboard.press(key);
}

/** The counts on the board, by the names of the pits. */
export async function counts(page, names) {
  const count = (name) => page.locator(`.board [data-pit="${name}"] .count`).textContent();
  return (await Promise.all(names.split(" ").map(count))).join(" ");
}

/** In light and dark, wide and narrow: no sideways scroll, and nothing that axe can find. */
export async function assertUsable(page) {
  const size = page.viewportSize();
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["light", 1280],
    ["dark", 340],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const found = await page.evaluate(async () => ({
      isDark: parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 100,
      overflow: document.documentElement.scrollWidth - innerWidth,
      violations: (
        await window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] })
      ).violations.map((it) => `${it.id}: ${it.nodes[0].html.slice(0, 120)}`),
    }));
    assert.deepEqual(found, { isDark: colorScheme === "dark", overflow: 0, violations: [] });
  }
  await page.setViewportSize(size);
}
