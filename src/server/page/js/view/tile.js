// The picture of a piece.

import { preferences } from "../storage.js";
import { make, shape } from "./dom.js";

/** @import { Rules, Side, Troop } from "../protocol.js" */

/** @type {(...symbols: string[]) => SVGElement} Layers of `pieces.svg`, the lowest first. */
const art = (...symbols) => shape("svg", {}, ...symbols.map((it) => shape("use", { href: `art/pieces.svg#${it}` })));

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

  /** @type {(rank: string) => string} With the number that its piece bears, if that is one. */
  name(rank) {
    return /\d/.test(this.glyphs[rank]) ? `${rank} (${this.glyphs[rank]})` : rank;
  }

  /** @type {(side: Side, rank: string | null) => HTMLElement} Without a rank it is the piece's back. */
  draw(side, rank) {
    const tile = make("span", `tile ${side}`, art(`${side}-body`, rank ?? `${side}-back`));
    if (rank) tile.append(make("b", "", this.glyphs[rank] ?? ""));
    tile.ariaHidden = "true";
    return tile;
  }
}

/** @type {(rules: Rules, tiles: Tiles) => HTMLElement[]} A list of each rank with its count, for each army. */
export function armiesOf({ army, bluearmy }, tiles) {
  /** @type {(troops: Troop[], side: Side, ariaLabel: string) => HTMLElement} */
  function list(troops, side, ariaLabel) {
    const items = troops.map(({ rank, count }) => {
      const parts = [tiles.draw(side, rank), make("span", "tally", `×${count}`), make("span", "spoken", ` ${rank}`)];
      return Object.assign(make("li", "", ...parts), { title: rank });
    });
    return Object.assign(make("ul", "troops", ...items), { ariaLabel });
  }
  if (!bluearmy) return [list(army, "red", "Each side's army")];
  return [list(army, "red", "Red's army"), list(bluearmy, "blue", "Blue's army")];
}
