// The board: a grid of squares to point at and to read aloud, under a layer of pieces that slide.

import { t } from "../messages.js";
import { COLUMNS, indexes, placeOf, squaresIn } from "../protocol.js";
import { factsOf, nameOf, withCommas } from "../words.js";
import { drawArrows } from "./arrows.js";
import { fill, find, make } from "./dom.js";

/** @import { Figure } from "../game.js" */
/** @import { Side, Size, Square } from "../protocol.js" */
/** @import { Arrow } from "./arrows.js" */
/** @import { Tiles } from "./tile.js" */

/**
 * @typedef {object} Scene
 * @property {Side} bottom The side whose home is nearest.
 * @property {Size} size
 * @property {Map<Square, Figure>} figures
 * @property {Square[]} lakes
 * @property {Partial<Record<keyof typeof MARKS, Square[]>>} marks
 * @property {Arrow[]} arrows
 * @property {Tiles} tiles
 */

/** Each mark's class, and what a screen reader says of it. */
const MARKS = {
  held: t("square.held"),
  target: t("square.target"),
  last: t("square.last"),
  hint: t("square.hint"),
  clash: "",
  liftable: "",
  barred: t("square.barred"),
};

/** @type {Record<string, [number, number] | undefined>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

/** How far down the board the keyboard starts: on red's front row, on the usual board. */
const FIRST_STOP_DEPTH = 0.6;

export class Board {
  /** @type {HTMLElement[][]} From the screen's top left. */
  #cells = [];
  /** @type {HTMLElement | undefined} The one cell that Tab stops at. */
  #tabStop;
  /** @type {Map<string, HTMLElement>} */
  #pieces = new Map();
  /** @type {Side} */
  #bottom = "red";
  /** @type {Size} */
  #size = { columns: 0, rows: 0 };

  focus() {
    this.#tabStop?.focus({ preventScroll: true });
    find("board").scrollIntoView({ block: "nearest" });
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { size, bottom } = scene;
    const isResized = size.columns !== this.#size.columns || size.rows !== this.#size.rows;
    if (isResized) this.#layOut(size);
    if (isResized || bottom !== this.#bottom) {
      // A board that turns round is drawn afresh, or every piece would fly across it.
      find("pieces").replaceChildren();
      this.#pieces.clear();
    }
    this.#bottom = bottom;
    this.#drawLabels();
    for (const square of squaresIn(size)) this.#drawSquare(square, scene);
    this.#drawPieces(scene);
    drawArrows(scene.arrows, size, (square) => this.#onScreen(square));
  }

  /** @param {Size} size */
  #layOut(size) {
    const { columns, rows } = size;
    const hadFocus = find("squares").contains(document.activeElement);
    this.#size = size;
    this.#cells = indexes(rows).map((y) => indexes(columns).map((x) => this.#makeCell(x, y)));
    find("squares").replaceChildren(
      ...this.#cells.map((row) => Object.assign(make("div", "", ...row), { role: "row" })),
    );
    find("board").style.setProperty("--columns", `${columns}`);
    find("board").style.setProperty("--rows", `${rows}`);
    this.#stopAt(this.#cells[Math.floor(rows * FIRST_STOP_DEPTH)][Math.floor((columns - 1) / 2)]);
    if (hadFocus) this.focus();
  }

  /** @type {(x: number, y: number) => HTMLElement} */
  #makeCell(x, y) {
    const cell = Object.assign(make("div", ""), { role: "gridcell", tabIndex: -1 });
    cell.addEventListener("keydown", (event) => this.#press(event, x, y));
    cell.addEventListener("focus", () => this.#stopAt(cell));
    return cell;
  }

  /** @param {HTMLElement} cell */
  #stopAt(cell) {
    if (this.#tabStop) this.#tabStop.tabIndex = -1;
    this.#tabStop = cell;
    cell.tabIndex = 0;
  }

  #drawLabels() {
    const labels = (/** @type {string[]} */ texts) => texts.map((text) => make("span", "", text));
    const columns = COLUMNS.slice(0, this.#size.columns);
    const rows = indexes(this.#size.rows).map((row) => `${row + 1}`);
    (this.#bottom === "red" ? rows : columns).reverse();
    fill(find("columns"), columns, () => labels(columns));
    fill(find("rows"), rows, () => labels(rows));
  }

  /** @type {(square: Square) => { x: number, y: number }} */
  #onScreen(square) {
    const { column, row } = placeOf(square);
    const { columns, rows } = this.#size;
    return this.#bottom === "red" ? { x: column, y: rows - 1 - row } : { x: columns - 1 - column, y: row };
  }

  /** @type {(square: Square, scene: Scene) => void} */
  #drawSquare(square, scene) {
    const { x, y } = this.#onScreen(square);
    const [cell, figure] = [this.#cells[y][x], scene.figures.get(square)];
    const marks = marksOn(square, scene);
    const water = scene.lakes.includes(square) ? this.#shores(x, y, scene.lakes) : [];
    const content = figure
      ? [nameOf(figure), ...factsOf(figure)]
      : [t(water.length > 0 ? "square.lake" : "square.empty")];
    cell.dataset.square = square;
    const half = y < scene.size.rows / 2 ? "far" : "near";
    cell.className = ["square", half, ...marks, ...water, figure ? "occupied" : ""].join(" ");
    cell.ariaLabel = withCommas([square, ...content, ...marks.map((mark) => MARKS[mark])].filter(Boolean));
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
    const { columns, rows } = this.#size;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) this.#cells[within(rows, y + step[1])][within(columns, x + step[0])].focus();
    else if (event.key === "Enter" || event.key === " ") this.#cells[y][x].click();
    else return;
    event.preventDefault();
  }
}

/** @type {(count: number, index: number) => number} The nearest index that there is. */
const within = (count, index) => Math.min(Math.max(index, 0), count - 1);

/** @type {(square: Square, scene: Scene) => (keyof typeof MARKS)[]} */
function marksOn(square, { marks }) {
  return /** @type {(keyof typeof MARKS)[]} */ (Object.keys(MARKS)).filter((mark) => marks[mark]?.includes(square));
}
