// A game at a table, as one of its players or as a spectator.

import { Closed, Refusal, isRefusedAs } from "../errors.js";
import { t } from "../messages.js";
import { SIDES, namesIn, other, quoted, secretOf } from "../protocol.js";
import { beginsFromPosition } from "../record.js";
import { notes, previewOf, readShelf } from "../shelf.js";
import { whoIs } from "../words.js";
import { catchUp, isBehind } from "./archive.js";
import { Sitting } from "./sitting.js";

/** @import { Game } from "../game.js" */
/** @import { Clocks, News, Offer, Ply, Seat, Side, Status, Table } from "../protocol.js" */
/** @import { GameNote } from "./note.js" */
/** @import { Parts } from "./sitting.js" */
/** @typedef {{ seat: Seat, name: string | null, text: string }} Remark */

/** Patience stands still while a server is held up, so the table is asked again this often. */
const WAIT_MS = 60_000;

export class Remote extends Sitting {
  /** @type {Clocks | null} */
  clocks = null;
  /** @type {Remark[]} */
  chat = [];
  /** @type {Map<Side, { since: number, wasSeenToLeave: boolean }>} By `Date.now`, which also counts a device's sleep. */
  absences = new Map();
  /** Whether the opener chose both armies, in place of the setups. */
  beganFromPosition = false;
  /** Whether the ticket's invitation would still give the free seat. */
  isInvitationOpen = true;
  /** When the table and the clocks were read, and when the connection was found to be lost. */
  #readAt = Date.now();
  /** @type {number | null} */
  #lostAt = null;
  #isCutOff = false;

  /**
   * @param {Parts} parts
   * @param {Table} table
   */
  constructor(parts, table) {
    super(parts);
    this.table = table;
    this.#sit(table.seat);
  }

  /** The milliseconds since the table and the clocks were read. They stand still while there is no connection. */
  get elapsed() {
    return Math.max((this.#lostAt ?? Date.now()) - this.#readAt, 0);
  }

  get opponent() {
    return this.seat === "public" ? null : other(this.seat);
  }

  /** The other player's offers. */
  get asked() {
    return this.table.offers.filter(({ side }) => side === this.opponent).map(({ kind }) => kind);
  }

  get mayAbort() {
    const hasMoved = (/** @type {Side} */ side) => this.game.plies.some((ply) => ply.side === side);
    return this.seat !== "public" && !this.isOver && !SIDES.every(hasMoved);
  }

  /** Whether play has yet to begin for the other seat, which may then be given to someone else. */
  get mayInviteAnew() {
    const { plies } = this.game;
    const hasBegun = this.beganFromPosition ? plies.some(({ side }) => side !== this.seat) : plies.length > 0;
    return Boolean(this.note.ticket?.invite) && this.table.game === 1 && !this.isOver && !hasBegun;
  }

  /** @type {(side: Side) => string} */
  who(side) {
    return whoIs(namesIn(this.table), side);
  }

  /** @type {(side: Side) => number | undefined} The milliseconds until it may claim the game. */
  timeToClaim(side) {
    const claim = this.table.claims.find((it) => it.side === side);
    return claim && Math.max(claim.after - this.elapsed, 0);
  }

  /** @param {Offer} offer */
  offer(offer) {
    this.#request(() => this.engine.ask("offer", offer));
  }

  /** @type {(answer: "accept" | "decline", offer: Offer) => void} */
  answer(answer, offer) {
    this.#request(() => this.engine.ask(answer, offer));
  }

  abort() {
    this.#request(() => this.engine.ask("abort"));
  }

  /** @param {boolean} isDraw */
  claim(isDraw) {
    this.#request(() => this.engine.ask("claim", isDraw ? "draw" : ""));
  }

  /** @param {string} name */
  rename(name) {
    this.#request(() => this.engine.ask("name", quoted(name)));
  }

  /** @param {string} text */
  async say(text) {
    this.checkFree();
    await this.engine.ask("say", quoted(text));
    this.#hearRemark(this.seat, text);
  }

  /** Cancels the invitation, and the seat of whoever took it. */
  inviteAnew() {
    this.#request(async () => {
      const { invite } = await this.engine.ask("table invite");
      await this.keep({ ticket: this.note.ticket && { ...this.note.ticket, invite: secretOf(invite) } });
    });
  }

  /**
   * @override
   * @param {boolean} isStalled
   */
  stalled(isStalled) {
    if (isStalled) this.#lostAt ??= Date.now();
    else this.run(() => this.advance());
  }

