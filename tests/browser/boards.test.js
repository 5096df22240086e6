// Boards of other sizes, and armies that differ.

import assert from "node:assert/strict";
import { referee, stage } from "./harness.js";

const scene = stage();

/** The squares must be square, and the board must lie within the window. */
async function assertFits(player, columns, rows) {
  const board = await player.page.locator("#squares").boundingBox();
  const corner = await player.square("a1").boundingBox();
  const window = player.page.viewportSize();
  assert.equal((await player.squares("")).length, columns * rows);
  assert.ok(Math.abs(corner.width - corner.height) < 1, `a square is ${corner.width} by ${corner.height}`);
  assert.ok(Math.abs(board.width - columns * corner.width) < 1);
  assert.ok(board.x + board.width <= window.width && board.y + board.height <= window.height);
  for (const piece of await player.page.locator(".piece").all()) {
    const [drawn, square] = [await piece.boundingBox(), player.square(await piece.getAttribute("data-at"))];
    const { x, y } = await square.boundingBox();
    assert.ok(Math.hypot(drawn.x - x, drawn.y - y) < 1, "a piece stands on its square");
  }
}

async function playToTheEnd(player, side) {
  while (await player.page.isHidden("#result")) await player.move(...(await player.boldestMove(side)));
  const record = (await player.download()).trim().split("\n");
  assert.deepEqual(await player.pieces(), referee(...record, "position all").at(-1).pieces);
}

scene("the quick game, from blue's side", async (player) => {
  await player.start({ side: "blue", ruleset: "quick", keys: "scoutstrike=off maxplies=16" });
  await assertFits(player, 8, 8);
  assert.deepEqual(await player.squares(".lake"), ["f4", "c4", "f5", "c5"]);
  assert.equal((await player.squares(":not(.barred)")).length, 24);
  await player.press("Ready for battle");
  await playToTheEnd(player, "blue");
});

scene("unequal armies on a narrow board", async (player, page) => {
  const keys = "size=4x9 homerows=1 lakes=b5 army=13F bluearmy=77BF bombs=once maxplies=16";
  const titles = (list) => page.locator(`${list} li`).evaluateAll((items) => items.map((item) => item.title));
  await player.chooseRules("classic");
  await page.click("#changes summary");
  await page.fill("#keys", keys);
  await page.locator("#keys").blur();
  await player.sees("#summary", "4 by 9 · 3 red pieces against 4 blue");
  assert.deepEqual(await titles("#armies ul:last-child"), ["sergeant", "bomb", "flag"]);

  await player.start({ side: "blue", ruleset: "classic", keys });
  await assertFits(player, 4, 9);
  await player.press("Clear");
  await player.sees("#spares-title", "4 left to place");
  await player.press("Fill the rest");
  assert.deepEqual((await page.locator(".piece b").allTextContents()).sort(), ["7", "7", "B", "F"]);
  await player.press("Ready for battle");
  assert.equal((await titles("#lost-blue"))[0], "sergeant: 0 of 2 lost");
  assert.equal((await titles("#lost-red"))[0], "marshal: 0 of 1 lost");
  await playToTheEnd(player, "blue");
});

scene("the board changes with the game, and the keys stay on it", async (player, page) => {
  await player.start({ ruleset: "classic" });
  await assertFits(player, 10, 10);
  await player.type("newgame classic size=7x3 homerows=1 lakes=off army=1F");
  await player.press("Close");
  await assertFits(player, 7, 3);
  await player.square("a1").focus();
  for (const key of ["End", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  assert.equal(await page.locator(":focus").getAttribute("data-square"), "g3");
});
