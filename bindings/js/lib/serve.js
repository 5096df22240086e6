// The worker's side of an engine.

import { watch } from "./flag.js";
import { Ahead, Instance } from "./instance.js";

/** @import { Flag } from "./flag.js" */
/** @typedef {{ module: WebAssembly.Module, quitFlag: Flag } | { line: string, stopFlag: Flag }} Request */
/** @typedef {{ canStop: boolean } | { info: string } | { reply: string } | { failure: string }} Report */

/** The milliseconds between two looks at a flag that is slow to read. Someone is waiting for a stop. */
const STOP_INTERVAL = 30;
const QUIT_INTERVAL = 300;

/** @type {(post: (report: Report) => void) => (request: Request) => Promise<void>} */
export function serve(post) {
  /** @type {(line: string, stopFlag: Flag) => string} */
  let answer;
  return async (request) => {
    try {
      if ("line" in request) return post({ reply: answer(request.line, request.stopFlag) });
      const instance = await Instance.of(request.module);
      const hasQuit = watch(request.quitFlag, QUIT_INTERVAL);
      // No quit has been sent yet. If one shows, the page's security policy hides every flag.
      const canStop = !hasQuit();
      answer = answerer(instance, hasQuit, canStop, (info) => post({ info }));
      post({ canStop });
    } catch (error) {
      post({ failure: error instanceof Error ? error.message : String(error) });
    }
  };
}

/**
 * @param {Instance} instance
 * @param {() => boolean} hasQuit
 * @param {boolean} canStop
 * @param {(line: string) => void} info
 * @returns {(line: string, stopFlag: Flag) => string}
 */
function answerer(instance, hasQuit, canStop, info) {
  /** @type {Flag | undefined} */
  let watched;
  let isStopped = () => false;
  const ahead = () => {
    if (canStop && isStopped()) return Ahead.STOP;
    return hasQuit() ? Ahead.CLOSED : Ahead.OPEN;
  };
  const client = { ahead, info, sleep: sleeper() };
  return (line, stopFlag) => {
    if (stopFlag !== watched) [watched, isStopped] = [stopFlag, watch(stopFlag, STOP_INTERVAL)];
    return instance.reply(line, client);
  };
}

/** @returns {(milliseconds: number) => void} */
function sleeper() {
  try {
    // A page with no SharedArrayBuffer may still have shared memory in this form, though it cannot post it.
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    const cells = new Int32Array(memory.buffer);
    Atomics.wait(cells, 0, 0, 0);
    return (milliseconds) => void Atomics.wait(cells, 0, 0, milliseconds);
  } catch {
    // A `wait` then keeps its core busy, and works all the same.
    return () => {};
  }
}
