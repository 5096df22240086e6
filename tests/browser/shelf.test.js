// My games, and favourite setups.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { stage } from "./harness.js";
import { PATIENCE_MS } from "./player.js";

const scene = stage();

scene("games outlast a closed tab and another port, and an open tab follows", async (player, page, { server }) => {
  await player.start({ mode: "friend" });
  await player.press("I am Red: show the board");
  await player.press("Ready for battle");
  await player.button("New game").click();
  await player.startQuietGame();
  await player.move("a1", "a2");
  const pieces = await player.pieces();

  await server.moveToAnotherPort();
  await player.sees("#offline", "keeps trying");
  await player.openTab(page.context(), server.address);
  await player.sees("#carry-on", "Red against the computer, level 1");
  await player.button("All my games").click();
  await player.page.locator("#game-list .kept", { hasText: "Two friends" }).click();
  await player.sees("#cover-title", "Pass the screen to Blue");

  await player.button("My games").click();
  await player.confirm("Delete Two friends at this screen", "Delete");
  await player.button("All my games").click();
  await player.sees("#game-list", "Classic Stratego · 2 moves");
  assert.equal(await player.page.locator("#game-list li").count(), 1);

  player.page = page;
  await page.waitForURL((url) => url.port === server.port);
  await player.sees("#headline-title", "Your move");
  assert.deepEqual(await player.pieces(), pieces);
  assert.match(await player.type("position all"), /^error forbidden/);
});

scene("a second tab takes the game over, and the first can take it back", async (player, page, { server }) => {
  await player.startQuietGame();
  const pieces = await player.pieces();
  const copy = await page.context().newPage();
  await copy.goto(server.address + new URL(page.url()).hash);
  await player.sees("#offline", "This game is now open in another tab.");
  await player.button("Reconnect").click();
  await copy.locator("#offline").waitFor();
  await page.locator("#offline").waitFor({ state: "hidden" });
  await player.settled();
  assert.deepEqual(await player.pieces(), pieces);
});

scene("a reload in the middle of a typed search finds the game, though it was left in text", async (player, page) => {
  await player.startQuietGame();
  await player.fromMenu("Console");
  await page.fill("#command", "go infinite");
  await page.press("#command", "Enter");
  await player.sees("#log .answer", "info depth");
  await player.reload();
  await player.move("a1", "a2");
  assert.equal(await page.inputValue("#slider"), "2");
  assert.match(await player.type("position all"), /^error forbidden/);
});

scene("setups that version 0.1 kept in the browser move to the server", async (player, page, it) => {
  const kept = '[{"name":"Old","rows":"91......../2S8......./9........./BF........"}]';
  await page.locator("#lobby").waitFor();
  await page.evaluate((text) => localStorage.setItem("stratego setups 12899SBF 4", text), kept);
  await page.reload();
  await player.start({ ruleset: "barrage" });

  await it.server.moveToAnotherPort();
  const other = await it.arrive(it.server.address);
  await other.start({ ruleset: "barrage" });
  await other.press("Old");
  assert.equal((await other.ranks()).b1, "flag");
  await other.type("newgame barrage size=8x10 lakes=off");
  assert.equal(await other.button("Old").count(), 0);
});

scene("with no server, the browser keeps the game, and there are no links", async (player, page, { server }) => {
  await page.route("**/transport.js", async (route) => {
    const source = readFileSync(new URL("../../src/server/page/js/transport.js", import.meta.url), "utf8");
    const body = source.replace("HAS_SERVER = true", "HAS_SERVER = false");
    await route.fulfill({ contentType: "text/javascript", body });
  });
  await page.goto(server.address);
  await page.locator("#lobby").waitFor();
  assert.equal(await page.isHidden("#by-link"), true);
  await player.startQuietGame();
  await player.move("a1", "a2");
  const pieces = await player.pieces();
  await player.reload();
  assert.deepEqual(await player.pieces(), pieces);
  assert.doesNotMatch(await player.type("position"), /=b[^?]/);
  assert.deepEqual(await (await fetch(`${server.address}shelf`)).json(), {});
});

