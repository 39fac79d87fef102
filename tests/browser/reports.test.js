import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTILE, assertUsable, counts, folder, shows, sow, visit } from "./support.js";

function report(t, files, ...words) {
  const at = folder(t);
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
  sow(...words.map((it) => (it in files ? at(it) : it)), "--html", at("page.html"));
  return visit(t, pathToFileURL(at("page.html")).href, { offline: true });
}

test("a game is stepped through by keys, buttons, its list of moves and its plot", async (t) => {
  const page = await report(
    t,
    { "g.ogn": '[South "Player one"]\n1. F f 2. B e 3. B c 4. D a+2 {at last}' },
    "replay",
    "--rules",
    "uril",
    "g.ogn",
  );
  assert.equal(await counts(page, "F a d e"), "4 4 4 4");
  await page.keyboard.press("ArrowRight");
  assert.equal(await counts(page, "F a d e"), "0 5 5 4");
  await shows(page, ".story", "Sows 4 seeds from F anticlockwise, ending in d.");
  await page.keyboard.press("End");
  await shows(page, ".story", "North captures 2 seeds");
  await shows(page, ".board .tag", "−2");
  await shows(page, ".story", "The record says: “at last”");
  await shows(page, ".facts", "Player one");
  await page.getByText("← Back").click();
  await shows(page, ".story h2", "7. South plays D");
  await page.getByRole("button", { name: "2. f" }).click();
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".moves :focus").textContent(), "1. F");
  await page.locator(".plot").click();
  await shows(page, ".story h2", "4. North plays e");
  await assertUsable(page);
});

test("a relay is shown lap by lap", async (t) => {
  const page = await report(t, { "g.ogn": "A" }, "replay", "--rules", "tchuka-ruma", "g.ogn");
  await page.getByLabel("lap by lap").check();
  await page.keyboard.press("ArrowRight");
  await shows(page, ".story h2", "lap 1 of 2");
  assert.equal(await counts(page, "A B C D"), "0 3 3 2");
  await page.keyboard.press("ArrowRight");
  assert.equal(await counts(page, "A B C D"), "1 3 0 3");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await counts(page, "A B C D"), "0 3 3 2");
});

test("of several games, the page opens at the first disagreement", async (t) => {
  const files = { "good.ogn": "A a", "bad.ogn": `F f {${HOSTILE}} F e` };
  const page = await report(t, files, "replay", "--rules", "uril", "good.ogn", "bad.ogn");
  await shows(page, ".fault", "F is empty");
  await shows(page, ".fault pre", HOSTILE);
  assert.equal(await page.locator(".moves [aria-current]").textContent(), "✗ 3. F");
  await assertUsable(page);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(".fault").isVisible(), false);
  await page.locator("select").selectOption({ index: 0 });
  assert.equal(await page.locator(".moves button").count(), 3);
  assert.equal(await page.evaluate(() => window.hit), undefined);
});

test("each sentence of an account opens to its claim, its rule and its boards", async (t) => {
  // An account's tags are dropped, so these must come as text.
  const quoted = HOSTILE.replaceAll("<", "&lt;");
  const account = `Sowing is anticlockwise. Each hole holds five seeds. It is old ${quoted}.`;
  const page = await report(t, { "a.txt": account }, "verify", "uril", "a.txt");
  const sentences = page.locator(".account > li");
  assert.match(
    (await sentences.locator(".verdict").allTextContents()).join(),
    /^✓ holds,✗ contradicted,/,
  );
  assert.equal(await sentences.nth(1).locator(".board").isVisible(), true);
  await shows(sentences.nth(1), "pre", "start seeds per pit");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shows(sentences.first(), "pre", "sow anticlockwise, skip origin");
  await shows(page, ".sentence", "<b>bold</b>");
  await page.locator(".questions summary").first().click();
  assert.equal(await page.locator(".questions [open] .board").count(), 3);
  await assertUsable(page);
});

test("a simulation is plotted with the figures that its JSON gives", async (t) => {
  const words = ["simulate", "kalah", "--games", "500"];
  const { wins } = JSON.parse(sow(...words, "--json").stdout);
  const page = await report(t, {}, ...words);
  await shows(page, ".plot", `South wins: ${(wins[0] / 5).toFixed(1)}%`);
  assert.equal(await page.locator(".plot").count(), 3);
  await assertUsable(page);
  const swept = await report(t, {}, ...words, "--sweep", "seeds=3..5");
  assert.equal(await swept.locator(".plot").first().locator(".bar").count(), 3);
  await assertUsable(swept);
});
