// A connection that outlasts its socket and has each command carried out once, as "Repeating a command safely" in
// docs/server.md describes.

import { newName } from "./shelf.js";
import { connect } from "./transport.js";

/** @import { CloseReason, Connection, Listener } from "./transport.js" */

const RETRY_MS = 1000;
/** The codes after which another socket would fare no better. */
const FINAL_CODES = [1000, 1002, 1007, 1009, 4404];

export class Numbered {
  #secret = newName();
  #next = 1;
  #bookmark = null;
  /** @type {string[]} The commands that have no answer. Only the first is ever on its way. */
  #lines = [];
  /** @type {Connection | null} */
  #socket = null;
  /** @type {"resuming" | "idle" | "asking"} */
  #state = "resuming";
  #ahead = "open";
  #hasBeenUp = false;
  #retry = 0;
  #listener;

  /** @param {Listener & { interrupted: () => void }} listener */
  constructor(listener) {
    this.#listener = listener;
    this.renew();
  }

  /** @param {string} line */
  send(line) {
    this.#lines.push(line);
    this.#flush();
  }

  close() {
    // This lets the server forget the session.
    if (this.#state === "idle") this.#socket?.send("quit", true);
    this.#hangUp();
  }

  /** Gives up the socket for a new one. */
  renew() {
    this.#hangUp();
    const socket = connect(`client=${this.#secret}`, {
      line: (message) => socket === this.#socket && this.#hear(JSON.parse(message)),
      closed: (reason) => socket === this.#socket && this.#lose(reason),
    });
    this.#socket = socket;
    socket.send(JSON.stringify({ resume: { next: this.#next, bookmark: this.#bookmark } }));
  }

  #hangUp() {
    clearTimeout(this.#retry);
    this.#socket?.close();
    [this.#socket, this.#state, this.#ahead] = [null, "resuming", "open"];
  }

  /** @param {CloseReason} reason */
  #lose(reason) {
    this.#hangUp();
    if (!this.#hasBeenUp || FINAL_CODES.includes(reason.code)) return this.#listener.closed(reason);
    this.#retry = setTimeout(() => this.renew(), RETRY_MS);
    this.#listener.interrupted();
  }

  /** @param {any} message */
  #hear({ resumed, reply, started, finished, info }) {
    this.#hasBeenUp = true;
    this.#bookmark = (reply ?? started ?? finished)?.bookmark ?? this.#bookmark;
    if (reply || started) {
      this.#lines.shift();
      this.#next++;
    }
    if (resumed || reply || started) this.#state = "idle";
    this.#flush();
    const text = (reply ?? finished)?.text ?? info ?? "";
    for (const line of text.split("\n")) if (line) this.#listener.line(line);
  }

  #flush() {
    if (this.#state === "resuming") return;
    // The server cannot see a `stop` that waits here behind a search.
    const signal = this.#lines.slice(1).find((line) => /^(stop|cancel)$/i.test(line));
    const ahead = signal?.toLowerCase() ?? "open";
    if (ahead !== this.#ahead) this.#socket?.send(JSON.stringify({ ahead }));
    this.#ahead = ahead;
    if (this.#state === "asking" || this.#lines.length === 0) return;
    this.#state = "asking";
    this.#socket?.send(this.#lines[0], true);
  }
}
