// Playing by link, between browsers that share nothing.

import assert from "node:assert/strict";
import { launchChromium, referee, stage } from "./harness.js";
import { leaks, splitAtResult } from "./secrets.js";
import { BLUE, KEYS, RED, play, seatTwo } from "./table.js";

const scene = stage();

scene("a whole game with a spectator and a restart, and no hidden rank in anyone's traffic", async (red, page, it) => {
  const { server, arrive } = it;
  const secondBrowser = await launchChromium();
  try {
    await page.clock.install();
    await red.start({ mode: "link", ruleset: "classic", keys: KEYS, clock: true });
    await red.sees("#local-only", "These links work only on this machine.");
    await red.sees("#player-blue", "not here yet");
    const [invitation, watching] = [await page.inputValue("#invite-link"), await page.inputValue("#watch-link")];
    const [blue, fan] = await Promise.all([arrive(invitation, {}, secondBrowser), arrive(watching)]);
    await blue.takeSeat();
    await fan.sees("#spectators", "You are watching this game.");
    await red.sees("#player-blue.here", "connected");
    await red.sees("#spectators", "1 watching");
    await blue.sees("#headline-title", "Arrange the blue army");
    assert.equal(await blue.button("New game").count(), 0);

    await Promise.all([red.place(RED), blue.place(BLUE)]);
    await blue.press("Ready for battle");
    await blue.sees("#headline-detail", "Waiting for Red");
    assert.deepEqual([await red.ranks(), await blue.ranks(), await fan.ranks()], [RED, BLUE, {}]);
    await red.press("Ready for battle");
    await blue.sees("#headline-title", "Red to move");
    assert.deepEqual([await page.title(), await blue.page.title()], ["● Your move – Stratego", "Stratego"]);
    await blue.sees("#clock-blue", "5:00");
    await blue.square("b5").click();
    await blue.sees("#notice", "It is not your turn.");

    await play(red, "a1", "a2");
    await play(blue, "b5", "b3");
    await play(red, "b1", "b2");
    await blue.sees("#headline-title", "Your move");
    await server.kill();
    for (const player of [red, blue, fan]) await player.sees("#offline", "keeps trying");
    const stopped = await red.page.textContent("#clock-blue");
    await red.page.clock.fastForward(5000);
    assert.equal(await red.page.textContent("#clock-blue"), stopped);
    const hasPicture = (layers) => layers.every((it) => document.querySelector(it.getAttribute("href")));
    assert.ok(await blue.page.locator(".piece use").evaluateAll(hasPicture));
    await server.start(server.port);
    for (const player of [red, blue, fan]) await player.page.locator("#offline").waitFor({ state: "hidden" });

    await play(blue, "b3", "b2");
    await play(red, "a2", "a3");
    await play(blue, "c5", "c4");
    await play(red, "a3", "a4");
    await play(blue, "d5", "d4");
    await fan.page.locator('#moves [value="8"]').waitFor();
    assert.deepEqual(
      (await fan.pieces()).filter(({ rank }) => rank).map(({ square }) => square),
      ["b2"],
    );
    await play(red, "a4", "a5");
    await red.sees("#result", "You win!");
    for (const player of [blue, fan]) await player.sees("#result", "Blue's flag was captured.");

    const { pieces } = referee(await blue.download(), "position all").at(-1);
    for (const [player, sides] of [
      [red, ["blue"]],
      [blue, ["red"]],
      [fan, ["red", "blue"]],
    ]) {
      const [during, after] = splitAtResult(player.received);
      assert.deepEqual(await player.pieces(), pieces);
      assert.ok(during.length > 20);
      for (const side of sides) {
        assert.deepEqual(leaks(during, side), []);
        assert.notDeepEqual(leaks(after, side), [], "the check must notice ranks once they come");
      }
    }
    const { key } = JSON.parse(blue.received.find((line) => line.includes('"type":"join"')));
    const shelf = await (await fetch(`${server.address}shelf`)).text();
    assert.ok(![shelf, ...red.received, ...fan.received].some((text) => text.includes(key)), "only Blue has its key");
  } finally {
    await secondBrowser.close();
  }
});

