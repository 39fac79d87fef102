// The page as `sow serve` gives it: its file, and a server that stops.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { button, folder, pick, play, read, serve, shows, sow, visit } from "./support.js";

const RULES = 'game "Mine"\nboard 2 x 3\nstart 2 per pit\nsow anticlockwise\nuse stuck_loses\n';

async function bench(t, settings) {
  const file = folder(t)("mine.sow");
  writeFileSync(file, RULES);
  const server = await serve(t, file);
  const page = await visit(t, server.url, settings);
  await shows(page, "#asks", "Which move?");
  return { file, server, page, text: () => page.inputValue("#rules") };
}

test("a position is set up, played by keyboard, and made an example that holds", async (t) => {
  const { page, file } = await bench(t);
  await page.getByText("Set up a position").click();
  await page.getByLabel("c", { exact: true }).fill("5");
  await page.selectOption("#mover", "N");
  await button(page, "Set up").click();
  await shows(page, "#play .standing", "North to move");
  await page.locator("[data-pit=c]").press("Enter");
  await shows(page, "#play h2", "1. North plays c");
  assert.equal(await page.evaluate(() => document.activeElement.id), "board");
  await page.click("#example");
  await shows(page, "#summary", "1 example");
  await page.keyboard.press("Control+s");
  await shows(page, "#kept", /^Saved/);
  assert.match(read(file), /from 2-2-2-2-2-5-0-0-N\n {2}play c\n {2}expect 3-3-3-3-3-0-0-0-S\n/);
  assert.equal(sow("check", file).status, 0);
  await page.fill("#position", "1-2-3");
  await page.keyboard.press("Enter");
  await shows(page, "#trouble", "the board needs 9");
});

test("edits outlast a reload, a look at another game, and a stopped server", async (t) => {
  const { page, file, server, text } = await bench(t);
  await page.click("[data-pit=A]");
  await shows(page, "#play h2", "1. South");
  await page.fill("#rules", `${RULES}# one\n`);
  await page.click("#tab-verify");
  await page.fill("#verify [name=text]", "Two rows.");
  await page.reload();
  await page.click("#tab-play");
  await shows(page, "#play h2", "1. South");
  await pick(page, /^kalah/);
  await shows(page, "#colours", "Kalah");
  await pick(page, "mine.sow");
  assert.deepEqual(
    [await text(), await page.inputValue("#verify [name=text]")],
    [`${RULES}# one\n`, "Two rows."],
  );

  await server.stop();
  await page.fill("#rules", `${RULES}# two\n`);
  await page.click("#save");
  await page.locator("#offline").waitFor();
  await shows(page, "#kept", "Not saved");
  const restarted = await serve(t, file, "--port", server.port);
  await page.locator("#offline").waitFor({ state: "hidden" });
  await shows(page, "#unread-file", "open the whole address");
  await page.goto(restarted.url);
  await page.click("#save");
  await shows(page, "#kept", /^Saved/);
  assert.equal(read(file), `${RULES}# two\n`);
});

test("a file that changes on disk is followed, and in a conflict both versions are kept", async (t) => {
  const { page, file, text } = await bench(t);
  writeFileSync(file, `${RULES}# theirs 1\n`);
  await shows(page, "#colours", "theirs 1");

  await page.fill("#rules", `${RULES}# mine 1\n`);
  writeFileSync(file, `${RULES}# theirs 2\n`);
  await page.click("#save");
  await page.locator("#conflict").waitFor();
  assert.deepEqual([read(file), await text()], [`${RULES}# theirs 2\n`, `${RULES}# mine 1\n`]);
  await page.click("#take-edits");
  await shows(page, "#kept", /^Saved/);
  assert.equal(read(file), `${RULES}# mine 1\n`);

  await page.fill("#rules", `${RULES}# mine 2\n`);
  writeFileSync(file, `${RULES}# theirs 3\n`);
  await page.reload();
  await page.click("#take-file");
  assert.equal(await text(), `${RULES}# theirs 3\n`);
  for (const [label, kept] of [
    ["from disk", "theirs 2"],
    ["my edits", "mine 2"],
  ]) {
    await pick(page, label);
    await shows(page, "#colours", kept);
  }
});

