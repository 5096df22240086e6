// The buttons that act on the game.

import { Refusal } from "../errors.js";
import { t } from "../messages.js";
import { Local } from "../sitting/local.js";
import { Remote } from "../sitting/remote.js";
import { confirm, enable, find, onClick, write } from "./dom.js";
import { openLobby } from "./lobby.js";

/** @import { App } from "../app.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

/** @param {App} app */
export function listenToActions(app) {
  /** @type {(id: string, action: (sitting: Sitting) => unknown) => void} */
  const on = (id, action) => onClick(id, () => app.use(action));
  on("uncover", (it) => it instanceof Local && it.uncover());
  on("hint", (it) => it.askForHint());
  on("pause", (it) => it instanceof Local && it.pause(!it.paused));
  on("pass", (it) => it.move("pass"));
  on(
    "resign",
    async (it) => (await confirm(t("resign.question", { side: it.seat }), t("action.resign"))) && it.resign(),
  );
  on("draw", draw);
  on("take-back", takeBack);
  on("play-on", (it) => playOn(app, it, it.ply));
  on("play-on-last", (it) => playOn(app, it, it.game.plies.length));
  on("see-board", () => (app.screen.showsResult = false));
}

/** @type {(sitting: Local, question: string, answer: string) => Promise<boolean>} */
function askBoth(sitting, question, answer) {
  sitting.cover();
  return confirm(question, answer);
}

/** @param {Sitting} sitting */
async function draw(sitting) {
  if (sitting instanceof Remote) sitting.offer("draw");
  if (sitting instanceof Local && (await askBoth(sitting, t("draw.question"), t("action.draw")))) sitting.agreeToDraw();
}

/** @param {Sitting} sitting */
async function takeBack(sitting) {
  if (sitting instanceof Remote) sitting.offer("undo");
  if (!(sitting instanceof Local)) return;
  const yes = t("action.take-back");
  if (sitting.isOver && !(await confirm(t("undo.reopen"), yes, t("undo.reopen-detail")))) return;
  if (sitting.plan.mode !== "friend" || (await askBoth(sitting, t("undo.question"), yes))) sitting.takeBack();
}

/** @type {(app: App, sitting: Sitting, ply: number) => Promise<void>} */
async function playOn(app, sitting, ply) {
  const { game, isOver, view, tags } = sitting;
  if (!game.moverAfter(ply) && game.status.state !== "waiting") throw new Refusal(t("action.over-here"));
  sitting.checkFree();
  const origin = {
    record: await sitting.record(),
    ply,
    isSecret: !isOver && view !== "all",
    side: game.moverAfter(ply) ?? "red",
    tags,
  };
  return openLobby(app, { origin });
}

/** @param {Sitting} sitting */
export function drawActions(sitting) {
  const { plan, game, seat, mover, legal, isOver, study } = sitting;
  const isSeated = plan.mode === "link" && seat !== "public";
  const isPlayed = game.status.state === "turn" && (isSeated || plan.mode === "computer" || plan.mode === "friend");
  const isStudied = isOver || plan.mode === "review";
  const mayAbort = sitting instanceof Remote && sitting.mayAbort;
  const isUnfinishedFile = plan.mode === "review" && !isOver;
  const shown = {
    ready: sitting.draft?.side === sitting.view && plan.mode !== "editor",
    hint: (isPlayed && sitting.mayAskEngine) || plan.mode === "editor",
    pass: isPlayed && game.rules.rules.passing === true,
    "take-back":
      isPlayed || (isOver && sitting instanceof Local && sitting.takeback > 0 && plan.mode === "computer" && !study),
    draw: isPlayed && plan.mode !== "computer",
    resign: isPlayed,
    abort: mayAbort,
    pause: game.status.state === "turn" && plan.mode === "watch",
    rematch: isSeated && isOver && !study,
    "result-rematch": isSeated,
    again: plan.mode !== "link",
    analyse: isStudied && !study && game.plies.length > 0,
    "result-analyse": game.plies.length > 0,
    "play-on":
      (isStudied || (plan.mode === "watch" && sitting.paused)) &&
      !study?.trial &&
      !(isUnfinishedFile && sitting.cursor === null),
    "play-on-last": isUnfinishedFile && !study?.trial,
  };
  for (const [id, isShown] of Object.entries(shown)) find(id).hidden = !isShown;
  enable("hint", mover !== null || plan.mode === "editor", t("action.hint-when"));
  enable("pass", mover !== null && legal.includes("pass"), t("action.pass-when"));
  enable("resign", seat !== "public", t("cover.first"));
  write("pause", t(sitting.paused ? "action.resume" : "action.pause"));
  write("draw", t(isSeated ? "action.offer-draw" : "action.draw"));
}
