// The picture of a piece.

import { FILES } from "../address.js";
import { formats, t } from "../messages.js";
import { preferences } from "../storage.js";
import { find, make, shape } from "./dom.js";

/** @import { Rules, Side, Troop } from "../protocol.js" */

/** Puts the pieces' pictures into the page, so that a piece can be drawn while the server is down. */
export function loadArt() {
  return new Promise((resolve, reject) => {
    // The page's policy forbids making a document from a string, but a request may give one.
    const request = Object.assign(new XMLHttpRequest(), { onerror: reject });
    request.onload = () => resolve(find("art").append(request.responseXML?.documentElement ?? ""));
    request.open("GET", new URL("art/pieces.svg", FILES));
    request.send();
  });
}

/** @type {(...symbols: string[]) => SVGElement} Layers of `pieces.svg`, the lowest first. */
const art = (...symbols) => shape("svg", {}, ...symbols.map((it) => shape("use", { href: `#${it}` })));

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
    return /\d/.test(this.glyphs[rank]) ? t("piece.numbered", { rank, glyph: this.glyphs[rank] }) : formats.rank(rank);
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
      const parts = [
        tiles.draw(side, rank),
        make("span", "tally", `×${formats.number(count)}`),
        make("span", "spoken", ` ${formats.rank(rank)}`),
      ];
      return Object.assign(make("li", "", ...parts), { title: formats.rank(rank) });
    });
    return Object.assign(make("ul", "troops", ...items), { ariaLabel });
  }
  if (!bluearmy) return [list(army, "red", t("army.both"))];
  return [list(army, "red", t("army.of", { side: "red" })), list(bluearmy, "blue", t("army.of", { side: "blue" }))];
}
