// The two ways in which an action can fail without the page being at fault, and the engine's errors in a player's words.

import { formats, hasMessage, t } from "./messages.js";
import { ranksOf } from "./protocol.js";

/** @import { Rules } from "./protocol.js" */
/** @import { CloseReason } from "./transport.js" */
/** @typedef {{ code: string, reason: string, values?: Record<string, any> }} Fault An error as the engine gives it. */

/** The engine, or the page, has refused something. The message is for the player. */
export class Refusal extends Error {
  /** @param {string | Fault} cause */
  constructor(cause) {
    super(typeof cause === "string" ? cause : explain(cause));
    this.fault = typeof cause === "string" ? null : cause;
  }
}

/** @type {(error: unknown, code: string) => boolean} */
export const isRefusedAs = (error, code) => error instanceof Refusal && error.fault?.code === code;

/** @type {(error: unknown) => boolean} Whether a command was dropped, which is nothing to complain of. */
export const isCancelled = (error) => isRefusedAs(error, "cancelled");

/** @type {(fault: Fault, rules?: Rules) => string} A reason with no message of its own is worded by its code. */
export function explain({ code, reason, values = {} }, rules) {
  const key = [`error.${reason}`, `code.${code}`].find(hasMessage) ?? "code.unknown";
  const worded = Object.entries(values).map(([name, value]) => [name, wordingOf(name, value)]);
  const lacksScouts = rules && !ranksOf(rules).includes("scout");
  return t(key, { ...Object.fromEntries(worded), context: values.army ?? (lacksScouts ? "noscouts" : undefined) });
}

/** @type {(name: string, value: any) => unknown} */
function wordingOf(name, value) {
  if (name === "cause") return explain(value);
  if (name === "key" && hasMessage(`key.${value}`)) return t(`key.${value}`);
  if (name === "toomany") return value.map((/** @type {{ rank: string }} */ { rank }) => formats.rank(rank));
  return value;
}

/** @type {Record<number, string | undefined>} By the code with which a socket closed. */
const ON_PURPOSE = { 1000: "closed.ended", 4409: "closed.elsewhere" };
const SERVER_IS_FULL = 1013;

/** The server cannot be reached, or has hung up. */
export class Closed extends Error {
  /** @param {Partial<CloseReason>} closeReason */
  constructor({ code = 0 } = {}) {
    super(t(ON_PURPOSE[code] ?? (code === SERVER_IS_FULL ? "closed.full" : "closed.lost")));
    /** Someone asked for it, so the page does not come back unless it is told to. */
    this.isOnPurpose = code in ON_PURPOSE;
  }
}
