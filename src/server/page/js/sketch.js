// A position in the making: pieces of both sides anywhere on land, some of them of unknown rank.

import { Draft } from "./draft.js";
import { SIDES, armyOf, countOf } from "./protocol.js";

/** @import { Kind } from "./draft.js" */
/** @import { Position } from "./game.js" */
/** @import { Rank, Rules, Side, Square } from "./protocol.js" */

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
    return this.rules.lakes.includes(square) ? "no piece can stand in a lake" : null;
  }

  /** @type {(side: Side, rank: Rank) => void} Counts one more as lost, or none again after the last. */
  countLost(side, rank) {
    const others = this.lost[side].filter((it) => it !== rank);
    const isLast = this.lost[side].length - others.length >= this.spare({ side, rank });
    this.lost[side] = isLast ? others : [...this.lost[side], rank];
  }

  /** @param {Side} side Makes its face-down pieces unknown, and counts what is off the board as lost. */
  conceal(side) {
    if (!this.blindSides.includes(side)) {
      this.lost[side] = armyOf(this.rules, side).flatMap(({ rank }) => Array(this.spare({ side, rank })).fill(rank));
    }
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
