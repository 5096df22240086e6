// What the browser remembers. Storage may be switched off or full, and the page works all the same.

import { armyOf, sizeOf } from "./protocol.js";

/** @import { Rules, Side } from "./protocol.js" */
/** @import { Bookmark, Plan } from "./table.js" */

/** @typedef {{ name: string, rows: string }} Favourite */
/** @typedef {{ marshal: 1 | 10, plan?: Plan, ruleset?: string }} Preferences */

/** @template T */
class Slot {
  /**
   * @param {"localStorage" | "sessionStorage"} storage
   * @param {string} key
   * @param {T} fallback
   */
  constructor(storage, key, fallback) {
    this.storage = storage;
    this.key = `stratego ${key}`;
    this.fallback = fallback;
  }

  /** @returns {T} */
  read() {
    try {
      return JSON.parse(window[this.storage].getItem(this.key) ?? "null") ?? this.fallback;
    } catch {
      return this.fallback;
    }
  }

  /**
   * @param {T} value
   * @returns {boolean} Whether it will outlast the page.
   */
  write(value) {
    this.fallback = value;
    try {
      window[this.storage].setItem(this.key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}

/** @type {Slot<Preferences>} */
export const preferences = new Slot("localStorage", "preferences", { marshal: 1 });

/** @type {Slot<Bookmark | null>} This tab's game. The path holds the token, so another server's game is not found. */
export const bookmark = new Slot("sessionStorage", location.pathname, null);

/** The width of the board in every key that names none. */
const USUAL_COLUMNS = 10;

/** @type {(rules: Rules, side: Side) => Slot<Favourite[]>} The setups that fit this side's army and home rows. */
export function favourites(rules, side) {
  const glyphs = armyOf(rules, side).map(({ glyph, count }) => glyph.repeat(count));
  const { columns } = sizeOf(rules);
  const width = columns === USUAL_COLUMNS ? "" : ` of ${columns}`;
  return new Slot("localStorage", `setups ${glyphs.join("")} ${rules.rules.homerows}${width}`, []);
}
