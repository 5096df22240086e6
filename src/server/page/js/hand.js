// What clicks, keys and drags on the board mean: picking a piece up, and putting it down.

import { Refusal } from "./errors.js";
import { t } from "./messages.js";
import { squaresOf } from "./protocol.js";

/** @import { Figure } from "./game.js" */
/** @import { Square } from "./protocol.js" */
/** @import { Sitting } from "./sitting/sitting.js" */

/**
 * A square, or a place among the spare pieces, by its index in the draft's kinds.
 * @typedef {{ square: Square, spare?: undefined } | { spare: number, square?: undefined }} Spot
 */

export class Hand {
  /** @type {Spot | null} */
  held = null;

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.sitting = sitting;
  }

  /** @returns {Map<Square, Figure>} The pieces on show. Setups are secret until both are in, gaps and all. */
  get figures() {
    const { draft, shown, view, clash, awaited, hasChoiceOfView } = this.sitting;
    const { game, ply } = shown;
    if (awaited) return new Map();
    if (draft) return draft.side === view || hasChoiceOfView ? draft.figures : new Map();
    const { figures } = game.at(clash ? Math.max(ply - 1, 0) : ply, view);
    if (game.status.state === "waiting" && !hasChoiceOfView) {
      return new Map([...figures].filter(([, { side }]) => side === view));
    }
    if (!clash) return figures;
    Object.assign(figures.get(clash.from) ?? {}, { rank: clash.attacker, revealed: true });
    Object.assign(figures.get(clash.to) ?? {}, { rank: clash.defender, revealed: true });
    return figures;
  }

  /** The squares to which the held piece may go. */
  get targets() {
    const moves = this.sitting.mover ? (this.sitting.study ?? this.sitting).legal.map(squaresOf) : [];
    return moves.filter(([from]) => from && from === this.held?.square).map(([, to]) => to);
  }

  /** @type {(spot: Spot) => boolean} */
  canLift({ square, spare }) {
    const { draft, mover } = this.sitting;
    if (square !== undefined) return draft ? draft.figures.has(square) : this.figures.get(square)?.side === mover;
    const kind = draft?.kinds[spare];
    return Boolean(kind && draft.spare(kind) > 0);
  }

  /** @param {Spot} spot Clicked, or chosen by key. It throws a {@link Refusal} that says why nothing comes of it. */
  touch(spot) {
    const { held } = this;
    if (held && held.square === spot.square && held.spare === spot.spare) this.held = null;
    else if (held && !this.#picksAnother(held, spot)) this.put(spot);
    else this.lift(spot);
  }

  /** @param {Spot} spot */
  lift(spot) {
    this.held = this.canLift(spot) ? spot : null;
    const objection = this.held ? null : this.#objectionTo(spot);
    if (objection) throw new Refusal(objection);
  }

  /**
   * In play, any move is sent: it is for the engine to say what is wrong with it.
   * @param {Spot | null} spot Null for anywhere else.
   */
  put(spot) {
    const { held, sitting } = this;
    const { draft } = sitting;
    this.held = null;
    if (!held || !spot) return;
    if (!draft) {
      if (held.square === spot.square) this.held = held;
      else if (held.square && spot.square) sitting.move(held.square + spot.square);
    } else if (held.square !== undefined) {
      if (spot.square) draft.swap(held.square, spot.square);
      else draft.remove(held.square);
    } else if (spot.square) {
      draft.place(spot.square, draft.kinds[held.spare]);
      if (this.canLift(held)) this.held = held;
    }
  }

  /** @type {(held: Spot, spot: Spot) => boolean} In a setup two pieces swap, but the editor's are picked to be marked. */
  #picksAnother(held, spot) {
    const { draft, plan } = this.sitting;
    if (!draft || (plan.mode === "editor" && held.square && spot.square)) return this.canLift(spot);
    return !held.square && !spot.square;
  }

  /** @type {(spot: Spot) => string | null} Why a piece cannot be lifted, if the player may have meant to move it. */
  #objectionTo({ square, spare }) {
    const { draft, cursor, plan, seat, game, isOver, study, pending } = this.sitting;
    if (square === undefined) return draft?.kinds[spare] ? t("hand.none-left") : null;
    const figure = this.figures.get(square);
    if (!figure || study) return null;
    if (plan.mode === "review" || isOver) return t("hand.studying");
    if (plan.mode === "watch" || seat === "public") return t("hand.watching");
    if (figure.side !== seat) return null;
    if (cursor !== null) return t("hand.earlier");
    if (pending) return t("hand.pending");
    return t(game.status.state === "waiting" ? "hand.handed-in" : "hand.not-your-turn");
  }
}
