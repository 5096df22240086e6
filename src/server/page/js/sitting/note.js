// What the shelf says of a game.

/** @import { Names, Piece, Rank, Side, Square, Status } from "../protocol.js" */

/**
 * @typedef {object} Plan
 * @property {"computer" | "friend" | "link" | "watch" | "review" | "editor"} mode
 * @property {Side} side The person's, against the computer or by link.
 * @property {number} level
 */

/**
 * A setup that has not been handed in, or a position in the editor.
 * @typedef {object} Placement
 * @property {Side} side
 * @property {[Square, Rank | null][]} ranks A setup's.
 * @property {boolean} [isHandMade]
 * @property {Piece[]} [pieces] A position's.
 * @property {Record<Side, Rank[]>} [lost]
 */

/**
 * The secrets of a place at a table. Only its opener has the links'.
 * @typedef {object} Ticket
 * @property {string} key A spectator's is the link.
 * @property {string} [invite]
 * @property {string} [watch]
 * @property {number} [game] Which of the table's games this is.
 * @property {boolean} [isCopied] The game is over, and its record is on the shelf.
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
 * @property {string[]} [record] Only where there is no server's shelf to keep it.
 * @property {Names} [names] At a table.
 * @property {boolean} [isCovered] The person's army stays covered until it is asked for.
 * @property {string} [rules] The editor's, as the words of `newgame`.
 * @property {string} [from] The game to which the editor goes back.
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
