// One session with the engine: a command goes out, and a promise of its reply comes back.

import { Closed, Refusal } from "./errors.js";
import { Numbered } from "./numbered.js";
import { site } from "./shelf.js";
import { HAS_SERVER, connect } from "./transport.js";

/** @import { Replies } from "./protocol.js" */
/** @import { Connection, Listener } from "./transport.js" */
/** @typedef {"sent" | "typed" | "received" | "answer"} LineKind An answer is a line in reply to a typed one. */
/** @typedef {"open" | "typed" | "secret"} Manner The console does not show a secret command, nor its reply. */
/** @typedef {{ line: string, manner: Manner, onInfo?: (info: any) => void }} Question */
/** @typedef {Question & { id: string, resolve: (reply: any) => void, reject: (error: Error) => void }} Waiter */
/** @typedef {string | number} Word */

/**
 * @typedef {object} Job How to run a command that takes time.
 * @property {AbortSignal} signal It cancels the command.
 * @property {number} [ply] As for `at`.
 * @property {Manner} [manner]
 * @property {(info: any) => void} [onInfo]
 */

/** After so many seconds with no line, the server is asked for one, then the connection counts as stalled. */
const [QUIET, STALLED] = [3, 8];
/** A stalled socket at a table is replaced this often. Any other is given up once it has been silent for `DEAD`. */
const [RENEWAL, DEAD] = [4, 20];
const HOLDS_UP_REPLIES = /^(at\s+\S+\s+)?(go|play|autoplay|analy[sz]e|review|perft|wait)\b/i;

/** @type {(line: string) => string} The id that a line of text begins with, or "". */
export const idOf = (line) => /^@([\w-]{1,32})([ \t]|$)/.exec(line)?.[1] ?? "";

export class Engine {
  /** @type {(kind: LineKind, line: string) => void} Hears the lines that go each way. */
  onLine = () => {};
  /** @type {(cause: Closed) => void} */
  onClose = () => {};

  /** @type {(isStalled: boolean) => void} The connection has fallen silent, or is back. */
  onStall = () => {};

  #connection;
  /** @type {Waiter[]} A reply is for the first of these that has its id, or that also has none. */
  #waiting = [];
  #jobsStarted = 0;
  /** @type {Closed | null} */
  #closed = null;
  /** Seconds are counted and not measured, so that a tab which was asleep does not take that for silence. */
  #watchdog = HAS_SERVER ? setInterval(() => this.#listen(), 1000) : 0;
  #silentSeconds = 0;
  #isStalled = false;

