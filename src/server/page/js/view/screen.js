// Draws the whole page from the game in hand, and keeps the keyboard's focus somewhere useful.

import { sizeOf, squaresIn, squaresOf } from "../protocol.js";
import { drawActions } from "./actions.js";
import { Board } from "./board.js";
import { drawChat } from "./chat.js";
import { find } from "./dom.js";
import { drawEditor } from "./editor.js";
import { drawTab } from "./header.js";
import { drawHeadline } from "./headline.js";
import { drawHistory } from "./history.js";
import { Inspector } from "./inspector.js";
import { drawInvitation } from "./invitation.js";
import { drawLosses } from "./losses.js";
import { drawBattle, drawCover, drawResult } from "./overlays.js";
import { drawPlayers } from "./players.js";
import { drawSetup } from "./setup.js";
import { arrowsOf, drawStudy, reviewOnShow } from "./study.js";
import { drawOffers } from "./table.js";
import { Tiles } from "./tile.js";

/** @import { Game } from "../game.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Side } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Scene } from "./board.js" */

export class Screen {
  #board = new Board();
  /** Whether the result lies on the board once the game is over. */
  showsResult = true;
  #inspector;
  /** @type {Side} */
  #bottom = "red";

  /** @param {() => void} changed */
  constructor(changed) {
    this.#inspector = new Inspector(changed);
  }

  /** @param {Game} game Only to look at, until the first game is started. */
  drawParade(game) {
    const { rules } = game;
    const { figures } = game.at(0, "public");
    const tiles = new Tiles(rules);
    this.#board.draw({ bottom: "red", figures, size: sizeOf(rules), lakes: rules.lakes, marks: {}, arrows: [], tiles });
  }

  /** @param {Sitting} sitting The arrow keys move about the board if there is something to move, and otherwise step. */
  focus(sitting) {
    if (sitting.awaited) find("cover").focus();
    else if (sitting.hasChoiceOfView && !sitting.draft) find("stage").focus();
    else this.#board.focus();
  }

  /** @param {Hand} hand */
  draw(hand) {
    const { sitting } = hand;
    const tiles = new Tiles(sitting.game.rules);
    const [wasCovered, hadResult] = [!find("cover").hidden, !find("result").hidden];
    const focused = document.activeElement;
    if (hand.held && !hand.canLift(hand.held)) hand.held = null;
    if (!sitting.isOver) this.showsResult = sitting.plan.mode !== "review";

    find("board").ariaBusy = `${sitting.isBusy}`;
    find("play").hidden = sitting.game.status.state === "waiting";
    this.#board.draw(this.#scene(hand, tiles));
    drawBattle(sitting, tiles);
    drawCover(sitting, tiles);
    drawResult(sitting, tiles, this.showsResult && sitting.cursor === null && !sitting.study);
    drawTab(sitting);
    drawPlayers(sitting);
    drawHeadline(sitting, tiles);
    drawActions(sitting);
    drawOffers(sitting);
    drawChat(sitting);
    drawInvitation(sitting);
    drawSetup(hand, tiles);
    drawEditor(hand, tiles);
    drawStudy(sitting);
    this.#inspector.draw(hand, tiles);
    drawLosses(sitting, tiles);
    drawHistory(sitting, reviewOnShow(sitting), tiles);

    // No button is ever handed the focus, since a key that is pressed twice would then press it.
    if (focused?.closest("#console, dialog[open]")) return;
    if (!find("result").hidden && !hadResult) find("result").focus({ preventScroll: true });
    else if ((sitting.awaited && !wasCovered) || focused?.closest("[hidden]")) this.focus(sitting);
  }

  /** @type {(hand: Hand, tiles: Tiles) => Scene} */
  #scene(hand, tiles) {
    const { shown, plan, view, seat, draft, suggestion, clash, mover, awaited } = hand.sitting;
    const { game, ply } = shown;
    if (view === "red" || view === "blue") this.#bottom = view;
    else if (plan.mode === "friend") this.#bottom = awaited ?? this.#bottom;
    else if (seat !== "public") this.#bottom = seat;
    else this.#bottom = plan.mode === "computer" ? plan.side : "red";
    const { figures } = hand;
    const size = sizeOf(game.rules);
    const marks = {
      held: hand.held?.square ? [hand.held.square] : [],
      target: hand.targets,
      last: squaresOf(game.plies[ply - 1]?.move ?? ""),
      hint: squaresOf(suggestion ?? ""),
      clash: clash ? [clash.from, clash.to] : [],
      liftable: [...figures.values()].filter(({ side }) => draft || side === mover).map(({ square }) => square),
      barred: draft && plan.mode !== "editor" ? squaresIn(size).filter((square) => draft.objectionTo(square)) : [],
    };
    const arrows = arrowsOf(hand.sitting);
    return { bottom: this.#bottom, figures, size, lakes: game.rules.lakes, marks, arrows, tiles };
  }
}