test("each text that was saved here outlasts every later change on disk", async (t) => {
  const { page, file } = await bench(t);
  await page.fill("#rules", `${RULES}# mine\n`);
  await page.click("#save");
  await shows(page, "#kept", /^Saved/);
  for (const mark of ["# theirs 1", "# theirs 2"]) {
    writeFileSync(file, `${RULES}${mark}\n`);
    await shows(page, "#colours", mark);
  }
  await pick(page, "as last saved here");
  await shows(page, "#colours", "# mine");
});

test("a browser that cannot store the edits says so", async (t) => {
  const { page } = await bench(t);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await page.fill("#rules", `${RULES}# one\n`);
  await shows(page, "#kept", "cannot keep your work");
  await page.click("#save");
  await shows(page, "#kept", /^Saved/);
});

test("a game and options from the command line are played, and a long job is stopped", async (t) => {
  const page = await visit(t, (await serve(t, "kalah", "--set", "pits=3")).url);
  await shows(page, "#asks", /^Which move\?ABC$/);
  await page.click("#tab-simulate");
  await page.fill("[name=games]", "200,000,000");
  await button(page, "Simulate").click();
  await page.waitForFunction(() => document.querySelector("progress")?.position >= 0);
  await button(page, "Stop").click();
  await page.fill("[name=games]", "200");
  await button(page, "Simulate").click();
  await shows(page, "#simulate", "Of 200 games with a result");
});

for (const [state, signal] of [
  ["is suspended", "SIGSTOP"],
  ["has ended", "SIGKILL"],
]) {
  test(`what is asked of a server that ${state} is refused, and not done later`, async (t) => {
    const { page, file, server } = await bench(t);
    await play(page, "A a");
    server.child.kill(signal);
    await page.locator("#offline").waitFor();
    for (const it of ["#undo", "#undo", "#restart", "#asks button"]) {
      await page.locator(it).first().click();
      await shows(page, "#trouble", "this was not done");
    }
    if (signal === "SIGSTOP") server.child.kill("SIGCONT");
    else await serve(t, file, "--port", server.port);
    await page.locator("#trouble").waitFor({ state: "hidden" });
    await shows(page, "#summary", /random game/);
    assert.deepEqual(await page.locator("#line button").allTextContents(), [
      "start",
      "1. A",
      "2. a",
    ]);
    assert.equal(await page.textContent("#line [aria-current]"), "2. a");
  });
}

test("all the work that version 0.1.0 kept is still there", async (t) => {
  const file = folder(t)("mine.sow");
  writeFileSync(file, RULES);
  const { url } = await serve(t, file);
  const text = (name, rules) => ({
    name,
    rules,
    original: RULES,
    version: null,
    wasSavedHere: false,
  });
  const claims = 'claim "Deux rangs."\n  board 2 x any\n';
  const kept = {
    "text/copy:1-a": text("my-game.sow", `${RULES}# kept\n`),
    "options/copy:1-a": { options: {} },
    "play/copy:1-a": {
      line: { start: "", moves: ["A", "a"], plies: 2 },
      earlier: null,
      seats: { north: "easy" },
    },
    "fields/copy:1-a": {
      fields: { account: "Deux rangs.", claims, record: "A a", play_on: "true", games: "77" },
    },
    "text/game:uril": text("uril", `${RULES}# edited\n`),
    "fields/game:uril": { fields: { account: "Another account." } },
  };
  const localStorage = Object.entries(kept).map(([key, it]) => ({
    name: `sow/1/${key}`,
    value: JSON.stringify(it),
  }));
  const storageState = { cookies: [], origins: [{ origin: new URL(url).origin, localStorage }] };
  const page = await visit(t, `${url}#copy%3A1-a`, { storageState });
  for (let visits = 0; visits < 2; visits++) {
    await shows(page, "#play h2", "2. North plays a");
    const values = [
      "#rules",
      "#north",
      "#verify [name=text]",
      "[name=claims]",
      "#replay [name=text]",
      "[name=games]",
    ];
    assert.deepEqual(await Promise.all(values.map((it) => page.inputValue(it))), [
      `${RULES}# kept\n`,
      "easy",
      "Deux rangs.",
      claims,
      "A a",
      "77",
    ]);
    assert.ok(await page.isChecked("[name=play_on]"));
    assert.equal(await page.locator("#verify .shelf option").count(), 2);
    await page.reload();
  }
  await pick(page, "uril, edited");
  await shows(page, "#colours", "# edited");
});
