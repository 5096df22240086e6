// Friends who are apart: the welcome, talk, an opponent who leaves, and a network that falls silent.

import assert from "node:assert/strict";
import { stage } from "./harness.js";
import { invite, play, seatTwo } from "./table.js";

const scene = stage();
/** Its time passes only by `server.advance`. */
const timeless = (name, body) => scene(name, body, undefined, ["--manual-clock"]);

const DAY = 86_400_000;

scene("a guest reads the terms before taking the seat, and names and chat stay text", async (red, page, { arrive }) => {
  const [name, remark] = ['<b>"Bob"</b>', '<img src=x> # \\ "hi"'];
  const blue = await invite(red, arrive);
  await blue.sees("#welcome-title", "Ann invites you");
  await blue.sees("#welcome", "Classic Stratego · 5 by 5");
  await blue.sees("#welcome-patience", "After 3 days");
  await blue.page.reload();
  await blue.sees("#welcome-clock", "No clock");
  assert.match(await red.type("table"), /^free blue$/m);

  await red.type("clock 90000 inc 5");
  await red.type("patience 3600000");
  await blue.button("Take the seat").click();
  await blue.sees("#welcome-error", "The host has just changed the terms.");
  await blue.sees("#welcome-clock", "1.5 minutes each and 5 milliseconds more a move");
  await blue.sees("#welcome-patience", "After 1 hour");
  await blue.takeSeat(name);
  await red.sees("#player-blue", name);
  await red.sees("#player-blue", "setting up");
  await blue.press("Ready for battle");
  await red.sees("#player-blue", "ready");
  await page.fill("#command", "wait");
  await page.press("#command", "Enter");
  assert.equal(await red.type("stop"), "waiting red\nok\nok");

  await blue.page.fill("#message", remark);
  await blue.press("Say");
  await red.sees("#remarks", remark);
  await blue.reload();
  await blue.sees("#remarks", remark);
  for (const player of [red, blue]) {
    assert.deepEqual(await player.page.locator("#remarks li").allTextContents(), [`${name} ${remark}`]);
  }
  assert.equal(await page.locator("img[src=x], #players b").count(), 0);
});

scene("a turn and an offer make a sound, unless that is turned off", async (red, page, { arrive }) => {
  const blue = await seatTwo(red, arrive);
  await red.sees("#headline-title", "Your move");
  await red.settled();
  const tones = await page.evaluateHandle(() => {
    const started = [];
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = (time) => started.push(time);
    return started;
  });
  async function hasSounded() {
    await red.settled();
    return (await tones.evaluate((all) => all.splice(0).length)) > 0;
  }
  await play(red, "a1", "a2");
  assert.equal(await hasSounded(), false);
  await play(blue, "c5", "c4");
  await red.sees("#headline-title", "Your move");
  assert.equal(await hasSounded(), true);
  await blue.press("Offer a draw");
  await red.sees("#offer", "Bob offers a draw.");
  assert.equal(await hasSounded(), true);

  await red.button("Menu").click();
  await page.uncheck("#sound");
  await page.keyboard.press("Escape");
  await play(red, "a2", "a3");
  await play(blue, "c4", "d4");
  await red.sees("#headline-title", "Your move");
  assert.equal(await hasSounded(), false);
});

timeless("an opponent who leaves in setup", async (red, page, { arrive }) => {
  await page.clock.install();
  const blue = await (await invite(red, arrive)).takeSeat("Bob");
  await red.press("Ready for battle");
  await red.sees("#player-blue", "connected");
  await blue.page.goto("about:blank");
  await red.sees("#stall", "If Bob does not set up, you may claim the game in 3 days.");
  assert.equal(await red.button("Claim the win").isDisabled(), true);
  await page.clock.fastForward("05:00");
  await red.sees("#player-blue", "away for 5 minutes");
  await red.confirm("Call off", "Call it off");
  await red.sees("#result", "The game was called off.");
});

