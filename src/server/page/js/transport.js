// The only module that reaches the engine. A build with no server replaces this file, and no other.

/** @typedef {{ code: number, reason: string }} CloseReason */
/** @typedef {{ line: (text: string) => void, closed: (reason: CloseReason) => void }} Listener */
/** @typedef {{ send: (line: string) => void, close: () => void }} Connection */

/** @type {boolean} Whether there is a server, with its tables and its shelf. */
export const HAS_SERVER = true;

/**
 * Opens a session. If that fails, the listener hears why, and the promise is never kept.
 * @param {string} query Empty, or `game=NAME` for a game on the shelf.
 * @param {Listener} listener
 * @returns {Promise<Connection>}
 */
export function connect(query, listener) {
  const address = new URL(`socket?${query}`, location.href);
  address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  const socket = new WebSocket(address);
  socket.addEventListener("message", ({ data }) => listener.line(data));
  socket.addEventListener("close", (event) => listener.closed(event));
  return new Promise((resolve) => socket.addEventListener("open", () => resolve(socket)));
}

/** @type {(method: string, path: string, body?: string) => Promise<Response>} */
export function request(method, path, body) {
  // Under the page's own policy, some browsers would send `null` as the origin.
  return fetch(path, { method, body, referrerPolicy: "same-origin" });
}
