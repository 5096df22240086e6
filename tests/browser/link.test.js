// Playing by link, between browsers that share nothing.

import assert from "node:assert/strict";
import { launchChromium, referee, stage } from "./harness.js";
import { leaks, splitAtResult } from "./secrets.js";

const scene = stage();

const KEYS = "size=5x5 homerows=1 lakes=off army=139BF";
const RED = { a1: "marshal", b1: "colonel", c1: "scout", d1: "bomb", e1: "flag" };
const BLUE = { a5: "flag", b5: "scout", c5: "colonel", d5: "marshal", e5: "bomb" };

async function play(player, from, to) {
  await player.sees("#headline-title", "Your move");
  await player.move(from, to);
}

async function seatTwo(red, arrive) {
  await red.start({ mode: "link", ruleset: "classic", keys: KEYS });
  const blue = await arrive(await red.page.inputValue("#invite-link"));
  await blue.settled();
  await Promise.all([red.place(RED), blue.place(BLUE)]);
  for (const player of [red, blue]) await player.press("Ready for battle");
  return blue;
}

scene("a whole game with a spectator and a restart, and no hidden rank in anyone's traffic", async (red, page, it) => {
  const { server, arrive } = it;
  const secondBrowser = await launchChromium();
  try {
    await red.start({ mode: "link", ruleset: "classic", keys: KEYS, clock: true });
    await red.sees("#local-only", "These links work only on this machine.");
    await red.sees("#player-blue", "not here yet");
    const [invitation, watching] = [await page.inputValue("#invite-link"), await page.inputValue("#watch-link")];
    const [blue, fan] = await Promise.all([arrive(invitation, {}, secondBrowser), arrive(watching)]);
    await red.sees("#player-blue.here", "connected");
    await red.sees("#spectators", "1 watching");
    await blue.sees("#headline-title", "Arrange the blue army");
    assert.equal(await blue.button("My games").count(), 0);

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
  await blue.sees("#offer", "Red offers a takeback.");
  await blue.press("Accept");
  await red.sees("#headline-title", "Your move");
  assert.equal((await red.ranks()).a1, "marshal");

  await blue.press("Offer a draw");
  await red.press("Decline");
  await blue.sees("#notice", "Red has declined a draw.");
  await red.press("Offer a draw");
  await blue.press("Accept");
  await red.sees("#result", "The players agreed to a draw.");

  await red.press("Play a rematch");
  await blue.sees("#result", "Red offers a rematch.");
  await blue.press("Play a rematch");
  await red.sees("#headline-title", "Arrange the blue army");
  await blue.sees("#headline-title", "Arrange the red army");
  assert.doesNotMatch([...red.sent, ...blue.sent].join("\n"), /^(stop|cancel|wait)/m, "no action ends the wait");
  await red.settled();
  await red.press("My games");
  await red.sees("#game-list", "Blue against a friend, by link");
  await page.locator("#game-list .kept", { hasText: "A draw" }).click();
  await red.sees("#headline-title", "A draw");
  assert.deepEqual(await red.ranks(), { ...RED, ...BLUE });
});

scene("both seats outlast closed tabs and a move to another port", async (red, page, { server, arrive }) => {
  const blue = await seatTwo(red, arrive);
  await play(red, "a1", "a2");
  const invitation = new URL(blue.page.url());
  await server.moveToAnotherPort();
  invitation.port = server.port;
  await red.comeBack(server.address);
  await red.page.click("#carry-on button");
  await red.sees("#player-blue", "not connected");
  assert.equal(new URL(await red.page.inputValue("#watch-link")).port, server.port);

  await blue.comeBack(invitation.href);
  await play(blue, "c5", "c4");
  await red.sees("#headline-title", "Your move");
  const stranger = await arrive(invitation.href);
  await stranger.sees("#offline", "This invitation has been taken or cancelled.");
  await stranger.comeBack(await blue.page.inputValue("#seat-link"));
  await stranger.sees("#player-blue", "you");
});

scene("a friend plays on by link from a ply of a file", async (red, page, { arrive }) => {
  const record = `newgame classic ${KEYS}\nsetup red 139BF\nsetup blue F931B\nmove a1a2\nmove c5c4\nmove a2a3`;
  await red.study("unfinished", record);
  await red.press("Step forward");
  await red.button("Play on from here").click();
  await page.check("[name=mode][value=link]");
  await page.check("[name=side][value=red]");
  await red.button("Start").click();
  await red.sees("#invitation-title", "Invite your friend");
  const blue = await arrive(await page.inputValue("#invite-link"));
  await blue.sees("#from-position", "the host may have seen both armies");
  await blue.settled();
  assert.deepEqual(await blue.pieces(), referee(record, "at 1 position blue").at(-1).pieces);
  await play(blue, "b5", "b4");
  await play(red, "a2", "b2");
  await blue.sees("#headline-title", "Your move");
  assert.deepEqual(leaks(blue.received, "red"), []);
});

scene("a new invitation puts the wrong guest off the table", async (red, page, { arrive }) => {
  await red.start({ mode: "link" });
  const stranger = await arrive(await page.inputValue("#invite-link"));
  await red.sees("#invitation-title", "Links");
  await stranger.settled();
  await page.click("#invitation-title");
  await red.confirm("Make a new invitation", "Make it");
  await stranger.sees("#notice", "you are off the table");
  await red.sees("#invitation-title", "Invite your friend");
  await stranger.comeBack(await page.inputValue("#invite-link"));
  await stranger.sees("#headline-title", "Arrange the blue army");
});
