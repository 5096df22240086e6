// What is known of the piece that the player points at: for a face-down one, the odds and the engine's beliefs.

import { formats, t } from "../messages.js";
import { factsOf, whereIs, withCommas } from "../words.js";
import { fill, find, make } from "./dom.js";
import { spotOf } from "./pointer.js";

/** @import { Figure } from "../game.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Chance, Side, Square } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */
/** @typedef {{ odds: Chance[], beliefs: Chance[] }} Chances */

/** A pointer that only crosses a square asks nothing of the engine. */
const DWELL_MS = 120;

export class Inspector {
  /** @type {Square | undefined} */
  #square;
  /** @type {Chances & { key: string, game: unknown }} The last question, and its answer if that has come. */
  #asked = { key: "", game: null, odds: [], beliefs: [] };
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    let timer = 0;
    /** @type {(square: Square | undefined) => void} */
    const look = (square) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        this.#square = square;
        changed();
      }, DWELL_MS);
    };
    const squares = find("squares");
    for (const type of ["pointerover", "focusin", "click"]) {
      squares.addEventListener(type, ({ target }) => look(spotOf(target)?.square));
    }
    squares.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && clearTimeout(timer));
    // On a small screen the odds lie over the other half of the board, until the next tap.
    document.addEventListener("click", ({ target }) => {
      const square = target instanceof Element ? target.closest(".square:not(.target)") : null;
      const half = square?.classList.contains("far") ? "far" : "near";
      const { dataset } = find("inspector");
      const isAgain = spotOf(target)?.square === this.#square && dataset.tapped;
      dataset.tapped = square && !isAgain ? half : "";
    });
  }

  /** @type {(hand: Hand, tiles: Tiles) => void} */
  draw({ sitting, figures }, tiles) {
    const isInPlay = sitting.game.status.state !== "waiting";
    const figure = this.#square && isInPlay ? figures.get(this.#square) : undefined;
    const isAsked = figure && !figure.revealed && !sitting.clash && (!figure.rank || sitting.hasChoiceOfView);
    const { odds, beliefs } = isAsked ? this.#chances(sitting, figure.square) : { odds: [], beliefs: [] };
    fill(find("inspector"), [figure, odds, beliefs, tiles], () => {
      if (!figure) return [make("p", "quiet", t("odds.help"))];
      if (odds.length > 0) return [titleOf(figure), chart(figure.side, { odds, beliefs }, tiles)];
      return [titleOf(figure), make("div", "portrait", tiles.draw(figure.side, figure.rank))];
    });
  }

  /** @type {(sitting: Sitting, square: Square) => Chances} */
  #chances(sitting, square) {
    const { mayAskEngine } = sitting;
    const { game, ply, engine } = sitting.shown;
    const key = `${square} ${ply} ${mayAskEngine}`;
    if (key === this.#asked.key && game === this.#asked.game) return this.#asked;
    const asked = (this.#asked = { key, game, odds: [], beliefs: [] });
    const answers = [engine.askAt(ply, "odds", square), mayAskEngine && engine.askAt(ply, "beliefs", square)];
    // A question that the game has overtaken is refused, and is asked anew at the next change.
    Promise.allSettled(answers).then((settled) => {
      Object.assign(asked, ...settled.map((answer) => answer.status === "fulfilled" && answer.value));
      this.#changed();
    });
    return asked;
  }
}

/** @type {(figure: Figure) => HTMLElement} */
function titleOf(figure) {
  const name = make("strong", "", whereIs(figure));
  return make("p", "", name, " ", make("span", "quiet", withCommas(factsOf(figure))));
}

/** @type {(side: Side, chances: Chances, tiles: Tiles) => HTMLElement} */
function chart(side, { odds, beliefs }, tiles) {
  /** @type {(kind: string, name: string, title: string, chances: Chance[]) => HTMLElement} */
  function row(kind, name, title, chances) {
    const cells = chances.map(({ share }) => {
      const cell = make("td", "", formats.percent(share));
      cell.style.setProperty("--share", `${share}`);
      return cell;
    });
    return make("tr", kind, Object.assign(make("th", "", name), { scope: "row", title }), ...cells);
  }
  const heads = odds.map(({ rank }) =>
    Object.assign(make("th", "", tiles.draw(side, rank), make("span", "spoken", formats.rank(rank))), {
      title: formats.rank(rank),
    }),
  );
  const rows = [make("tr", "", make("td", ""), ...heads), row("odds", t("odds.odds"), t("odds.odds-help"), odds)];
  if (beliefs.length > 0) rows.push(row("belief", t("odds.belief"), t("odds.belief-help"), beliefs));
  return make("table", "chances", ...rows);
}
