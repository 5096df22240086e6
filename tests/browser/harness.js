// A real server and a real browser for each test file.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS, Player } from "./player.js";

const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
const PROGRAM = resolve(process.env.STRATEGO ?? join(target, "debug/stratego"));

function findProgram(name, variable) {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return process.env[variable] ?? candidates.find(existsSync) ?? assert.fail(`put ${name} on PATH, or set ${variable}`);
}

export function launchChromium() {
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM"), args: quiet, timeout: PATIENCE_MS });
}

/** An ordinary Firefox, driven by WebDriver BiDi. The newer Playwright sends a command that Firefox ESR lacks. */
export async function launchFirefox() {
  const { firefox } = await import("playwright-for-firefox");
  const executablePath = findProgram("firefox-esr", "FIREFOX");
  const firefoxUserPrefs = { "ui.prefersReducedMotion": 1 };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs, timeout: PATIENCE_MS });
}

/** `stratego web` on a data folder of its own. */
export class Server {
  #data = mkdtempSync(join(tmpdir(), "stratego-"));
  #child;
  #lines;

  async start(port = 0, ...flags) {
    const options = { cwd: tmpdir(), stdio: ["pipe", "pipe", "inherit"] };
    this.#child = spawn(PROGRAM, ["web", "--port", port, "--data", this.#data, ...flags], options);
    await once(this.#child, "spawn");
    this.#lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    const address = (await this.#lines.next()).value ?? assert.fail("the server printed no address");
    return Object.assign(this, { address, port: new URL(address).port });
  }

  /** Moves on the time of a server that was started with `--manual-clock`. */
  async advance(milliseconds) {
    this.#child.stdin.write(`${milliseconds}\n`);
    assert.equal((await this.#lines.next()).value, "ok");
  }

  async kill() {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async moveToAnotherPort() {
    for (const { port } = this; this.port === port; await this.start()) await this.kill();
  }

  async remove() {
    await this.kill();
    rmSync(this.#data, { recursive: true });
  }
}

/** The JSON replies of an engine on a pipe, which is the tests' referee. */
export function referee(...lines) {
  const output = execFileSync(PROGRAM, ["--json", "--strict"], { input: lines.join("\n"), maxBuffer: 1 << 28 });
  return output.toString().trim().split("\n").map(JSON.parse);
}

/**
 * Starts a browser for this file, and returns a `test` whose body gets a player at the page of a new server.
 * With `arrive(address)` the body brings in another player, who shares no storage with the first.
 */
export function stage(launch = launchChromium) {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());
  return (name, body, options, flags = []) =>
    test(name, async () => {
      const [server, players] = [await new Server().start(0, ...flags), []];
      async function arrive(address, own = options, its = browser) {
        players.push(await Player.arrive(its, address, own));
        return players.at(-1);
      }
      try {
        const player = await arrive(server.address);
        await body(player, player.page, { server, arrive });
      } finally {
        await Promise.allSettled(players.map(({ page }) => page.context().close()));
        await server.remove();
        // A fault in the page is the likeliest cause of any other failure, so it takes that one's place.
        assert.deepEqual(
          players.flatMap(({ faults }) => faults),
          [],
        );
      }
    });
}
