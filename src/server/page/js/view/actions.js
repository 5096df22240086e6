// The buttons that act on the game, and an offer that waits for an answer.

import { Refusal } from "../errors.js";
import { other } from "../protocol.js";
import { Review } from "../review.js";
import { Local } from "../sitting/local.js";
import { Remote } from "../sitting/remote.js";
import { capital, offerOf } from "../words.js";
import { confirm, enable, find, onClick, write } from "./dom.js";
import { openLobby } from "./lobby.js";

/** @import { App } from "../app.js" */
/** @import { Offer } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

/** @param {App} app */
export function listenToActions(app) {
  /** @type {(id: string, action: (sitting: Sitting) => unknown) => void} */
  const on = (id, action) => onClick(id, () => app.use(action));
  on("uncover", (it) => it instanceof Local && it.uncover());
  on("hint", (it) => it instanceof Local && it.askForHint());
  on("pause", (it) => it instanceof Local && it.pause(!it.paused));
  on("pass", (it) => it.move("pass"));
  on("resign", async (it) => (await confirm(`Resign the game for ${capital(it.seat)}?`, "Resign")) && it.resign());
  on("draw", draw);
  on("take-back", takeBack);
  on("accept", (it) => it instanceof Remote && it.answer("accept"));
  on("decline", (it) => it instanceof Remote && it.answer("decline"));
  on("play-on", (it) => playOn(app, it));
  on("see-board", () => (app.screen.showsResult = false));
  for (const id of ["rematch", "result-rematch"]) on(id, rematch);
  for (const id of ["analyse", "result-analyse"]) {
    on(id, (it) => {
      app.screen.showsResult = false;
      it.act(() => it.review ?? Review.begin(it));
    });
  }
}

/** @param {Sitting} sitting */
async function draw(sitting) {
  if (sitting instanceof Remote) sitting.offer("draw");
  else if (sitting instanceof Local && (await confirm("Do you both agree to a draw?", "Draw"))) sitting.agreeToDraw();
}

/** @param {Sitting} sitting */
async function takeBack(sitting) {
  if (sitting instanceof Remote) sitting.offer("undo");
  if (!(sitting instanceof Local)) return;
  const isAgreed =
    sitting.plan.mode !== "friend" || (await confirm("Do you both agree to take back the last move?", "Take back"));
  if (isAgreed) sitting.takeBack();
}

/** @param {Sitting} sitting */
function rematch(sitting) {
  if (!(sitting instanceof Remote)) return;
  if (offerTo(sitting) === "rematch") sitting.answer("accept");
  else sitting.offer("rematch");
}

/** @type {(app: App, sitting: Sitting) => Promise<void>} */
function playOn(app, sitting) {
  const { game, ply } = sitting;
  if (!game.moverAfter(ply) && game.status.state !== "waiting") {
    throw new Refusal("the game is over here; step back to a position to play on from");
  }
  return openLobby(app, { sitting, ply });
}

/** @type {(sitting: Sitting) => Offer | undefined} The other player's offer. */
export function offerTo(sitting) {
  return sitting instanceof Remote && sitting.seat !== "public"
    ? sitting.company.offerBy(other(sitting.seat))
    : undefined;
}

/** @param {Sitting} sitting */
export function drawActions(sitting) {
  const { plan, game, seat, mover, legal, awaited, isOver, review } = sitting;
  const isSeated = plan.mode === "link" && seat !== "public";
  const isPlayed = game.status.state === "turn" && (isSeated || plan.mode === "computer" || plan.mode === "friend");
  const isStudied = isOver || plan.mode === "review";
  const shown = {
    ready: sitting.draft?.side === sitting.view && plan.mode !== "editor",
    hint: isPlayed && sitting.mayAskEngine,
    pass: isPlayed && game.rules.rules.passing === true,
    "take-back": isPlayed || (isOver && plan.mode === "computer" && game.plies.length > 0),
    draw: isPlayed && plan.mode !== "computer",
    resign: isPlayed,
    pause: game.status.state === "turn" && plan.mode === "watch",
    rematch: isSeated && isOver,
    "result-rematch": isSeated,
    again: plan.mode !== "link",
    analyse: isStudied && !review && game.status.state !== "waiting",
    "play-on": isStudied || (plan.mode === "watch" && sitting.paused),
  };
  for (const [id, isShown] of Object.entries(shown)) find(id).hidden = !isShown;
  enable("hint", mover !== null, "A hint is for your own turn, in the latest position.");
  enable("pass", mover !== null && legal.includes("pass"), "You can pass on your own turn, in the latest position.");
  enable("resign", !awaited, "Show the board first.");
  write("pause", sitting.paused ? "Resume" : "Pause");
  write("draw", isSeated ? "Offer a draw" : "Draw");
  drawOffers(sitting);
}

/** @param {Sitting} sitting */
function drawOffers(sitting) {
  const standing = sitting instanceof Remote ? sitting.company.offers : [];
  // The buttons answer one offer, so a player is shown the other's one at a time.
  const asked = offerTo(sitting);
  const offers = standing.filter(({ side, kind }) => !asked || side === sitting.seat || kind === asked);
  const told = offers.map(({ side, kind }) => {
    return side === sitting.seat ? `You have offered ${offerOf(kind)}.` : `${capital(side)} offers ${offerOf(kind)}.`;
  });
  find("offer").hidden = offers.length === 0;
  find("answers").hidden = !offerTo(sitting);
  write("offer-text", told.join(" "));
  write("result-offer", told.join(" "));
}
