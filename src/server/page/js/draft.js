// A setup in the making. The engine fills it up and reads and writes its rows, in a session apart from the game.

import { Engine } from "./engine.js";
import { Refusal } from "./errors.js";
import { t } from "./messages.js";
import { armyOf, countOf, placeOf, ruleWords } from "./protocol.js";

/** @import { Figure } from "./game.js" */
/** @import { Rank, Rules, Side, Square } from "./protocol.js" */
/** @import { Placement } from "./sitting/note.js" */

/** @typedef {{ side: Side, rank: Rank | null }} Kind A sort of piece that can be placed. */

let made = 0;

export class Draft {
  /** @type {Map<Square, Figure>} */
  figures = new Map();
  /** Whether it holds work of the player's that is kept nowhere else. */
  isHandMade = false;

  /**
   * @param {Rules} rules
   * @param {Side} side
   * @param {[Square, Rank | null][]} ranks
   */
  constructor(rules, side, ranks = []) {
    this.rules = rules;
    this.side = side;
    for (const [square, rank] of ranks) this.#put(square, { side, rank });
  }

  /** @returns {Kind[]} */
  get kinds() {
    return armyOf(this.rules, this.side).map(({ rank }) => ({ side: this.side, rank }));
  }

  /** @returns {Placement} */
  get placement() {
    const { side, isHandMade } = this;
    return { side, isHandMade, ranks: [...this.figures].map(([square, { rank }]) => [square, rank]) };
  }

  /** The arguments of `setup`. */
  get words() {
    return [this.side, ...this.placement.ranks.map(([square, rank]) => `${square}=${rank}`)];
  }

  /** How many pieces are yet to be placed. */
  get missing() {
    return countOf(armyOf(this.rules, this.side)) - this.figures.size;
  }

  /** @type {(kind: Kind) => number} */
  spare({ side, rank }) {
    const owned = armyOf(this.rules, side).find((troop) => troop.rank === rank)?.count ?? 0;
    return owned - [...this.figures.values()].filter((it) => it.side === side && it.rank === rank).length;
  }

  /** @type {(square: Square) => string | null} Why no piece may be put there, if none may. */
  objectionTo(square) {
    const { from, to } = this.rules.home[this.side];
    const [row, first, last] = [square, from, to].map((it) => placeOf(it).row + 1);
    return row >= first && row <= last ? null : t("setup.home-rows", { count: last - first + 1, first, last });
  }

  /** @type {(square: Square, kind: Kind) => void} Any piece that stood there becomes spare. */
  place(square, kind) {
    this.#check(square);
    if (this.spare(kind) > 0) this.#put(square, kind);
    this.isHandMade = true;
  }

  /** @type {(from: Square, to: Square) => void} */
  swap(from, to) {
    const [moving, displaced] = [this.figures.get(from), this.figures.get(to)];
    if (!moving) return;
    this.#check(to);
    this.figures.delete(from);
    if (displaced) this.figures.set(from, { ...displaced, square: from });
    this.figures.set(to, { ...moving, square: to });
    this.isHandMade = true;
  }

  /** @param {Square} square */
  remove(square) {
    if (this.figures.delete(square)) this.isHandMade = true;
  }

  clear() {
    this.figures.clear();
    this.isHandMade = false;
  }

  /** Has the engine place every piece anew. */
  shuffle() {
    return this.load("auto");
  }

  /** Has the engine place the spare pieces. */
  fill() {
    return this.#adopt([...this.words, "auto"]);
  }

  /** @param {string} rows */
  async load(rows) {
    await this.#adopt([this.side, rows]);
    this.isHandMade = false;
  }

  /** The setup as rows, which give the same formation for either side. */
  rows() {
    return this.#aside(async (engine) => (await engine.ask("setup", ...this.words)).rows);
  }

  /** Whether no piece could make a first move. */
  isWalledIn() {
    return this.#aside(async (engine) => (await engine.ask("checksetup", ...this.words)).openings === 0);
  }

  /** @param {Square} square */
  #check(square) {
    const objection = this.objectionTo(square);
    if (objection) throw new Refusal(objection);
  }

  /** @type {(square: Square, kind: Kind, id?: string) => void} */
  #put(square, { side, rank }, id = `draft-${++made}`) {
    this.figures.set(square, { id, square, side, rank, moved: false, revealed: false });
  }

  /** @param {string[]} words */
  async #adopt(words) {
    const { pieces } = await this.#aside(async (engine) => {
      await engine.ask("setup", ...words);
      return engine.ask("position", this.side);
    });
    // Each piece is given the id of one of its rank, so that the board shows them changing places.
    const before = [...this.figures.values()];
    this.figures.clear();
    for (const piece of pieces) {
      const index = before.findIndex(({ rank }) => rank === piece.rank);
      this.#put(piece.square, piece, index < 0 ? undefined : before.splice(index, 1)[0].id);
    }
  }

  /** @type {<T>(questions: (engine: Engine) => Promise<T>) => Promise<T>} */
  #aside(questions) {
    return Engine.aside((engine) => engine.ask("newgame", ruleWords(this.rules)).then(() => questions(engine)));
  }
}