timeless("an opponent who leaves in play, in a game over days", async (red, page, { server, arrive }) => {
  const blue = await seatTwo(red, arrive);
  const invitation = blue.page.url();
  await play(red, "a1", "a2");
  await page.goto("about:blank");
  await play(blue, "c5", "c4");
  assert.equal(await blue.button("Call off").count(), 0);

  await red.comeBack(server.address);
  await red.sees("#carry-on", "Ann against BobYour moveClassic Stratego · 2 moves");
  await blue.sees("#player-red", "away");
  await server.advance(2 * DAY);
  await red.page.click("#carry-on button");
  await red.sees("#stall", "Bob is waiting for you, and may claim the game in 1 day.");
  await red.page.goto("about:blank");
  await server.advance(DAY);
  await blue.comeBack(invitation);
  await blue.sees("#stall", "Ann has not moved in time.");
  await blue.press("Claim the win");
  await blue.sees("#result", "Red left the game.");
  await blue.press("Review it");
  await blue.page.locator("#findings").waitFor();
  await blue.press("Step back");
  await blue.move("d5", "d4");
  await blue.sees("#headline-title", "What if…");
  await blue.press("End the review");
  await blue.press("Rematch");

  await red.comeBack(server.address);
  await red.button("All my games").click();
  await red.sees("#game-list", "Blue wins. Red left the game.");
  // A second tab with the same game must not list the rematch a second time.
  await red.page.click(".kept");
  await red.settled();
  const first = red.page;
  await red.openTab(first.context(), server.address + new URL(first.url()).hash);
  await red.press("Play a rematch");
  for (red.page of [red.page, first]) {
    await red.sees("#headline-title", "Arrange the blue army");
    await red.settled();
  }
  await red.press("My games");
  await red.sees("#game-list", "Setting up");
  assert.deepEqual(await red.page.locator("#game-list strong").allTextContents(), [
    "Bob against Ann",
    "Ann against Bob",
  ]);
});

/** Puts a network between the page and its server. Once it has dropped a message, that socket stays dead. */
async function networkOf(page) {
  const network = { drops: "" };
  await page.clock.install();
  await page.routeWebSocket(/socket/, (socket) => {
    const [server, dead] = [socket.connectToServer(), {}];
    socket.onMessage((message) => (dead.up ||= network.drops === "everything") || server.send(message));
    server.onMessage((message) => (dead.down ||= dead.up || network.drops !== "") || socket.send(message));
    // The server is not told that a dead socket was closed.
    socket.onClose(() => dead.up || dead.down || server.close());
  });
  await page.reload();
  return network;
}

async function moveIntoSilence(player, from, to) {
  for (const square of [from, to]) await player.square(square).click();
  await player.page.clock.runFor(9000);
  assert.equal(await player.page.isVisible("#offline"), true, "it is said within ten seconds");
  await player.sees("#headline-title", "Sending your move");
}

scene("a stalled connection is noticed, and the move is delivered once", async (red, page, { arrive }) => {
  const network = await networkOf(page);
  const blue = await seatTwo(red, arrive);
  for (const [drops, own, answer] of [
    ["everything", ["a1", "a2"], ["c5", "c4"]],
    ["replies", ["a2", "a3"], ["c4", "d4"]],
  ]) {
    await red.sees("#headline-title", "Your move");
    await red.settled();
    network.drops = drops;
    await moveIntoSilence(red, ...own);
    network.drops = "";
    await page.clock.runFor(4000);
    await play(blue, ...answer);
    await red.sees("#headline-title", "Your move");
    assert.deepEqual([await page.isVisible("#offline"), await page.textContent("#notice")], [false, ""]);
  }
  assert.match(await blue.type("history"), /^history a1a2 c5c4 a2a3 c4d4$/m);
});

scene("a move against the computer also outlasts a stalled connection", async (player, page) => {
  const network = await networkOf(page);
  await player.startQuietGame();
  await player.settled();
  network.drops = "everything";
  await moveIntoSilence(player, "a1", "a2");
  network.drops = "";
  await player.button("Try now").click();
  await page.locator('#moves [value="2"]').waitFor();
  assert.equal((await player.ranks()).a2, "marshal");
});
