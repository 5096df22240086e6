// Who else is at a table, and what they have offered, as far as its news has told.

import { other } from "../protocol.js";

/** @import { News, Offer, Side } from "../protocol.js" */

export class Company {
  /** @type {Set<Side>} */
  present = new Set();
  /** @type {{ side: Side, kind: Offer }[]} In the order in which they were made. */
  offers = [];
  spectators = 0;

  /** @param {News} news */
  hear(news) {
    if (news.type === "present") this.present.add(news.side);
    else if (news.type === "absent") this.present.delete(news.side);
    else if (news.type === "spectators") this.spectators = news.count;
    else if (news.type === "offer") this.add(news.side, news.kind);
    else if (news.type === "declined") this.remove(other(news.side), news.kind);
    else if (news.type === "lapsed") this.remove(news.side, news.kind);
    else if (news.type === "undone") this.offers = this.offers.filter(({ kind }) => kind !== "undo");
    else if (news.type === "rematch") this.offers = [];
    if (news.type === "rematch") this.present = new Set([...this.present].map(other));
  }

  /** @type {(side: Side, kind: Offer) => boolean} */
  has(side, kind) {
    return this.offers.some((offer) => offer.side === side && offer.kind === kind);
  }

  /** @type {(side: Side, kind: Offer) => void} */
  add(side, kind) {
    if (!this.has(side, kind)) this.offers.push({ side, kind });
  }

  /** @type {(side: Side, kind: Offer) => void} */
  remove(side, kind) {
    this.offers = this.offers.filter((offer) => offer.side !== side || offer.kind !== kind);
  }

  /** @type {(side: Side) => Offer | undefined} The oldest, so that a new one does not replace what is being read. */
  offerBy(side) {
    return this.offers.find((offer) => offer.side === side)?.kind;
  }

  /** Only a rematch can be offered after the result. */
  hearResult() {
    this.offers = this.offers.filter(({ kind }) => kind === "rematch");
  }
}
