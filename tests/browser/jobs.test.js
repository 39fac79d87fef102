// The static page: accounts, records, the catalogue, new games and self-play.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  HOSTILE,
  ONE_FILE,
  assertUsable,
  button,
  counts,
  folder,
  give,
  pick,
  saved,
  shows,
  sow,
  tabTo,
  visit,
  workbench,
} from "./support.js";

const ACCOUNT = `Each hole holds five seeds. La main va vers la droite. ${HOSTILE} zork.`;
const SLIPPED = "1. F f 2. F e 3. B c 4. D a+2";
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const sentence = (page, text) => page.locator("#source [role=button]", { hasText: text });

async function check(page, text = ACCOUNT) {
  await page.click("#tab-verify");
  await page.fill("#verify [name=text]", text);
  await page.click("#check");
  await shows(page, "#conclusion", "sentences");
}

async function replay(page, text) {
  await page.click("#tab-replay");
  await page.fill("#replay [name=text]", text);
  await button(page, "Replay").click();
}

test("a meaning goes to its own sentence, though the next is picked at once", async (t) => {
  const page = await workbench(t);
  await check(page);
  await sentence(page, "La main").click();
  await page.locator("#glossing [type=search]").fill("direction of sowing");
  await page.locator("#glossing .topics button", { hasText: /^Sowing is/ }).click();
  await page.locator("#glossing .blanks select").selectOption("anticlockwise");
  await page.evaluate(() => {
    document.querySelector("#glossing button.main").click();
    document.querySelector("#next").click();
  });
  await page.waitForFunction(() => document.querySelector("[name=claims]").value);
  assert.match(await page.inputValue("[name=claims]"), /claim "La main[^"]*"\s+means "Sowing is/);
});

test("an account is glossed with no code, and the command agrees with the files saved", async (t) => {
  const page = await workbench(t);
  await check(page);
  await shows(page, "#verdict", "contradicted");
  await page.locator("#grounds .board").waitFor();
  await assertUsable(page);
  await button(page, "Change").click();
  await page.locator("#glossing .blanks input").fill("four");
  await shows(page, "#glossing [role=status]", "holds");
  await page.locator("#glossing .evidence .board").waitFor();
  await assertUsable(page);
  await button(page, "Keep the change").click();

  await sentence(page, "La main").click();
  await page.locator("#glossing [type=search]").fill("direction of sowing");
  await page.locator("#glossing .topics button", { hasText: /^Sowing is/ }).click();
  await page.locator("#glossing .blanks select").selectOption("anticlockwise");
  await button(page, "Keep this meaning").click();
  await sentence(page, "zork").click();
  await button(page, "Set it aside…").click();
  await page.keyboard.type("A scribble.");
  await page.keyboard.press("Enter");
  await shows(page, "#conclusion", /2 holds, \d background\./);
  await page.click("#glosses summary");
  await page.fill("#glosser", "A. Reader");
  await page.fill("#citation", "Notes, p. 3");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => document.querySelector("[name=claims]").value.includes("p. 3"));

  const [claims, at] = [await saved(page, "Download the glosses"), folder(t)];
  writeFileSync(at("it.txt"), (await saved(page, "Download the text")).text);
  writeFileSync(at("it.claims"), claims.text);
  const verified = sow("verify", "uril", at("it.txt"), "--no-questions");
  assert.equal(verified.status, 0, verified.stdout + verified.stderr);
  assert.match(verified.stdout, /Glossed by: +A\. Reader/);
  await page.click("#questions");
  await shows(page, "#openings", "leaves open");
  assert.match((await saved(page, "Save the report")).text, /Notes, p\. 3[^]*leaves open/);

  await pick(page, /^toguz-kumalak$/);
  await shows(page, "#conclusion", "contradicts");
  await give(
    page,
    "Open glosses…",
    "other.claims",
    'claim "La main va vers la droite."\n  background',
  );
  await shows(page, "#verify .shelf", "earlier glosses");
  assert.equal(await page.evaluate(() => window.hit), undefined);
});

