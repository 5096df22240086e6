// What the browser remembers. Storage may be switched off or full, and the page works all the same.

import { ROOT } from "./address.js";
import { HAS_SERVER } from "./transport.js";

/** @import { View } from "./protocol.js" */
/** @import { Placement } from "./sitting/note.js" */

/**
 * @typedef {object} Preferences
 * @property {1 | 10} marshal
 * @property {string} [language]
 * @property {string} [name] The player's, at a table.
 * @property {boolean} [isMuted]
 * @property {Record<string, string | number>} [plan] What was last chosen for a new game, by the name of its field.
 * @property {string} [ruleset]
 * @property {Record<string, string>} [changes] The rule keys that the player has changed, for each ruleset.
 * @property {number} [updated]
 */

/**
 * How this tab was looking at a game.
 * @typedef {object} Bookmark
 * @property {string} name The game's, on the shelf.
 * @property {View | null} view
 * @property {number | null} ply Null for the latest.
 * @property {boolean} paused
 * @property {boolean} [isStudied]
 * @property {Placement | null} draft
 */

const PREFIX = "stratego ";
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

/** @template T */
export class Slot {
  /**
   * @param {"localStorage" | "sessionStorage"} storage
   * @param {string} key
   * @param {T} fallback
   */
  constructor(storage, key, fallback) {
    this.storage = storage;
    this.key = PREFIX + key;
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
      if (value === null) window[this.storage].removeItem(this.key);
      else window[this.storage].setItem(this.key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}

/** @type {(start: string) => string[]} The rest of each key in local storage that starts so. */
export function keysOf(start) {
  const whole = PREFIX + start;
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(whole) ? [key.slice(whole.length)] : []));
  } catch {
    return [];
  }
}

/**
 * Text that this address finds again on any port, which only a cookie can do.
 * Its path holds the token or the link, so the browser shows it to nobody who lacks that.
 * @type {(name: string) => { read: () => string, write: (text: string) => void }}
 */
export function acrossPorts(name) {
  const start = `stratego-${name}=`;
  return {
    read() {
      const cookie = document.cookie.split("; ").find((it) => it.startsWith(start));
      return cookie?.slice(start.length) ?? "";
    },
    write(text) {
      const secure = ROOT.protocol === "https:" ? "; secure" : "";
      if (HAS_SERVER)
        document.cookie = `${start}${text}; path=${ROOT.pathname}; max-age=${COOKIE_SECONDS}; samesite=lax${secure}`;
    },
  };
}

/** Local storage serves every link on one port, and the cookie one link on every port. The later of them holds. */
function keptPreferences() {
  const slot = new Slot("localStorage", "preferences", /** @type {Preferences} */ ({ marshal: 1 }));
  const cookie = acrossPorts("preferences");
  /** @returns {Preferences} */
  function read() {
    const near = slot.read();
    try {
      const far = JSON.parse(decodeURIComponent(cookie.read()));
      return far.updated > (near.updated ?? 0) ? far : near;
    } catch {
      return near;
    }
  }
  let current = read();
  return {
    read: () => current,
    /** @param {Partial<Preferences>} changes */
    change(changes) {
      current = { ...read(), ...changes, updated: Date.now() };
      slot.write(current);
      cookie.write(encodeURIComponent(JSON.stringify(current)));
    },
  };
}

export const preferences = keptPreferences();

/** @type {Slot<Bookmark | null>} */
export const bookmark = new Slot("sessionStorage", `bookmark ${ROOT.pathname}`, null);
