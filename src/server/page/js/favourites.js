// Favourite setups, which are kept on the shelf.

import { ROOT } from "./address.js";
import { armyOf, sizeOf } from "./protocol.js";
import { newName, notes, shelve } from "./shelf.js";
import { Slot, keysOf } from "./storage.js";

/** @import { Rules, Side } from "./protocol.js" */

/**
 * @typedef {object} Favourite
 * @property {"setup"} kind
 * @property {string} fits The army and the home rows that it is for.
 * @property {string} name
 * @property {string} rows
 * @property {Side} side The side for which it was kept.
 */

/** The width of the board in every `fits` that names none. */
const USUAL_COLUMNS = 10;
/** How the keys begin under which version 0.1 kept setups in the browser. They go on with `fits`. */
const OLD_KEYS = "setups ";

/** @type {(rules: Rules, side: Side) => string} */
export function fitOf(rules, side) {
  const glyphs = armyOf(rules, side).map(({ glyph, count }) => glyph.repeat(count));
  const { columns } = sizeOf(rules);
  const width = columns === USUAL_COLUMNS ? "" : ` of ${columns}`;
  return `${glyphs.join("")} ${rules.rules.homerows}${width}`;
}

/** @type {(fits: string) => [string, Favourite][]} Each with its name on the shelf. */
export function favouritesFor(fits) {
  /** @type {[string, Favourite][]} */
  const found = [...notes].flatMap(([item, note]) =>
    note.kind === "setup" && note.fits === fits ? [[item, note]] : [],
  );
  return found.sort(([, one], [, other]) => one.name.localeCompare(other.name, undefined, { numeric: true }));
}

/** Copies to the shelf what version 0.1 kept in this browser. Each is copied once, so that it can be deleted. */
export async function carryOver() {
  /** @type {Slot<string[]>} */
  const carried = new Slot("localStorage", `carried ${ROOT.pathname}`, []);
  for (const fits of keysOf(OLD_KEYS)) {
    const old = new Slot("localStorage", OLD_KEYS + fits, /** @type {unknown} */ (null)).read();
    for (const entry of Array.isArray(old) ? old : []) {
      const { name, rows } = Object(entry);
      const mark = JSON.stringify([fits, name, rows]);
      if (typeof name !== "string" || typeof rows !== "string" || carried.read().includes(mark)) continue;
      const isThere = favouritesFor(fits).some(([, kept]) => kept.name === name && kept.rows === rows);
      if (!isThere) await shelve(newName(), { kind: "setup", fits, name, rows, side: "red" });
      carried.write([...carried.read(), mark]);
    }
  }
}