scene("offers of a takeback, a draw and a rematch, with both games kept", async (red, page, { arrive }) => {
  const blue = await seatTwo(red, arrive);
  await play(red, "a1", "a2");
  await red.press("Take back");
  await blue.sees("#offer", "Ann asks to take back a move.");
  await red.press("Offer a draw");
  await blue.press("Accept");
  await red.sees("#headline-title", "Your move");
  assert.equal((await red.ranks()).a1, "marshal");

  await blue.press("Offer a draw");
  await red.press("Decline");
  await blue.sees("#notice", "Ann has declined a draw.");
  await red.press("Offer a draw");
  await blue.press("Accept");
  await red.sees("#result", "The players agreed to a draw.");

  await red.press("Play a rematch");
  await blue.sees("#result", "Ann offers a rematch.");
  await blue.press("Play a rematch");
  await red.sees("#headline-title", "Arrange the blue army");
  await blue.sees("#headline-title", "Arrange the red army");
  assert.doesNotMatch([...red.sent, ...blue.sent].join("\n"), /^(stop|cancel|wait)/m, "no action ends the wait");
  for (const player of [red, blue]) {
    await player.reload();
    await player.press("My games");
    await player.sees("#game-list", "A draw");
    assert.deepEqual(await player.page.locator(".kept strong").allTextContents(), [
      "Bob against Ann",
      "Ann against Bob",
    ]);
    await player.page.locator("#game-list .kept", { hasText: "A draw" }).click();
    await player.sees("#headline-title", "A draw");
    await player.settled();
    assert.deepEqual(await player.ranks(), { ...RED, ...BLUE });
  }
});

scene("both seats outlast closed tabs and a move to another port", async (red, page, { server, arrive }) => {
  const blue = await seatTwo(red, arrive);
  await play(red, "a1", "a2");
  await blue.page.goto("about:blank");
  await server.moveToAnotherPort();
  await red.comeBack(server.address);
  await red.page.click("#carry-on button");
  await red.sees("#player-blue", "away");
  const invitation = new URL(await red.page.inputValue("#invite-link"));
  assert.deepEqual(
    [invitation.port, new URL(await red.page.inputValue("#watch-link")).port],
    [server.port, server.port],
  );

  await blue.comeBack(invitation.href);
  await play(blue, "c5", "c4");
  await red.sees("#headline-title", "Your move");
  const stranger = await arrive(invitation.href);
  await stranger.sees("#offline", "open this link in the browser where you took it");
  await stranger.comeBack(await blue.page.inputValue("#seat-link"));
  await stranger.sees("#player-blue", "you");
  assert.doesNotMatch(stranger.page.url(), /key=/);
});

scene("a friend plays on by link from a ply of a file", async (red, page, { arrive }) => {
  const record = `newgame classic ${KEYS}\nsetup red 139BF\nsetup blue F931B\nmove a1a2\nmove c5c4\nmove a2a3`;
  await red.study("unfinished", record);
  await red.press("Step forward");
  await red.button("Play on from here").click();
  await page.check("[name=mode][value=link]");
  await page.check("[name=side][value=red]");
  await red.confirm("Start");
  await red.sees("#invitation-title", "Invite your friend");
  const blue = await arrive(await page.inputValue("#invite-link"));
  await blue.sees("#welcome", "the host may have seen both armies");
  await blue.takeSeat();
  assert.deepEqual(await blue.pieces(), referee(record, "at 1 position blue").at(-1).pieces);
  await play(blue, "b5", "b4");
  await play(red, "a2", "b2");
  await blue.sees("#headline-title", "Your move");
  assert.deepEqual(leaks(blue.received, "red"), []);
});

scene("a new invitation puts the wrong guest off the table", async (red, page, { arrive }) => {
  await red.start({ mode: "link" });
  const stranger = await arrive(await page.inputValue("#invite-link"));
  await stranger.takeSeat();
  await red.sees("#invitation-title", "Links");
  await page.click("#invitation-title");
  await red.confirm("Make a new invitation", "Make it");
  await stranger.sees("#notice", "you are off the table");
  await red.sees("#invitation-title", "Invite your friend");
  await stranger.page.reload();
  await stranger.sees("#offline", "ask the host to make a new invitation");

  await red.type("table invite");
  await red.sees("#invite-cancelled", "Make another");
  await red.confirm("Make a new invitation", "Make it");
  await page.locator("#invite-link").waitFor();
  await stranger.comeBack(await page.inputValue("#invite-link"));
  await stranger.takeSeat();
  await stranger.sees("#headline-title", "Arrange the blue army");
});
