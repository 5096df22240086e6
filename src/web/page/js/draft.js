// A setup in the making. The engine fills it up and reads and writes its rows, in a session apart from the game.

import { Engine } from "./engine.js";
import { armyOf, countOf, placeOf, ruleWords } from "./protocol.js";

/** @import { Figure } from "./game.js" */
/** @import { Rules, Side, Square } from "./protocol.js" */

export class Draft {
  /** @type {Map<Square, { id: string, rank: string }>} */
  #placed = new Map();
  #made = 0;

  /**
   * @param {Rules} rules
   * @param {Side} side
   * @param {[Square, string][]} ranks
   */
  constructor(rules, side, ranks = []) {
    this.rules = rules;
    this.side = side;
    this.army = armyOf(rules, side);
    for (const [square, rank] of ranks) this.place(square, rank);
  }

  /** @returns {[Square, string][]} */
  get ranks() {
    return [...this.#placed].map(([square, { rank }]) => [square, rank]);
  }

  /** The arguments of `setup`. */
  get words() {
    return [this.side, ...this.ranks.map(([square, rank]) => `${square}=${rank}`)];
  }

  /** @returns {Map<Square, Figure>} */
  get figures() {
    const common = { side: this.side, moved: false, revealed: false };
    return new Map([...this.#placed].map(([square, piece]) => [square, { ...piece, ...common, square }]));
  }

  /** How many pieces are yet to be placed. */
  get missing() {
    return countOf(this.army) - this.#placed.size;
  }

  /** @type {(rank: string) => number} */
  spare(rank) {
    const owned = this.army.find((troop) => troop.rank === rank)?.count ?? 0;
    return owned - this.ranks.filter(([, placed]) => placed === rank).length;
  }

  /** @type {(square: Square) => boolean} */
  isHome(square) {
    const { from, to } = this.rules.home[this.side];
    const [here, first, last] = [square, from, to].map(placeOf);
    return here.row >= first.row && here.row <= last.row && here.column >= first.column && here.column <= last.column;
  }

  /** @type {(square: Square) => boolean} */
  has(square) {
    return this.#placed.has(square);
  }

  /** @type {(square: Square, rank: string) => void} Any piece that stood there becomes spare. */
  place(square, rank) {
    if (this.isHome(square) && this.spare(rank) > 0) this.#placed.set(square, { id: `draft-${this.#made++}`, rank });
  }

  /** @type {(from: Square, to: Square) => void} */
  swap(from, to) {
    const [moving, displaced] = [this.#placed.get(from), this.#placed.get(to)];
    if (!moving || !this.isHome(to)) return;
    this.#placed.delete(from);
    if (displaced) this.#placed.set(from, displaced);
    this.#placed.set(to, moving);
  }

  /** @param {Square} square */
  remove(square) {
    this.#placed.delete(square);
  }

  clear() {
    this.#placed.clear();
  }

  /** Has the engine place every piece anew. */
  shuffle() {
    return this.#adopt([this.side, "auto"]);
  }

  /** Has the engine place the spare pieces. */
  fill() {
    return this.#adopt([...this.words, "auto"]);
  }

  /** @param {string} rows */
  load(rows) {
    return this.#adopt([this.side, rows]);
  }

  /** The setup as rows, which give the same formation for either side. */
  async rows() {
    return (await this.#tryOut(this.words)).rows;
  }

  /** @param {string[]} words */
  async #adopt(words) {
    const { pieces } = await this.#tryOut(words);
    // Each piece is given the id of one of its rank, so that the board shows them changing places.
    const before = [...this.#placed.values()];
    this.clear();
    for (const { square, rank } of pieces) {
      const index = before.findIndex((piece) => piece.rank === rank);
      if (index >= 0) this.#placed.set(square, before.splice(index, 1)[0]);
      else if (rank) this.place(square, rank);
    }
  }

  /** @param {string[]} words */
  #tryOut(words) {
    return Engine.aside(async (engine) => {
      await engine.ask("newgame", ruleWords(this.rules));
      const { rows } = await engine.ask("setup", ...words);
      return { rows, pieces: (await engine.ask("position", this.side)).pieces };
    });
  }
}
