// A real server and a real browser for each test file, and a player who clicks.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

/** Only a test that fails waits this long. */
const PATIENCE_MS = 120_000;
const DESKTOP = { width: 1100, height: 760 };
const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
const PROGRAM = resolve(process.env.STRATEGO ?? join(target, "debug/stratego"));

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return process.env.CHROMIUM ?? candidates.find(existsSync) ?? assert.fail("put chromium on PATH, or set CHROMIUM");
}

export function launch() {
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: findChromium(), args: quiet, timeout: PATIENCE_MS });
}

export async function serve(...flags) {
  const options = { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] };
  const data = mkdtempSync(join(tmpdir(), "stratego-"));
  const child = spawn(PROGRAM, ["web", "--port", "0", "--data", data, ...flags], options);
  child.once("exit", () => rmSync(data, { recursive: true }));
  await once(child, "spawn");
  for await (const address of createInterface(child.stdout)) return { address, stop: () => child.kill() };
  assert.fail("the server printed no address");
}

/** The JSON replies of an engine on a pipe, which is the tests' referee. */
export function referee(...lines) {
  const output = execFileSync(PROGRAM, ["--json", "--strict"], { input: lines.join("\n"), maxBuffer: 1 << 28 });
  return output.toString().trim().split("\n").map(JSON.parse);
}

/** Starts a server and a browser for this file, and returns a `test` whose body gets a player at the page. */
export function stage() {
  let server, browser;
  before(async () => {
    server = await serve();
    browser = await launch();
  });
  after(async () => {
    server?.stop();
    await browser?.close();
  });
  return (name, body, options) =>
    test(name, async () => {
      const player = await Player.arrive(browser, server.address, options);
      await body(player, player.page).finally(() => player.page.context().close());
      assert.deepEqual(player.faults, []);
    });
}

export class Player {
  /** Every message from the server, and every line to it. */
  received = [];
  sent = [];
  /** Script errors, breaches of the content policy, and requests to anywhere else. */
  faults = [];

  static async arrive(browser, address, options = {}) {
    const context = await browser.newContext({ reducedMotion: "reduce", viewport: DESKTOP, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const player = new Player(await context.newPage(), address);
    await player.page.goto(address);
    return player;
  }

  constructor(page, address) {
    this.page = page;
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || this.faults.push(request.url()));
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => this.received.push(payload));
      socket.on("framesent", ({ payload }) => this.sent.push(payload));
    });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  square(name) {
    return this.page.locator(`[data-square=${name}]`);
  }

  /** Waits until an element that is on show holds the text. */
  sees(selector, hasText) {
    return this.page.locator(selector).filter({ hasText }).first().waitFor();
  }

  /** Waits until the page has done all that it was asked. */
  async settled() {
    await this.page.locator("#board[aria-busy=false]").waitFor();
  }

  async press(name) {
    await this.button(name).click();
    await this.settled();
  }

  async start({ mode = "computer", side = "red", ruleset = "barrage", keys = "" } = {}) {
    const { page } = this;
    await page.check(`[name=mode][value=${mode}]`);
    if (mode === "computer") await page.check(`[name=side][value=${side}]`);
    if (mode !== "friend") await page.check('[name=level][value="1"]');
    await page.selectOption("#ruleset", ruleset);
    await page.fill("#keys", keys);
    await this.button("Start").click();
    await page.locator("#lobby").waitFor({ state: "hidden" });
    if (mode !== "watch") await this.settled();
  }

  /** Presses a button, and answers the question that it asks. */
  async confirm(name, answer = name) {
    await this.button(name).click();
    await this.page.locator("#confirm").getByRole("button", { name: answer }).click();
    await this.page.locator("#confirm").waitFor({ state: "hidden" });
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  async move(from, to) {
    await this.square(from).click();
    await this.square(to).click();
    await this.settled();
  }

  async drag(from, to) {
    await from.dragTo(to, { steps: 4 });
    await this.settled();
  }

  /** Types a line into the console, and returns its answer. */
  async type(line) {
    const { page } = this;
    if (await page.isHidden("#console")) await this.button("Console").click();
    await page.fill("#command", line);
    await page.press("#command", "Enter");
    await this.settled();
    const lines = page.locator("#log > :nth-last-child(1 of .typed) ~ .answer");
    return (await lines.allTextContents()).join("\n");
  }

  async open(name, content) {
    await this.page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button("Download").click()]);
    return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  }

  squares(selector) {
    return this.page.locator(`.square${selector}`).evaluateAll((cells) => cells.map((cell) => cell.dataset.square));
  }

  /** The pieces as they are drawn, in the form of `position`'s reply. The labels must say the same. */
  async pieces() {
    const drawn = await this.page.locator(".piece").evaluateAll((pieces) =>
      pieces.map((piece) => ({
        square: piece.dataset.at,
        art: [...piece.querySelectorAll("use")].map((layer) => layer.getAttribute("href").split("#")[1]),
        moved: piece.classList.contains("moved"),
        revealed: piece.classList.contains("revealed"),
        label: document.querySelector(`[data-square=${piece.dataset.at}]`).ariaLabel,
      })),
    );
    const pieces = drawn.map(({ square, art: [body, emblem], moved, revealed, label }) => {
      const [side, rank] = [body.split("-")[0], emblem.endsWith("-back") ? null : emblem];
      assert.ok(label.startsWith(`${square}, ${side} ${rank ?? "piece"}, has ${moved ? "" : "not "}moved`), label);
      return { square, side, rank, moved, revealed };
    });
    return pieces.sort((a, b) => a.square.slice(1) - b.square.slice(1) || a.square.localeCompare(b.square));
  }

  /** The legal move, of those that the page was last told, that ends nearest to an enemy piece. */
  async boldestMove(side) {
    const { moves } = JSON.parse(this.received.findLast((line) => line.includes('"type":"legal"')));
    const enemies = (await this.pieces()).filter((piece) => piece.side !== side).map((piece) => piece.square);
    const apart = (a, b) => Math.abs(a.charCodeAt(0) - b.charCodeAt(0)) + Math.abs(a.slice(1) - b.slice(1));
    const distance = ([, to]) => Math.min(...enemies.map((enemy) => apart(enemy, to)));
    const steps = moves.filter((move) => move !== "pass").map((move) => move.match(/[a-j]\d+/g));
    return steps.sort((a, b) => distance(a) - distance(b))[0];
  }
}
