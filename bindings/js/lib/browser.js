// The package in a browser. Bundlers find its other files by the `new URL(...)` expressions here.

import { WorkerEngine } from "./engine.js";
import { sessionOf } from "./instance.js";

/** @type {WebAssembly.Module | undefined} */
let compiled;

async function load() {
  if (compiled) return compiled;
  const address = new URL("./stratego.wasm", import.meta.url);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot load ${address}: HTTP ${response.status}`);
  // Compiling from the stream would need a content type that some static hosts do not send.
  return (compiled = await WebAssembly.compile(await response.arrayBuffer()));
}

/** @type {import("./searchers.js").Spawn} */
function spawn(hear) {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => hear({ failure: message || "the engine's worker could not be loaded" });
  return { post: (request) => worker.postMessage(request), setBusy() {}, terminate: () => worker.terminate() };
}

/** @type {typeof import("./index.js").startEngine} */
export const startEngine = async (options) => WorkerEngine.start(options?.module ?? (await load()), spawn);

/** @type {typeof import("./index.js").createSession} */
export const createSession = async (options) => sessionOf(options?.module ?? (await load()));
