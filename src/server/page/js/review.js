// The engine's opinion of each move of a game. It is worked out in a session of its own, so the page stays free.

import { Engine } from "./engine.js";
import { Refusal, isCancelled } from "./errors.js";
import { base64OfLines } from "./files.js";

/** @import { Candidate, Side } from "./protocol.js" */
/** @import { Sitting } from "./sitting/sitting.js" */

/** @typedef {"blunder" | "mistake" | "inaccuracy"} Mark */

/**
 * A position, as the side to move could judge it from what it knew.
 * @typedef {object} Verdict
 * @property {Side} side
 * @property {Candidate[]} candidates The best first.
 * @property {Candidate | undefined} played
 * @property {Mark | undefined} mark Of the move that was played.
 */

/** These two are as in `stratego review`. */
const NODES = 30_000;
/** @type {[Mark, number][]} The least loss of expected result that earns each mark. */
const MARKS = [
  ["blunder", 0.2],
  ["mistake", 0.1],
  ["inaccuracy", 0.05],
];
const CANDIDATES = 3;

export class Review {
  /** @type {Map<number, Verdict | null>} By the plies played before. It is null where the engine cannot judge. */
  verdicts = new Map();
  #sitting;
  #ending = new AbortController();

  /** @param {Sitting} sitting */
  constructor(sitting) {
    this.#sitting = sitting;
    /** How many positions there are to judge. */
    this.length = sitting.game.plies.length + 1;
  }

  /** @param {Sitting} sitting */
  static async begin(sitting) {
    const record = base64OfLines(await sitting.record());
    const review = (sitting.review = new Review(sitting));
    Engine.aside((engine) => review.#work(engine, record)).catch(
      (error) => isCancelled(error) || sitting.audience.failed(error),
    );
  }

  /** @returns {null} */
  end() {
    this.#ending.abort();
    return null;
  }

  /** @type {(engine: Engine, record: string) => Promise<void>} */
  async #work(engine, record) {
    await engine.ask("import", record);
    await engine.ask("setoption", "Info off");
    let next = 0;
    while (!this.#ending.signal.aborted && this.verdicts.size < this.length) {
      while (this.verdicts.has(next)) next++;
      const shown = this.#sitting.ply;
      const ply = [shown, shown - 1].find((it) => it >= 0 && it < this.length && !this.verdicts.has(it)) ?? next;
      this.verdicts.set(ply, await this.#judge(engine, ply).catch(unlessBlind));
      this.#sitting.audience.changed();
    }
  }

  /** @type {(engine: Engine, ply: number) => Promise<Verdict | null>} */
  async #judge(engine, ply) {
    const { game } = this.#sitting;
    const [side, move] = [game.moverAfter(ply), game.plies[ply]?.move];
    if (!side) return null;
    const job = { signal: this.#ending.signal, ply };
    let { candidates } = await engine.start(job, "analyse", "nodes", NODES, "lines", CANDIDATES);
    if (move && !candidates.some((it) => it.move === move)) {
      // Scores can be compared only if they come from one search.
      const moves = [move, ...candidates.map((it) => it.move)];
      ({ candidates } = await engine.start(job, "analyse", "nodes", NODES, "moves", ...moves));
    }
    if (candidates.length === 0) return null;
    const played = candidates.find((it) => it.move === move);
    const loss = played ? candidates[0].score - played.score : 0;
    return { side, candidates, played, mark: MARKS.find(([, least]) => loss >= least)?.[0] };
  }
}

/** @type {(error: unknown) => null} */
function unlessBlind(error) {
  if (error instanceof Refusal && error.code === "unknown-ranks") return null;
  throw error;
}
