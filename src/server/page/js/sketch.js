// A position in the making: pieces of both sides anywhere on land, some of them of unknown rank.

import { Draft } from "./draft.js";
import { t } from "./messages.js";
import { SIDES, armyOf, countOf, other, sizeOf, squaresIn } from "./protocol.js";

/** @import { Kind } from "./draft.js" */
/** @import { Position } from "./game.js" */
/** @import { Rank, Rules, Side, Square } from "./protocol.js" */
/** @import { Placement } from "./sitting/note.js" */

export class Sketch extends Draft {
  /**
   * @param {Rules} rules
   * @param {Side} mover
   * @param {Position} position
   */
  constructor(rules, mover, { figures, lost }) {
    super(rules, mover);
    this.figures = figures;
    /** It counts only for a side with unknown pieces. Another has lost whatever is not on the board. */
    this.lost = lost;
  }

  /** @type {(rules: Rules, placement: Placement | null) => Sketch} It leaves out what these rules have no room for. */
  static from(rules, placement) {
    const sketch = new Sketch(rules, placement?.side ?? "red", { figures: new Map(), lost: { red: [], blue: [] } });
    const land = squaresIn(sizeOf(rules)).filter((square) => !sketch.objectionTo(square));
    for (const piece of placement?.pieces ?? []) {
      const fits = land.includes(piece.square) && sketch.spare(piece) > 0 && sketch.absent(piece.side) > 0;
      if (fits) sketch.figures.set(piece.square, { ...piece, id: piece.square });
    }
    for (const side of SIDES) {
      for (const rank of placement?.lost?.[side] ?? []) sketch.setLost(side, rank, sketch.lostOf(side, rank) + 1);
    }
    sketch.isHandMade = placement?.isHandMade ?? false;
    return sketch;
  }

  /**
   * @override
   * @returns {Placement}
   */
  get placement() {
    const { side, isHandMade, lost } = this;
    const pieces = [...this.figures.values()].map(({ square, side, rank, moved, revealed }) => ({
      square,
      side,
      rank,
      moved,
      revealed,
    }));
    return { side, isHandMade, ranks: [], pieces, lost };
  }

  /** The enemy's pieces whose ranks are given but face down, so that the side to move does not know them. */
  get unseen() {
    return this.#piecesOf(other(this.side)).filter(({ rank, revealed }) => rank && !revealed);
  }

  /**
   * @override
   * @returns {Kind[]}
   */
  get kinds() {
    return SIDES.flatMap((side) => [...armyOf(this.rules, side), { rank: null }].map(({ rank }) => ({ side, rank })));
  }

  /** The sides that have a piece of unknown rank. */
  get blindSides() {
    return SIDES.filter((side) => this.#piecesOf(side).some(({ rank }) => !rank));
  }

  /**
   * The arguments of `setposition`.
   * @override
   */
  get words() {
    const pieces = [...this.figures.values()].map(({ square, side, rank, moved, revealed }) => {
      return `${square}=${side[0]}${this.#glyphOf(side, rank)}${moved ? "+" : ""}${revealed ? "*" : ""}`;
    });
    const glyphsLost = (/** @type {Side} */ side) => this.lost[side].map((rank) => this.#glyphOf(side, rank)).join("");
    return [this.side, ...pieces, ...this.blindSides.map((side) => `lost ${side} ${glyphsLost(side) || "none"}`)];
  }

  /** @type {(side: Side) => number} How many of its pieces are not on the board. */
  absent(side) {
    return countOf(armyOf(this.rules, side)) - this.#piecesOf(side).length;
  }

  /**
   * @override
   * @param {Kind} kind
   */
  spare(kind) {
    return kind.rank ? super.spare(kind) : this.absent(kind.side);
  }

  /**
   * @override
   * @param {Square} square
   */
  objectionTo(square) {
    return this.rules.lakes.includes(square) ? t("editor.lake") : null;
  }

  /** @type {(side: Side, rank: Rank) => number} */
  lostOf(side, rank) {
    return this.lost[side].filter((it) => it === rank).length;
  }

  /** @type {(side: Side, rank: Rank, count: number) => void} No more can be lost than are off the board. */
  setLost(side, rank, count) {
    const lost = Array(Math.max(Math.min(count, this.spare({ side, rank })), 0)).fill(rank);
    this.lost[side] = [...this.lost[side].filter((it) => it !== rank), ...lost];
  }

  /** @type {(side: Side, isLost: boolean) => void} Late in a game, it is quicker to unmark the few that are left. */
  setAllLost(side, isLost) {
    for (const { rank, count } of armyOf(this.rules, side))
      this.setLost(side, rank, isLost && rank !== "flag" ? count : 0);
  }

  /** @param {Side} side Makes its face-down pieces unknown, and counts what is off the board as lost. */
  conceal(side) {
    if (!this.blindSides.includes(side)) this.setAllLost(side, true);
    for (const piece of this.#piecesOf(side)) piece.rank = piece.revealed ? piece.rank : null;
  }

  /** @param {Side} side */
  #piecesOf(side) {
    return [...this.figures.values()].filter((piece) => piece.side === side);
  }

  /** @type {(side: Side, rank: Rank | null) => string} */
  #glyphOf(side, rank) {
    return armyOf(this.rules, side).find((troop) => troop.rank === rank)?.glyph ?? "?";
  }
}
