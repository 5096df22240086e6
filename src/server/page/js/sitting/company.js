// Who else is at a table, and what they have offered, as far as its news has told.

import { other } from "../protocol.js";

/** @import { News, Offer, Side } from "../protocol.js" */

export class Company {
  /** @type {Set<Side>} */
  present = new Set();
  /** @type {Map<Side, Offer>} By the side that made it. */
  offers = new Map();
  spectators = 0;

  /** @param {News} news */
  hear(news) {
    if (news.type === "present") this.present.add(news.side);
    else if (news.type === "absent") this.present.delete(news.side);
    else if (news.type === "spectators") this.spectators = news.count;
    else if (news.type === "offer") this.offers.set(news.side, news.kind);
    else if (news.type === "ply" || news.type === "declined") this.offers.delete(other(news.side));
    else if (news.type === "undone" || news.type === "rematch") this.offers.clear();
    if (news.type === "rematch") this.present = new Set([...this.present].map(other));
  }

  /** Only a rematch can be offered after the result. */
  hearResult() {
    this.offers = new Map([...this.offers].filter(([, offer]) => offer === "rematch"));
  }
}
