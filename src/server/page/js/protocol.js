// The engine's JSON replies, and small questions about them.
// `tests/browser/check` generates the module "reply-schema" from `docs/reply.schema.json`. It holds types alone.

/** @import * as Schema from "reply-schema" */

/** @typedef {Schema.Side} Side */
/** @typedef {Schema.Seat | "all"} View */
/** @typedef {Schema.Square} Square */
/** @typedef {Schema.Rank} Rank */
/** @typedef {Schema.Piece} Piece */
/** @typedef {Schema.ArmyEntry} Troop */
/** @typedef {Schema.Share} Chance */
/** @typedef {Schema.Status} Status */
/** @typedef {Extract<Status, { state: "result" }>} Result */
/** @typedef {Schema.RulesLine} Rules */
/** @typedef {Schema.Event} GameEvent */
/** @typedef {Extract<GameEvent, { type: "attack" }>} Attack */
/** @typedef {Omit<Schema.Ply, "ply">} Ply */
/** @typedef {Schema.Battle} Battle */
/** @typedef {Schema.Candidate} Candidate */
/** @typedef {Schema.ClockLine} Clocks */
/** @typedef {Schema.OfferKind} Offer */
/** @typedef {Schema.News} News */
/** @typedef {Schema.Tag} Tag */
/** @typedef {Schema.Seat} Seat */
/** @typedef {Schema.TableLine} Table */
/** @typedef {Schema.ReviewLine} Review */
/** @typedef {Schema.ReviewedPly} Verdict */
/** @typedef {Schema.Mark} Mark */
/** @typedef {Record<Side, string | null>} Names */
/** @typedef {{ columns: number, rows: number }} Size */

/** @typedef {Extract<Schema.ALineFromStrategoInJSONMode, { ok: true }>} Reply */
/** @typedef {"newgame" | "setposition" | "import" | "undo" | "resign" | "draw" | "offer" | "accept" | "decline" | "abort" | "claim"} Change */

/**
 * Each command's reply. Most have a type that is named as the command is.
 * @typedef {{ [It in Reply as It["type"]]: It }
 *   & Record<Change, Schema.ChangedLine>
 *   & Record<"seat" | "setoption" | "tag" | "name" | "say" | "patience", Schema.DoneLine>
 *   & Record<"deal" | "table record", Schema.RecordLine>
 *   & { "table open": Schema.OpenLine, "table join": Schema.JoinLine, "table invite": Schema.InviteLine }
 * } Replies
 */

/** @type {Side[]} */
export const SIDES = ["red", "blue"];
const GLYPHS = "123456789SBF";
export const COLUMNS = [..."abcdefghij"];

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "red" ? "blue" : "red");

/** @type {(column: number, row: number) => Square} Both count from 0. */
export const squareAt = (column, row) => `${COLUMNS[column]}${row + 1}`;

/** @type {(square: Square) => { column: number, row: number }} */
export const placeOf = (square) => ({ column: COLUMNS.indexOf(square[0]), row: Number(square.slice(1)) - 1 });

/** @type {(rules: Rules) => Size} */
export function sizeOf({ rules }) {
  const [columns, rows] = `${rules.size}`.split("x").map(Number);
  return { columns, rows };
}

/** @type {(count: number) => number[]} From 0 up. */
export const indexes = (count) => [...Array(count).keys()];

/** @type {(size: Size) => Square[]} */
export const squaresIn = ({ columns, rows }) =>
  indexes(rows).flatMap((row) => indexes(columns).map((column) => squareAt(column, row)));

/** @type {(rules: Rules, side: Side) => Troop[]} */
export const armyOf = ({ army, bluearmy }, side) => (side === "blue" ? (bluearmy ?? army) : army);

/** @type {(rules: Rules) => string[]} The ranks that either army has, in glyph order. */
export function ranksOf({ army, bluearmy }) {
  const troops = [...army, ...(bluearmy ?? [])].sort((a, b) => GLYPHS.indexOf(a.glyph) - GLYPHS.indexOf(b.glyph));
  return [...new Set(troops.map(({ rank }) => rank))];
}

/** @type {(link: string) => string} */
export const secretOf = (link) => link.match(/[0-9a-f]{32}/gi)?.at(-1) ?? "";

/** @type {(value: string | number | boolean) => string} A rule key's value, as `newgame` takes it. */
export const wordOf = (value) => (typeof value === "boolean" ? (value ? "on" : "off") : `${value}`);

/** @type {(army: Troop[]) => number} */
export const countOf = (army) => army.reduce((sum, troop) => sum + troop.count, 0);

/** @type {(move: string) => Square[]} From and to, or nothing for a pass. */
export const squaresOf = (move) => move.match(/[a-j]\d+/g) ?? [];

/** @type {(ply: Ply | undefined) => Attack | undefined} */
export const attackIn = (ply) => ply?.events.find((event) => event.type === "attack");

/**
 * The words after `newgame` that give these rules again.
 * @param {Rules} rules
 * @returns {string}
 */
export function ruleWords({ ruleset, rules }) {
  return [ruleset, ...Object.entries(rules).map(([key, value]) => `${key}=${wordOf(value)}`)].join(" ");
}

/** @type {(table: Table) => Names} */
export const namesIn = ({ red, blue }) => ({ red: red.name, blue: blue.name });

/** @type {(text: string) => string} Any text as one word of a command. */
export const quoted = (text) =>
  `"${text.replace(/["\\\p{Cc}]/gu, (sign) => `\\u{${sign.charCodeAt(0).toString(16)}}`)}"`;
