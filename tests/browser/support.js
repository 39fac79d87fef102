import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const program = process.env.SOW ?? join(root, "target/debug/sow");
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
  const stop = () => (child.kill(), ended);
  t.after(stop);
  const { url } = JSON.parse(await once(child.stdout, "data"));
  return { url, port: new URL(url).port, stop };
}

/** A page on which a script's error, or a request to anywhere else, fails the test. */
export async function visit(t, url, settings = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...settings });
  const faults = [];
  context.on("weberror", (it) => faults.push(it.error().message));
  context.on(
    "request",
    (it) =>
      it.url().startsWith(url.split("?")[0]) ||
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

/** The counts on the board, by the names of the pits. */
export async function counts(page, names) {
  const count = (name) => page.locator(`.board [data-pit="${name}"] .count`).textContent();
  return (await Promise.all(names.split(" ").map(count))).join(" ");
}

/** In light and dark, wide and narrow: no sideways scroll, and nothing that axe can find. */
export async function assertUsable(page) {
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
}
