// The main paths in Firefox, which Playwright cannot drive as it is shipped.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { ONE_FILE, host } from "./support.js";

const executablePath =
  process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();

for (const [name, address] of [
  ["the folder", host],
  ["the single file", () => ONE_FILE],
]) {
  test(`${name} plays, edits, glosses, corrects and keeps its work`, async (t) => {
    const browser = await puppeteer.launch({ browser: "firefox", executablePath });
    t.after(() => browser.close());
    const [page, faults] = [await browser.newPage(), []];
    page.on("pageerror", (it) => faults.push(it.message));
    page.setDefaultTimeout(90_000);
    const shows = (selector, text) => page.waitForSelector(`${selector}::-p-text(${text})`);
    const press = (selector, text) =>
      page.locator(text ? `${selector}::-p-text(${text})` : selector).click();
    await page.goto(`${await address(t)}#game=oware&moves=F`);
    await press("#asks button", "f");
    await shows("#play h2", "2. North plays f");
    await page.focus("#rules");
    await page.$eval("#rules", (it) => it.setSelectionRange(it.value.length, it.value.length));
    await page.keyboard.type("\n# mine\nrul");
    await press("#completions li", "rule");
    await shows("#summary", "do not load");
    for (let letters = 0; letters < 4; letters++) await page.keyboard.press("Backspace");
    await shows("#summary", "random games");

    await press("#tab-verify");
    await page.type("#verify [name=text]", "The hand travels counterclockwise like a zork.");
    await press("#check");
    await press("#glossing .offers button", "Sowing is anticlockwise");
    await press("button", "Keep this meaning");
    await shows("#conclusion p", "1 holds");

    await press("#tab-replay");
    await press("#replay button", "Try an example");
    await press("#replay .act");
    await shows("#replay strong", "✓");
    await press("#tab-catalogue");
    await page.waitForSelector("#cards .board");

    await page.reload();
    await shows("#colours span", "# mine");
    assert.match(await page.$eval("[name=claims]", (it) => it.value), /anticlockwise/);
    assert.deepEqual(faults, []);
  });
}
