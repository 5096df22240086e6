// The engine's JSON replies, as far as the page reads them.

/** @typedef {"red" | "blue"} Side */
/** @typedef {Side | "public" | "all"} View */
/** @typedef {string} Square A name such as `e4`. */
/** @typedef {{ square: Square, side: Side, rank: string | null, moved: boolean, revealed: boolean }} Piece */
/** @typedef {{ glyph: string, rank: string, count: number }} Troop */
/** @typedef {{ columns: number, rows: number }} Size */
/** @typedef {{ rank: string, share: number }} Chance */

/** @typedef {{ state: "result", winner: Side | "draw", reason: string }} Result */
/** @typedef {{ state: "waiting", sides: Side[] } | { state: "turn", side: Side } | Result} Status */

/**
 * @typedef {object} Rules
 * @property {string} ruleset
 * @property {Record<string, string | number | boolean>} rules
 * @property {Troop[]} army Red's, and blue's unless there is a `bluearmy`.
 * @property {Troop[] | null} bluearmy
 * @property {Record<Side, { from: Square, to: Square }>} home
 * @property {Square[]} lakes
 */

/**
 * @typedef {object} Attack
 * @property {"attack"} type
 * @property {Side} side
 * @property {Square} from
 * @property {Square} to
 * @property {string} attacker
 * @property {string} defender
 * @property {"win" | "loss" | "tie"} result
 */

/**
 * @typedef {Attack
 *   | { type: "reveal" | "remove", side: Side, square: Square, rank: string }
 *   | { type: "moved", side: Side, from: Square, to: Square }
 *   | { type: "passed", side: Side }} GameEvent
 */

/** @typedef {{ side: Side, move: string, events: GameEvent[] }} Ply */

/** @typedef {Pick<Attack, "attacker" | "defender" | "result">} Battle */
/** @typedef {{ move: string, score: number, pv: string[] }} Candidate */
/** @typedef {{ red: number | null, blue: number | null, running: Side | null }} Clocks */
/** @typedef {"draw" | "undo" | "rematch"} Offer */

/**
 * @typedef {(Ply & { type: "ply", ply: number })
 *   | { type: "undone", ply: number }
 *   | { type: "offer", side: Side, kind: Offer }
 *   | { type: "rematch", seat: Side | "public" }
 *   | { type: "spectators", count: number }
 *   | { type: "declined" | "present" | "absent", side: Side }} News
 */

/**
 * Each command's reply, by the command's name.
 * @typedef {object} Replies
 * @property {{ rulesets: string[], options: { name: string, min?: number, max?: number }[] }} hello
 * @property {Rules} rules
 * @property {{ status: Status }} status
 * @property {{ pieces: Piece[] }} position
 * @property {Record<Side, string[]>} captured
 * @property {{ plies: Ply[] }} events
 * @property {{ moves: string[] }} legal
 * @property {{ odds: Chance[] }} odds
 * @property {{ lines: string[] }} record
 * @property {{ rows: string, status: Status }} setup
 * @property {{ move: string, events: GameEvent[], status: Status }} move
 * @property {{ bestmove: string, events: GameEvent[], status: Status }} play
 * @property {{ candidates: Candidate[] }} analyse
 * @property {{ beliefs: Chance[] }} beliefs
 * @property {{ battles: Battle[] }} battles
 * @property {{ lines: string[] }} deal
 * @property {{ openings: number }} checksetup
 * @property {Clocks} clock
 * @property {{ seat: Side | "public", key: string, invite: string, watch: string }} table
 * @property {{ news: News[], status: Status }} wait
 * @property {{ status: Status }} accept
 * @property {{ status: Status }} decline
 * @property {unknown} offer
 * @property {unknown} undo
 * @property {unknown} stop
 * @property {unknown} setposition
 * @property {{ status: Status }} resign
 * @property {{ status: Status }} draw
 * @property {unknown} newgame
 * @property {unknown} import
 * @property {unknown} seat
 * @property {unknown} setoption
 * @property {unknown} tag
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

/** @type {(lines: string[]) => Side[]} The sides of which a record lacks some ranks. */
export function sidesMissingFrom(lines) {
  const lacks = (/** @type {Side} */ side) => RegExp(`^setup ${side} hidden|^setposition .*=${side[0]}\\?`);
  return SIDES.filter((side) => lines.some((line) => lacks(side).test(line)));
}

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

/**
 * The names and texts of a record's tags.
 * @param {string[]} lines
 * @returns {[string, string][]}
 */
export function tagsIn(lines) {
  /** @type {(escape: string, sign: string | undefined, hex: string) => string} */
  const unescape = (_, sign, hex) => sign ?? String.fromCodePoint(parseInt(hex, 16));
  return lines.flatMap((line) => {
    const tag = /^tag (\S+) "(.*)"$/s.exec(line);
    return tag ? [[tag[1], tag[2].replace(/\\(?:(["\\])|u\{([0-9a-f]+)\})/gi, unescape)]] : [];
  });
}