scene("the address bar gives nothing away", async (player, page, { server, arrive }) => {
  await player.start({ mode: "link" });
  const token = new URL(server.address).pathname.replaceAll("/", "");
  assert.ok(!page.url().includes(token), page.url());
  const stranger = await arrive(page.url());
  await stranger.sees("body", "This address opens no game.");
  assert.deepEqual(stranger.received, []);

  await player.reload();
  await player.sees("#headline-title", "Arrange the red army");
  assert.ok(!page.url().includes(token), page.url());
  // Another program on this host gets the cookies whose path it knows, and the next one on this port gets local storage.
  const { cookies, origins } = await page.context().storageState();
  assert.deepEqual([...new Set(cookies.map(({ path }) => path))], [`/${token}/`]);
  assert.ok(!JSON.stringify(origins).includes(token));
});

scene(
  "settings outlast a reload and a port, and each ruleset keeps its own changes",
  async (player, page, { server }) => {
    await player.chooseRules("classic");
    await player.sees("#summary", "40 pieces a side");
    await page.click("#changes summary");
    await page.getByLabel("A handicap").check();
    await page.getByLabel("blue scout").fill("2");
    await page.keyboard.press("Tab");
    await player.sees("#summary", "40 red pieces against 34 blue");
    await player.chooseRules("quick");
    await player.sees("#summary", "10 pieces a side · lakes");
    await page.uncheck("[data-key=lakes]");
    await player.sees("#summary", "no lakes");
    await page.check("[data-key=lakes]");
    await player.sees("#summary", "10 pieces a side · lakes");
    await player.chooseRules("classic");
    await player.button("Cancel").click();
    await player.button("Menu").click();
    await page.selectOption("#numbering", "10");

    await server.moveToAnotherPort();
    await player.comeBack(server.address);
    await player.sees("#summary", "40 red pieces against 34 blue");
    await player.sees("#summary", "the miner (3)");
    await player.sees("#changes-title", "You have changed these rules");
  },
);

scene("the last edits before a tab closes are kept", async (player, page, { server }) => {
  await player.start({ keys: "army=1F" });
  // No timer goes off from here on, so only the closing can save.
  await page.evaluate(() => (window.setTimeout = () => 0));
  await player.place({ a1: "flag", b4: "marshal" });
  await page.goto("about:blank");
  const isKept = async () =>
    (await (await fetch(`${server.address}shelf`)).text()).includes('["a1","flag"],["b4","marshal"]');
  for (const end = Date.now() + PATIENCE_MS; !(await isKept()); await sleep(50)) assert.ok(Date.now() < end);
  await player.comeBack(server.address);
  await player.page.click("#carry-on button");
  await player.settled();
  assert.deepEqual(await player.ranks(), { a1: "flag", b4: "marshal" });
});

scene("a game by link, as the release noted it, opens and is listed", async (player, page, { server }) => {
  await player.start({ mode: "link", keys: "army=1F" });
  await player.press("My games");
  await player.sees("#game-list", "Setting up");
  await page.goto("about:blank");
  const [
    [
      name,
      {
        ticket: { key, invite, watch },
      },
    ],
  ] = Object.entries(await (await fetch(`${server.address}shelf`)).json());
  const note = {
    ...{
      kind: "game",
      plan: { mode: "link", side: "red", level: 1 },
      title: "",
      ruleset: "barrage",
      plies: 0,
      updated: 1,
    },
    status: { state: "waiting", sides: ["red", "blue"] },
    draft: {
      side: "red",
      ranks: [
        ["a1", "flag"],
        ["b4", "marshal"],
      ],
    },
    ticket: { key, invite, watch, isTaken: false },
  };
  await fetch(`${server.address}shelf/${name}`, { method: "PUT", body: JSON.stringify(note) });
  await player.comeBack(server.address);
  await player.sees("#carry-on", "Red against Blue");
  await player.page.click("#carry-on button");
  await player.settled();
  assert.deepEqual(await player.ranks(), { a1: "flag", b4: "marshal" });
  assert.ok((await player.page.inputValue("#invite-link")).includes(invite));
  assert.deepEqual(Object.keys(await (await fetch(`${server.address}shelf`)).json()), [name]);
});

scene("under https, cookies are secure", async (player, page, { server }) => {
  // This stands for a proxy that ends TLS.
  await page.route(/^https:/, async (route) => {
    const response = await fetch(route.request().url().replace("https:", "http:"));
    await route.fulfill({ contentType: response.headers.get("content-type"), body: await response.text() });
  });
  await page.locator("#lobby").waitFor();
  await page.context().clearCookies();
  await page.goto(`${server.address.replace("http:", "https:")}about`);
  await page.evaluate(async () => (await import(new URL("js/storage.js", location.href))).preferences.change({}));
  assert.deepEqual(
    (await page.context().cookies()).map(({ secure }) => secure),
    [true],
  );
});
