// The two ways in which an action can fail without the page being at fault.

/** @import { CloseReason } from "./transport.js" */

/** The engine, or the page, has refused something. The message is for the player. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {{ code?: string, reason?: string }} details The engine's own words for it.
   */
  constructor(message, { code = "", reason = "" } = {}) {
    super(message);
    this.code = code;
    this.reason = reason;
  }
}

/** @type {Record<number, string | undefined>} By the code with which a socket closed. */
const ON_PURPOSE = { 1000: "the session has ended", 4409: "this game is now open in another tab" };

/** The server cannot be reached, or has hung up. */
export class Closed extends Error {
  /** @param {Partial<CloseReason>} closeReason */
  constructor({ code = 0, reason = "" } = {}) {
    super(ON_PURPOSE[code] ?? (reason || "the connection to the server is lost"));
    /** Someone asked for it, so the page does not come back unless it is told to. */
    this.isOnPurpose = code in ON_PURPOSE;
  }
}

/** @type {(error: unknown) => boolean} Whether a command was dropped, which is nothing to complain of. */
export const isCancelled = (error) => error instanceof Refusal && error.code === "cancelled";
