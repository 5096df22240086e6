// A game that needs no other screen: against the computer, between friends, watched, or opened from a file.

import { Refusal } from "../errors.js";
import { t } from "../messages.js";
import { site } from "../shelf.js";
import { HINT_MS, Sitting } from "./sitting.js";

/** @import { Side } from "../protocol.js" */
/** @import { Parts } from "./sitting.js" */

const THINKING_MS_PER_LEVEL = 200;

export class Local extends Sitting {
  /** The computer is to set up or to move, and has not been asked yet. */
  #isComputerDue = false;

  /** @param {Parts} parts */
  constructor(parts) {
    super(parts);
    if (this.plan.mode === "computer" && !this.note.isCovered) this.seat = this.plan.side;
  }

  /** @override */
  get isBusy() {
    return super.isBusy || this.job !== null;
  }

  /** How many plies a takeback undoes: a friend's last move, or the person's own and the computer's answer. */
  get takeback() {
    const { plies } = this.game;
    const last = plies.findLastIndex(({ side }) => this.#isPerson(side));
    return last < 0 ? 0 : plies.length - last;
  }

  /** Hides the army on show, so that both friends can look at the screen. */
  cover() {
    if (this.seat === "public" || this.isOver) return;
    [this.awaited, this.seat, this.legal, this.cursor] = [this.seat, "public", [], null];
  }

  /** Shows the board to the friend who was awaited. */
  uncover() {
    const { awaited } = this;
    this.act(async () => {
      if (!awaited || awaited !== this.awaited) return;
      this.seat = awaited;
      await this.keep({ isCovered: undefined });
      await this.look(this.game, this.game.status);
      await this.advance();
    });
  }

  /**
   * A hint is at full strength, whatever the opponent's level.
   * @override
   */
  askForHint() {
    this.act(() => {
      if (!this.mover) throw new Refusal(t("action.hint-when"));
      if (this.job) return;
      this.startJob(
        (signal) => this.engine.start({ signal }, "analyse", "movetime", HINT_MS, "lines", 1),
        ({ candidates }, isCurrent) => isCurrent && (this.hint = candidates[0]?.move ?? null),
      );
    });
  }

  takeBack() {
    this.act(async () => {
      if (this.takeback === 0) throw new Refusal(t("action.nothing-to-take-back"));
      const kept = this.game.plies.length - this.takeback;
      this.job?.abort();
      await this.#undoTo(kept).finally(() => this.reread());
    });
  }

  agreeToDraw() {
    this.act(async () => this.settle((await this.engine.ask("draw")).status));
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.act(() => this.advance());
    this.paused = paused;
    if (!paused) this.seek(Infinity);
  }

  /** @override */
  async advance() {
    const { status } = this.game;
    const due = status.state === "waiting" ? status.sides : status.state === "turn" ? [status.side] : [];
    const person = due.find((side) => this.#isPerson(side));
    this.job?.abort();
    this.#isComputerDue = !person && due.length > 0 && this.plan.mode !== "review";
    [this.legal, this.hint, this.awaited] = [[], null, null];
    if (status.state !== "waiting" || this.draft?.side !== person) this.draft = null;

    if (person && person !== this.seat) [this.awaited, this.seat, this.cursor] = [person, "public", null];
    else if (person) await this.prompt(person);
    await this.keep(site.access === "token" ? {} : { record: (await this.engine.askInSecret("record", "all")).lines });
  }

  /** @override */
  rest() {
    if (!this.#isComputerDue) return;
    this.#isComputerDue = false;
    const { status } = this.game;
    if (status.state === "waiting") this.run(() => this.#setUpComputer(status.sides));
    else if (status.state === "turn" && !this.paused) this.#think(status.side);
  }

  /** @param {number} kept The computer may have moved just now, and a resignation is a step but no ply. */
  async #undoTo(kept) {
    const { ply } = await this.engine.ask("status");
    if (ply <= kept) return;
    await this.engine.ask("undo", ply - kept);
    await this.#undoTo(kept);
  }

  /** @type {(side: Side) => boolean} */
  #isPerson(side) {
    return this.plan.mode === "friend" || (this.plan.mode === "computer" && this.plan.side === side);
  }

  /** @param {Side[]} sides */
  async #setUpComputer(sides) {
    for (const side of sides) {
      if (!this.#isPerson(side)) await this.engine.askInSecret("setup", side, "auto");
    }
    await this.reread();
  }

  /** @param {Side} side */
  #think(side) {
    this.startJob(
      (signal) => this.engine.start({ signal }, "play", "movetime", THINKING_MS_PER_LEVEL * this.plan.level),
      async ({ bestmove, events, status }, isCurrent) => {
        if (!isCurrent) return this.reread();
        await this.show({ side, move: bestmove, events });
        await this.settle(status);
      },
    );
  }
}
