// A game that needs no other screen: against the computer, between friends, watched, or opened from a file.

import { Refusal } from "../errors.js";
import { HAS_SERVER } from "../transport.js";
import { Sitting } from "./sitting.js";

/** @import { Side } from "../protocol.js" */
/** @import { Parts } from "./sitting.js" */

const THINKING_MS_PER_LEVEL = 200;
const HINT_MS = 700;

export class Local extends Sitting {
  #isThinking = false;

  /** @param {Parts} parts */
  constructor(parts) {
    super(parts);
    if (this.plan.mode === "computer") this.seat = this.plan.side;
  }

  /** How many plies a takeback undoes: a friend's last move, or the person's own and the computer's answer. */
  get takeback() {
    const { plies } = this.game;
    const last = plies.findLastIndex(({ side }) => this.#isPerson(side));
    return last < 0 ? 0 : plies.length - last;
  }

  /** Shows the board to the friend who was awaited. */
  uncover() {
    const { awaited } = this;
    this.act(async () => {
      if (!awaited || awaited !== this.awaited) return;
      this.seat = awaited;
      await this.look(this.game, this.game.status);
      await this.advance();
    });
  }

  /** A hint is at full strength, whatever the opponent's level. */
  askForHint() {
    this.act(async () => {
      if (!this.mover) throw new Refusal("a hint is for your own turn");
      const { candidates } = await this.engine.ask("analyse", "movetime", HINT_MS, "lines", 1);
      this.hint = candidates[0]?.move ?? null;
    });
  }

  takeBack() {
    this.act(async () => {
      if (this.takeback === 0) throw new Refusal("there is no move to take back");
      await this.engine.ask("undo", this.takeback);
      await this.reread();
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
    [this.legal, this.hint, this.awaited] = [[], null, null];
    if (status.state !== "waiting" || this.draft?.side !== person) this.draft = null;

    if (person && person !== this.seat) [this.awaited, this.seat, this.cursor] = [person, "public", null];
    else if (person) await this.prompt(person);
    else if (due.length > 0 && this.plan.mode !== "review") this.#callComputer();
    await this.keep(HAS_SERVER ? {} : { record: (await this.engine.askInSecret("record", "all")).lines });
  }

  /** @type {(side: Side) => boolean} */
  #isPerson(side) {
    return this.plan.mode === "friend" || (this.plan.mode === "computer" && this.plan.side === side);
  }

  #callComputer() {
    if (this.#isThinking) return;
    this.#isThinking = true;
    this.run(() => {
      this.#isThinking = false;
      return this.game.status.state === "waiting" ? this.#setUpComputer(this.game.status.sides) : this.#think();
    });
  }

  /** @param {Side[]} sides */
  async #setUpComputer(sides) {
    for (const side of sides) {
      if (!this.#isPerson(side)) await this.engine.askInSecret("setup", side, "auto");
    }
    await this.reread();
  }

  async #think() {
    const { status } = this.game;
    if (this.paused || status.state !== "turn" || this.#isPerson(status.side)) return;
    const reply = await this.engine.ask("play", "movetime", THINKING_MS_PER_LEVEL * this.plan.level);
    await this.show({ side: status.side, move: reply.bestmove, events: reply.events });
    await this.settle(reply.status);
  }
}
