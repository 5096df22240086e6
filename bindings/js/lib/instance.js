// An instance of the WebAssembly module, which holds one session. `src/lib.rs` is the other side.

/** @import { InfoListener, Session } from "./index.js" */
/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} start
 * @property {(length: number) => void} reply
 * @property {(length: number) => void} search
 * @property {(length: number) => void} send
 * @property {(length: number) => void} hear
 * @property {() => void} stop
 * @property {() => void} wake
 */
/**
 * @typedef {{ kind: "reply" | "info", line: number, text: string }
 *   | { kind: "search", line: number, job: string }
 *   | { kind: "stop", line: number }
 *   | { kind: "wake", milliseconds: number }
 *   | { kind: "end" }
 * } EngineEvent As in `src/engine.rs`.
 */
/**
 * @typedef {object} Client The caller, as a running search or `wait` sees it.
 * @property {() => number} ahead One of {@link Ahead}.
 * @property {InfoListener} info
 * @property {(milliseconds: number) => void} sleep
 */

/** What waits behind a command: lines that may still come, a `quit`, or a `stop`. */
export const Ahead = { OPEN: 0, CLOSED: 1, STOP: 2 };

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {string} line From a caller that may have no types. */
export function checked(line) {
  if (typeof line !== "string") throw new TypeError("a line must be a string");
  return line;
}

export class Instance {
  #exports = /** @type {Exports} */ ({});
  #text = new Uint8Array();
  #reply = "";
  /** @type {Client | undefined} It is set during a run. */
  #client;
  /** @type {Error | undefined} After a fault the module's memory cannot be trusted. */
  #fault;

  /** @param {WebAssembly.Module} module */
  static async of(module) {
    const instance = new Instance();
    const { exports } = await WebAssembly.instantiate(module, { host: instance.#imports() });
    instance.#exports = /** @type {Exports} */ (exports);
    instance.#exports.start();
    return instance;
  }

  /** @type {(name: "reply" | "search", text: string, client: Client) => string} It blocks during a search. */
  run(name, text, client) {
    if (this.#client) throw new Error("a session cannot be used while it is searching");
    this.#client = client;
    try {
      return this.#call(name, text);
    } finally {
      this.#client = undefined;
    }
  }

  /** @type {(name: "send" | "hear" | "stop" | "wake", text?: string) => EngineEvent[]} It never blocks. */
  step(name, text = "") {
    return JSON.parse(this.#call(name, text));
  }

  /** @type {(name: Exclude<keyof Exports, "memory">, text: string) => string} */
  #call(name, text) {
    if (this.#fault) throw this.#fault;
    this.#text = encoder.encode(text);
    try {
      this.#exports[name](this.#text.length);
      return this.#reply;
    } catch (cause) {
      throw (this.#fault ??= new Error(`the engine has failed: ${cause}`, { cause }));
    }
  }

  /** @returns {Record<string, (first: number, second: number) => unknown>} */
  #imports() {
    // An address arrives as a signed number, and the buffer is replaced whenever the memory grows.
    /** @type {(start: number, length: number) => Uint8Array<ArrayBuffer>} */
    const bytes = (start, length) => new Uint8Array(this.#exports.memory.buffer, start >>> 0, length);
    /** @type {(start: number, length: number) => string} */
    const text = (start, length) => decoder.decode(bytes(start, length));
    return {
      now: () => performance.now(),
      sleep: (milliseconds) => this.#client?.sleep(milliseconds),
      ahead: () => this.#client?.ahead(),
      fill_random: (start, length) => crypto.getRandomValues(bytes(start, length)),
      take_text: (start, length) => bytes(start, length).set(this.#text),
      give_info: (start, length) => this.#client?.info(text(start, length).trimEnd()),
      give_reply: (start, length) => (this.#reply = text(start, length)),
      give_panic: (start, length) => (this.#fault = new Error(`the engine has failed: ${text(start, length)}`)),
    };
  }
}

/** @type {(module: WebAssembly.Module) => Promise<Session>} */
export async function sessionOf(module) {
  const instance = await Instance.of(module);
  return {
    reply(line, onInfo) {
      // An exception must not pass through the module, so it ends the search and is thrown afterwards.
      /** @type {unknown[]} */
      const thrown = [];
      /** @type {InfoListener} */
      const info = (text) => {
        try {
          onInfo?.(text);
        } catch (error) {
          thrown.push(error);
        }
      };
      const ahead = () => (thrown.length > 0 ? Ahead.STOP : Ahead.CLOSED);
      const reply = instance.run("reply", checked(line), { ahead, info, sleep() {} });
      if (thrown.length > 0) throw thrown[0];
      return reply;
    },
  };
}
