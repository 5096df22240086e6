import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { after, describe, test } from "node:test";
import * as stratego from "stratego";

import { ISOLATED, PACKAGE, PATIENCE_MS, launch, openPackage } from "./browser.js";
import { SCENARIOS, SEEDED_GAME, playSeededGame } from "./scenarios.js";

const SEEDED = "a seeded game is the native engine's";
const patient = { timeout: PATIENCE_MS };
const native = resolve(process.env.CARGO_TARGET_DIR ?? join(PACKAGE, "../../target"), "debug/stratego");
const nativeGame = execFileSync(native, ["--strict"], { input: SEEDED_GAME.join("\n"), encoding: "utf8" });
const nativeReplies = nativeGame.replace(/^info .*\n/gm, "");

const browser = await launch();
after(() => browser.close());

describe("in Node.js", () => {
  for (const [name, scenario] of Object.entries(SCENARIOS)) test(name, patient, () => scenario(stratego));
  test(SEEDED, patient, async () => assert.equal(await playSeededGame(stratego), nativeReplies));

  test("an idle engine lets the program end", () => {
    const program = 'import { startEngine } from "stratego"; console.log(await (await startEngine()).ask("isready"))';
    const output = execFileSync("node", ["--input-type=module", "--eval", program], { ...patient, cwd: PACKAGE });
    assert.equal(String(output), "readyok\nok\n\n");
  });
});

for (const isIsolated of [true, false]) {
  describe(`in Chromium ${isIsolated ? "with" : "without"} shared memory`, async () => {
    const { page, stratego } = await openPackage(browser, isIsolated ? ISOLATED : {});
    assert.equal(await page.evaluate("typeof SharedArrayBuffer"), isIsolated ? "function" : "undefined");
    /** @type {import("playwright-core").JSHandle<typeof import("./scenarios.js")>} */
    const scenarios = await page.evaluateHandle('import("/tests/scenarios.js")');

    for (const name of Object.keys(SCENARIOS)) {
      test(name, patient, () =>
        scenarios.evaluate((all, it) => all.SCENARIOS[it.name](it.stratego), { name, stratego }),
      );
    }
    test(SEEDED, patient, async () => {
      assert.equal(await scenarios.evaluate((all, stratego) => all.playSeededGame(stratego), stratego), nativeReplies);
    });
  });
}

test("where a policy forbids blob URLs, a search runs to its limit", patient, async () => {
  const { stratego } = await openPackage(browser, { "Content-Security-Policy": "connect-src 'self'" });
  const [canStop, lastInfo] = await stratego.evaluate(async ({ startEngine }) => {
    const engine = await startEngine();
    let lastInfo = "";
    for (const line of ["setup red auto", "setup blue auto", "go infinite", "go nodes 50000"]) {
      await engine.ask(line, (info) => (lastInfo = info));
    }
    return /** @type {const} */ ([engine.canStop, lastInfo]);
  });
  assert.equal(canStop, false);
  assert(Number(lastInfo.match(/nodes (\d+)/)?.[1]) >= 50000, lastInfo);
});
