// Opening, stepping through and downloading games, and the console.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Server, referee, stage } from "./harness.js";

const scene = stage();

const sample = (name) => readFileSync(new URL(`../records/${name}`, import.meta.url));

/** A barrage game between Jörg and Zoë, who wins when her scout runs down the a-file. */
const GRAVON = [
  "#X38FA11 Stratego-Notation v2",
  "type 1",
  ["MBCEAAAAAA", "AAAAAAAAAA", "AAAAAAAAAA", "ALAAKAAADD", "AA__AA__AA"].join("") +
    ["AA__AA__AA", "PAAAWAAAXA", "AAAAAAAAAA", "AAAAAAAAAA", "AAYNOQAAAP"].join(""),
  ...["I4-I7", "E7-E6", "E4-E5", "E6-E5", "B4-B5", "A7-A1"],
  "END",
  "Jörg vs Zoë result 1 winner 1",
].join("\r\n");

/** Steps from the start to the end, beside an engine that takes the same plies back. */
async function assertSteps(player, content, view) {
  const imported = `import ${Buffer.from(content).toString("base64")}`;
  const { ply: plies } = referee(imported, "status").at(-1);
  await player.page.selectOption("#view", view);
  await player.page.press("#slider", "Home");
  for (let ply = 0; ply <= plies; ply++) {
    const back = ply < plies ? [`undo ${plies - ply}`] : [];
    if (ply > 0) await player.press("Step forward");
    assert.deepEqual(await player.pieces(), referee(imported, ...back, `position ${view}`).at(-1).pieces);
  }
}

scene("a Gravon file in Latin-1 is stepped through from every view", async (player, page) => {
  const content = Buffer.from(GRAVON, "latin1");
  await player.study("game.gsn", content);
  assert.deepEqual(await page.locator("#tags dd").allTextContents(), ["Jörg", "Zoë"]);
  for (const view of ["all", "red", "blue", "public"]) await assertSteps(player, content, view);
  await player.sees("#headline", "Red's flag was captured.");

  await page.selectOption("#view", "blue");
  await player.press("Step back");
  await page.keyboard.press("ArrowLeft");
  const shown = await player.pieces();
  await player.reload();
  await player.sees("#headline-title", "Move 4 of 6");
  assert.deepEqual(await player.pieces(), shown);
  assert.equal(referee(await player.download(), "status").at(-1).status.reason, "flag-captured");
});

scene("the board follows the events under unusual rules", async (player) => {
  const record = `newgame classic army=1199F defenderadvances=on tie=attacker passing=on
    setposition red a1=rF b2=r9 c2=r9 e5=r1 a10=bF b8=b1 e6=b1 j9=b9+*
    move b2b8\npass\nmove e5e6\nmove b2c2`;
  await player.study("odd", record);
  await assertSteps(player, record, "red");
});

scene("every format and encoding that load reads is opened", async (player) => {
  const files = ["gravon.xml", "ucc.log", "v1-blind.stratego", "v1-position.stratego"].map((it) => [it, sample(it)]);
  for (const [name, content] of [...files, ["wide.txt", Buffer.from(`\ufeff${GRAVON}`, "utf16le")]]) {
    await player.study(name, content);
    await player.sees("#headline-title", "The starting position");
    await player.press("Latest position");
    assert.deepEqual(await player.pieces(), referee(`import ${content.toString("base64")}`, "position").at(-1).pieces);
  }
});

scene("tags, names and errors stay text", async (player, page) => {
  const markup = '<img src=x onerror="alert(1)">';
  await player.study("tags", `newgame\ntag Red ${JSON.stringify(`${markup}\\`)}\ntag Event "a\\u{a}b"`);
  assert.deepEqual(await page.locator("#tags dd").allTextContents(), [`${markup}\\`, "a\nb"]);
  await player.open(markup, "newgame\n<b>bold</b>");
  await player.sees("#notice", `Cannot open ${markup}`);
  await player.sees("#notice", "<b>bold</b>");
  assert.match(await player.type("<i>x</i>"), /^error unknown-command .*<i>x<\/i>/);
  assert.equal(await page.locator("img[src=x], #notice *, #log i").count(), 0);
});

scene("a file that cannot be opened costs no game", async (player) => {
  await player.start();
  const pieces = await player.pieces();
  const largest = "newgame duel".padEnd(750 * 1024, "\n");
  for (const [content, cause] of [
    ["", "It is empty"],
    [GRAVON.replace("B4-B5", "B4-B9"), "line 8"],
    [`${largest}\n`, "larger than 750 KiB"],
  ]) {
    await player.open("bad", content);
    await player.sees("#notice", cause);
  }
  await player.reload();
  assert.deepEqual(await player.pieces(), pieces);
  await player.study("largest", largest);
});

scene("the console shows both ways, and the page follows what is typed", async (player, page) => {
  await player.study("game.gsn", GRAVON);
  assert.equal(await player.type("undo 6"), "turn red\nok");
  assert.ok((await page.locator("#log .sent").allTextContents()).includes("rules"));
  await player.sees("#log .received", '"type":"rules"');
  await player.type("# a comment gets no reply");
  await player.type("setoption Format text");
  assert.equal(await player.type("move b4b5"), "moved red b4 b5\nturn blue\nok");
  assert.deepEqual(await player.squares(".last"), ["b5", "b4"]);

  await page.fill("#command", "go infinite");
  await page.press("#command", "Enter");
  assert.match(await player.type("stop"), /^bestmove /m);
  await player.type("quit");
  await player.sees("#offline", "The session has ended.");
  await page.click("#reconnect");
  await page.locator("#offline").waitFor({ state: "hidden" });
  await player.sees("#moves", "b4–b5");
});

scene("another site can use the socket only with --allow-origin", async (player, page, { server: strict }) => {
  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const origin = `http://127.0.0.1:${site.address().port}`;
  const welcoming = await new Server().start(0, "--allow-origin", origin);
  try {
    const tab = await page.context().newPage();
    await tab.goto(origin);
    const greet = (address) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`${address.replace("http", "ws")}socket`);
        socket.onopen = () => socket.send("isready");
        socket.onmessage = ({ data }) => resolve(data);
        socket.onerror = () => resolve("refused");
      });
    assert.equal(await tab.evaluate(greet, strict.address), "refused");
    assert.equal(await tab.evaluate(greet, welcoming.address), "readyok");
  } finally {
    await welcoming.remove();
    site.close();
  }
});
