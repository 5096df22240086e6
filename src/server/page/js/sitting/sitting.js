// A game on the screen: what of it is on show, and the steps that every kind of game takes.

import { Draft } from "../draft.js";
import { idOf } from "../engine.js";
import { Closed, Refusal, isCancelled } from "../errors.js";
import { Game } from "../game.js";
import { t } from "../messages.js";
import { attackIn, ruleWords } from "../protocol.js";
import { shelve } from "../shelf.js";
import { Study } from "../study.js";

/** @import { Engine } from "../engine.js" */
/** @import { Attack, Ply, Side, Status, Tag, View } from "../protocol.js" */
/** @import { Bookmark } from "../storage.js" */
/** @import { GameNote, Placement } from "./note.js" */

/**
 * @typedef {object} Audience
 * @property {() => void} changed
 * @property {(ply: Ply) => Promise<void>} played It resolves once the ply has been shown.
 * @property {(news: string) => void} told
 * @property {(cause: "turn" | "offer") => void} called The other player waits for this one.
 * @property {(isStalled: boolean) => void} stalled
 * @property {(error: unknown) => void} failed
 */

/** @typedef {{ engine: Engine, game: Game, name: string, note: GameNote }} Parts The name is the game's on the shelf. */

/** @typedef {{ move: string, side: Side, ply: number }} Pending A move that the engine has yet to answer. */

export const HINT_MS = 700;

/** @type {Audience} */
const NOBODY = { changed() {}, async played() {}, told() {}, called() {}, stalled() {}, failed() {} };

export class Sitting {
  /** @type {number | null} The ply on show, or null to follow the game. */
  cursor = null;
  /** @type {Side | "public"} The side of the person at the screen. */
  seat = "public";
  /** @type {View | null} It counts only while there is a choice. */
  chosenView = null;
  /** @type {Side | null} The friend who must take the screen before the board is shown. */
  awaited = null;
  /** @type {Draft | null} */
  draft = null;
  /** @type {string[]} Empty unless a person at this screen is to move. */
  legal = [];
  /** @type {string | null} */
  hint = null;
  /** @type {Attack | null} The battle being shown, whose outcome is not on the board yet. */
  clash = null;
  /** @type {Tag[]} */
  tags = [];
  /** @type {Study | null} */
  study = null;
  /** @type {Pending | null} */
  pending = null;
  paused = false;
  audience = NOBODY;
  /** @type {AbortController | null} It cancels the search or the `wait` whose reply has yet to be shown. */
  job = null;
  /** Changes to the screen take their turns, so that none cuts into the showing of a move. */
  #lastTask = Promise.resolve();
  #tasksLeft = 0;
  #isKept = true;

  /** @param {Parts} parts */
  constructor({ engine, game, name, note }) {
    this.engine = engine;
    this.game = game;
    this.name = name;
    this.note = note;
    this.plan = { ...note.plan };
  }

  get ply() {
    return this.cursor ?? this.game.plies.length;
  }

  /** @returns {{ engine: Engine, game: Game, ply: number }} What is on the board: the game, or a trial beside it. */
  get shown() {
    const { engine, game } = this.study?.trial ?? this;
    return { engine, game, ply: this.study?.trial ? game.plies.length : this.ply };
  }

  /** The hint, while it applies. */
  get suggestion() {
    return this.mover ? this.hint : null;
  }

  get isOver() {
    return this.game.status.state === "result";
  }

  get hasEnded() {
    return this.audience === NOBODY;
  }

  get isBusy() {
    return this.#tasksLeft > 0;
  }

