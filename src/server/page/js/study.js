// Studying a game: its review, the engine's candidates, and moves that are tried out beside the game.

import { Engine } from "./engine.js";
import { isCancelled, isRefusedAs } from "./errors.js";
import { base64OfLines } from "./files.js";
import { Game } from "./game.js";
import { withoutClock } from "./record.js";
import { keepReview, keptReview, workOutReview } from "./review.js";

/** @import { Candidate, Review, Side } from "./protocol.js" */
/** @import { Sitting } from "./sitting/sitting.js" */
/** @typedef {{ engine: Engine, game: Game, from: number }} Trial A game that leaves the real one after `from` plies. */

const CANDIDATES = 3;
const CANDIDATE_NODES = 30_000;
/** A position that is only stepped through costs no search. */
const DWELL_MS = 250;

export class Study {
  /** @type {Review | null} */
  review = null;
  /** The share of the review that is done. */
  progress = 0;
  /** @type {Trial | null} */
  trial = null;
  /** @type {string[]} In the position on show. */
  legal = [];
  /** @type {Candidate[]} In the position after `fork` plies, the best first. */
  candidates = [];
  #sitting;
  #ending = new AbortController();
  #looking = new AbortController();

  /**
   * @param {Sitting} sitting
   * @param {string[]} record
   */
  constructor(sitting, record) {
    this.#sitting = sitting;
    this.review = keptReview(sitting.name, record);
    if (!this.review) this.#workOut(record).catch((error) => this.#fail(error));
  }

  /** The verdict on the move that led to the position on show. */
  get verdict() {
    return this.trial ? undefined : this.review?.plies[this.#sitting.ply - 1];
  }

  /** Candidates stand in for the game's last move on show, but follow the last move of a trial. */
  get fork() {
    return this.trial ? this.trial.game.plies.length : Math.max(this.#sitting.ply - 1, 0);
  }

  get mover() {
    const { game, ply } = this.#sitting.shown;
    const side = game.moverAfter(ply);
    return this.legal.length > 0 && this.isOpenTo(side) ? side : null;
  }

  /** @type {(side: Side | null) => boolean} The moves that a side could make, and their worth, give its ranks away. */
  isOpenTo(side) {
    const { view, isOver } = this.#sitting;
    return view === "all" || (isOver && view === side);
  }

  /** @returns {null} */
  end() {
    this.#ending.abort();
    this.stopLooking();
    this.#leaveTrial();
    return null;
  }

  stopLooking() {
    this.#looking.abort();
    [this.legal, this.candidates] = [[], []];
  }

  /** Goes back to the game, at the ply that the sitting shows. */
  follow() {
    this.#leaveTrial();
    this.#look();
  }

  /** @type {(move: string, from: number) => void} Plays a move after so many plies, and leaves the game alone. */
  try(move, from) {
    const { signal } = this.#looking;
    this.#sitting.act(async () => {
      if (signal.aborted) return;
      const trial = this.trial ?? (await this.#openTrial(from));
      try {
        await trial.engine.ask("move", move);
        await this.#show(trial, signal);
      } finally {
        if (trial !== this.trial) trial.engine.close();
      }
    });
  }

  /** Takes back the last move that was tried. */
  back() {
    const { signal } = this.#looking;
    this.#sitting.act(async () => {
      const { trial } = this;
      if (!trial || signal.aborted) return;
      if (trial.game.plies.length === trial.from + 1) return this.follow();
      await trial.engine.ask("undo");
      await this.#show(trial, signal);
    });
  }

  /** @type {(from: number) => Promise<Trial>} */
  async #openTrial(from) {
    const { lines } = await this.#sitting.engine.askAtInSecret(from, "record", "all");
    const engine = await Engine.open();
    await engine.ask("import", base64OfLines(withoutClock(lines)));
    return { engine, from, game: this.#sitting.game };
  }

  /** @type {(trial: Trial, signal: AbortSignal) => Promise<void>} It does nothing if the player has gone elsewhere. */
  async #show(trial, signal) {
    const game = await Game.read(trial.engine);
    await game.learn(trial.engine, "all");
    if (signal.aborted) return;
    this.trial = Object.assign(trial, { game });
    trial.engine.onClose = () => this.trial === trial && this.follow();
    this.#look();
  }

  #leaveTrial() {
    const { trial } = this;
    this.trial = null;
    // A task that still uses its session comes first.
    if (trial && !this.#ending.signal.aborted) this.#sitting.run(() => trial.engine.close());
    else trial?.engine.close();
  }

  #look() {
    this.stopLooking();
    this.#looking = new AbortController();
    const { signal } = this.#looking;
    const { engine, game, ply } = this.#sitting.shown;
    const listMoves = async () => {
      if (signal.aborted || !game.moverAfter(ply)) return;
      const { moves } = await engine.askAtInSecret(ply, "legal");
      if (!signal.aborted) this.legal = moves;
    };
    const findCandidates = async () => {
      if (signal.aborted || !game.moverAfter(this.fork) || engine.isAnsweringTyped) return;
      const job = { signal, ply: this.fork, manner: /** @type {const} */ ("secret") };
      const { candidates } = await engine.start(job, "analyse", "nodes", CANDIDATE_NODES, "lines", CANDIDATES);
      if (!signal.aborted) this.candidates = candidates;
      this.#sitting.audience.changed();
    };
    const fail = (/** @type {unknown} */ error) => signal.aborted || this.#fail(error);
    this.#sitting.run(() => listMoves().catch(fail));
    setTimeout(() => findCandidates().catch(fail), DWELL_MS);
  }

  /** @param {string[]} record */
  async #workOut(record) {
    const { name } = this.#sitting;
    const review = await workOutReview(record, this.#ending.signal, (share) => {
      const isNews = Math.round(share * 100) !== Math.round(this.progress * 100);
      this.progress = share;
      if (isNews) this.#sitting.audience.changed();
    });
    this.review = review;
    this.#sitting.run(() => keepReview(name, record, review));
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!isCancelled(error) && !isRefusedAs(error, "unknown-ranks")) this.#sitting.audience.failed(error);
  }
}
