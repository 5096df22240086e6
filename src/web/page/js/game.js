// What the page knows of a game. The board changes by events alone, which need no rule to apply or to take back.

import { SIDES } from "./protocol.js";

/** @import { Engine } from "./engine.js" */
/** @import { GameEvent, Piece, Ply, Rules, Side, Square, Status, View } from "./protocol.js" */

/** @typedef {Piece & { id: string }} Figure A piece with a name that follows it round the board. */
/** @typedef {{ figures: Map<Square, Figure>, lost: Record<Side, string[]> }} Position */

export class Game {
  /** @type {Position} */
  #start;
  /** @type {{ ply: number, position: Position }} The position last asked for, from which later ones are quick to reach. */
  #recent;
  /** @type {Map<string, string>} Ranks that are not public, by figure. */
  #secrets = new Map();

  /**
   * @param {Rules} rules
   * @param {Status} status
   * @param {Ply[]} plies
   * @param {Piece[]} pieces As everyone sees them after the last ply.
   * @param {Record<Side, string[]>} lost
   */
  constructor(rules, status, plies, pieces, lost) {
    this.rules = rules;
    this.status = status;
    this.plies = plies;
    this.#start = startOf(plies, pieces, lost);
    this.#recent = { ply: 0, position: copy(this.#start) };
  }

  /** @type {(engine: Engine) => Promise<Game>} */
  static async read(engine) {
    const [rules, { status }, { plies }, { pieces }, lost] = await Promise.all([
      engine.ask("rules"),
      engine.ask("status"),
      engine.ask("events"),
      engine.ask("position", "public"),
      engine.ask("captured"),
    ]);
    return new Game(rules, status, plies, pieces, lost);
  }

  /** @type {(engine: Engine) => Promise<Game>} Two armies without ranks, only to be looked at. */
  static async parade(engine) {
    await Promise.all([engine.ask("newgame", "classic"), ...SIDES.map((side) => engine.ask("setup", side, "hidden"))]);
    return Game.read(engine);
  }

  /** @param {Piece[]} pieces A wider view of the position after the last ply. */
  learn(pieces) {
    const { figures } = this.#replay(this.plies.length);
    for (const { square, rank } of pieces) {
      const figure = figures.get(square);
      if (figure && rank) this.#secrets.set(figure.id, rank);
    }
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
      figure.rank = isSeen ? (figure.rank ?? this.#secrets.get(figure.id) ?? null) : null;
    }
    return position;
  }

  /** @type {(ply: number) => Position} */
  #replay(ply) {
    if (ply < this.#recent.ply) this.#recent = { ply: 0, position: copy(this.#start) };
    for (const { events } of this.plies.slice(this.#recent.ply, ply)) {
      for (const event of events) apply(this.#recent.position, event);
    }
    this.#recent.ply = ply;
    return this.#recent.position;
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

/**
 * Takes every event back.
 * @type {(plies: Ply[], pieces: Piece[], captured: Record<Side, string[]>) => Position}
 */
function startOf(plies, pieces, captured) {
  const figures = new Map(pieces.map((piece) => [piece.square, { ...piece, id: "" }]));
  const lost = { red: [...captured.red], blue: [...captured.blue] };
  for (const event of plies.flatMap((ply) => ply.events).reverse()) {
    if (event.type === "reveal") {
      change(figures, event.square, { revealed: false });
    } else if (event.type === "moved") {
      change(figures, event.to, { square: event.from, moved: false });
    } else if (event.type === "remove") {
      const { square, side, rank } = event;
      figures.set(square, { id: "", square, side, rank, moved: false, revealed: true });
      lost[side].splice(lost[side].indexOf(rank), 1);
    }
  }
  for (const [square, figure] of figures) figure.id = square;
  return { figures, lost };
}

/** @type {(figures: Map<Square, Figure>, square: Square, changes: Partial<Piece>) => void} */
function change(figures, square, changes) {
  const figure = figures.get(square);
  figures.delete(square);
  if (figure) figures.set(changes.square ?? square, { ...figure, ...changes });
}
