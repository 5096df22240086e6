// A game at a table, as one of its players or as a spectator.

import { Engine } from "../engine.js";
import { Closed, Refusal } from "../errors.js";
import { base64OfLines } from "../files.js";
import { other, secretOf } from "../protocol.js";
import { beginsFromPosition } from "../record.js";
import { newName, shelve, site } from "../shelf.js";
import { capital, offerOf } from "../words.js";
import { Company } from "./company.js";
import { Sitting } from "./sitting.js";

/** @import { Game } from "../game.js" */
/** @import { Clocks, News, Offer, Ply, Side, Status } from "../protocol.js" */
/** @import { Ticket } from "./note.js" */
/** @import { Parts } from "./sitting.js" */

const WAIT_MS = 20_000;
/** A `wait` that has had no answer for this long was lost with its connection, as when a phone has slept. */
const SILENCE_MS = 3 * WAIT_MS;

export class Remote extends Sitting {
  company = new Company();
  /** @type {(Clocks & { readAt: number }) | null} */
  clocks = null;
  /** Whether the opener chose both armies, in place of the setups. */
  beganFromPosition = false;
  #isCutOff = false;
  #isArchived = false;

  /** @type {(parts: Parts, seat: Side | "public" | "arbiter") => Remote} */
  static at(parts, seat) {
    const remote = new Remote(parts);
    remote.#sit(seat);
    return remote;
  }

  /** @param {Offer} offer */
  offer(offer) {
    this.act(async () => {
      const { status } = await this.engine.ask("offer", offer);
      // Two offers of a draw, or of a rematch, agree.
      const isAgreed = offer === "rematch" ? status.state !== "result" : status.state === "result";
      if (!isAgreed && this.seat !== "public") this.company.add(this.seat, offer);
      if (isAgreed && status.state === "result") await this.settle(status);
    });
  }

  /** @param {"accept" | "decline"} answer What follows from accepting comes as news. */
  answer(answer) {
    const from = this.seat === "public" ? null : other(this.seat);
    const seen = from && this.company.offerBy(from);
    this.act(async () => {
      if (!from || !seen || !this.company.has(from, seen)) throw new Refusal("that offer no longer stands");
      this.company.remove(from, seen);
      const { status } = await this.engine.ask(answer, seen);
      if (status.state === "result") await this.settle(status);
    });
  }

  /** Cancels the invitation, and the seat of whoever took it. */
  inviteAnew() {
    this.act(async () => {
      const { invite } = await this.engine.ask("table invite");
      this.company.present.clear();
      await this.#amend({ invite: secretOf(invite), isTaken: false });
    });
  }

  /**
   * @override
   * @param {Ply} ply
   */
  async show(ply) {
    await Promise.all([super.show(ply), this.#readClocks()]);
  }

  /**
   * @override
   * @param {Game} game
   */
  async adopt(game) {
    const { lines } = await this.engine.askAt(0, "record");
    this.beganFromPosition = beginsFromPosition(lines);
    await super.adopt(game);
  }

  /** Whether the other seat has given neither a setup nor a move, and so may still be given to someone else. */
  get mayInviteAnew() {
    const { status, plies } = this.game;
    if (status.state === "waiting") return status.sides.some((side) => side !== this.seat);
    return this.beganFromPosition && !this.isOver && plies.every(({ side }) => side === this.seat);
  }

  /** @override */
  async advance() {
    const { status } = this.game;
    const { seat } = this;
    const due = status.state === "waiting" ? status.sides : status.state === "turn" ? [status.side] : [];
    const isDue = seat !== "public" && due.includes(seat);
    this.legal = [];
    if (status.state !== "waiting" || !isDue || this.draft?.side !== seat) this.draft = null;
    if (this.isOver) this.company.hearResult();
    // The table may have moved on, in which case the next news says so.
    const prompted = isDue && this.prompt(seat).catch((error) => error instanceof Refusal || Promise.reject(error));
    await Promise.all([prompted, this.#readClocks()]);
    if (site.access === "token") await this.#archive();
    await this.keep();
  }

  /** @override */
  rest() {
    if (this.#isCutOff) return;
    this.startJob(
      (signal) => this.#wait(signal),
      ({ news, status }, isCurrent) => this.#hear(news, isCurrent ? status : null),
    );
  }

  /** @param {AbortSignal} signal */
  async #wait(signal) {
    const watchdog = setTimeout(() => this.engine.close(), SILENCE_MS);
    try {
      const reply = await this.engine.start({ signal, manner: "secret" }, "wait", WAIT_MS);
      // Offers are noted at once, so that they stay in order with this player's own moves and answers.
      for (const item of reply.news) this.#note(item);
      return reply;
    } catch (error) {
      this.#isCutOff = error instanceof Closed || (error instanceof Refusal && error.code === "no-table");
      if (this.#isCutOff) [this.draft, this.legal] = [error instanceof Closed ? this.draft : null, []];
      throw error;
    } finally {
      clearTimeout(watchdog);
    }
  }

  /**
   * @param {News[]} news
   * @param {Status | null} told The status that came with it, unless this player has acted since the `wait` began.
   */
  async #hear(news, told) {
    for (const item of news) if (item.type === "rematch") this.#sit(item.seat);
    const known = this.game.plies.length;
    const fresh = news.filter((item) => item.type === "ply").filter(({ ply }) => ply > known);
    const wentBack = news.some(({ type }) => type === "undone" || type === "rematch");
    const status = told ?? (await this.#statusAfter(known + fresh.length));
    const isNewStatus = JSON.stringify(status) !== JSON.stringify(this.game.status);
    const wasWaiting = this.game.status.state === "waiting";
    if (!status || wentBack || (wasWaiting && (isNewStatus || fresh.length > 0))) {
      await this.reread();
    } else if (isNewStatus || fresh.length > 0) {
      for (const { side, move, events } of fresh) await this.show({ side, move, events });
      await this.settle(status);
    }
    if (this.isOver) this.company.hearResult();
    if (this.company.present.size > 0) await this.#amend({ isTaken: true });
  }

  /** @type {(plies: number) => Promise<Status | null>} It is null if the table is at another ply by now. */
  async #statusAfter(plies) {
    const { ply, status } = await this.engine.ask("status");
    return ply === plies ? status : null;
  }

  /** @param {News} news */
  #note(news) {
    if (news.type === "declined") this.audience.told(`${capital(news.side)} has declined ${offerOf(news.kind)}.`);
    if (news.type === "undone") this.audience.told("A move was taken back.");
    this.company.hear(news);
  }

  /** @param {Side | "public" | "arbiter"} seat An arbiter only watches here. */
  #sit(seat) {
    this.seat = seat === "arbiter" ? "public" : seat;
    if (this.seat !== "public") this.plan.side = this.seat;
  }

  /** @param {Partial<Ticket>} changes */
  #amend(changes) {
    return this.keep({ ticket: this.note.ticket && { ...this.note.ticket, ...changes } });
  }

  async #readClocks() {
    const clocks = await this.engine.ask("clock");
    this.clocks = clocks.red === null ? null : { ...clocks, readAt: performance.now() };
  }

  /** A table has only its latest game, so a finished one is copied to the shelf, and stays there after a rematch. */
  async #archive() {
    if (this.isOver && !this.#isArchived) {
      const record = base64OfLines(await this.record());
      await Engine.aside((engine) => engine.ask("import", record), this.name);
    } else if (!this.isOver && this.note.status.state === "result") {
      const [name, finished] = [this.name, { ...this.note, ticket: null }];
      this.name = newName();
      await this.keep();
      await shelve(name, finished);
    }
    this.#isArchived = this.isOver;
  }
}
