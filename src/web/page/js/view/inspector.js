// What is known of the piece that the player points at, and the odds if its rank is hidden.

import { capital, factsOf, nameOf } from "../words.js";
import { fill, find, make } from "./dom.js";
import { spotOf } from "./pointer.js";

/** @import { Hand } from "../hand.js" */
/** @import { Chance, Side, Square } from "../protocol.js" */
/** @import { Table } from "../table.js" */
/** @import { Tiles } from "./tile.js" */

/** A pointer that only crosses a square asks nothing of the engine. */
const DWELL_MS = 120;

export class Inspector {
  /** @type {Square | undefined} */
  #square;
  /** @type {{ key: string, game: unknown, odds: Chance[] }} The last question, and its answer if that has come. */
  #asked = { key: "", game: null, odds: [] };

  /** @param {() => void} changed */
  constructor(changed) {
    let timer = 0;
    for (const type of ["pointerover", "focusin", "click"]) {
      find("squares").addEventListener(type, ({ target }) => {
        clearTimeout(timer);
        const look = () => {
          this.#square = spotOf(target)?.square;
          changed();
        };
        timer = setTimeout(look, DWELL_MS);
      });
    }
    find("squares").addEventListener(
      "pointerleave",
      ({ pointerType }) => pointerType === "mouse" && clearTimeout(timer),
    );
  }

  /** @type {(hand: Hand, tiles: Tiles) => void} */
  draw({ table, figures }, tiles) {
    const figure = this.#square && !table.awaited ? figures.get(this.#square) : undefined;
    const odds = figure && !figure.rank ? this.#odds(table, figure.square) : [];
    const isPast = table.cursor !== null;
    fill(find("inspector"), [figure, odds, isPast, tiles], () => {
      if (!figure) return [make("p", "quiet", "Point at a hidden piece to see what it could be.")];
      const name = make("strong", "", `${capital(nameOf(figure))} on ${figure.square}`);
      const title = make("p", "", name, " ", make("span", "quiet", factsOf(figure).join(", ")));
      if (figure.rank) return [title, make("div", "portrait", tiles.draw(figure.side, figure.rank))];
      if (isPast) return [title, make("p", "quiet", "The odds are for the latest position only.")];
      return [title, make("ul", "troops odds", ...odds.map((chance) => bar(figure.side, chance, tiles)))];
    });
  }

  /** @type {(table: Table, square: Square) => Chance[]} The engine gives odds for the latest position only. */
  #odds(table, square) {
    const { game, ply, cursor, clash } = table;
    const key = `${square} ${ply}`;
    if (cursor !== null || clash) return [];
    if (key !== this.#asked.key || game !== this.#asked.game) {
      this.#asked = { key, game, odds: [] };
      const asked = this.#asked;
      table.run(async () => {
        const isStillWanted = asked === this.#asked && game === table.game && ply === game.plies.length;
        if (isStillWanted) asked.odds = (await table.engine.ask("odds", square)).odds;
      });
    }
    return this.#asked.odds;
  }
}

/** @type {(side: Side, chance: Chance, tiles: Tiles) => HTMLElement} */
function bar(side, { rank, share }, tiles) {
  const percent = make("span", "tally", `${Math.round(share * 100)}%`);
  const item = make("li", "", tiles.draw(side, rank), make("span", "spoken", `${rank} `), percent);
  item.style.setProperty("--share", `${share}`);
  return Object.assign(item, { title: rank });
}
