// The only module that reaches the engine. A build with no server replaces this file, and no other.

import { ROOT } from "./address.js";

/** @typedef {{ code: number, reason: string }} CloseReason */
/** @typedef {{ line: (text: string) => void, closed: (reason: CloseReason) => void }} Listener */
/** @typedef {{ send: (line: string, isBinary?: boolean) => void, close: () => void }} Connection */

/** @type {boolean} Whether there is a server, with its tables and its shelf. */
export const HAS_SERVER = true;

/** A request with no answer after this long was lost with its connection. */
const REQUEST_MS = 20_000;

/**
 * Opens a session. Lines may be sent at once.
 * @param {string} query That of the socket's address, which names a stored session.
 * @param {Listener} listener
 * @returns {Connection}
 */
export function connect(query, listener) {
  const address = new URL(`socket?${query}`, ROOT);
  address.protocol = ROOT.protocol === "https:" ? "wss:" : "ws:";
  const socket = new WebSocket(address);
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  socket.addEventListener("message", ({ data }) => listener.line(data));
  socket.addEventListener("close", (event) => listener.closed(event));
  return {
    send(line, isBinary) {
      const message = isBinary ? new TextEncoder().encode(line) : line;
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
      else if (socket.readyState === WebSocket.CONNECTING) opened.then(() => socket.send(message));
    },
    close: () => socket.close(),
  };
}

/** @type {(method: string, path: string, body?: string) => Promise<Response>} A change outlasts a tab that closes. */
export function request(method, path, body) {
  const [keepalive, signal] = [method !== "GET", AbortSignal.timeout(REQUEST_MS)];
  // Under the page's own policy, some browsers would send `null` as the origin.
  return fetch(new URL(path, ROOT), { method, body, keepalive, signal, referrerPolicy: "same-origin" });
}
