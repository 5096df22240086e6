// The package as an engine on stdin and stdout, for `stratego test`: node engine.js [--chromium]

import { createInterface } from "node:readline";
import { startEngine } from "stratego";

const chromium = process.argv.includes("--chromium") ? await import("./browser.js") : undefined;
const browser = await chromium?.launch();
const engine = chromium && browser ? await chromium.engineIn(browser) : await startEngine();

/** @param {unknown} error */
function unlessAfterQuit(error) {
  if (!String(error).includes("the engine has quit")) throw error;
  return "";
}

let printed = Promise.resolve();
for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
  const reply = engine.ask(line).catch(unlessAfterQuit);
  printed = printed.then(async () => void process.stdout.write(await reply));
}
// The end of input means what quit does.
await engine.ask("quit").catch(unlessAfterQuit);
await printed;
await browser?.close();
