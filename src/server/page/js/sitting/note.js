// What the shelf says of a game.

/** @import { Rank, Side, Square, Status } from "../protocol.js" */

/**
 * @typedef {object} Plan
 * @property {"computer" | "friend" | "link" | "watch" | "review" | "editor"} mode
 * @property {Side} side The person's, against the computer or by link.
 * @property {number} level
 */

/** @typedef {{ side: Side, ranks: [Square, Rank | null][] }} Placement A setup that has not been handed in. */

/**
 * The secrets of a place at a table. Only its opener has the links'.
 * @typedef {object} Ticket
 * @property {string} key A spectator's is the link.
 * @property {string} [invite]
 * @property {string} [watch]
 * @property {boolean} [isTaken] The invitation has been seen to be taken.
 */

/**
 * @typedef {object} GameNote
 * @property {"game"} kind
 * @property {Plan} plan
 * @property {string} title The file that it came from, if any.
 * @property {string} ruleset
 * @property {number} plies
 * @property {Status} status
 * @property {number} updated In milliseconds since 1970.
 * @property {Placement | null} draft
 * @property {Ticket | null} ticket
 * @property {string[]} [record] Only where there is no server to keep it.
 */

/** @type {(plan: Plan, more?: Partial<GameNote>) => GameNote} */
export const newNote = (plan, more) => ({
  kind: "game",
  plan,
  title: "",
  ruleset: "",
  plies: 0,
  status: { state: "waiting", sides: ["red", "blue"] },
  updated: Date.now(),
  draft: null,
  ticket: null,
  ...more,
});
