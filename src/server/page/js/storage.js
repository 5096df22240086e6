// What the browser remembers. Storage may be switched off or full, and the page works all the same.

/** @import { View } from "./protocol.js" */
/** @import { Placement, Plan } from "./sitting/note.js" */

/** @typedef {{ marshal: 1 | 10, plan?: Plan, ruleset?: string }} Preferences */

/**
 * How this tab was looking at a game.
 * @typedef {object} Bookmark
 * @property {string} name The game's, on the shelf.
 * @property {View | null} view
 * @property {number | null} ply Null for the latest.
 * @property {boolean} paused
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
      const path = new URL(".", location.href).pathname;
      document.cookie = `${start}${text}; path=${path}; max-age=${COOKIE_SECONDS}; samesite=lax`;
    },
  };
}

/** @type {Slot<Preferences>} */
export const preferences = new Slot("localStorage", "preferences", { marshal: 1 });

/** @type {Slot<Bookmark | null>} */
export const bookmark = new Slot("sessionStorage", `bookmark ${location.pathname}`, null);
