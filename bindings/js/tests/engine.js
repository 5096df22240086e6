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

/** @param {string} line */
const answer = async (line) => void process.stdout.write(await engine.ask(line).catch(unlessAfterQuit));

const answers = [];
for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) answers.push(answer(line));
// The end of input means what quit does.
await Promise.all([...answers, engine.ask("quit").catch(unlessAfterQuit)]);
await browser?.close();
