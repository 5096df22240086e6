// Small screens, and fingers.

import assert from "node:assert/strict";
import { stage } from "./harness.js";

const scene = stage();

const PHONE = { viewport: { width: 375, height: 553 }, hasTouch: true, isMobile: true };

async function assertInSight(page, selector) {
  const [{ x, y, width, height }, window] = [await page.locator(selector).boundingBox(), page.viewportSize()];
  assert.ok(x >= 0 && y >= 0 && x + width <= window.width + 1 && y + height <= window.height + 1, `${selector} fits`);
}

const overflow = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth).then((it) => it - page.viewportSize().width);

scene(
  "the board and the odds are in sight, and nothing scrolls sideways",
  async (player, page) => {
    await page.setViewportSize({ width: 320, height: 568 });
    await page.click("#changes summary");
    assert.ok(await page.locator("#lobby").evaluate((it) => it.scrollWidth <= it.clientWidth));
    await player.start({ ruleset: "classic" });
    assert.equal(await overflow(page), 0);
    await player.press("Ready for battle");
    for (const [width, height] of [
      [320, 568],
      [375, 553],
      [844, 340],
      [568, 320],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => scrollTo(0, 0));
      await player.square("e9").tap();
      await player.sees(".chances", "Belief");
      for (const selector of ["#board", ".chances", "#menu"]) await assertInSight(page, selector);
      assert.equal(await overflow(page), 0);
      const [odds, board] = [
        await page.locator("#inspector").boundingBox(),
        await page.locator("#stage").boundingBox(),
      ];
      const [right, bottom] = [
        odds.x + odds.width - board.x - board.width,
        odds.y + odds.height - board.y - board.height,
      ];
      assert.ok(right <= 1 && bottom <= 1, "the odds lie on the board, and so cover no button");
      const isCut = (buttons) => buttons.some((it) => it.scrollWidth > it.clientWidth);
      assert.equal(await page.locator("nav > button").evaluateAll(isCut), false);
      await page.locator("#headline-title").tap();
    }
  },
  PHONE,
);

scene(
  "a swipe from a scout scrolls, and a press that is held drags",
  async (player, page) => {
    await player.start({ ruleset: "classic", keys: "size=3x10 homerows=1 lakes=off army=19F" });
    await player.type("setup red 91F");
    await player.press("Close");
    const device = await page.context().newCDPSession(page);
    async function swipe(from, to, holdSeconds) {
      await page.evaluate(() => scrollTo(0, 0));
      const [start, end] = [await player.square(from).boundingBox(), await player.square(to).boundingBox()];
      const began = Date.now() / 1000;
      const touch = (type, touchPoints, after) =>
        device.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: began + after });
      const at = (part) => [{ x: start.x + start.width / 2, y: start.y + start.height / 2 + (end.y - start.y) * part }];
      await touch("touchStart", at(0), 0);
      for (const part of [0.25, 0.5, 0.75, 1]) await touch("touchMove", at(part), holdSeconds + part / 10);
      await touch("touchEnd", [], holdSeconds + 0.5);
    }
    await swipe("a1", "a10", 0);
    await page.waitForFunction(() => scrollY > 0);
    assert.equal((await player.ranks()).a1, "scout");
    await swipe("b1", "b2", 0.5);
    await player.sees("#moves li", "b1–b2");
  },
  PHONE,
);

scene(
  "in a review, the board, the stepper and the verdict are in sight together",
  async (player, page) => {
    await player.study(
      "thrown",
      "newgame classic\nsetposition red a1=rF* d3=r4+* a2=b4+* d4=bF*\nmove d3c3\nmove a2a1",
    );
    await player.press("Review");
    await page.locator("#points .blunder").tap();
    await player.sees("#verdict", "a blunder");
    for (const [width, height] of [
      [320, 568],
      [375, 553],
      [844, 340],
    ]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => scrollTo(0, 0));
      for (const selector of ["#board", "#verdict", ...(width < height ? ["#stepper"] : [])])
        await assertInSight(page, selector);
      assert.equal(await overflow(page), 0);
    }
  },
  PHONE,
);
