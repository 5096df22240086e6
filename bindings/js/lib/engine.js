// The caller's side of an engine in a worker.

import { newFlag, raise } from "./flag.js";
import { Ahead, Instance } from "./instance.js";

/** @import { Engine, InfoListener } from "./index.js" */
/** @import { Report, Request } from "./serve.js" */
/**
 * @typedef {object} Thread A worker of either platform.
 * @property {(request: Request) => void} post
 * @property {(isBusy: boolean) => void} setBusy An idle worker must not keep a program from ending.
 * @property {() => void} terminate
 */
/** @typedef {(hear: (report: Report) => void) => Thread} Spawn */
/** @typedef {{ resolve: (reply: string) => void, reject: (error: Error) => void, onInfo?: InfoListener }} Waiter */

/** @implements {Engine} */
export class WorkerEngine {
  canStop = false;

  /** An instance on this thread, which only tells `stop` and `quit` from other lines. */
  #reader;
  #thread;
  /** The lines that are sent between two stops share a flag. */
  #stopFlag = newFlag();
  #quitFlag = newFlag();
  /** @type {Waiter[]} Replies come in order, so the next one is for the first of these. */
  #waiting = [];
  /** @type {Error | undefined} Why no more lines are taken. */
  #end;

  /** @type {(module: WebAssembly.Module, spawn: Spawn) => Promise<Engine>} */
  static async start(module, spawn) {
    const engine = new WorkerEngine(await Instance.of(module), spawn);
    await engine.#request({ module, quitFlag: engine.#quitFlag });
    return engine;
  }

  /**
   * @param {Instance} reader
   * @param {Spawn} spawn
   */
  constructor(reader, spawn) {
    this.#reader = reader;
    this.#thread = spawn((report) => this.#hear(report));
  }

  /** @type {Engine["ask"]} */
  async ask(line, onInfo) {
    if (this.#end) throw this.#end;
    const ahead = this.#reader.aheadOf(line);
    if (ahead === Ahead.STOP) this.stop();
    if (ahead === Ahead.CLOSED) {
      this.#end = new Error("the engine has quit");
      raise(this.#quitFlag);
    }
    return this.#request({ line, stopFlag: this.#stopFlag }, onInfo);
  }

  stop() {
    if (this.#waiting.length === 0) return;
    raise(this.#stopFlag);
    this.#stopFlag = newFlag();
  }

  close() {
    this.#close(new Error("the engine was closed"));
  }

  /** @type {(request: Request, onInfo?: InfoListener) => Promise<string>} */
  #request(request, onInfo) {
    this.#thread.post(request);
    this.#thread.setBusy(true);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject, onInfo }));
  }

  /** @param {Report} report */
  #hear(report) {
    if ("failure" in report) return this.#close(new Error(report.failure));
    if ("info" in report) return this.#waiting[0]?.onInfo?.(report.info);
    if ("canStop" in report) this.canStop = report.canStop;
    this.#waiting.shift()?.resolve("reply" in report ? report.reply : "");
    if (this.#waiting.length > 0) return;
    if (this.#end) this.#close(this.#end);
    else this.#thread.setBusy(false);
  }

  /** @param {Error} cause */
  #close(cause) {
    this.#end ??= cause;
    this.#thread.terminate();
    // This also frees a flag that is a URL.
    [this.#stopFlag, this.#quitFlag].forEach(raise);
    this.#waiting.splice(0).forEach((waiter) => waiter.reject(cause));
  }
}
