// The picture of a piece.

import { preferences } from "../storage.js";
import { make } from "./dom.js";

/** @import { Rules, Side } from "../protocol.js" */

const SVG = "http://www.w3.org/2000/svg";

/** @type {(...symbols: string[]) => SVGElement} Layers of `pieces.svg`, the lowest first. */
function art(...symbols) {
  const picture = document.createElementNS(SVG, "svg");
  for (const symbol of symbols) {
    picture.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `art/pieces.svg#${symbol}`);
  }
  return picture;
}

/** Draws the pieces of both armies, numbered as the player likes. */
export class Tiles {
  /** @param {Rules} rules */
  constructor({ army, bluearmy }) {
    const fromTen = preferences.read().marshal === 10;
    /** @type {(glyph: string) => string} */
    const shown = (glyph) =>
      !fromTen ? glyph : glyph === "S" ? "1" : /\d/.test(glyph) ? `${11 - Number(glyph)}` : glyph;
    this.glyphs = Object.fromEntries([...army, ...(bluearmy ?? [])].map(({ rank, glyph }) => [rank, shown(glyph)]));
  }

  /** @type {(side: Side, rank: string | null) => HTMLElement} Without a rank it is the piece's back. */
  draw(side, rank) {
    const tile = make("span", `tile ${side}`, art(`${side}-body`, rank ?? `${side}-back`));
    if (rank) tile.append(make("b", "", this.glyphs[rank] ?? ""));
    tile.ariaHidden = "true";
    return tile;
  }
}
