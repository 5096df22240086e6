// One session with the engine: a command goes out, and a promise of its reply comes back.

import { Closed, Refusal } from "./errors.js";
import { connect } from "./transport.js";

/** @import { Replies } from "./protocol.js" */
/** @import { Connection } from "./transport.js" */
/** @typedef {"sent" | "typed" | "received" | "answer"} LineKind An answer is a line in reply to a typed one. */
/** @typedef {"open" | "typed" | "secret"} Manner The console does not show a secret command, nor its reply. */
/** @typedef {{ manner: Manner, resolve: (reply: any) => void, reject: (error: Error) => void }} Waiter */
/** @typedef {string | number} Word */

/**
 * @typedef {object} Job How to run a command that takes time.
 * @property {AbortSignal} signal It cancels the command.
 * @property {number} [ply] As for `at`.
 * @property {Manner} [manner]
 */

/** @type {(line: string) => string} The id that a line of text begins with, or "". */
export const idOf = (line) => /^@([\w-]{1,32})([ \t]|$)/.exec(line)?.[1] ?? "";

export class Engine {
  /** @type {(kind: LineKind, line: string) => void} Hears the lines that go each way. */
  onLine = () => {};
  /** @type {(cause: Closed) => void} */
  onClose = () => {};

  /** @type {Connection | undefined} */
  #connection;
  /** @type {(Waiter & { id: string })[]} A reply is for the first of these that has its id, or that also has none. */
  #waiting = [];
  #jobsStarted = 0;
  /** @type {Closed | null} */
  #closed = null;

  /**
   * @param {string} [game] The name under which the server keeps the session's game. Without one it is not kept.
   * @returns {Promise<Engine>}
   */
  static async open(game) {
    const engine = new Engine();
    engine.#connection = await new Promise((resolve, reject) => {
      engine.onClose = reject;
      const opening = connect(game ? `game=${game}` : "", {
        line: (line) => engine.#receive(line),
        closed: (reason) => engine.close(new Closed(reason)),
      });
      opening.then(resolve, reject);
    });
    await engine.ask("setoption", "Format json");
    return engine;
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
  async start({ signal, ply, manner = "open" }, command, ...words) {
    if (signal.aborted) throw new Refusal("this was cancelled", { code: "cancelled" });
    const id = `@${command}-${++this.#jobsStarted}`;
    const at = ply === undefined ? [] : ["at", ply];
    // If the session has closed, the command itself says so.
    const cancel = () => this.#send(`cancel ${id}`, manner).catch(() => {});
    signal.addEventListener("abort", cancel);
    try {
      return await this.#send([id, ...at, command, ...words].join(" "), manner);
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

  /** Ends the session, and any search with it. */
  close(cause = new Closed()) {
    if (this.#closed) return;
    this.#closed = cause;
    this.#connection?.close();
    this.#waiting.splice(0).forEach((waiter) => waiter.reject(cause));
    this.onClose(cause);
  }

  /** @type {(line: string, manner: Manner) => Promise<any>} */
  #send(line, manner) {
    if (this.#closed) return Promise.reject(this.#closed);
    if (manner !== "secret") this.onLine(manner === "typed" ? "typed" : "sent", line);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ id: idOf(line), manner, resolve, reject });
      this.#connection?.send(line);
    });
  }

  /** @param {string} line */
  #receive(line) {
    const reply = line.startsWith("{") ? JSON.parse(line) : null;
    const id = reply ? (reply.id ?? "") : idOf(line);
    const waiter = this.#waiting.find((it) => it.id === id);
    if (!waiter) return;
    if (waiter.manner !== "secret") this.onLine(waiter.manner === "typed" ? "answer" : "received", line);
    const isLast = reply ? "ok" in reply : /^(@\S+ )?(ok$|error )/.test(line);
    if (!isLast) return;
    this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
    if (reply?.ok === false) waiter.reject(new Refusal(reply.message, reply));
    else waiter.resolve(reply);
  }
}
