// What clicks, keys and drags on the board mean: picking a piece up, and putting it down.

import { squaresOf } from "./protocol.js";

/** @import { Figure } from "./game.js" */
/** @import { Square } from "./protocol.js" */
/** @import { Table } from "./table.js" */

/** @typedef {{ square: Square, rank?: undefined } | { rank: string, square?: undefined }} Spot A square, or a rank's place among the spare pieces. */

export class Hand {
  /** @type {Spot | null} */
  held = null;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @returns {Map<Square, Figure>} The pieces on show. Setups are secret until both are in, gaps and all. */
  get figures() {
    const { draft, game, ply, view, clash, hasChoiceOfView } = this.table;
    if (draft?.side === view) return draft.figures;
    if (game.status.state === "waiting" && !hasChoiceOfView) return new Map();
    if (!clash) return game.at(ply, view).figures;
    const { figures } = game.at(Math.max(ply - 1, 0), view);
    const [attacker, defender] = [figures.get(clash.from), figures.get(clash.to)];
    Object.assign(attacker ?? {}, { rank: clash.attacker, revealed: true });
    Object.assign(defender ?? {}, { rank: clash.defender, revealed: true });
    return figures;
  }

  /** The squares to which the held piece may go. */
  get targets() {
    const moves = this.table.mover ? this.table.legal.map(squaresOf) : [];
    return moves.filter(([from]) => from && from === this.held?.square).map(([, to]) => to);
  }

  /** @type {(spot: Spot) => boolean} */
  canLift({ square, rank }) {
    const { draft, mover } = this.table;
    if (draft) return square === undefined ? draft.spare(rank) > 0 : draft.has(square);
    return square !== undefined && this.figures.get(square)?.side === mover;
  }

  /** @param {Spot} spot Clicked, or chosen by key. */
  touch(spot) {
    const { held, table } = this;
    if (held && held.square === spot.square && held.rank === spot.rank) this.held = null;
    else if (held && (table.draft ? (held.square ?? spot.square) : !this.canLift(spot))) this.put(spot);
    else this.held = this.canLift(spot) ? spot : null;
  }

  /**
   * In play, any move is sent: it is for the engine to say what is wrong with it.
   * @param {Spot | null} spot Null for anywhere else.
   */
  put(spot) {
    const { held, table } = this;
    const { draft } = table;
    this.held = null;
    if (!held || !spot) return;
    if (!draft) {
      if (held.square === spot.square) this.held = held;
      else if (held.square && spot.square) table.move(held.square + spot.square);
    } else if (held.square) {
      if (spot.square) draft.swap(held.square, spot.square);
      else draft.remove(held.square);
    } else if (held.rank && spot.square) {
      draft.place(spot.square, held.rank);
      if (this.canLift(held)) this.held = held;
    }
  }
}
