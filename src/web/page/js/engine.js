// One session with the engine, over a WebSocket: a command goes out, and a promise of its reply comes back.

/** @import { Replies } from "./protocol.js" */
/** @typedef {"sent" | "typed" | "received" | "answer"} LineKind An answer is a line in reply to a typed one. */
/** @typedef {{ typed: boolean, resolve: (reply: any) => void, reject: (error: Error) => void }} Waiter */

/** The engine has refused a command. */
export class Refusal extends Error {}

/** The socket has closed. */
export class Closed extends Error {
  /** @param {CloseEvent} event */
  constructor({ code, reason }) {
    super(code === 1000 ? "the session has ended" : reason || "the engine does not answer; is stratego web running?");
    /** Whether the session is gone for good. */
    this.isFinal = code === 1000 || code === 4404;
  }
}

export class Engine {
  /** @type {(kind: LineKind, line: string) => void} Hears the lines of every session. */
  static onLine = () => {};
  /** @type {(cause: Closed) => void} */
  onClose = () => {};
  /** The id under which the server keeps the session, if it does. */
  id = "";

  #socket;
  /** @type {Waiter[]} Replies come in order, so the next one is for the first of these. */
  #waiting = [];
  /** @type {Closed | null} */
  #closed = null;

  /** @param {WebSocket} socket */
  constructor(socket) {
    this.#socket = socket;
    socket.addEventListener("message", ({ data }) => this.#receive(data));
    socket.addEventListener("close", (event) => {
      const cause = (this.#closed = new Closed(event));
      this.#waiting.splice(0).forEach((waiter) => waiter.reject(cause));
      this.onClose(cause);
    });
  }

  /**
   * @param {string} [session] `new`, or an id to resume. Without one, the session ends with the socket.
   * @returns {Promise<Engine>}
   */
  static async open(session) {
    const address = new URL(session ? `socket?session=${session}` : "socket", location.href);
    address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = new WebSocket(address);
    const engine = new Engine(socket);
    await new Promise((resolve, reject) => {
      socket.addEventListener("open", resolve);
      socket.addEventListener("close", (event) => reject(new Closed(event)));
    });
    await engine.ask("setoption", "Format json");
    return engine;
  }

  /**
   * Asks questions in a session of their own, which leaves the game alone.
   * @template T
   * @param {(engine: Engine) => Promise<T>} questions
   * @returns {Promise<T>}
   */
  static async aside(questions) {
    const engine = await Engine.open();
    return questions(engine).finally(() => engine.#socket.close());
  }

  /**
   * @template {keyof Replies} Command
   * @param {Command} command
   * @param {...(string | number)} words
   * @returns {Promise<Replies[Command]>} It fails with a {@link Refusal} or with {@link Closed}.
   */
  ask(command, ...words) {
    return this.#send([command, ...words].join(" "), false);
  }

  /**
   * Sends a person's line, and has it answered in text, which is easier to read.
   * @param {string} line
   */
  async type(line) {
    // A blank line or a comment would get no reply.
    if (/^\s*(#|$)/.test(line)) return;
    const [before, after] = ["setoption Format text", "setoption Format json"];
    await Promise.all([this.#send(before, false), this.#send(line, true), this.#send(after, false)]);
  }

  /** Ends any search, and the session for good. */
  quit() {
    this.onClose = () => {};
    for (const line of ["stop", "quit"]) this.#send(line, false).catch(() => {});
  }

  /** @type {(line: string, typed: boolean) => Promise<any>} */
  #send(line, typed) {
    if (this.#closed) return Promise.reject(this.#closed);
    Engine.onLine(typed ? "typed" : "sent", line);
    this.#socket.send(line);
    return new Promise((resolve, reject) => this.#waiting.push({ typed, resolve, reject }));
  }

  /** @param {string} line */
  #receive(line) {
    Engine.onLine(this.#waiting[0]?.typed ? "answer" : "received", line);
    const [word, rest] = line.split(" ", 2);
    if (word === "session") this.id = rest;
    const reply = line.startsWith("{") ? JSON.parse(line) : null;
    if (reply?.ok === false) this.#waiting.shift()?.reject(new Refusal(reply.message));
    else if (reply?.ok || word === "ok" || word === "error") this.#waiting.shift()?.resolve(reply);
  }
}
