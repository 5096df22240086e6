// Slips of the hand, and actions that come to nothing.

import assert from "node:assert/strict";
import { stage } from "./harness.js";

const scene = stage();

/** The centre of an element, for a click that does not wait until the element is ready for it. */
async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function assertCovered(player, side) {
  await player.settled();
  await player.sees("#cover-title", `Pass the screen to ${side}`);
  assert.deepEqual(await player.pieces(), []);
}

scene("no second press lifts the cover, and no key steps under it", async (player, page) => {
  const isArmed = () => page.locator("#uncover[aria-disabled=false]").waitFor();
  await player.start({ mode: "friend", keys: "army=1F" });
  await player.press("I am Red: show the board");
  await player.place({ a4: "marshal", a1: "flag" });
  await page.press("#ready", "Enter");
  await isArmed();
  await page.keyboard.press("Enter");
  await assertCovered(player, "Blue");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await player.sees("#headline-title", "Arrange the blue army");
  await player.place({ j7: "marshal", j10: "flag" });
  await player.press("Ready for battle");
  await player.press("I am Red: show the board");

  await player.square("a4").click();
  await player.square("a5").focus();
  await page.keyboard.down("Enter");
  await isArmed();
  await page.focus("#uncover");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.press("ArrowLeft");
  await assertCovered(player, "Blue");
  assert.equal(await page.inputValue("#slider"), "1");

  await page.mouse.move(...(await centreOf(page.locator("#uncover"))));
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await assertCovered(player, "Blue");
});

scene("a friend's setup stays out of the other's favourites, and out of the console", async (player, page) => {
  await player.start({ mode: "friend", keys: "army=1F homerows=1" });
  await player.press("I am Red: show the board");
  await player.press("Keep");
  await page.fill("#favourite-name", "Flag on the left");
  assert.equal(await player.type("setup red F1........"), "waiting blue\nok");
  assert.doesNotMatch(await page.textContent("#log"), /F1/);
  await player.press("I am Blue: show the board");
  assert.deepEqual([await page.textContent("#favourites"), await page.inputValue("#favourite-name")], ["", ""]);

  await player.press("Ready for battle");
  assert.match(await player.download(), /^setup red F1/m);
  assert.doesNotMatch(await page.textContent("#log"), /setup red/);
  await player.press("I am Red: show the board");
  for (const line of ["position", "show", "at 0 board", "record"]) {
    assert.equal(await player.type(line), await player.type(`${line} red`));
  }
  assert.match(await player.type("position"), /a1=rF b1=r1 \w+=b\? \w+=b\?$/m);
  for (const line of ["position all", "show blue", "deal", "at 0 legal", "setup blue auto"]) {
    await player.type(line);
    await player.sees("#notice", "That could show your friend's ranks");
    assert.equal(await page.locator("#log .typed", { hasText: line }).count(), 0);
  }
  assert.equal(await player.type("move b1b2"), "moved red b1 b2\nturn blue\nok");
});

scene("a double click acts once, and a walled-in army is warned of", async (player, page) => {
  await player.start({ ruleset: "classic" });
  await page.mouse.dblclick(...(await centreOf(player.button("Keep"))));
  await player.settled();
  await player.press("Keep");
  await player.sees("#notice", "already kept");
  assert.equal(await page.locator("#favourites li").count(), 1);

  const ready = await centreOf(player.button("Ready for battle"));
  await page.mouse.click(...ready);
  await player.sees("#headline-title", "Your move");
  for (const name of ["Hint", "Resign"]) {
    await page.mouse.move(...(await centreOf(player.button(name))));
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await player.settled();
  assert.deepEqual([await page.isVisible("#confirm"), await player.squares(".hint")], [false, []]);

  await player.button("New game").click();
  await player.start({ ruleset: "classic", keys: "size=3x6 homerows=2 lakes=b3 army=11BBF bluearmy=1F" });
  await player.place({ a2: "bomb", c2: "bomb", a1: "marshal", b2: "marshal", b1: "flag" });
  await player.button("Ready for battle").click();
  await player.sees("#confirm", "you would lose at once");
  await player.button("Play it anyway").click();
  await player.sees("#result", "Red had no move left to make.");
});

scene("whatever comes to nothing says why", async (player, page) => {
  await player.button("Cancel").click();
  await player.fromMenu("Download");
  await player.sees("#notice", "There is no game yet");
  await player.button("New game").click();
  await player.start({ keys: "army=1F" });
  await player.drag(player.square((await player.pieces())[0].square), player.square("e6"));
  await player.sees("#notice", "home rows: rows 1 to 4");

  await player.button("New game").click();
  await player.startQuietGame("twosquare=2");
  await player.move("a1", "a2");
  await player.move("a2", "a1");
  await player.move("a1", "a2");
  await player.sees("#notice", "That piece has gone back and forth as often as it may");
  await player.press("Step back");
  await player.square("c1").click();
  await player.sees("#notice", "This is an earlier position");

  await player.press("Latest position");
  await player.fromMenu("Console");
  await page.fill("#command", "go infinite");
  await page.press("#command", "Enter");
  for (const square of ["c1", "c2"]) await player.square(square).click();
  await player.sees("#notice", "type stop there");
  await player.type("stop");
  assert.equal((await player.ranks()).c1, "general");

  await player.type("@deep go infinite");
  await player.move("c1", "c2");
  assert.equal((await player.ranks()).c2, "general");
  assert.match(await player.type("stop @deep"), /^@deep bestmove /m);
});

scene("the console stays where its reader is while the computer plays itself", async (player, page) => {
  await player.start({ mode: "watch", ruleset: "classic", keys: "scoutstrike=off" });
  await player.fromMenu("Console");
  await page.waitForFunction(() => document.querySelector("#log").scrollTop > 50);
  await page.locator("#log").evaluate((log) => {
    log.scrollTop = 10;
    log.dispatchEvent(new Event("scroll"));
  });
  await page.locator(`#moves [value="${Number(await page.inputValue("#slider")) + 2}"]`).waitFor();
  assert.equal(await page.locator("#log").evaluate((log) => log.scrollTop), 10);
  await player.type("undo");
  await player.sees("#headline-title", "Paused");
});

scene("no work is lost without a question", async (player, page) => {
  await player.start({ keys: "army=1F" });
  await player.press("Shuffle");
  await player.place({ a1: "flag", b4: "marshal" });
  await player.reload();
  for (const name of ["Shuffle", "Clear"]) await player.confirm(name, "Cancel");
  assert.deepEqual(await player.ranks(), { a1: "flag", b4: "marshal" });
  await player.confirm("Clear", "Replace");
  await player.sees("#spares-title", "2 left to place");

  await player.button("New game").click();
  await player.startQuietGame();
  const start = await player.pieces();
  await player.move("a1", "a2");
  await player.type("newgame");
  await player.sees("#confirm", "Change the game that is kept?");
  await player.button("Cancel").click();
  await player.confirm("Resign");
  await player.press("Review it");
  assert.equal(await player.button("Take back").count(), 0);
  await player.press("End the review");
  await player.confirm("Take back", "Cancel");
  await player.sees("#headline", "Red resigned.");
  await player.confirm("Take back");
  await player.sees("#headline-title", "Your move");
  await player.settled();
  assert.deepEqual([await player.pieces(), await page.inputValue("#slider")], [start, "0"]);
});
