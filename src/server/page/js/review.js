// The engine's review of a game. It is worked out in a session of its own, so the page stays free, and kept on the shelf.

import { Engine } from "./engine.js";
import { base64OfLines } from "./files.js";
import { indexes } from "./protocol.js";
import { newName, notes, shelve } from "./shelf.js";

/** @import { Review } from "./protocol.js" */

/**
 * A note is too small for a long game's review, so that is kept in parts.
 * @typedef {object} ReviewPart
 * @property {"review"} kind
 * @property {string} game The name of the game's own item.
 * @property {string} stamp It tells the game as it was reviewed from any other.
 * @property {number} index
 * @property {number} count
 * @property {string} text
 */

/** Even with every character escaped, this fits a note. */
const PART_LENGTH = 8000;

/** @type {(record: string[]) => string} */
function stampOf(record) {
  const text = record.filter((line) => !/^(tag|comment) /.test(line)).join("\n");
  const hash = [...text].reduce((sum, sign) => (Math.imul(sum, 31) + sign.charCodeAt(0)) >>> 0, 0);
  return `${text.length} ${hash}`;
}

/** @type {(game: string) => [string, ReviewPart][]} Each with its name on the shelf. */
const partsOf = (game) =>
  [...notes].flatMap(([name, note]) => (note.kind === "review" && note.game === game ? [[name, note]] : []));

/** @type {(game: string, record: string[]) => Review | null} */
export function keptReview(game, record) {
  const stamp = stampOf(record);
  const parts = partsOf(game).flatMap(([, part]) => (part.stamp === stamp ? [part] : []));
  if (parts.length !== parts[0]?.count) return null;
  parts.sort((one, other) => one.index - other.index);
  return JSON.parse(parts.map(({ text }) => text).join(""));
}

/** @type {(game: string, record: string[], review: Review) => Promise<void>} */
export async function keepReview(game, record, review) {
  const text = JSON.stringify(review, (_, value) => (typeof value === "number" ? Number(value.toFixed(4)) : value));
  const [stamp, count] = [stampOf(record), Math.ceil(text.length / PART_LENGTH)];
  await forgetReview(game);
  for (const index of indexes(count)) {
    const part = text.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH);
    await shelve(newName(), { kind: "review", game, stamp, index, count, text: part });
  }
}

/** @param {string} game */
export async function forgetReview(game) {
  for (const [name] of partsOf(game)) await shelve(name, null);
}

/** @type {(record: string[], signal: AbortSignal, onProgress: (share: number) => void) => Promise<Review>} */
export function workOutReview(record, signal, onProgress) {
  return Engine.aside(async (engine) => {
    await engine.ask("import", base64OfLines(record));
    return engine.start({ signal, onInfo: ({ ply, plies }) => onProgress(ply / plies) }, "review");
  });
}
