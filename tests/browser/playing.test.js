// The static page: the board, the editor, options and links.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOSTILE,
  assertUsable,
  button,
  counts,
  give,
  pick,
  play,
  read,
  root,
  saved,
  shows,
  sow,
  workbench,
} from "./support.js";

const RULES = 'game "Mine"\nboard 2 x 3\nstart 2 per pit\nsow anticlockwise\nuse stuck_loses\n';

async function mine(t, rules = RULES) {
  const page = await workbench(t);
  await give(page, "Open…", "mine.sow", rules);
  await shows(page, "#asks", /^Which move\?ABC$/);
  return page;
}

const moves = (page) => page.locator("#line button").allTextContents();

test("an edit shows its error, and then plays the same moves under the new rules", async (t) => {
  const page = await mine(t);
  await page.click("[data-pit=A]");
  await shows(page, "#play h2", "1. South plays A");
  assert.equal(await counts(page, "A B C a"), "0 3 3 2");
  await page.fill("#rules", RULES.replace("anticlockwise", "anticlokwise"));
  await shows(page, "#findings", "anticlockwise");
  assert.equal(await page.locator("#colours .error u").textContent(), "anticlokwise");
  await page.locator("#stale").waitFor();
  await assertUsable(page);
  await button(page, "Line 4").click();
  assert.equal(
    await page.evaluate(() => document.activeElement.selectionStart),
    RULES.indexOf("anti"),
  );
  await page.fill("#rules", RULES.replace("2 per", "3 per"));
  await shows(page, "[data-pit=a] .count", "4");
  assert.equal(await page.locator("#colours .keyword").first().textContent(), "game");
});

test("a catalogue game asks for its choices, and the computer answers", async (t) => {
  const page = await workbench(t, "", { reducedMotion: "no-preference" });
  await pick(page, /^bao$/);
  await page.waitForSelector("[data-pit=A6][role=button]");
  await page.selectOption("#north", "easy");
  await page.click("[data-pit=A6][role=button]");
  await button(page, "↻ clockwise").click();
  await shows(page, "#play h2", "2. North plays");
  await assertUsable(page);
  await page.click("#undo");
  await shows(page, "#play h2", "At the start");
  await page.click("#hint");
  await shows(page, "#play .standing", /would play A[67]:c?cw/);
  await page.click("#redo");
  await shows(page, "#play h2", "2. North plays");
  const record = await saved(page, "Download the record");
  assert.equal(JSON.parse(sow("replay", "--json", record.path).stdout).plies, 2);
});

test("a game that the rules no longer allow stops short, goes on, and can be had back", async (t) => {
  const page = await mine(t);
  await page.getByText("Set up a position").click();
  await page.fill("#position", "2-2-2-2-2-5-0-0-S");
  await page.keyboard.press("Enter");
  await shows(page, "[data-pit=c] .count", "5");
  await page.click("[data-pit=A]");
  await shows(page, "#play h2", "1. South plays A");
  await page.fill("#rules", `${RULES}rule ban: before moving\n  require origin is not A\n`);
  await shows(page, "#trouble", "Ply 1 cannot be played now");
  await page.selectOption("#north", "easy");
  await page.click("[data-pit=B][role=button]");
  await shows(page, "#play h2", "2. North plays");
  assert.equal(await page.locator("#trouble").isVisible(), false);

  await page.fill("#rules", RULES.replace("2 x 3", "2 x 4"));
  await shows(page, "#trouble", "no longer fits");
  assert.equal(await page.locator("#board .pit").count(), 8);
  await page.selectOption("#north", "person");
  await page.fill("#rules", RULES);
  await shows(page, "#play h2", "2. North plays");
  await page.click("#restart");
  await shows(page, "#play h2", "At the start");
  await page.click("#earlier");
  await shows(page, "#play h2", "2. North plays");
});

test("no other game's board stands in for rules that do not load", async (t) => {
  const page = await mine(t);
  await page.fill("#rules", "nonsense");
  await pick(page, /^bao$/);
  await page.getByText("Set up a position").click();
  await page.getByLabel("B1", { exact: true }).fill("3");
  await page.getByLabel("South's reserve").fill("19");
  await button(page, "Set up").click();
  await shows(page, "[data-pit=B1] .count", "3");
  assert.match(await page.inputValue("#position"), /south.reserve=19/);
  await pick(page, "mine.sow");
  await shows(page, "#stale", "once they load");
  assert.equal(await page.locator("#table").isVisible(), false);
});
test("two tabs keep one draft, and a move in one does not undo typing in the other", async (t) => {
  const page = await mine(t);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await shows(other, "#asks", "Which move?");
  await other.fill("#rules", `${RULES}# from the other\n`);
  await shows(page, "#colours", "from the other");
  // This tab hears of no change, as if each came a moment too late.
  await other.evaluate(() => (Storage.prototype.getItem = () => null));
  await page.fill("#rules", `${RULES}# typed\n`);
  await other.click("[data-pit=A]");
  await shows(page, "#play h2", "1. South plays A");
  assert.equal(await page.inputValue("#rules"), `${RULES}# typed\n`);
});

