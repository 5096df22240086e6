// The page as static files, in a subfolder of a host that sends no special headers.
// It needs the engine as WebAssembly, so bindings/js/check builds the folder, names it in SITE and runs this.

import assert from "node:assert/strict";
import { basename, dirname } from "node:path";
import { after, test } from "node:test";
import { host } from "../../bindings/js/tests/browser.js";
import { launchChromium, referee } from "./harness.js";
import { Player } from "./player.js";

const site = process.env.SITE ?? assert.fail("set SITE to a folder that bindings/js/site/build.js has made");
const address = `${await host(dirname(site))}${basename(site)}/`;
const browser = await launchChromium();
after(() => browser.close());

/** Chromium logs this for the revoked URL by which a search hears of a stop. */
const STOP_SIGNAL = /ERR_FILE_NOT_FOUND/;

function scene(name, body) {
  test(name, async () => {
    const player = await Player.arrive(browser, address);
    await body(player, player.page).finally(() => player.page.context().close());
    const faults = player.faults.filter((fault) => !STOP_SIGNAL.test(fault));
    assert.deepEqual({ faults, sentToServer: player.sent }, { faults: [], sentToServer: [] });
  });
}

scene("a whole game against the computer, with a hint and a reload", async (player, page) => {
  await player.start({ ruleset: "classic", keys: "army=1234BF homerows=1 maxplies=8" });
  await player.press("Ready for battle");
  await player.press("Hint");
  await player.move(...(await player.boldestMove("red")));

  const pieces = await player.pieces();
  await player.reload();
  assert.deepEqual(await player.pieces(), pieces);
  const enemies = pieces.filter(({ side }) => side === "blue");
  assert.deepEqual(
    enemies.map(({ rank }) => rank),
    Array(6).fill(null),
  );

  while (await page.isHidden("#result")) await player.move(...(await player.boldestMove("red")));
  const record = (await player.download()).trim().split("\n");
  assert.equal(record.filter((line) => line.startsWith("move ")).length, 8);
  assert.deepEqual(await player.pieces(), referee(...record, "position all").at(-1).pieces);
});

scene("the console stops a search", async (player, page) => {
  await player.startQuietGame();
  await player.fromMenu("Console");
  await page.fill("#command", "go infinite");
  await page.press("#command", "Enter");
  await player.sees("#log .answer", "info depth");
  await player.type("stop");
  await player.sees("#log .answer", "bestmove");
});

scene("a game is reviewed, in Persian", async (player, page) => {
  await player.study(
    "short",
    "newgame classic army=1F homerows=1\nsetposition red a1=rF d3=r1 a2=b1 d4=bF*\nmove d3c3\nmove a2a1",
  );
  await player.press("Review");
  await player.sees("#turning-points", "d3–c3");
  await player.button("Menu").click();
  await page.selectOption("#language", "fa");
  await player.sees("#findings", "نقطه‌های عطف");
});
