// Clicks, drags and keys on the board and on the spare pieces, passed on to the hand.

import { Refusal } from "../errors.js";
import { t } from "../messages.js";
import { find } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Spot } from "../hand.js" */
/** @typedef {{ spot: Spot, x: number, y: number, dragsFrom: number, isDrag: boolean }} Press */

/** A press that travels fewer pixels than this is a click. */
const DRAG_DISTANCE = 8;
/** A finger that moves sooner than this is scrolling the page. */
const HOLD_MS = 350;
/** A piece in the air is a little larger than its square. */
const GHOST_SCALE = 1.1;

let wasDrag = false;

/** @type {(click: MouseEvent) => boolean} A drag is followed by a click, which is no gesture of its own. */
export const endsDrag = ({ detail }) => wasDrag && detail > 0;

const squareWidth = () => document.querySelector(".square")?.clientWidth ?? 0;

/** @type {(target: EventTarget | null) => Spot | null} The tray itself is a spare with no kind. */
export function spotOf(target) {
  const element = target instanceof Element ? target.closest("[data-square], [data-spare]") : null;
  if (!(element instanceof HTMLElement)) return null;
  const { square, spare } = element.dataset;
  return square ? { square } : { spare: Number(spare) };
}

/** @param {App} app */
export function listenToPointer(app) {
  /** @type {Press | null} */
  let press = null;
  const ghost = find("ghost");

  document.addEventListener("click", (event) => {
    const spot = spotOf(event.target);
    if (spot && !endsDrag(event)) app.use((_, hand) => hand.touch(spot));
  });

  document.addEventListener("keydown", ({ key, target }) => {
    const [{ hand }, square] = [app, spotOf(target)?.square];
    if (key === "Escape") hand?.put(null);
    else if (square && (key === "Delete" || key === "Backspace")) hand?.sitting.draft?.remove(square);
    else return;
    app.draw();
  });

  document.addEventListener("pointerdown", ({ target, button, isPrimary, pointerType, timeStamp, x, y }) => {
    if (!isPrimary) return;
    const spot = spotOf(target);
    const dragsFrom = timeStamp + (pointerType === "mouse" ? 0 : HOLD_MS);
    wasDrag = false;
    press = spot && button === 0 ? { spot, x, y, dragsFrom, isDrag: false } : null;
  });

  /** @type {(spot: Spot) => boolean} Whether there is a piece to drag. */
  function pickUp(spot) {
    // A shaky click on the square to which a piece is to go is still a click.
    if (app.hand?.held && !app.hand.canLift(spot)) return false;
    wasDrag = true;
    app.use((_, hand) => hand.lift(spot));
    const tile = document.querySelector(".held .tile");
    if (tile) ghost.replaceChildren(tile.cloneNode(true));
    ghost.style.width = `${squareWidth() * GHOST_SCALE}px`;
    return Boolean(app.hand?.held);
  }

  document.addEventListener("pointermove", ({ isPrimary, timeStamp, x, y }) => {
    if (!press || !isPrimary) return;
    ghost.style.translate = `${x}px ${y}px`;
    if (press.isDrag || Math.hypot(x - press.x, y - press.y) < DRAG_DISTANCE) return;
    press.isDrag = timeStamp >= press.dragsFrom && pickUp(press.spot);
    if (!press.isDrag) press = null;
  });

  document.addEventListener("touchmove", (event) => press?.isDrag && event.preventDefault(), { passive: false });
  document.addEventListener("contextmenu", (event) => press && event.preventDefault());

  /** @param {PointerEvent} event */
  function release({ type, isPrimary, x, y }) {
    if (!isPrimary) return;
    const isDrop = press?.isDrag;
    press = null;
    if (!isDrop) return;
    ghost.replaceChildren();
    const spot = type === "pointerup" ? spotOf(document.elementFromPoint(x, y)) : null;
    app.use((_, hand) => {
      hand.put(spot);
      if (!spot && type === "pointerup") throw new Refusal(t("hand.off-board"));
    });
  }
  document.addEventListener("pointerup", release);
  document.addEventListener("pointercancel", release);
}