  /**
   * @override
   * @param {Ply} ply
   */
  async show(ply) {
    await Promise.all([super.show(ply), this.#readTable()]);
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

  /** @override */
  async advance() {
    const { status } = this.game;
    const { seat } = this;
    const due = status.state === "waiting" ? status.sides : status.state === "turn" ? [status.side] : [];
    const isDue = seat !== "public" && due.includes(seat);
    if (!isDue) this.legal = [];
    if (status.state !== "waiting" || !isDue || this.draft?.side !== seat) this.draft = null;
    // The table may have moved on, in which case the next news says so.
    const prompted = isDue && this.prompt(seat).catch((error) => error instanceof Refusal || Promise.reject(error));
    await Promise.all([prompted, this.#readTable()]);
    await this.#checkInvitation();
    if (isBehind(this.note, this.table)) Object.assign(this, await catchUp(this.engine, this, this.table));
    // The clock runs, so no move waits for the shelf.
    this.keep().catch((error) => error instanceof Closed || this.audience.failed(error));
  }

  /**
   * @override
   * @param {Partial<GameNote>} more
   */
  async keep(more = {}) {
    if (this.note.ticket?.game === this.table.game) await super.keep({ names: namesIn(this.table), ...more });
  }

  /** @override */
  rest() {
    if (this.#isCutOff) return;
    this.startJob(
      (signal) => this.#wait(signal),
      ({ news, status }, isCurrent) => this.#hear(news, isCurrent ? status : null),
    );
  }

  /** @param {() => Promise<unknown>} ask A result shows at once. A takeback or a rematch comes as news. */
  #request(ask) {
    this.act(async () => {
      await ask().finally(() => this.#readTable());
      const hasEnded = this.table.status.state === "result" && !this.isOver;
      await (hasEnded ? this.reread() : this.advance());
    });
  }

  /** @param {AbortSignal} signal */
  async #wait(signal) {
    try {
      return await this.engine.start({ signal, manner: "secret" }, "wait", WAIT_MS);
    } catch (error) {
      this.#isCutOff = error instanceof Closed || isRefusedAs(error, "no-table");
      if (this.#isCutOff) [this.draft, this.legal] = [error instanceof Closed ? this.draft : null, []];
      throw error;
    }
  }

  /**
   * @param {News[]} news
   * @param {Status | null} told The status that came with it, unless this player has acted since the `wait` began.
   */
  async #hear(news, told) {
    for (const item of news) if (item.type === "rematch") this.#sit(item.seat);
    const [known, wasDue] = [this.game.plies.length, this.legal.length > 0];
    const fresh = news.filter((item) => item.type === "ply").filter(({ ply }) => ply > known);
    const wentBack = news.some(({ type }) => type === "undone" || type === "rematch");
    try {
      const status = told ?? (await this.#statusAfter(known + fresh.length));
      const hasChanged = fresh.length > 0 || JSON.stringify(status) !== JSON.stringify(this.game.status);
      if (!status || wentBack || (hasChanged && this.game.status.state === "waiting")) {
        await this.reread();
      } else if (hasChanged) {
        for (const { side, move, events } of fresh) await this.show({ side, move, events });
        await this.settle(status);
      } else {
        await this.advance();
      }
    } finally {
      for (const item of news) this.#tell(item);
    }
    if (this.legal.length > 0 && !wasDue) this.audience.called("turn");
  }

  /** @type {(plies: number) => Promise<Status | null>} It is null if the table is at another ply by now. */
  async #statusAfter(plies) {
    const { ply, status } = await this.engine.ask("status");
    return ply === plies ? status : null;
  }

  /** @param {News} news */
  #tell(news) {
    if (news.type === "declined") this.audience.told(t(`declined.${news.kind}`, { who: this.who(news.side) }));
    else if (news.type === "undone") this.audience.told(t("table.undone"));
    else if (news.type === "said") this.#hearRemark(news.side, news.text);
    else if (news.type === "offer" && news.side === this.opponent) this.audience.called("offer");
  }

  /** @type {(seat: Seat, text: string) => void} */
  #hearRemark(seat, text) {
    const name = seat === "red" || seat === "blue" ? this.table[seat].name : null;
    this.chat.push({ seat, name, text });
  }

  /** @param {Seat} seat An arbiter only watches here. */
  #sit(seat) {
    this.seat = seat === "arbiter" ? "public" : seat;
    if (this.seat !== "public") this.plan.side = this.seat;
  }

  async #readTable() {
    const [table, clocks] = await Promise.all([this.engine.askInSecret("table"), this.engine.askInSecret("clock")]);
    if (table.game !== this.table.game) this.absences.clear();
    for (const side of SIDES) {
      if (table[side].present || table[side].free) this.absences.delete(side);
      else if (!this.absences.has(side)) {
        const wasSeenToLeave = this.table[side].present && this.#lostAt === null;
        this.absences.set(side, { since: Date.now(), wasSeenToLeave });
      }
    }
    [this.table, this.clocks, this.#readAt, this.#lostAt] = [table, clocks, Date.now(), null];
  }

  /** Another tab, or the console, may have replaced it. */
  async #checkInvitation() {
    const { ticket } = this.note;
    if (!ticket?.invite || !this.opponent || !this.table[this.opponent].free) return;
    const isOpen = async (/** @type {string} */ invite) => !(await previewOf(invite)).spent;
    this.isInvitationOpen = await isOpen(ticket.invite);
    if (this.isInvitationOpen) return;
    await readShelf();
    const kept = notes.get(this.name);
    const invite = kept?.kind === "game" && kept.ticket?.invite;
    if (!invite || !(await isOpen(invite))) return;
    [this.note, this.isInvitationOpen] = [{ ...this.note, ticket: { ...ticket, invite } }, true];
  }
}
