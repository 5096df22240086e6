// Games against the computer. No test depends on which moves it makes.

import assert from "node:assert/strict";
import { referee, stage } from "./harness.js";
import { leaks, splitAtResult } from "./secrets.js";

const scene = stage();

scene("a whole game by clicking, with reloads, and no hidden rank in traffic or page", async (player, page) => {
  // No scout strikes from afar, so the computer cannot win with its first move.
  await player.start({ side: "blue", ruleset: "duel", keys: "scoutstrike=off maxplies=60" });
  await player.press("Ready for battle");

  // For each turn: the number of plies, and the pieces on show.
  const turns = [];
  while (await page.isHidden("#result")) {
    turns.push([Number(await page.inputValue("#slider")), await player.pieces()]);
    if ([1, 3, 12].includes(turns.length)) {
      await player.reload();
      assert.deepEqual(await player.pieces(), turns.at(-1)[1]);
    }
    await player.move(...(await player.boldestMove("blue")));
  }

  const record = (await player.download()).trim().split("\n");
  const { status } = referee(...record, "status").at(-1);
  assert.ok(status.state === "result" && turns.length > 0);
  await player.sees("#result-title", { blue: "You win!", red: "Red wins", draw: "A draw" }[status.winner]);
  assert.deepEqual(await player.pieces(), referee(...record, "position all").at(-1).pieces);

  const [start, moves] = [
    record.filter((it) => !it.startsWith("move ")),
    record.filter((it) => it.startsWith("move ")),
  ];
  for (const [plies, shown] of turns) {
    assert.deepEqual(shown, referee(...start, ...moves.slice(0, plies), "position blue").at(-1).pieces);
  }
  const [during, after] = splitAtResult(player.received);
  assert.deepEqual(leaks(during, "red"), []);
  assert.notDeepEqual(leaks(after, "red"), [], "the check must notice ranks once they come");

  // The referee sees every piece at the start, those that were captured later too.
  await player.press("First position");
  assert.deepEqual(await player.pieces(), referee(...start, "position all").at(-1).pieces);
});

scene("a takeback, and a reload during the last move", async (player, page) => {
  await player.startQuietGame("maxplies=4");
  const start = await player.pieces();
  await player.move("a1", "a2");
  await player.press("Take back");
  assert.deepEqual(await player.pieces(), start);

  await player.move("c1", "c2");
  const duringLastMove = await page.evaluate(() => ({ ...sessionStorage }));
  await player.move("c2", "c3");
  await page.addInitScript((entries) => Object.assign(sessionStorage, entries), duringLastMove);
  await player.reload();
  await player.sees("#result", "A draw");
  assert.ok((await player.pieces()).every((piece) => piece.rank));
});

scene("the seat outlasts a reload, and guards the console and downloads too", async (player, page) => {
  await player.startQuietGame();
  await player.move("a1", "a2");
  player.received.length = 0;
  await player.reload();
  assert.match(await player.download("will lack Blue's hidden ranks"), /^setup blue hidden [?.]+$/m);
  assert.deepEqual(leaks(player.received, "blue"), []);
  assert.equal(await page.isHidden("#view"), true);
  for (const line of ["position all", "record blue", "seat blue", "save game"]) {
    assert.match(await player.type(line), /^error forbidden /);
  }
});

scene("targets, the last move, moved pieces, refusals, odds and a hint", async (player, page) => {
  await player.startQuietGame();
  assert.equal(await player.button("Pass").count(), 0);
  await player.square("c1").click();
  assert.deepEqual(await player.squares(".target"), ["c2", "b1", "d1"]);
  assert.equal(await player.square("c2").getAttribute("aria-label"), "c2, empty, legal target");

  await player.square("c3").click();
  await player.sees("#notice", "A piece moves one square at a time.");
  await player.move("i1", "i2");
  await player.sees("#notice", "Bombs and the flag never move.");

  await player.drag(player.square("c1"), player.square("c2"));
  const pieces = await player.pieces();
  const [own, enemy] = pieces.filter((piece) => piece.moved);
  assert.equal(own.square, "c2");
  assert.ok((await player.squares(".last")).includes(enemy.square));
  assert.equal(await page.textContent("#notice"), "");

  await player.square(enemy.square).hover();
  await player.sees(".chances", "marshal");
  const chances = await page.locator(".odds td").allTextContents();
  assert.deepEqual(chances, ["25%", "25%", "25%", "25%"]);

  await player.press("Hint");
  const hinted = await player.squares(".hint");
  const from = hinted.find((square) => pieces.some((piece) => piece.square === square));
  await player.move(
    from,
    hinted.find((square) => square !== from),
  );
  assert.equal(await page.inputValue("#slider"), "4");
});

