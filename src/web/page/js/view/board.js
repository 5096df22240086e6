// The board: a grid of squares to point at and to read aloud, under a layer of pieces that slide.

import { COLUMNS, SIZE, placeOf, squareAt } from "../protocol.js";
import { factsOf, nameOf } from "../words.js";
import { fill, find, make } from "./dom.js";

/** @import { Figure } from "../game.js" */
/** @import { Side, Square } from "../protocol.js" */
/** @import { Tiles } from "./tile.js" */

/**
 * @typedef {object} Scene
 * @property {Side} bottom The side whose home is nearest.
 * @property {Map<Square, Figure>} figures
 * @property {Square[]} lakes
 * @property {Partial<Record<keyof typeof MARKS, Square[]>>} marks
 * @property {Tiles} tiles
 */

/** Each mark's class, and what a screen reader says of it. */
const MARKS = {
  held: "selected",
  target: "legal target",
  last: "last move",
  hint: "hint",
  clash: "",
  liftable: "",
  barred: "outside your home rows",
};

const INDEXES = [...COLUMNS.keys()];

/** @type {Record<string, [number, number] | undefined>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-SIZE, 0],
  End: [SIZE, 0],
};

export const ALL_SQUARES = INDEXES.flatMap((row) => INDEXES.map((column) => squareAt(column, row)));

export class Board {
  /** From the screen's top left. */
  #cells = INDEXES.map(() => INDEXES.map(() => Object.assign(make("div", ""), { role: "gridcell", tabIndex: -1 })));
  /** The one cell that Tab stops at. */
  #tabStop = this.#cells[6][4];
  /** @type {Map<string, HTMLElement>} */
  #pieces = new Map();
  /** @type {Side} */
  #bottom = "red";

  constructor() {
    const grid = find("squares");
    grid.append(...this.#cells.map((row) => Object.assign(make("div", "", ...row), { role: "row" })));
    this.#tabStop.tabIndex = 0;
    for (const [y, row] of this.#cells.entries()) {
      for (const [x, cell] of row.entries()) {
        cell.addEventListener("keydown", (event) => this.#press(event, x, y));
        cell.addEventListener("focus", () => {
          this.#tabStop.tabIndex = -1;
          this.#tabStop = Object.assign(cell, { tabIndex: 0 });
        });
      }
    }
  }

  focus() {
    this.#tabStop.focus({ preventScroll: true });
    find("board").scrollIntoView({ block: "nearest" });
  }

  /** @param {Scene} scene */
  draw(scene) {
    if (scene.bottom !== this.#bottom) {
      // A board that turns round is drawn afresh, or every piece would fly across it.
      find("pieces").replaceChildren();
      this.#pieces.clear();
    }
    this.#bottom = scene.bottom;
    const labels = (/** @type {string[]} */ texts) => texts.map((text) => make("span", "", text));
    const [columns, rows] = [[...COLUMNS], INDEXES.map((row) => `${row + 1}`)];
    (scene.bottom === "red" ? rows : columns).reverse();
    fill(find("columns"), columns, () => labels(columns));
    fill(find("rows"), rows, () => labels(rows));
    for (const square of ALL_SQUARES) this.#drawSquare(square, scene);
    this.#drawPieces(scene);
  }

  /** @type {(square: Square) => { x: number, y: number }} */
  #onScreen(square) {
    const { column, row } = placeOf(square);
    return this.#bottom === "red" ? { x: column, y: SIZE - 1 - row } : { x: SIZE - 1 - column, y: row };
  }

  /** @type {(square: Square, scene: Scene) => void} */
  #drawSquare(square, scene) {
    const { x, y } = this.#onScreen(square);
    const [cell, figure] = [this.#cells[y][x], scene.figures.get(square)];
    const marks = marksOn(square, scene);
    const water = scene.lakes.includes(square) ? this.#shores(x, y, scene.lakes) : [];
    const content = figure ? [nameOf(figure), ...factsOf(figure)] : [water.length > 0 ? "lake" : "empty"];
    cell.dataset.square = square;
    cell.className = ["square", ...marks, ...water, figure ? "occupied" : ""].join(" ");
    cell.ariaLabel = [square, ...content, ...marks.map((mark) => MARKS[mark])].filter(Boolean).join(", ");
  }

  /** @type {(x: number, y: number, lakes: Square[]) => string[]} The classes of a lake, for its edges that touch land. */
  #shores(x, y, lakes) {
    const water = lakes.map((lake) => this.#onScreen(lake));
    const edges = Object.entries({ north: [x, y - 1], south: [x, y + 1], west: [x - 1, y], east: [x + 1, y] });
    return [
      "lake",
      ...edges.filter(([, to]) => !water.some((it) => it.x === to[0] && it.y === to[1])).map(([name]) => name),
    ];
  }

  /** @param {Scene} scene */
  #drawPieces(scene) {
    const gone = new Map(this.#pieces);
    for (const { id, square, side, rank, moved, revealed } of scene.figures.values()) {
      const piece = this.#pieces.get(id) ?? find("pieces").appendChild(make("div", ""));
      const { x, y } = this.#onScreen(square);
      this.#pieces.set(id, piece);
      gone.delete(id);
      piece.className = ["piece", ...marksOn(square, scene), moved ? "moved" : "", revealed ? "revealed" : ""].join(
        " ",
      );
      piece.dataset.at = square;
      piece.style.translate = `${x * 100}% ${y * 100}%`;
      fill(piece, [side, rank, scene.tiles], () => [scene.tiles.draw(side, rank)]);
    }
    for (const [id, piece] of gone) {
      this.#pieces.delete(id);
      piece.remove();
    }
  }

  /** @type {(event: KeyboardEvent, x: number, y: number) => void} */
  #press(event, x, y) {
    const step = STEPS[event.key];
    const onBoard = (/** @type {number} */ index) => Math.min(Math.max(index, 0), SIZE - 1);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) this.#cells[onBoard(y + step[1])][onBoard(x + step[0])].focus();
    else if (event.key === "Enter" || event.key === " ") this.#cells[y][x].click();
    else return;
    event.preventDefault();
  }
}

/** @type {(square: Square, scene: Scene) => (keyof typeof MARKS)[]} */
function marksOn(square, { marks }) {
  return /** @type {(keyof typeof MARKS)[]} */ (Object.keys(MARKS)).filter((mark) => marks[mark]?.includes(square));
}