  /** Whether no person plays this game. */
  get #isNobodys() {
    return ["watch", "review", "editor"].includes(this.plan.mode);
  }

  /** Whether nobody has a secret to keep. */
  get hasChoiceOfView() {
    return this.isOver || this.#isNobodys;
  }

  /** @returns {View} An unfinished file may be a game between the friends who open it. */
  get view() {
    if (!this.hasChoiceOfView) return this.seat;
    return this.chosenView ?? (this.plan.mode === "review" && !this.isOver ? "public" : "all");
  }

  /** @returns {Side | null} The side that a person may move now. */
  get mover() {
    const { status } = this.game;
    if (this.study) return this.study.mover;
    const isFree = this.legal.length > 0 && this.cursor === null && !this.pending;
    return status.state === "turn" && isFree ? status.side : null;
  }

  /** Whether the engine will give its opinion. */
  get mayAskEngine() {
    return this.isOver || this.plan.mode !== "link";
  }

  /** @returns {Bookmark} */
  get bookmark() {
    const { name, chosenView, cursor, paused, draft, study } = this;
    return { name, view: chosenView, ply: cursor, paused, isStudied: study !== null, draft: draft?.placement ?? null };
  }

  /** @type {(audience: Audience, bookmark: Bookmark | null) => void} */
  begin(audience, bookmark) {
    const placed = bookmark ? bookmark.draft : this.note.draft;
    if (placed) this.draft = this.restore(placed);
    if (bookmark) [this.chosenView, this.paused] = [bookmark.view, bookmark.paused];
    this.seek(bookmark ? (bookmark.ply ?? Infinity) : this.plan.mode === "review" ? 0 : Infinity);
    this.audience = audience;
    this.engine.onStall = (isStalled) => {
      this.stalled(isStalled);
      this.audience.stalled(isStalled);
    };
    this.engine.onClose = (cause) => {
      this.stalled(true);
      this.audience.failed(cause);
    };
    this.run(() => this.adopt(this.game));
    if (bookmark?.isStudied) this.beginStudy();
  }

  /** @type {(placement: Placement) => Draft} */
  restore({ side, ranks, isHandMade = false }) {
    return Object.assign(new Draft(this.game.rules, side, ranks), { isHandMade });
  }

  end() {
    this.audience = NOBODY;
    this.study?.end();
    this.engine.close();
  }

  beginStudy() {
    this.act(async () => {
      if (this.study || !this.hasChoiceOfView) return;
      this.study = new Study(this, await this.record());
      this.study.follow();
    });
  }

  endStudy() {
    this.study = this.study?.end() ?? null;
  }

  /** @param {() => unknown} task It is done after those before it. */
  run(task) {
    this.#tasksLeft++;
    const done = this.#lastTask.then(() => !this.hasEnded && task());
    const finished = done.then(
      () => this.#finish(null),
      (error) => this.#finish(error),
    );
    this.#lastTask = finished.catch(reportError);
    this.audience.changed();
  }

  /**
   * Starts a command that takes time. Tasks go on meanwhile, and its reply is dealt with in one.
   * @template Reply
   * @param {(signal: AbortSignal) => Promise<Reply>} start
   * @param {(reply: Reply, isCurrent: boolean) => unknown} finish It is told if no task has changed the game since.
   */
  startJob(start, finish) {
    const { status } = this.game;
    this.job = new AbortController();
    const reply = start(this.job.signal);
    const conclude = async () => {
      this.job = null;
      await finish(await reply, status === this.game.status);
    };
    Promise.allSettled([reply]).then(() => this.run(conclude));
  }

  /** Refuses a person's action that would have to wait behind a typed line, which may never end. */
  checkFree() {
    if (this.engine.isAnsweringTyped) throw new Refusal(t("console.busy"));
  }

  /** @param {() => unknown} task A person's. */
  act(task) {
    this.checkFree();
    this.run(task);
  }

  /** @param {number} ply */
  seek(ply) {
    this.cursor = ply < this.game.plies.length ? Math.max(ply, 0) : null;
    this.clash = null;
    this.study?.follow();
    this.audience.changed();
  }

  submit() {
    const { draft } = this;
    this.act(async () => {
      if (!draft || draft !== this.draft) return;
      await this.engine.ask("setup", ...draft.words);
      await this.reread();
    });
  }

  /** @param {string} move */
  move(move) {
    if (this.study) return this.study.try(move, this.shown.ply);
    if (!this.mover) throw new Refusal(t("hand.not-your-turn"));
    this.checkFree();
    this.deliver({ move, side: this.mover, ply: this.ply });
  }

  /** @param {Pending} pending It is sent only in the position for which it was made, so it is never played twice. */
  deliver(pending) {
    const { move, side, ply } = (this.pending = pending);
    this.run(async () => {
      const isDue = this.game.plies.length === ply && this.game.moverAfter(ply) === side;
      const reply = isDue && (await this.engine.ask("move", move).catch((error) => this.#drop(error)));
      this.pending = null;
      if (!reply) return;
      await this.show({ side, move, events: reply.events });
      await this.settle(reply.status);
    });
  }

  /** @type {(error: unknown) => never} A move that was lost with its connection waits for the next. */
  #drop(error) {
    if (!(error instanceof Closed)) this.pending = null;
    throw error;
  }

  resign() {
    const { seat } = this;
    this.act(async () => this.settle((await this.engine.ask("resign", seat)).status));
  }

  /** The game's script, which lacks the ranks that nobody at this screen may see yet. */
  async record() {
    const isWhole = this.hasChoiceOfView || this.plan.mode === "friend";
    return (await this.engine.askInSecret("record", isWhole ? "all" : this.seat)).lines;
  }

  /**
   * A typed line does not wait its turn, since it may be `stop`. It may change anything, so all is read again.
   * @param {string} line
   */
  type(line) {
    // The job's reply must not come while replies are in text.
    this.job?.abort();
    this.study?.stopLooking();
    if (this.plan.mode === "watch") this.paused = true;
    const answered = Promise.allSettled([this.engine.type(line)]);
    const follow = () => this.run(() => answered.then(() => this.reread()));
    if (!idOf(line)) return follow();
    this.run(() => this.reread());
    answered.then(follow);
  }

  async reread() {
    await this.adopt(await Game.read(this.engine));
  }

  /** @param {Game} game As the engine now has it. */
  async adopt(game) {
    const before = this.game;
    if (game.plies.length !== before.plies.length) this.cursor = null;
    if (ruleWords(game.rules) !== ruleWords(before.rules)) this.draft = null;
    if (game.status.state !== "result" && this.isOver) this.chosenView = null;
    if (!game.isSameAs(before)) this.endStudy();
    await this.look(game, game.status);
    [this.game, this.legal] = [game, []];
    this.study?.follow();
    if (this.plan.mode === "review") this.tags = (await this.engine.ask("tags")).tags;
    await this.advance();
  }

  /** @type {(game: Game, status: Status) => Promise<void>} Asks for the ranks that may be seen at this screen. */
  look(game, status) {
    const isOpen = status.state === "result" || this.#isNobodys;
    return game.learn(this.engine, isOpen ? "all" : this.seat);
  }

  /** @param {Ply} ply */
  async show(ply) {
    [this.legal, this.hint] = [[], null];
    this.game.plies.push(ply);
    this.clash = (this.cursor === null && attackIn(ply)) || null;
    await this.audience.played(ply);
    this.clash = null;
  }

  /** @param {Status} status */
  async settle(status) {
    if (status.state === "result") await this.look(this.game, status);
    this.game.status = status;
    await this.advance();
  }

  /** @param {Side} side It is at this screen, and has to set up or to move. */
  async prompt(side) {
    if (this.game.status.state === "turn") {
      this.legal = (await this.engine.ask("legal")).moves;
      this.audience.changed();
    } else if (!this.draft) {
      const draft = new Draft(this.game.rules, side);
      await draft.shuffle().finally(() => (this.draft = draft));
    }
  }

  /** @param {Partial<GameNote>} more Brings the game's note on the shelf up to date. */
  async keep(more = {}) {
    const { rules, plies, status } = this.game;
    const facts = { plan: this.plan, ruleset: rules.ruleset, plies: plies.length, status };
    const note = structuredClone({ ...this.note, ...facts, draft: this.draft?.placement ?? null, ...more });
    if (this.#isKept && JSON.stringify(note) === JSON.stringify(this.note)) return;
    [this.note, this.#isKept] = [{ ...note, updated: Date.now() }, true];
    await shelve(this.name, this.note).catch((error) => {
      this.#isKept = false;
      throw error;
    });
  }

  askForHint() {}

  /** @type {(isStalled: boolean) => void} Called when the connection falls silent, and when it is back. */
  stalled() {}

  /** Gets ready for whatever the game waits for. */
  async advance() {}

  /** Called when there is no task left and no job, so that the screen shows the game as it is. */
  rest() {}

  /** @param {unknown} error */
  #finish(error) {
    this.#tasksLeft--;
    if (error && !isCancelled(error)) this.audience.failed(error);
    if (this.#tasksLeft === 0 && !this.job && !this.hasEnded) this.rest();
    this.audience.changed();
  }
}
