// The main paths in Firefox.

import assert from "node:assert/strict";
import { launchFirefox, stage } from "./harness.js";

const scene = stage(launchFirefox);

scene("a game against the computer is kept, taken back, reviewed and explained", async (player, page) => {
  await player.startQuietGame();
  await player.move("a1", "a2");
  await player.press("Take back");
  await player.drag(player.square("c1"), player.square("c2"));
  await player.reload();
  assert.equal((await player.ranks()).c2, "general");
  await player.confirm("Resign");
  await player.press("Review it");
  await player.press("Step back");
  await player.sees("#verdict", "c1–c2");
  await player.button("Rules").click();
  await player.sees("#chapters", "No piece in this game can defuse a bomb.");
  await player.button("Close").click();
  await player.button("My games").click();
  await player.sees("#game-list", "Red resigned.");
  assert.equal(await page.locator("#game-list li").count(), 1);
});

scene("a game by link goes on after a restart", async (red, page, { server, arrive }) => {
  await red.start({ mode: "link", ruleset: "classic", keys: "size=3x3 homerows=1 lakes=off army=1F" });
  const blue = await arrive(await page.inputValue("#invite-link"));
  await blue.takeSeat();
  await red.place({ a1: "marshal", b1: "flag" });
  await blue.place({ c3: "marshal", a3: "flag" });
  for (const player of [blue, red]) await player.press("Ready for battle");
  await red.move("a1", "a2");
  await blue.sees("#headline-title", "Your move");
  await server.kill();
  await blue.sees("#offline", "keeps trying");
  await server.start(server.port);
  await blue.page.locator("#offline").waitFor({ state: "hidden" });
  await blue.settled();
  await blue.move("c3", "c2");
  await red.sees("#headline-title", "Your move");
  await red.move("a2", "a3");
  await blue.sees("#result", "Red wins");
});

scene("a file is played on between friends", async (player, page) => {
  await player.study("file", "newgame classic army=1F homerows=1\nsetup red 1........F\nsetup blue 1........F");
  await player.button("Play on from the last move").click();
  await page.check("[name=mode][value=friend]");
  await player.button("Start").click();
  await player.press("I am Red: show the board");
  await player.move("a1", "a2");
  await player.sees("#cover-title", "Pass the screen to Blue");
  assert.deepEqual(await player.pieces(), []);
});
