// Games to and from the player's own disk.

import { Refusal } from "./errors.js";
import { t } from "./messages.js";

/** In base64 this just fits the protocol's longest line. */
const LARGEST_KIB = 750;

/**
 * A file's bytes, untouched, so that it is the engine that works out their encoding.
 * @type {(file: File) => Promise<string>}
 */
export async function base64Of(file) {
  if (file.size > LARGEST_KIB * 1024) throw new Refusal(t("file.too-large", { kibibytes: LARGEST_KIB }));
  if (file.size === 0) throw new Refusal(t("error.empty-file"));
  return encode(new Uint8Array(await file.arrayBuffer()));
}

/** @type {(lines: string[]) => string} */
export const base64OfLines = (lines) => encode(new TextEncoder().encode(lines.join("\n")));

/** @type {(bytes: Uint8Array) => string} */
const encode = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {string[]} lines */
export function download(lines) {
  const now = new Date();
  const stamp = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${lines.join("\n")}\n`], { type: "application/octet-stream" }));
  link.download = `game-${stamp.replace("T", "-").replace(":", "")}.stratego`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