test("an account alone gives the nearest games and a draft to play", async (t) => {
  const page = await workbench(t);
  await page.click("#tab-verify");
  await give(
    page,
    "Open an account…",
    "steppe.txt",
    Buffer.from("\ufeffEach row has 9 pits. Each pit starts with 9 seeds.", "utf16le"),
  );
  await shows(page, "#verify .shelf", "steppe.txt");
  await page.click("#match");
  await shows(page, "#nearest li", "Toguz");
  await assertUsable(page);
  assert.match((await saved(page, "Save the report")).text, /nearest to steppe/);
  await button(page, "Check against this").click();
  await shows(page, "#conclusion", "2 holds");
  await page.click("#draft");
  await shows(page, "#colours", 'game "steppe"');
  await shows(page, "#board [data-pit=I] .count", "9");
});

test("a record is identified, obeyed, corrected, and outlasts a change of game", async (t) => {
  const page = await workbench(t);
  await replay(page, "76(10) 98 66 87(4)");
  await shows(page, "#replay .candidates", "Toguz");
  await assertUsable(page);
  await button(page, "Replay as this").click();
  await shows(page, "#replay .finding", "agrees with Toguz");

  await pick(page, /^kalah$/);
  await replay(page, `[Variant "Oware"]\n${SLIPPED}`);
  await shows(page, "#replay .finding", "disagrees with Oware");
  await assertUsable(page);
  await button(page, "Correct it").click();
  await shows(page, "#replay .finding", "(corrected): agrees with Oware");
  await page.keyboard.press("End");
  await shows(page, "#replay .story", "8. North plays a");
  assert.match((await saved(page, "Save the report")).text, /class="gallery"/);
  await pick(page, /^bao$/);
  assert.match(await page.inputValue("#replay [name=text]"), /2\. B e/);
  await page.selectOption("#replay .shelf select", { label: "My record" });
  assert.match(await page.inputValue("#replay [name=text]"), /2\. F e/);

  await pick(page, /^kalah$/);
  await replay(page, '[FEN "1-0-0-0-0-1-1-0-0-0-0-1-22-22-S"]\nA+1');
  await button(page, "Replay with it").click();
  await shows(page, "#replay .finding", "agrees with Kalah (empty_capture=true)");
  await button(page, "Remove").click();
  await replay(page, "move,capturd seeds\nC,0\nF,7");
  await shows(page, "#replay .finding.unsure", "capturd");
});

test("the catalogue is browsed by name, place and trait, and two games are compared", async (t) => {
  const page = await workbench(t);
  await page.click("#tab-catalogue");
  await page.fill("#words", "awalé");
  await page.locator("#cards > :first-child:has-text('Oware') .board").waitFor();
  await page.fill("#words", "");
  await page.fill("#place", "kazakh");
  await page.click("#by-trait summary");
  await page.locator("#by-trait [type=search]").fill("Each pit starts with 9 seeds.");
  await page.locator("#by-trait .offers button").first().click();
  await button(page, "Show games with this").click();
  await shows(page, "#having", "9 seeds");
  await button(page, "Compare Toguz Kumalak").click();
  await shows(page, "#comparing tr", /Each pit starts with 9 seeds.*no.*yes/);
  await assertUsable(page);
  assert.match((await saved(page, "Save as a table")).text, /^trait,topic,says,Uril,Toguz/);
  await button(page, "Play Toguz Kumalak").click();
  await shows(page, "#board [data-pit=I] .count", "9");
});

test("self-play takes an option as it is typed, names its position, and can be stopped", async (t) => {
  const page = await workbench(t, "#game=kalah&moves=C");
  await page.click("#tab-simulate");
  await page.fill("[name=games]", "1,000");
  await page.click("#options summary");
  await page.getByLabel("seeds", { exact: true }).pressSequentially("0");
  await page.getByLabel("seeds", { exact: true }).fill("3");
  await button(page, "Simulate").click();
  await shows(page, "#simulate .result", "Kalah (seeds=3): 1000 games");
  await page.locator("#summary.agrees").waitFor({ state: "attached" });
  assert.equal(await page.locator("#simulate .outdated").count(), 0);
  await button(page, "Use the text's 4").click();
  await shows(page, "#simulate", "Out of date");

  await page.fill("[name=sweep]", "empty_capture = true, false");
  await page.check("[name=from_board]");
  await button(page, "Simulate").click();
  await shows(page, "#simulate h2", "North wins");
  await assertUsable(page);
  assert.match((await saved(page, "Save the report")).text, /from 4-4-0-5-5-5-4-4-4-4-4-4-1-0-S/);
  await page.fill("[name=games]", "500,000,000");
  await button(page, "Simulate").click();
  await page.waitForFunction(() => document.querySelector("#simulate progress")?.position >= 0);
  await button(page, "Stop").click();
  await shows(page, "#simulate", "Stopped.");
});

