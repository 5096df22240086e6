// Draws the whole page from the table, and keeps the keyboard's focus somewhere useful.

import { sizeOf, squaresIn, squaresOf } from "../protocol.js";
import { Board } from "./board.js";
import { find } from "./dom.js";
import { drawHeadline } from "./headline.js";
import { drawHistory } from "./history.js";
import { Inspector } from "./inspector.js";
import { drawLosses } from "./losses.js";
import { drawBattle, drawCover, drawResult } from "./overlays.js";
import { drawSetup } from "./setup.js";
import { Tiles } from "./tile.js";

/** @import { Game } from "../game.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Side } from "../protocol.js" */
/** @import { Scene } from "./board.js" */

export class Screen {
  board = new Board();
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
    this.board.draw({
      bottom: "red",
      figures: game.at(0, "public").figures,
      size: sizeOf(rules),
      lakes: rules.lakes,
      marks: {},
      tiles: new Tiles(rules),
    });
  }

  /** @param {Hand} hand */
  draw(hand) {
    const { table } = hand;
    const tiles = new Tiles(table.game.rules);
    const [wasCovered, hadResult] = [!find("cover").hidden, !find("result").hidden];
    const focused = document.activeElement;
    if (hand.held && !hand.canLift(hand.held)) hand.held = null;
    if (!table.isOver) this.showsResult = table.plan.mode !== "review";

    find("setup").hidden = table.draft?.side !== table.view;
    find("play").hidden = table.game.status.state === "waiting";
    this.board.draw(this.#scene(hand, tiles));
    drawBattle(table, tiles);
    drawCover(table, tiles);
    drawResult(table, tiles, this.showsResult && table.cursor === null);
    drawHeadline(table, tiles);
    if (table.draft) drawSetup(table.draft, hand, tiles);
    this.#inspector.draw(hand, tiles);
    drawLosses(table, tiles);
    drawHistory(table, tiles);

    if (focused?.closest("#console, dialog[open]")) return;
    if (table.awaited && !wasCovered) find("uncover").focus();
    else if (!find("result").hidden && !hadResult) find("review").focus({ preventScroll: true });
    else if (focused?.closest("[hidden]")) this.board.focus();
  }

  /** @type {(hand: Hand, tiles: Tiles) => Scene} */
  #scene(hand, tiles) {
    const { game, plan, view, draft, ply, hint, clash, mover, awaited } = hand.table;
    if (view === "red" || view === "blue") this.#bottom = view;
    else if (plan.mode === "friend") this.#bottom = awaited ?? this.#bottom;
    else this.#bottom = plan.mode === "computer" ? plan.side : "red";
    const figures = awaited ? new Map() : hand.figures;
    const size = sizeOf(game.rules);
    const squares = squaresIn(size);
    const marks = {
      held: hand.held?.square ? [hand.held.square] : [],
      target: hand.targets,
      last: squaresOf(game.plies[ply - 1]?.move ?? ""),
      hint: mover ? squaresOf(hint ?? "") : [],
      clash: clash ? [clash.from, clash.to] : [],
      liftable: squares.filter((square) => figures.get(square)?.side === (draft?.side ?? mover)),
      barred: draft ? squares.filter((square) => !draft.isHome(square)) : [],
    };
    return { bottom: this.#bottom, figures, size, lakes: game.rules.lakes, marks, tiles };
  }
}
