// Where games and setups are kept: on the server's shelf, or in the browser for a guest and for a page with no server.

import { ROOT } from "./address.js";
import { Closed, Refusal } from "./errors.js";
import { t } from "./messages.js";
import { Slot, keysOf } from "./storage.js";
import { HAS_SERVER, request } from "./transport.js";

/** @import { Favourite } from "./favourites.js" */
/** @import { GameNote } from "./sitting/note.js" */
/** @import { Clocks, Rules, Table } from "./protocol.js" */
/** @import { ReviewPart } from "./review.js" */
/** @typedef {GameNote | Favourite | ReviewPart} Note */
/** @typedef {{ spent: false, table: Table, rules: Rules, clock: Clocks, plies: number, setposition: boolean }} Terms */
/** @typedef {Terms | { spent: true, final: boolean }} Preview */

/** How this page was reached. Links begin with `base`. */
export const site = { access: /** @type {"token" | "link" | "none"} */ ("none"), base: "" };

/** @type {Map<string, Note>} The shelf as it was last read or written. */
export const notes = new Map();

/** A guest's seat at one table must not be taken for a seat at another. */
const LOCAL_PREFIX = `shelf ${ROOT.pathname} `;

/** Writes wait for each other, so that the last one holds. */
let writing = Promise.resolve();

/** @type {(method: string, path: string, body?: string) => Promise<Response>} */
async function fetchOrFail(method, path, body) {
  const response = await request(method, path, body).catch(() => Promise.reject(new Closed()));
  if (response.ok) return response;
  // These are a proxy's answers for a server that is down.
  if (response.status >= 502 && response.status <= 504) throw new Closed();
  throw new Refusal(t(response.status === 403 ? "shelf.forbidden" : "shelf.refused"));
}

/** @type {(name: string) => Slot<Note | null>} */
const localSlot = (name) => new Slot("localStorage", LOCAL_PREFIX + name, /** @type {Note | null} */ (null));

/** @returns {string} A name that no item has. */
export function newName() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function readShelf() {
  await writing;
  if (HAS_SERVER) Object.assign(site, await (await fetchOrFail("GET", "about")).json());
  if (site.access === "token") {
    const stored = await (await fetchOrFail("GET", "shelf")).json();
    notes.clear();
    for (const [name, note] of Object.entries(stored)) notes.set(name, note);
    return;
  }
  for (const name of keysOf(LOCAL_PREFIX)) {
    const note = localSlot(name).read();
    if (note) notes.set(name, note);
  }
}

/** @type {(secret: string) => Promise<Preview>} What a link leads to. Asking does not use it. */
export const previewOf = async (secret) => (await fetchOrFail("GET", `../${secret}/preview`)).json();

/** @type {(name: string, note: Note | null) => Promise<void>} Null takes the item off. */
export function shelve(name, note) {
  // A page that is out of sight may be gone before an earlier write is done.
  const written = document.hidden ? write(name, note) : writing.then(() => write(name, note));
  writing = Promise.allSettled([writing, written]).then(() => {});
  return written;
}

/** @type {typeof shelve} */
async function write(name, note) {
  let isStored = true;
  if (site.access !== "token") isStored = localSlot(name).write(note);
  else if (note) await fetchOrFail("PUT", `shelf/${name}`, JSON.stringify(note));
  else await fetchOrFail("DELETE", `shelf/${name}`);
  if (note) notes.set(name, note);
  else notes.delete(name);
  if (!isStored) throw new Refusal(t("shelf.no-storage"));
}
