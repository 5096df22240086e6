// A person at the page, who clicks, and notes all that the browser receives.

import assert from "node:assert/strict";
import { join } from "node:path";

/** Only a test that fails waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);
const DESKTOP = { width: 1100, height: 760 };
/** What a browser logs by itself while its server is down. */
const OUTAGE = /ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection to .* failed/;

/** Serves the page's files as they are on disk, which saves building the program after each change. */
async function serveFromDisk(context) {
  await context.grantPermissions(["local-network-access"]);
  await context.route(/\/([0-9a-f]{32}\/|.*\.(js|json|css|svg))$/, (route) => {
    const name = new URL(route.request().url()).pathname.split("/").slice(2).join("/");
    return route.fulfill({ path: join(import.meta.dirname, "../../src/server/page", name || "index.html") });
  });
}

/** A reload passes the server's refusal of an address with no token. */
const isDoor = (message) => / 403 /.test(message.text()) && new URL(message.location().url).pathname === "/";

/** The engine's lines in a message. A session at a table has them wrapped, as it numbers its commands. */
function linesIn(message) {
  if (!/^\{"(resumed|reply|started|finished|info)":/.test(message)) return [message];
  const { reply, finished, info } = JSON.parse(message);
  return ((reply ?? finished)?.text ?? info ?? "").split("\n").filter(Boolean);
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
    if (process.env.PAGE_FROM_DISK) await serveFromDisk(context);
    const player = new Player();
    await player.openTab(context, address);
    return player;
  }

  /** Closes the tab, and opens an address in another. */
  async comeBack(address) {
    const closing = this.page;
    await closing.goto("about:blank");
    await this.openTab(closing.context(), address);
    await closing.close();
  }

  async openTab(context, address) {
    const page = (this.page = await context.newPage());
    const isOwn = (url) => /^(blob|data):/.test(url) || new URL(url).hostname === new URL(address).hostname;
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && !OUTAGE.test(message.text()) && !isDoor(message))
        this.faults.push(message.text());
    });
    page.on("request", (request) => isOwn(request.url()) || this.faults.push(request.url()));
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => this.received.push(...linesIn(payload)));
      socket.on("framesent", ({ payload }) => this.sent.push(`${payload}`));
    });
    await page.goto(address);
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

  async start({ mode = "computer", side = "red", ruleset = "barrage", keys = "", clock = false, name } = {}) {
    const { page } = this;
    await this.chooseMode(mode);
    if (mode === "computer" || mode === "link") await page.check(`[name=side][value=${side}]`);
    if (mode === "computer" || mode === "watch") await page.check('[name=level][value="1"]');
    await this.chooseRules(ruleset);
    if (name) await page.fill("[name=name]", name);
    if (clock) await page.selectOption("#pace", { index: 0 });
    // The field is set where it is, folded away. The controls that write it have a test of their own.
    await page.locator("#keys").evaluate((field, value) => Object.assign(field, { value }), keys);
    await this.button("Start").click();
    await page.locator("#lobby").waitFor({ state: "hidden" });
    if (mode !== "watch") await this.settled();
  }

  /** The dialog makes its own choice as it opens, and `check` does not wait for a button that is checked already. */
  async chooseMode(mode) {
    await this.page.locator("#lobby").waitFor();
    await this.page.check(`[name=mode][value=${mode}]`);
  }

  chooseRules(ruleset) {
    return this.page.check(`[name=ruleset][value=${ruleset}]`);
  }

  /** Accepts the invitation that this tab has open. */
  async takeSeat(name = "") {
    await this.page.fill("#guest-name", name);
    await this.press("Take the seat");
    return this;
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
    await this.settled();
    await this.square(from).click();
    await this.square(to).click();
    await this.settled();
  }

  async drag(from, to) {
    await from.dragTo(to, { steps: 4 });
    await this.settled();
  }

  /** Presses a button of the menu. */
  async fromMenu(name) {
    await this.button("Menu").click();
    await this.button(name).click();
  }

  /** Clears the home rows, and places a piece on each of these squares. */
  async place(pieces) {
    await this.press("Clear");
    for (const [square, rank] of Object.entries(pieces)) {
      await this.page.click(`#spares [data-kind$=" ${rank}"]`);
      await this.square(square).click();
      await this.page.keyboard.press("Escape");
    }
  }

  /** Starts a game that no first few moves can end: each flag is out of reach, as no piece runs or strikes from afar. */
  async startQuietGame(keys = "") {
    await this.start({ ruleset: "classic", keys: `army=1234BF homerows=1 ${keys}` });
    await this.type("setup red 1.2.3.4.BF");
    await this.press("Close");
    await this.sees("#headline-title", "Your move");
  }

  async ranks() {
    return Object.fromEntries((await this.pieces()).map(({ square, rank }) => [square, rank]));
  }

  /** Types a line into the console, and returns its answer. */
  async type(line) {
    const { page } = this;
    if (await page.isHidden("#console")) await this.fromMenu("Console");
    await page.fill("#command", line);
    await page.press("#command", "Enter");
    await this.settled();
    const lines = page.locator("#log > :nth-last-child(1 of .typed) ~ .answer");
    return (await lines.allTextContents()).join("\n");
  }

  async open(name, content) {
    await this.page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  /** Opens a file, and waits until it is on show. */
  async study(name, content) {
    await this.page.locator("#board[aria-busy], #lobby[open]").first().waitFor();
    const before = this.page.url();
    await this.open(name, content);
    await this.page.waitForURL((url) => url.href !== before);
    await this.settled();
  }

  /** Downloads the game. `warning` is what the page must say first, if anything. */
  async download(warning) {
    const downloading = this.page.waitForEvent("download");
    await this.fromMenu("Download");
    if (warning) {
      await this.sees("#confirm", warning);
      await this.page.click("#confirm-yes");
    }
    const download = await downloading;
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
    const { moves } = JSON.parse(
      await this.page.locator("#log .received", { hasText: '"legal"' }).last().textContent(),
    );
    const enemies = (await this.pieces()).filter((piece) => piece.side !== side).map((piece) => piece.square);
    const apart = (a, b) => Math.abs(a.charCodeAt(0) - b.charCodeAt(0)) + Math.abs(a.slice(1) - b.slice(1));
    const distance = ([, to]) => Math.min(...enemies.map((enemy) => apart(enemy, to)));
    const steps = moves.filter((move) => move !== "pass").map((move) => move.match(/[a-j]\d+/g));
    return steps.sort((a, b) => distance(a) - distance(b))[0];
  }
}
