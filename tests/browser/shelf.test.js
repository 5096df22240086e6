// My games, and favourite setups.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { stage } from "./harness.js";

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
  await player.sees("#game-list", "Classic · 2 moves");
  assert.equal(await player.page.locator("#game-list li").count(), 1);

  player.page = page;
  await page.waitForURL((url) => url.port === server.port);
  await player.sees("#headline-title", "Your move");
  assert.deepEqual(await player.pieces(), pieces);
  assert.match(await player.type("position all"), /^error forbidden/);
});

scene("a second tab takes the game over, and the first can take it back", async (player, page) => {
  await player.startQuietGame();
  const pieces = await player.pieces();
  const copy = await page.context().newPage();
  await copy.goto(page.url());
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

scene("with no server, the browser keeps the game, and there are no links", async (player, page) => {
  await page.route("**/transport.js", async (route) => {
    const source = readFileSync(new URL("../../src/server/page/js/transport.js", import.meta.url), "utf8");
    const body = source.replace("HAS_SERVER = true", "HAS_SERVER = false").replace("socket?${query}", "socket");
    await route.fulfill({ contentType: "text/javascript", body });
  });
  await page.reload();
  await page.locator("#lobby").waitFor();
  assert.equal(await page.isHidden("#by-link"), true);
  await player.startQuietGame();
  await player.move("a1", "a2");
  const pieces = await player.pieces();
  await player.reload();
  assert.deepEqual(await player.pieces(), pieces);
  assert.deepEqual(await (await fetch(new URL("shelf", page.url()))).json(), {});
});
