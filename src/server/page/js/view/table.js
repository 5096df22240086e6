// A table's business: an offer that waits for an answer, and the ways out of a game that nobody plays.

import { t } from "../messages.js";
import { Remote } from "../sitting/remote.js";
import { roughly } from "../words.js";
import { confirm, enable, find, onClick, pause, write } from "./dom.js";
import { allowSound } from "./sound.js";

/** @import { App } from "../app.js" */
/** @import { Offer } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

/** @type {Offer | undefined} The offer on show, which is the one that the buttons answer. */
let shown;

/** @param {App} app */
export function listenToTable(app) {
  /** @type {(id: string, action: (remote: Remote) => unknown) => void} */
  const on = (id, action) => onClick(id, () => app.use((it) => it instanceof Remote && action(it)));
  on("accept", (it) => shown && it.answer("accept", shown));
  on("decline", (it) => shown && it.answer("decline", shown));
  // Two offers of a rematch agree.
  for (const id of ["rematch", "result-rematch"]) on(id, (it) => it.offer("rematch"));
  on("abort", async (it) => (await confirm(t("abort.question"), t("abort.yes"), t("abort.detail"))) && it.abort());
  on("claim", (it) => it.claim(false));
  on("claim-draw", (it) => it.claim(true));
  document.addEventListener("click", () => app.sitting instanceof Remote && allowSound());
}

/** @param {Sitting} sitting */
export function drawOffers(sitting) {
  const remote = sitting instanceof Remote ? sitting : null;
  const asked = remote?.asked ?? [];
  // A new offer does not replace the one that is being read, nor does it catch a click that was meant for another button.
  if (!shown || !asked.includes(shown)) {
    if (asked.length > 0) pause("accept", "decline");
    shown = asked[0];
  }
  const told = (remote?.table.offers ?? []).flatMap(({ side, kind }) => {
    if (side === sitting.seat) return [t(`offered.${kind}`)];
    return !shown || kind === shown ? [t(`offers.${kind}`, { who: remote?.who(side) })] : [];
  });
  find("offer").hidden = told.length === 0;
  find("answers").hidden = !shown;
  write("offer-text", told.join(" "));
  write("result-offer", told.join(" "));
}

/** @param {Sitting} sitting */
export function drawClaim(sitting) {
  const stall = sitting instanceof Remote ? stallAt(sitting) : null;
  find("stall").hidden = !stall;
  find("claims").hidden = stall?.timeLeft === undefined;
  write("stall-text", stall?.text ?? "");
  for (const id of ["claim", "claim-draw"]) enable(id, stall?.timeLeft === 0, t("error.patience-left"));
}

/**
 * A claim is worth telling of once the other player is away, or half the patience is gone.
 * @type {(remote: Remote) => { text: string, timeLeft?: number } | null} The time is until this player's own claim.
 */
function stallAt(remote) {
  const { table, seat, opponent, game, isOver } = remote;
  if (seat === "public" || !opponent || isOver) return null;
  const [own, theirs] = [remote.timeToClaim(seat), remote.timeToClaim(opponent)];
  const isNear = (/** @type {number} */ left) => left < table.patience / 2;
  const values = { who: remote.who(opponent), context: game.status.state === "waiting" ? "setup" : undefined };
  if (own !== undefined && (isNear(own) || !table[opponent].present)) {
    return {
      text: t(own > 0 ? "claim.soon" : "claim.now", { ...values, time: roughly(own, Math.ceil) }),
      timeLeft: own,
    };
  }
  if (theirs === undefined || !isNear(theirs)) return null;
  return { text: t(theirs > 0 ? "claim.warning" : "claim.overdue", { ...values, time: roughly(theirs, Math.ceil) }) };
}
