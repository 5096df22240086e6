// The search's speed in WebAssembly beside the native release build's. `npm run bench` builds both and runs this.
// Each engine makes the same seeded searches on one thread, and the best of a few rounds counts.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { startEngine } from "stratego";

import { PACKAGE, engineIn, launch } from "./browser.js";

/** @typedef {Pick<import("stratego").Engine, "ask">} Asked */

const TARGET = 0.4;
const [ROUNDS, SEARCHES, NODES, PLIES_BETWEEN] = [3, 6, 1_000_000, 25];

/** @returns {Asked} */
function startNative() {
  const program = resolve(process.env.CARGO_TARGET_DIR ?? join(PACKAGE, "../../target"), "release/stratego");
  const child = spawn(process.env.STRATEGO ?? program, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async ask(command, onInfo) {
      child.stdin.write(`${command}\n`);
      let reply = "";
      while (!/^(ok|error .*)\n/m.test(reply)) {
        const { value: line, done } = await lines.next();
        assert(!done, "the native engine has ended");
        if (line.startsWith("info ")) onInfo?.(line);
        else reply += `${line}\n`;
      }
      return reply;
    },
  };
}

/** @param {Asked} engine Searches at points from the opening to the middle game. */
async function measure(engine) {
  for (const line of ["setoption Seed 7", "newgame classic", "setup red auto", "setup blue auto"])
    await engine.ask(line);
  let [nodes, seconds, replies] = [0, 0, ""];
  for (let search = 0; search < SEARCHES; search++) {
    let lastInfo = "";
    const start = performance.now();
    replies += await engine.ask(`play nodes ${NODES}`, (info) => (lastInfo = info));
    seconds += (performance.now() - start) / 1000;
    nodes += Number(lastInfo.match(/nodes (\d+)/)?.[1]);
    for (let ply = 0; ply < PLIES_BETWEEN; ply++) await engine.ask("play nodes 1000");
  }
  return { speed: nodes / seconds, replies };
}

const browser = await launch();
const engines = [
  { name: "native", engine: startNative(), best: 0 },
  { name: `Node.js ${process.versions.node}`, engine: await startEngine(), best: 0 },
  { name: `Chromium ${browser.version()}`, engine: await engineIn(browser), best: 0 },
];
const games = new Set();
for (let round = 0; round < ROUNDS; round++) {
  for (const entry of engines) {
    const { speed, replies } = await measure(entry.engine);
    entry.best = Math.max(entry.best, speed);
    games.add(replies);
  }
}
await Promise.all(engines.map(({ engine }) => engine.ask("quit")));
await browser.close();
assert.equal(games.size, 1, "the engines made different moves");

for (const { name, best } of engines) {
  const share = best / engines[0].best;
  console.log(`${name.padEnd(26)}${(best / 1e6).toFixed(2)} million nodes a second  ${(100 * share).toFixed(0)}%`);
  if (!(share >= TARGET)) process.exitCode = 1;
}
