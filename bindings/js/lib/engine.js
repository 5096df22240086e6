// An engine whose session is on the caller's thread, where lines arrive, and whose searches run in workers.

import { Instance, checked } from "./instance.js";
import { Searchers } from "./searchers.js";

/** @import { Engine, InfoListener } from "./index.js" */
/** @import { EngineEvent } from "./instance.js" */
/** @import { Spawn } from "./searchers.js" */
/** @typedef {{ resolve: (reply: string) => void, reject: (error: Error) => void, onInfo?: InfoListener }} Waiter */

/** A timer for longer than this would go off at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** @implements {Engine} */
export class WorkerEngine {
  canStop = false;

  #instance;
  #searchers;
  #linesSent = 0;
  /** @type {Map<number, Waiter>} By the number of the line. */
  #waiting = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} It ends a `wait`. */
  #timer;
  /** @type {Error | undefined} Why no more lines are taken. */
  #end;

  /** @type {(module: WebAssembly.Module, spawn: Spawn) => Promise<Engine>} */
  static async start(module, spawn) {
    const engine = new WorkerEngine(await Instance.of(module), module, spawn);
    engine.canStop = await engine.#searchers.canStop;
    return engine;
  }

  /**
   * @param {Instance} instance
   * @param {WebAssembly.Module} module
   * @param {Spawn} spawn
   */
  constructor(instance, module, spawn) {
    this.#instance = instance;
    this.#searchers = new Searchers(module, spawn, {
      report: (report) => this.#step("hear", report),
      fail: (cause) => this.#close(cause),
    });
  }

  /** @type {Engine["ask"]} */
  ask(line, onInfo) {
    return new Promise((resolve, reject) => {
      if (this.#end) throw this.#end;
      checked(line);
      this.#waiting.set(++this.#linesSent, { resolve, reject, onInfo });
      this.#step("send", line);
    });
  }

  stop() {
    this.#step("stop");
  }

  close() {
    this.#close(new Error("the engine was closed"));
  }

  /** @type {(...call: Parameters<Instance["step"]>) => void} */
  #step(name, text) {
    if (this.#end) return;
    clearTimeout(this.#timer);
    /** @type {EngineEvent[]} */
    let events = [];
    try {
      events = this.#instance.step(name, text);
      for (const event of events) this.#handle(event);
    } catch (error) {
      this.#close(/** @type {Error} */ (error));
    }
    this.#searchers.keepAlive(this.#waiting.size > 0);
    // Listeners come last, since they may throw or use the engine.
    for (const event of events) if (event.kind === "info") this.#waiting.get(event.line)?.onInfo?.(event.text);
  }

  /** @param {EngineEvent} event */
  #handle(event) {
    switch (event.kind) {
      case "reply":
        this.#waiting.get(event.line)?.resolve(event.text);
        this.#waiting.delete(event.line);
        break;
      case "search":
        this.#searchers.start(event.line, event.job);
        break;
      case "stop":
        this.#searchers.stop(event.line);
        break;
      case "wake":
        this.#timer = setTimeout(() => this.#step("wake"), Math.min(Math.ceil(event.milliseconds), LONGEST_TIMER));
        break;
      case "end":
        this.#close(new Error("the engine has quit"));
    }
  }

  /** @param {Error} cause */
  #close(cause) {
    this.#end ??= cause;
    clearTimeout(this.#timer);
    this.#searchers.close();
    this.#waiting.forEach((waiter) => waiter.reject(cause));
    this.#waiting.clear();
  }
}
