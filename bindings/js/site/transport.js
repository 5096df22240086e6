// The page's transport where there is no server: each session is an engine of the npm package.
// `site/build.js` puts this file in place of the page's own, and the package's scripts beside it.

import { startEngine } from "../lib/browser.js";

/** @import * as Served from "../../../src/server/page/js/transport.js" */

/** The code with which a WebSocket closes at a fault of the server. */
const FAULT = 1011;

export const HAS_SERVER = false;

/** @type {typeof Served.connect} */
export function connect(_query, listener) {
  const started = startEngine();
  /** @param {string} reply */
  const hear = (reply) => reply.split("\n").slice(0, -1).forEach(listener.line);
  /** @param {Error} error */
  const fail = (error) => listener.closed({ code: FAULT, reason: error.message });
  return {
    send: (line) => void started.then((engine) => engine.ask(line, listener.line).then(hear, fail), fail),
    close: () => void started.then((engine) => engine.close(), fail),
  };
}

/** @type {typeof Served.request} */
export function request() {
  return Promise.reject(new Error("this page has no server"));
}
