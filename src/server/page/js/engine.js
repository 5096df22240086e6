// One session with the engine: a command goes out, and a promise of its reply comes back.

import { Closed, Refusal } from "./errors.js";
import { connect } from "./transport.js";

/** @import { Replies } from "./protocol.js" */
/** @import { Connection } from "./transport.js" */
/** @typedef {"sent" | "typed" | "received" | "answer"} LineKind An answer is a line in reply to a typed one. */
/** @typedef {"open" | "typed" | "secret"} Manner The console does not show a secret command, nor its reply. */
/** @typedef {{ manner: Manner, resolve: (reply: any) => void, reject: (error: Error) => void }} Waiter */
/** @typedef {string | number} Word */

export class Engine {
  /** @type {(kind: LineKind, line: string) => void} Hears the lines that go each way. */
  onLine = () => {};
  /** @type {(cause: Closed) => void} */
  onClose = () => {};

  /** @type {Connection | undefined} */
  #connection;
  /** @type {Waiter[]} Replies come in order, so the next one is for the first of these. */
  #waiting = [];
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

  /** Whether a person's line has yet to be answered. */
  get isAnsweringTyped() {
    return this.#waiting.some(({ manner }) => manner === "typed");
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
      this.#waiting.push({ manner, resolve, reject });
      this.#connection?.send(line);
    });
  }

  /** @param {string} line */
  #receive(line) {
    const manner = this.#waiting[0]?.manner ?? "secret";
    if (manner !== "secret") this.onLine(manner === "typed" ? "answer" : "received", line);
    const reply = line.startsWith("{") ? JSON.parse(line) : null;
    if (reply?.ok === false) this.#waiting.shift()?.reject(new Refusal(reply.message, reply));
    else if (reply?.ok || /^(ok$|error )/.test(line)) this.#waiting.shift()?.resolve(reply);
  }
}