test("all the work goes out as one file, and coming in replaces nothing", async (t) => {
  const [page, other] = [await workbench(t), await workbench(t)];
  await page.fill("#rules", `${await page.inputValue("#rules")}# here`);
  await other.fill("#rules", `${await other.inputValue("#rules")}# there`);
  await check(page);
  await button(page, "It states no rule").click();
  await shows(page, "#verdict", "background");
  await replay(page, SLIPPED);
  await page.click("#work summary");
  const { text } = await saved(page, "Export it all");

  await other.click("#work summary");
  await give(other, "Import…", "work.json", text.replace('"moves": []', '"moves": 3'));
  await shows(other, "#notice", "damaged");
  for (const added of ["games: 1; accounts: 1; records: 1", "games: 0; accounts: 0; records: 0"]) {
    await give(other, "Import…", "work.json", text);
    await shows(other, "#imported", added);
  }
  await assertUsable(other);
  assert.match(await other.inputValue("#rules"), /# there$/);
  assert.match(await other.inputValue("[name=claims]"), /background/);
  assert.equal(await other.inputValue("#replay [name=text]"), SLIPPED);
  await pick(other, "imported");
  await shows(other, "#colours", "# here");
});

/** The product's three jobs, done through `press`. */
async function threeJobs(page, press, toTab) {
  const type = async (field, text) => {
    await press(field, "");
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText(text);
  };
  await toTab("design");
  await type(page.locator("#title"), "Threes");
  await press(page.locator("#picked li", { hasText: "starts with" }).getByText("Change"));
  await type(page.locator("#picking .blanks input"), "3");
  await press(button(page, "Keep the change"));
  await shows(page, "#sketch [data-pit=A] .count", "3");
  await press(page.locator("#make"));
  await press(page.locator("#board [data-pit=F][role=button]"));
  await shows(page, "#play h2", "1. South plays F");
  assert.equal(await counts(page.locator("#play"), "F a"), "0 4");

  await toTab("verify");
  await type(
    page.locator("#verify [name=text]"),
    "Each hole holds three seeds. The hand travels counterclockwise like a zork.",
  );
  await press(page.locator("#check"));
  await press(page.locator("#glossing .offers button", { hasText: "Sowing is anticlockwise" }));
  await press(button(page, "Keep this meaning"));
  await shows(page, "#conclusion", "obeys every rule");

  await toTab("replay");
  await type(page.locator("#replay [name=text]"), "F f F a");
  await press(button(page, "Replay"));
  await press(button(page, "Correct it"));
  await shows(page, "#replay .finding", /: agrees with Threes/);
}

test("the single file does the three jobs on a phone with no network, the board first", async (t) => {
  const page = await visit(t, ONE_FILE, { ...PHONE, offline: true });
  await shows(page, "#asks", "Which move?");
  const { y, height } = await page.locator("#asks").boundingBox();
  assert.ok(y + height < PHONE.viewport.height);
  await threeJobs(
    page,
    (it) => it.tap(),
    (name) => page.tap(`#tab-${name}`),
  );
  await page.reload();
  await shows(page, "#games", "Threes");
});

test("the three jobs are done by keyboard", async (t) => {
  const page = await workbench(t);
  await threeJobs(
    page,
    (it, key) => tabTo(page, it, key),
    async (name) => {
      await tabTo(page, page.locator("[role=tab][aria-selected=true]"), "Home");
      while (!(await page.isVisible(`#${name}`))) await page.keyboard.press("ArrowRight");
      await assertUsable(page);
    },
  );
});
