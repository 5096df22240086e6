// The package in Node.js.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

import { WorkerEngine } from "./engine.js";
import { sessionOf } from "./instance.js";

/** @type {WebAssembly.Module | undefined} */
let compiled;

async function load() {
  return (compiled ??= await WebAssembly.compile(await readFile(new URL("./stratego.wasm", import.meta.url))));
}

/** @type {import("./searchers.js").Spawn} */
function spawn(hear) {
  // A worker would inherit the program's flags, and cannot start under some, such as --input-type.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear);
  worker.on("error", (error) => hear({ failure: String(error) }));
  return {
    post: (request) => worker.postMessage(request),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/** @type {typeof import("./index.js").startEngine} */
export const startEngine = async (options) => WorkerEngine.start(options?.module ?? (await load()), spawn);

/** @type {typeof import("./index.js").createSession} */
export const createSession = async (options) => sessionOf(options?.module ?? (await load()));