scene("passing where it is allowed, resigning, and changing sides", async (player, page) => {
  await player.startQuietGame("passing=on");
  await player.press("Pass");
  assert.equal(await page.locator("#moves li").first().textContent(), "1pass");
  await player.confirm("Resign", "Cancel");
  await player.confirm("Resign");
  await player.sees("#result", "Red resigned.");
  assert.ok((await player.pieces()).every((piece) => piece.rank));

  await player.button("Play again").click();
  await player.start({ side: "blue" });
  await player.sees("#headline-title", "Arrange the blue army");
  assert.equal(await page.locator(".square").first().getAttribute("data-square"), "j1");
});

scene("the player need not wait for a hint or for the computer's move", async (player, page) => {
  await player.startQuietGame();
  // A search may end early, so each becomes a `wait`, which runs until it is cancelled.
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (line) {
      send.call(this, line.replace(/\w+ movetime .*/, "wait"));
    };
  });
  const searches = (command) => page.locator("#log .sent", { hasText: ` ${command} movetime` });
  async function moveAndLetItThink(count) {
    for (const square of ["a1", "a2"]) await player.square(square).click();
    await searches("play").nth(count).waitFor({ state: "attached" });
  }

  await player.button("Hint").click();
  await searches("analyse").waitFor({ state: "attached" });
  await moveAndLetItThink(0);
  await player.press("Take back");
  assert.deepEqual([await page.inputValue("#slider"), await player.squares(".hint")], ["0", []]);

  await moveAndLetItThink(1);
  await player.confirm("Resign");
  await player.sees("#result", "Red resigned.");
  await player.settled();
  assert.equal((await player.download()).match(/^move /gm).length, 1);
  assert.equal(player.received.filter((line) => line.includes('"code":"cancelled"')).length, 3);
  assert.equal(await page.textContent("#notice"), "");
});

scene("watching the computer play itself", async (player, page) => {
  await player.start({ mode: "watch", ruleset: "classic", keys: "scoutstrike=off" });
  await page.locator("#moves li").nth(1).waitFor();
  await player.press("Pause");
  const plies = Number(await page.inputValue("#slider"));
  await player.reload();
  assert.equal(Number(await page.inputValue("#slider")), plies);
  assert.deepEqual(await player.pieces(), referee(await player.download(), "position all").at(-1).pieces);
  await player.button("Resume").click();
  await page.locator(`#moves [value="${plies + 1}"]`).waitFor();
});

scene(
  "a game by keyboard alone",
  async (player, page) => {
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
      await player.settled();
    };
    const tabTo = async (selector) => {
      for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 60, `Tab never reaches ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    await page.locator("#lobby").waitFor();
    await tabTo("#changes summary");
    await page.keyboard.press("Enter");
    await page.focus("#keys");
    await page.keyboard.type("army=1F homerows=1");
    await keys("Enter");

    await tabTo("#clear");
    await keys("Enter");
    for (const [rank, corner] of Object.entries({ marshal: "Home", flag: "End" })) {
      await tabTo(`[data-kind="red ${rank}"]`);
      await keys("Space");
      await tabTo(".square");
      await keys("ArrowDown", "ArrowDown", "ArrowDown", corner, "Enter");
    }
    await tabTo("#ready");
    await keys("Enter");
    await keys("Home", "Enter");
    assert.deepEqual(await player.squares(".held"), ["a1"]);
    await keys("Escape");
    assert.deepEqual(await player.squares(".held"), []);
    await keys("Space", "ArrowUp", "Enter");
    assert.match(await page.locator(":focus").getAttribute("aria-label"), /^a2, red marshal, has moved/);
  },
  { reducedMotion: "no-preference" },
);

scene(
  "a game by touch on a phone",
  async (player, page) => {
    await player.startQuietGame();
    await player.square("a1").tap();
    await player.square("a2").tap();
    await page.locator('#moves [value="2"]').waitFor();
    const board = await page.locator("#squares").boundingBox();
    assert.ok(board.width > 320 && board.x + board.width <= 360, "the board fills the width");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);
