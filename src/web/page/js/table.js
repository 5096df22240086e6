// A game in progress: who moves next, what is on show, and the commands that each step takes.

import { Draft } from "./draft.js";
import { Closed, Engine, Refusal } from "./engine.js";
import { Game } from "./game.js";
import { SIDES, attackIn, ruleWords, tagsIn } from "./protocol.js";

/** @import { Attack, Ply, Side, Square, Status, View } from "./protocol.js" */

/**
 * @typedef {object} Plan
 * @property {"computer" | "friend" | "watch" | "review"} mode
 * @property {Side} side The person's, against the computer.
 * @property {number} level
 */

/**
 * What a reloaded page needs beyond the session.
 * @typedef {object} Bookmark
 * @property {string} session
 * @property {Plan} plan
 * @property {View} view
 * @property {number | null} ply Null for the latest.
 * @property {boolean} paused
 * @property {{ side: Side, ranks: [Square, string][] } | null} draft
 */

/**
 * @typedef {object} Audience
 * @property {() => void} changed
 * @property {(isBusy: boolean) => void} busy
 * @property {(ply: Ply) => Promise<void>} played It resolves once the ply has been shown.
 * @property {(error: Error) => void} failed
 */

const THINKING_MS_PER_LEVEL = 200;
const HINT_MS = 700;

export class Table {
  /** @type {number | null} The ply on show, or null to follow the game. */
  cursor = null;
  /** @type {View} */
  view;
  /** @type {Side | null} The friend who must take the screen before the board is shown. */
  awaited = null;
  /** @type {Draft | null} */
  draft = null;
  /** @type {string[]} Empty unless a person is to move. */
  legal = [];
  /** @type {string | null} */
  hint = null;
  /** @type {Attack | null} The battle being shown, whose outcome is not on the board yet. */
  clash = null;
  /** @type {[string, string][]} */
  tags = [];
  paused = false;
  /** @type {Audience | null} */
  #audience = null;
  #isThinking = false;
  #queue = Promise.resolve();
  #tasks = 0;

  /**
   * @param {Engine} engine
   * @param {Plan} plan
   * @param {Game} game
   */
  constructor(engine, plan, game) {
    this.engine = engine;
    this.plan = plan;
    this.game = game;
    this.view = firstView(plan);
  }

