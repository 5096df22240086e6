// The games of a table on the shelf. A table has only its latest game, so each gets an item of its own.

import { Engine } from "../engine.js";
import { base64OfLines } from "../files.js";
import { namesIn, other } from "../protocol.js";
import { notes, previewOf, shelve, site } from "../shelf.js";

/** @import { Side, Table } from "../protocol.js" */
/** @import { GameNote, Ticket } from "./note.js" */
/** @typedef {{ name: string, note: GameNote }} Item */

/** @type {(side: Side, rematches: number) => Side} */
const sideAfter = (side, rematches) => (rematches % 2 === 0 ? side : other(side));

/** @type {(note: GameNote, table: Table) => number} The release did not note which of its table's games it was. */
function numberOf({ ticket, status }, table) {
  const hasMovedOn = status.state === "result" && table.status.state !== "result";
  return ticket?.game ?? table.game - Number(hasMovedOn);
}

/** @type {(name: string, from: number, to: number) => string} Every tab that hears of a rematch comes to the same name. */
function nameOfGame(name, from, to) {
  if (site.access === "link") return `game-${to}`;
  return BigInt.asUintN(128, BigInt(`0x${name}`) + BigInt(to - from))
    .toString(16)
    .padStart(32, "0");
}

/** @type {(note: GameNote, table: Table) => boolean} */
export const isBehind = ({ ticket }, { game, status }) =>
  ticket?.game !== game || (status.state === "result" && !ticket.isCopied);

/**
 * Copies a table's finished games to the shelf, from the item's on, and moves the ticket to the latest.
 * @param {Engine} engine It is at the table.
 * @param {Item} item
 * @param {Table} table
 * @returns {Promise<Item>} That of the latest game.
 */
export async function catchUp(engine, { name, note }, table) {
  const first = numberOf(note, table);
  const isOver = table.status.state === "result";
  const side =
    table.seat === "red" || table.seat === "blue" ? table.seat : sideAfter(note.plan.side, table.game - first);
  const ticket = /** @type {Ticket} */ ({ ...note.ticket, game: table.game, isCopied: isOver });

  /** @type {(number: number) => Promise<Item>} */
  async function itemOf(number) {
    const own = nameOfGame(name, first, number);
    const isLatest = number === table.game;
    const rematches = table.game - number;
    const names = { red: table[sideAfter("red", rematches)].name, blue: table[sideAfter("blue", rematches)].name };
    const fresh =
      number === first ? {} : { plies: 0, status: table.status, draft: null, record: undefined, updated: Date.now() };
    const facts = isLatest && !isOver ? {} : await copy(engine, number, own);
    const plan = { ...note.plan, side: sideAfter(side, rematches) };
    return { name: own, note: { ...note, ...fresh, ...facts, plan, names, ticket: isLatest ? ticket : null } };
  }

  // The seat is on the new item before it leaves the old one, and the latest game heads the list.
  const earlier = [];
  for (let number = first; number < table.game; number++) earlier.push(await itemOf(number));
  const latest = await itemOf(table.game);
  for (const item of [latest, ...earlier.reverse()]) await shelve(item.name, item.note);
  if (name !== nameOfGame(name, first, first) && notes.has(name)) await shelve(name, null);
  return latest;
}

/** @type {(engine: Engine, number: number, name: string) => Promise<Partial<GameNote>>} */
async function copy(engine, number, name) {
  const { lines } = await engine.askInSecret("table record", number);
  return Engine.aside(async (own) => {
    await own.ask("import", base64OfLines(lines));
    const [{ ply, status }, { ruleset }] = await Promise.all([own.ask("status"), own.ask("rules")]);
    return { ruleset, plies: ply, status, draft: null, record: site.access === "token" ? undefined : lines };
  }, name);
}

/** @param {Item} item Brings its note up to date without sitting down, which would start the player's clock. */
export async function refresh(item) {
  const { watch } = item.note.ticket ?? {};
  const preview = watch ? await previewOf(watch) : null;
  if (!watch || !preview || preview.spent) return;
  const { table, plies } = preview;
  /** @param {Engine} engine */
  const lookIn = (engine) => engine.ask("table join", watch).then(() => catchUp(engine, item, table));
  const { name, note } = isBehind(item.note, table) ? await Engine.aside(lookIn) : item;
  const now = { ...note, plies, status: table.status, names: namesIn(table) };
  if (JSON.stringify(now) !== JSON.stringify(note)) await shelve(name, { ...now, updated: Date.now() });
}