test("an opened file stays text, and each game is downloaded under its own name", async (t) => {
  const page = await workbench(t);
  const rules = read(`${root}/rulesets/uril.sow`).replace("Uril", HOSTILE);
  await give(page, "Open…", "<b>.sow", rules);
  await button(page, "In words").click();
  await shows(page, "#explain h2", HOSTILE);
  assert.equal((await saved(page, "Download")).text, rules);
  await button(page, "To edit").click();
  await page.fill("#rules", RULES.replace("Mine", "Çà & là"));
  assert.equal((await saved(page, "Download")).name, "çà-là.sow");
  assert.equal(await page.evaluate(() => window.hit), undefined);
});

test("a choice in mid-move shows the board as it stands, and a move is seen lap by lap", async (t) => {
  const page = await mine(
    t,
    `${RULES}rule pick: on landing\n  choose victim from opponent's row\n  capture victim\n`,
  );
  await page.click("[data-pit=B]");
  await shows(page, "#asks", "Which pit?");
  assert.equal(await counts(page, "A B C a"), "2 0 3 3");
  await pick(page, /^ayo$|^ayoayo$/);
  await shows(page, "#play h2", "At the start");
  await play(page, "A");
  const whole = await counts(page, "A B C D E F");
  while ((await page.getAttribute("#lap-back", "aria-disabled")) === "false")
    await page.click("#lap-back");
  await shows(page, "#play h2", /A: lap 1 of/);
  assert.equal(await counts(page, "A B C D E F"), "0 5 5 5 5 4");
  await button(page, "To the end of the move").click();
  assert.equal(await counts(page, "A B C D E F"), whole);
});

test("a double click makes one move, and the list of moves leads back", async (t) => {
  const page = await workbench(t, "#game=kalah");
  const { x, y } = await page.locator("#asks button").nth(2).boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await shows(page, "#play h2", "1. South plays C");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await play(page, "A a");
  assert.deepEqual(await moves(page), ["start", "1. C", "2. A", "3. a"]);
  await page.locator("#line [aria-current]").press("ArrowLeft");
  await shows(page, "#play h2", "2. South plays A");
  await button(page, "start").click();
  await shows(page, "#play h2", "At the start");
  assert.equal((await moves(page)).length, 4);
});

test("against the computer, an example is of one's own move, and an option does not stall it", async (t) => {
  const page = await workbench(t, "#game=kalah");
  await page.selectOption("#north", "easy");
  await page.click("#options summary");
  await play(page, "A");
  await page.getByLabel("empty_capture").selectOption("true");
  await shows(page, "#line", "2.");
  await shows(page, "#asks", "Which move?");
  await page.click("#example");
  await shows(page, "#colours", 'example "South plays A"');

  // With three pits there is no F, and the computer begins again.
  await page.selectOption("#north", "person");
  await page.click("#restart");
  await shows(page, "#play h2", "At the start");
  await play(page, "F");
  await page.selectOption("#south", "easy");
  await page.getByLabel("pits").fill("3");
  await shows(page, "#line", /1\. [ABC]/);
});

test("the page says which value of an option is in force", async (t) => {
  const page = await workbench(t);
  await page.click("#options summary");
  await page.getByLabel("seeds", { exact: true }).fill("5");
  await page.fill("#rules", (await page.inputValue("#rules")).replace("seeds = 4", "seeds = 3"));
  await shows(page, "#options summary", "seeds is 5, not the text's 3");
  await shows(page, "[data-pit=A] .count", "5");
  await button(page, "Use the text's 3").click();
  await shows(page, "[data-pit=A] .count", "3");
  await page.getByLabel("seeds", { exact: true }).fill("many");
  await shows(page, "#refused", "many");
});

test("browsing the Game menu keeps no copy", async (t) => {
  const page = await workbench(t);
  await page.focus("#games");
  for (const key of ["ArrowUp", "ArrowUp", "Home", "ArrowUp", "ArrowDown"])
    await page.keyboard.press(key);
  await shows(page, "#colours", "Achochodi");
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["sow/1/setting/game"]);
});

test("words are completed and explained at the cursor", async (t) => {
  const page = await mine(t);
  await page.focus("#rules");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("rule bonus: on lan");
  await shows(page, "#completions", "on landing in store");
  await assertUsable(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type("\n  capt");
  await shows(page, "#completions", /^capture/);
  await page.keyboard.press("Tab");
  assert.equal(await page.inputValue("#rules"), `${RULES}rule bonus: on landing\n  capture`);
  await shows(page, "#help", "store");
});

test("a link carries the rules, options and position, and harms nobody's work", async (t) => {
  const page = await workbench(t, "#game=awale&set=seeds=3&moves=A+a");
  assert.equal(await counts(page, "A B a"), "0 4 0");
  await page.fill("#rules", `${await page.inputValue("#rules")}\n# naïve`);
  await page.click("#link");
  await page.locator("#linked").waitFor();
  const link = await page.inputValue("#linked input");
  const other = await workbench(t, new URL(link).hash);
  assert.equal(await counts(other, "A B a"), "0 4 0");
  assert.match(await other.inputValue("#rules"), /# naïve$/);
  assert.deepEqual(await other.evaluate(() => Object.keys(localStorage)), []);
  await page.goto(link.slice(0, 300));
  await shows(page, "#notice", "cut short");
  await page.goto(link.replace(/#.*/, "#game=oware&set=sedes=3"));
  await shows(page, "#notice", "sedes");
});
