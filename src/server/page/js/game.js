// What the page knows of a game. The board changes by events alone, which need no rule to apply.

import { SIDES, armyOf, countOf, sizeOf } from "./protocol.js";

/** @import { Engine } from "./engine.js" */
/** @import { GameEvent, Piece, Ply, Rank, Rules, Side, Square, Status, View } from "./protocol.js" */

/** @typedef {Piece & { id: string }} Figure A piece with a name that follows it round the board. */
/** @typedef {{ figures: Map<Square, Figure>, lost: Record<Side, Rank[]> }} Position */

export class Game {
  /** @type {Position} */
  #start;
  /** @type {{ ply: number, position: Position }} The position last asked for, from which later ones are quick to reach. */
  #recent;
  /** @type {Map<string, Rank>} Every rank that the page has been told, by figure. */
  #ranks = new Map();

  /**
   * @param {Rules} rules
   * @param {Status} status
   * @param {Ply[]} plies
   * @param {Piece[]} pieces As everyone saw them before the first ply.
   * @param {Record<Side, Rank[]>} lost By then.
   */
  constructor(rules, status, plies, pieces, { red, blue }) {
    this.rules = rules;
    this.status = status;
    this.plies = plies;
    const figures = new Map(pieces.map((piece) => [piece.square, { ...piece, id: piece.square }]));
    this.#start = { figures, lost: { red, blue } };
    this.#recent = { ply: 0, position: copy(this.#start) };
  }

  /** @type {(engine: Engine) => Promise<Game>} */
  static async read(engine) {
    const [before, rules, { plies }, { pieces }, lost, after] = await Promise.all([
      engine.ask("status"),
      engine.ask("rules"),
      engine.ask("events"),
      engine.askAt(0, "position", "public"),
      engine.askAt(0, "captured"),
      engine.ask("status"),
    ]);
    // At a table, the other player may have done something between two of these questions.
    const isSteady = JSON.stringify(before) === JSON.stringify(after);
    return isSteady ? new Game(rules, after.status, plies, pieces, lost) : Game.read(engine);
  }

  /** @type {(engine: Engine, rules: Rules) => Promise<Game>} Two armies without ranks, only to be looked at. */
  static async parade(engine, rules) {
    const homeSquares = sizeOf(rules).columns * Number(rules.rules.homerows);
    const rowsOf = (/** @type {Side} */ side) => "?".repeat(countOf(armyOf(rules, side))).padEnd(homeSquares, ".");
    await Promise.all(SIDES.map((side) => engine.ask("setup", side, "hidden", rowsOf(side))));
    return Game.read(engine);
  }

  /** @type {(engine: Engine, view: View) => Promise<void>} Asks for the ranks that a view has. */
  async learn(engine, view) {
    const { length } = this.plies;
    // An unfinished file may be a game between those at the screen, so both armies stay out of the console.
    const ask = (/** @type {number} */ ply) =>
      view === "all" ? engine.askAtInSecret(ply, "position", view) : engine.askAt(ply, "position", view);
    // A blind game may have worked out by its end what it did not know at its start.
    const [first, last] = await Promise.all([ask(0), ask(length)]);
    this.#remember(this.#start, first.pieces);
    this.#remember(this.#replay(length), last.pieces);
  }

  /** @type {(other: Game) => boolean} */
  isSameAs(other) {
    const [mine, theirs] = [this, other].map((game) => [game.rules, game.status, game.plies, [...game.#start.figures]]);
    return JSON.stringify(mine) === JSON.stringify(theirs);
  }

  /** @type {(ply: number) => Side | null} Who was to move after a ply. */
  moverAfter(ply) {
    return this.plies[ply]?.side ?? (this.status.state === "turn" ? this.status.side : null);
  }

  /**
   * The position after a ply, as a viewer saw it then.
   * @param {number} ply
   * @param {View} view
   * @returns {Position}
   */
  at(ply, view) {
    const position = copy(this.#replay(ply));
    for (const figure of position.figures.values()) {
      const isSeen = figure.revealed || view === "all" || view === figure.side;
      figure.rank = isSeen ? (figure.rank ?? this.#ranks.get(figure.id) ?? null) : null;
    }
    return position;
  }

  /** @type {(position: Position, pieces: { square: Square, rank: Rank | null }[]) => void} */
  #remember({ figures }, pieces) {
    for (const { square, rank } of pieces) {
      const figure = figures.get(square);
      if (figure && rank) this.#ranks.set(figure.id, rank);
    }
  }

  /** @type {(ply: number) => Position} */
  #replay(ply) {
    if (ply < this.#recent.ply) this.#recent = { ply: 0, position: copy(this.#start) };
    const { position } = this.#recent;
    for (const event of this.plies.slice(this.#recent.ply, ply).flatMap(({ events }) => events)) {
      if (event.type === "reveal") this.#remember(position, [event]);
      apply(position, event);
    }
    this.#recent.ply = ply;
    return position;
  }
}

/** @type {(position: Position) => Position} */
const copy = (position) => structuredClone(position);

/** @type {(position: Position, event: GameEvent) => void} */
function apply({ figures, lost }, event) {
  if (event.type === "reveal") {
    change(figures, event.square, { rank: event.rank, revealed: true });
  } else if (event.type === "moved") {
    change(figures, event.from, { square: event.to, moved: true });
  } else if (event.type === "remove") {
    figures.delete(event.square);
    lost[event.side].push(event.rank);
  }
}

/** @type {(figures: Map<Square, Figure>, square: Square, changes: Partial<Piece>) => void} */
function change(figures, square, changes) {
  const figure = figures.get(square);
  figures.delete(square);
  if (figure) figures.set(changes.square ?? square, { ...figure, ...changes });
}