  /** @type {(plan: Plan, rules: string) => Promise<Table>} */
  static start(plan, rules) {
    return Table.#create(plan, async (engine) => {
      if (plan.mode === "computer") await engine.ask("seat", plan.side);
      await engine.ask("newgame", rules);
      for (const side of SIDES.filter((side) => !isPerson(plan, side))) {
        await engine.ask("tag", side === "red" ? "Red" : "Blue", `"Computer, level ${plan.level}"`);
      }
    });
  }

  /** @type {(base64: string) => Promise<Table>} */
  static async open(base64) {
    const table = await Table.#create({ mode: "review", side: "red", level: 0 }, (it) => it.ask("import", base64));
    table.seek(0);
    return table;
  }

  /** @type {(bookmark: Bookmark) => Promise<Table>} */
  static async resume({ session, plan, view, ply, paused, draft }) {
    const engine = await Engine.open(session);
    const table = new Table(engine, plan, await Game.read(engine));
    table.seek(ply ?? Infinity);
    table.paused = paused;
    if (table.hasChoiceOfView) table.view = view;
    if (draft) table.draft = new Draft(table.game.rules, draft.side, draft.ranks);
    return table;
  }

  /** @type {(plan: Plan, prepare: (engine: Engine) => Promise<unknown>) => Promise<Table>} */
  static async #create(plan, prepare) {
    const engine = await Engine.open("new");
    try {
      await prepare(engine);
      return new Table(engine, plan, await Game.read(engine));
    } catch (error) {
      engine.quit();
      throw error;
    }
  }

  /** @returns {Bookmark} */
  get bookmark() {
    const { plan, view, paused, draft } = this;
    const placed = draft && { side: draft.side, ranks: draft.ranks };
    return { session: this.engine.id, plan, view, ply: this.cursor, paused, draft: placed };
  }

  get ply() {
    return this.cursor ?? this.game.plies.length;
  }

  get isOver() {
    return this.game.status.state === "result";
  }

  /** Whether nobody at the screen has a secret to keep. */
  get hasChoiceOfView() {
    return this.isOver || !SIDES.some((side) => isPerson(this.plan, side));
  }

  /** The side that a person may move now. */
  get mover() {
    const { status } = this.game;
    return status.state === "turn" && this.legal.length > 0 && this.cursor === null ? status.side : null;
  }

  /** @param {Audience} audience */
  begin(audience) {
    this.#audience = audience;
    this.engine.onClose = audience.failed;
    this.run(async () => {
      if (this.plan.mode !== "review") await this.engine.ask("setoption", "Level", this.plan.level);
      await this.#look();
      await this.#advance();
    });
  }

  end() {
    this.#audience = null;
    this.engine.quit();
  }

  /**
   * Does a task after those before it, so that each finds the game as the last one left it.
   * @param {() => unknown} task
   */
  run(task) {
    this.#tasks++;
    this.#audience?.busy(true);
    this.#queue = this.#queue.then(async () => {
      try {
        if (this.#audience) await task();
      } catch (error) {
        if (error instanceof Refusal || error instanceof Closed) this.#audience?.failed(error);
        else reportError(error);
      }
      this.#audience?.changed();
      this.#audience?.busy(--this.#tasks > 0);
    });
  }

  /** @param {number} ply */
  seek(ply) {
    this.cursor = ply < this.game.plies.length ? Math.max(ply, 0) : null;
    this.clash = null;
    this.#audience?.changed();
  }

  /** Shows the board to the friend who was awaited. */
  uncover() {
    this.run(async () => {
      if (!this.awaited) return;
      [this.view, this.awaited] = [this.awaited, null];
      await this.#look();
      await this.#advance();
    });
  }

  submit() {
    const { draft } = this;
    this.run(async () => {
      if (!draft || draft !== this.draft) return;
      await this.engine.ask("setup", ...draft.words);
      await this.#reread();
    });
  }

  /** @param {string} move */
  move(move) {
    const { mover } = this;
    this.run(async () => {
      if (!mover || mover !== this.mover) return;
      const { events, status } = await this.engine.ask("move", move);
      await this.#show({ side: mover, move, events }, status);
    });
  }

  /** A hint is at full strength, whatever the opponent's level. */
  askForHint() {
    this.run(async () => {
      if (!this.mover) return;
      const { options } = await this.engine.ask("hello");
      const [, { bestmove }] = await Promise.all([
        this.engine.ask("setoption", "Level", options.find(({ name }) => name === "Level")?.max ?? this.plan.level),
        this.engine.ask("go", "movetime", HINT_MS),
        this.engine.ask("setoption", "Level", this.plan.level),
      ]);
      this.hint = bestmove;
    });
  }

  /** @param {Side | "draw"} loser */
  concede(loser) {
    this.run(async () => {
      const { status } = await (loser === "draw" ? this.engine.ask("draw") : this.engine.ask("resign", loser));
      await this.#settle(status);
    });
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.paused = paused;
    if (!paused) this.seek(Infinity);
    this.run(() => this.#advance());
  }

  /** The game's script. From a seat it has the other side's ranks only once the game is over. */
  async record() {
    return (await this.engine.ask("record", ...(this.isOver ? ["all"] : []))).lines;
  }

  /**
   * A typed line does not wait its turn, since it may be `stop`. It may change anything, so all is read again.
   * @param {string} line
   */
  type(line) {
    const answered = Promise.allSettled([this.engine.type(line)]);
    this.run(() => answered.then(() => this.#reread()));
  }

  async #reread() {
    const [before, game] = [this.game, await Game.read(this.engine)];
    [this.game, this.legal] = [game, []];
    if (game.plies.length !== before.plies.length) this.cursor = null;
    if (ruleWords(game.rules) !== ruleWords(before.rules)) this.draft = null;
    if (before.status.state === "result" && !this.hasChoiceOfView) this.view = firstView(this.plan);
    if (before.status.state !== "result" && this.isOver) this.view = "all";
    await this.#look();
    await this.#advance();
  }

  /** Asks for the ranks that the people at the screen may see. */
  async #look() {
    this.game.learn((await this.engine.ask("position", this.hasChoiceOfView ? "all" : this.view)).pieces);
    if (this.plan.mode === "review") this.tags = tagsIn(await this.record());
  }

  /** @type {(ply: Ply, status: Status) => Promise<void>} */
  async #show(ply, status) {
    [this.legal, this.hint] = [[], null];
    this.game.plies.push(ply);
    this.clash = (this.cursor === null && attackIn(ply)) || null;
    await this.#audience?.played(ply);
    this.clash = null;
    await this.#settle(status);
  }

  /** @param {Status} status */
  async #settle(status) {
    this.game.status = status;
    if (this.isOver) {
      await this.#look();
      this.view = "all";
    }
    await this.#advance();
  }

  /** Gets ready for whatever the game waits for. */
  async #advance() {
    const { status } = this.game;
    const due = status.state === "waiting" ? status.sides : status.state === "turn" ? [status.side] : [];
    const person = due.find((side) => isPerson(this.plan, side));
    [this.legal, this.hint, this.awaited] = [[], null, null];
    if (status.state !== "waiting" || this.draft?.side !== person) this.draft = null;
    if (due.length === 0 || this.plan.mode === "review") return;

    if (person && person !== this.view) {
      [this.awaited, this.view, this.cursor] = [person, "public", null];
    } else if (person && status.state === "waiting") {
      if (this.draft) return;
      const draft = new Draft(this.game.rules, person);
      await draft.shuffle().finally(() => (this.draft = draft));
    } else if (person) {
      this.legal = (await this.engine.ask("legal")).moves;
    } else if (status.state === "waiting") {
      for (const side of due) await this.engine.ask("setup", side, "auto");
      await this.#reread();
    } else if (!this.#isThinking) {
      this.#isThinking = true;
      this.run(() => this.#think());
    }
  }

  async #think() {
    this.#isThinking = false;
    const { status } = this.game;
    if (this.paused || status.state !== "turn" || isPerson(this.plan, status.side)) return;
    const reply = await this.engine.ask("play", "movetime", THINKING_MS_PER_LEVEL * this.plan.level);
    await this.#show({ side: status.side, move: reply.bestmove, events: reply.events }, reply.status);
  }
}

/** @type {(plan: Plan, side: Side) => boolean} */
export const isPerson = (plan, side) => plan.mode === "friend" || (plan.mode === "computer" && plan.side === side);

/** @type {(plan: Plan) => View} */
const firstView = (plan) => (plan.mode === "computer" ? plan.side : plan.mode === "friend" ? "public" : "all");
