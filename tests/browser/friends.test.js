// Two people at one screen, and arranging an army.

import assert from "node:assert/strict";
import { referee, stage } from "./harness.js";

const scene = stage();

/** Checks that nothing shows under the cover, and lifts it. */
async function takeScreen(player, side) {
  await player.sees("#cover-title", `Pass the screen to ${side}`);
  assert.deepEqual(await player.pieces(), []);
  assert.doesNotMatch(await player.page.textContent("#log"), /marshal|flag/);
  await player.press(`I am ${side}: show the board`);
}

scene("a whole game, with the board covered between turns", async (player, page) => {
  await player.start({ mode: "friend", keys: "army=19F" });
  await takeScreen(player, "Red");
  await player.place({ a4: "scout", b4: "marshal", j1: "flag" });
  await player.press("Ready for battle");
  await takeScreen(player, "Blue");
  assert.ok((await player.pieces()).every((piece) => piece.side === "blue"));
  await player.place({ j7: "scout", a7: "marshal", a10: "flag" });
  await player.press("Ready for battle");

  await takeScreen(player, "Red");
  assert.deepEqual(await player.ranks(), { j1: "flag", a4: "scout", b4: "marshal", a7: null, j7: null, a10: null });
  // The battle is on show only briefly, so the page itself takes note of it.
  const shown = await page.evaluateHandle(() => {
    const [texts, battle] = [[], document.querySelector("#battle")];
    new MutationObserver(() => battle.hidden || texts.push(battle.textContent)).observe(battle, { childList: true });
    return texts;
  });
  await player.move("a4", "a7");
  assert.deepEqual(await shown.jsonValue(), ["9Scoutattacks1MarshalBlue marshal wins"]);
  await player.sees("#cover", "Red scout on a4 attacks blue marshal on a7, and loses.");
  await player.sees("#lost-red", "scout: 1 of 1 lost");

  await page.reload();
  await player.press("I am Blue: show the board");
  assert.deepEqual(await player.ranks(), { j1: null, b4: null, a7: "marshal", j7: "scout", a10: "flag" });
  await player.move("j7", "j1");
  await player.sees("#result", "Blue wins");
  await player.press("See the board");
  assert.deepEqual(await player.ranks(), { j1: "scout", b4: "marshal", a7: "marshal", a10: "flag" });
});

scene("friends agree to a draw", async (player) => {
  await player.start({ mode: "friend", keys: "army=12F homerows=1" });
  for (const side of ["Red", "Blue"]) {
    await takeScreen(player, side);
    await player.press("Ready for battle");
  }
  await player.press("I am Red: show the board");
  await player.move(...(await player.boldestMove("red")));
  await player.press("I am Blue: show the board");
  for (const question of ["Take back", "Draw"]) {
    await player.button(question).click();
    await player.sees("#confirm", "Do you both agree");
    assert.deepEqual(await player.pieces(), [], "both look at the screen to answer");
    await player.button("Cancel").click();
    await player.press("I am Blue: show the board");
  }
  await player.confirm("Draw");
  await player.sees("#result", "The players agreed to a draw.");
});

scene("arranging by clicks and drags, across a reload", async (player, page) => {
  await player.start({ keys: "army=1299BF" });
  assert.equal((await player.pieces()).length, 6);
  await player.place({ a1: "flag", b1: "bomb" });
  assert.equal(await player.button("Ready for battle").isDisabled(), true);

  await player.drag(page.locator('#spares [data-kind="red marshal"]'), player.square("e4"));
  await player.drag(player.square("a1"), player.square("b1"));
  await player.move("e4", "f3");
  await player.move("f3", "f7");
  assert.deepEqual(await player.ranks(), { a1: "bomb", b1: "flag", f3: "marshal" });
  await player.drag(player.square("a1"), page.locator('#spares [data-kind="red bomb"]'));
  await player.reload();
  assert.deepEqual(await player.ranks(), { b1: "flag", f3: "marshal" });

  await player.press("Fill the rest");
  const filled = await player.pieces();
  assert.deepEqual([filled.length, (await player.ranks()).b1, (await player.ranks()).f3], [6, "flag", "marshal"]);
  await player.press("Ready for battle");
  const setups = (await player.download("lack")).split("\n").filter((line) => /^(newgame|setup red)/.test(line));
  assert.deepEqual(referee(...setups, "position").at(-1).pieces, filled);
});

scene("a favourite setup is kept, fits either side, and has a name that stays text", async (player, page) => {
  const name = "<img src=x> & <b>bold</b>";
  await player.start({ keys: "army=1F" });
  await player.place({ a1: "flag", b4: "marshal" });
  await page.fill("#favourite-name", name);
  await player.press("Keep");
  await player.reload();

  await player.button("New game").click();
  await player.start({ side: "blue", keys: "army=1F" });
  await player.press(name);
  assert.deepEqual(await player.ranks(), { i7: "marshal", j10: "flag" });
  await player.confirm(`Delete ${name}`, "Delete");
  await player.button(name).waitFor({ state: "detached" });
});

scene("ranks are numbered from either end", async (player, page) => {
  const numbers = () => page.locator("#spares b").allTextContents();
  await player.start({ ruleset: "classic" });
  assert.equal((await numbers()).join(" "), "1 2 3 4 5 6 7 8 9 S B F");
  await player.button("Menu").click();
  await page.selectOption("#numbering", "10");
  await player.reload();
  assert.equal((await numbers()).join(" "), "10 9 8 7 6 5 4 3 2 1 B F");
  assert.equal(await page.locator('.piece:has([href$="#marshal"])').textContent(), "10");
});

scene("every ruleset is offered, every rank has a picture, and bad rules are explained", async (player, page) => {
  await page.locator("#lobby").waitFor();
  const { rulesets } = referee("hello")[0];
  assert.deepEqual(await page.locator("[name=ruleset]").evaluateAll((all) => all.map((it) => it.value)), rulesets);
  for (const { rank } of rulesets.flatMap((name) => referee(`newgame ${name}`, "rules")[1].army)) {
    assert.equal(await page.locator(`symbol#${rank}`).count(), 1, rank);
  }
  await page.click("#changes summary");
  await page.fill("#keys", "laeks=on");
  await page.press("#keys", "Enter");
  await player.sees("#lobby-error", "Did you mean “lakes”?");
  for (const [keys, words] of [
    ["homerows=1 army=1F bluearmy=1234567899F", "Blue's army does not fit the 10 squares"],
    ["twosquare=1", "The most turns back and forth must be from 2 to 9"],
    ["homerows=5", "“Rows on which a side sets up” must be from 1 to 4."],
  ]) {
    await page.fill("#keys", keys);
    await page.keyboard.press("Tab");
    await player.sees("#lobby-error", words);
  }
});