  /** @param {(listener: Listener & { interrupted: () => void }) => Connection | Numbered} connectTo */
  constructor(connectTo) {
    this.#connection = connectTo({
      line: (line) => this.#receive(line),
      closed: (reason) => this.close(new Closed(reason)),
      interrupted: () => this.#stall(),
    });
  }

  /** @type {(game?: string) => Promise<Engine>} A server's shelf keeps the session's game under that name. */
  static open(game) {
    const query = game && site.access === "token" ? `game=${game}` : "";
    return new Engine((listener) => connect(query, listener)).#greet();
  }

  /** A session for a table, which comes back by itself when its connection is lost. */
  static openLasting() {
    return new Engine((listener) => new Numbered(listener)).#greet();
  }

  /**
   * Asks questions in a session of their own, which leaves the game alone.
   * @template T
   * @param {(engine: Engine) => Promise<T>} questions
   * @param {string} [game] As for {@link Engine.open}.
   * @returns {Promise<T>}
   */
  static async aside(questions, game) {
    const engine = await Engine.open(game);
    return questions(engine).finally(() => engine.close());
  }

  get isClosed() {
    return this.#closed !== null;
  }

  /** Whether a person's line holds up all later ones. */
  get isAnsweringTyped() {
    return this.#waiting.some(({ manner, id }) => manner === "typed" && !id);
  }

  /**
   * @template {keyof Replies} Command
   * @param {Command} command
   * @param {...Word} words
   * @returns {Promise<Replies[Command]>} It fails with a {@link Refusal} or with {@link Closed}.
   */
  ask(command, ...words) {
    return this.#send([command, ...words].join(" "), "open");
  }

  /** @type {<Query extends keyof Replies>(ply: number, query: Query, ...words: Word[]) => Promise<Replies[Query]>} */
  askAt(ply, query, ...words) {
    return this.#send(["at", ply, query, ...words].join(" "), "open");
  }

  /** @type {<Command extends keyof Replies>(command: Command, ...words: Word[]) => Promise<Replies[Command]>} */
  askInSecret(command, ...words) {
    return this.#send([command, ...words].join(" "), "secret");
  }

  /** @type {Engine["askAt"]} */
  askAtInSecret(ply, query, ...words) {
    return this.#send(["at", ply, query, ...words].join(" "), "secret");
  }

  /**
   * Sends a command under an id, so that later ones do not wait for it.
   * @template {keyof Replies} Command
   * @param {Job} job
   * @param {Command} command
   * @param {...Word} words
   * @returns {Promise<Replies[Command]>} As for `ask`. If it is cancelled in time, it is refused as `cancelled`.
   */
  async start({ signal, ply, manner = "open", onInfo }, command, ...words) {
    if (signal.aborted) throw new Refusal({ code: "cancelled", reason: "cancelled" });
    const id = `@${command}-${++this.#jobsStarted}`;
    const at = ply === undefined ? [] : ["at", ply];
    // If the session has closed, the command itself says so.
    const cancel = () => this.#send(`cancel ${id}`, manner).catch(() => {});
    signal.addEventListener("abort", cancel);
    try {
      return await this.#send([id, ...at, command, ...words].join(" "), manner, onInfo);
    } finally {
      signal.removeEventListener("abort", cancel);
    }
  }

  /**
   * Sends a person's line, and has it answered in text, which is easier to read.
   * @param {string} line
   */
  async type(line) {
    // A blank line or a comment would get no reply.
    if (/^\s*(#|$)/.test(line)) return;
    const [before, after] = ["setoption Format text", "setoption Format json"];
    await Promise.all([this.#send(before, "secret"), this.#send(line, "typed"), this.#send(after, "secret")]);
  }

  /** Gives up a socket that has stalled. */
  reconnect() {
    if (this.#connection instanceof Numbered) this.#connection.renew();
    else this.close();
  }

  /** Ends the session, and any search with it. */
  close(cause = new Closed()) {
    if (this.#closed) return;
    this.#closed = cause;
    clearInterval(this.#watchdog);
    this.#connection.close();
    this.#waiting.splice(0).forEach((waiter) => waiter.reject(cause));
    this.onClose(cause);
  }

  async #greet() {
    await this.ask("setoption", "Format json");
    return this;
  }

  #listen() {
    if (this.#waiting.some(({ line }) => HOLDS_UP_REPLIES.test(line))) return;
    const seconds = ++this.#silentSeconds;
    if (seconds === QUIET) this.#ping();
    if (seconds < STALLED) return;
    this.#stall();
    if (this.#connection instanceof Numbered ? seconds % RENEWAL === 0 : seconds === DEAD) this.reconnect();
  }

  #ping() {
    this.#send("isready", "secret").catch(() => {});
  }

  #stall() {
    if (this.#isStalled) return;
    this.#isStalled = true;
    this.#ping();
    this.onStall(true);
  }

  /** @type {(line: string, manner: Manner, onInfo?: Question["onInfo"]) => Promise<any>} */
  #send(line, manner, onInfo) {
    if (this.#closed) return Promise.reject(this.#closed);
    if (manner !== "secret") this.onLine(manner === "typed" ? "typed" : "sent", line);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ id: idOf(line), line, manner, onInfo, resolve, reject });
      this.#connection.send(line);
    });
  }

  /** @param {string} line */
  #receive(line) {
    this.#silentSeconds = 0;
    if (this.#isStalled) this.onStall((this.#isStalled = false));
    const reply = line.startsWith("{") ? JSON.parse(line) : null;
    const id = reply ? (reply.id ?? "") : idOf(line);
    const waiter = this.#waiting.find((it) => it.id === id);
    if (!waiter) return;
    if (waiter.manner !== "secret") this.onLine(waiter.manner === "typed" ? "answer" : "received", line);
    const isLast = reply ? "ok" in reply : /^(@\S+ )?(ok$|error )/.test(line);
    if (!isLast) return waiter.onInfo?.(reply);
    this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
    if (reply?.ok === false) waiter.reject(new Refusal(reply));
    else waiter.resolve(reply);
  }
}
