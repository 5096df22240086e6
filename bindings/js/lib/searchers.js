// The workers of an engine: one for each running search, and between searches one that is kept ready.

import { newFlag, raise } from "./flag.js";

/** @import { Flag } from "./flag.js" */
/** @import { Message, Request } from "./serve.js" */
/**
 * @typedef {object} Thread A worker of either platform.
 * @property {(request: Request) => void} post
 * @property {(isBusy: boolean) => void} setBusy An idle worker must not keep a program from ending.
 * @property {() => void} terminate
 */
/** @typedef {(hear: (message: Message) => void) => Thread} Spawn */
/** @typedef {{ report: (report: string) => void, fail: (cause: Error) => void }} Listener */
/** @typedef {{ thread: Thread, flag: Flag, line: number | null }} Searcher It searches for that line, or is idle. */

export class Searchers {
  /** @type {Promise<boolean>} Whether a worker can see its flag. It is known once the first has started. */
  canStop;

  #module;
  #spawn;
  #listener;
  /** @type {Set<Searcher>} */
  #all = new Set();

  /**
   * @param {WebAssembly.Module} module
   * @param {Spawn} spawn
   * @param {Listener} listener
   */
  constructor(module, spawn, listener) {
    this.#module = module;
    this.#spawn = spawn;
    this.#listener = listener;
    /** @type {Promise<boolean>} */
    const started = new Promise((resolve, reject) => this.#add(resolve, reject));
    this.canStop = started.finally(() => this.keepAlive(false));
  }

  /** @type {(line: number, job: string) => void} */
  start(line, job) {
    const searcher = this.#find(null) ?? this.#add();
    searcher.line = line;
    searcher.thread.post({ job, flag: searcher.flag });
  }

  /** @param {number} line */
  stop(line) {
    const searcher = this.#find(line);
    if (!searcher) return;
    raise(searcher.flag);
    searcher.flag = newFlag();
  }

  /** @param {boolean} isNeeded Whether a Node.js program must not end yet. */
  keepAlive(isNeeded) {
    this.#all.forEach(({ thread }) => thread.setBusy(isNeeded));
  }

  close() {
    this.#all.forEach((searcher) => this.#remove(searcher));
  }

  /** @param {number | null} line */
  #find(line) {
    return [...this.#all].find((searcher) => searcher.line === line);
  }

  /** @type {(onStart?: (canStop: boolean) => void, onFailure?: (cause: Error) => void) => Searcher} */
  #add(onStart, onFailure) {
    const thread = this.#spawn((message) => {
      if ("failure" in message) {
        const cause = new Error(message.failure);
        onFailure?.(cause);
        this.#listener.fail(cause);
      } else if ("canStop" in message) {
        onStart?.(message.canStop);
      } else {
        if (message.isLast) this.#release(searcher);
        this.#listener.report(message.report);
      }
    });
    /** @type {Searcher} */
    const searcher = { thread, flag: newFlag(), line: null };
    this.#all.add(searcher);
    thread.post({ module: this.#module });
    return searcher;
  }

  /** @param {Searcher} searcher */
  #release(searcher) {
    if (this.#find(null)) this.#remove(searcher);
    else searcher.line = null;
  }

  /** @param {Searcher} searcher */
  #remove(searcher) {
    this.#all.delete(searcher);
    searcher.thread.terminate();
    // This frees a flag that is a URL.
    raise(searcher.flag);
  }
}
