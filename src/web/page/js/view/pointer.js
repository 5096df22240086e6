// Clicks, drags and keys on the board and on the spare pieces, passed on to the hand.

import { find } from "./dom.js";

/** @import { Hand, Spot } from "../hand.js" */

/** A press that travels fewer pixels than this is a click. */
const DRAG_DISTANCE = 8;
/** A piece in the air is a little larger than its square. */
const GHOST_SCALE = 1.1;

const squareWidth = () => document.querySelector(".square")?.clientWidth ?? 0;

/** @type {(target: EventTarget | null) => Spot | null} */
export function spotOf(target) {
  const element = target instanceof Element ? target.closest("[data-square], [data-spare]") : null;
  if (!(element instanceof HTMLElement)) return null;
  const { square, spare } = element.dataset;
  return square ? { square } : { rank: spare ?? "" };
}

/**
 * @param {() => Hand | undefined} current
 * @param {() => void} changed
 */
export function listen(current, changed) {
  /** @type {{ spot: Spot, x: number, y: number, isDrag: boolean } | null} */
  let press = null;
  /** A drag that ends where it began is followed by a click, which must not undo it. */
  let wasDrag = false;
  const ghost = find("ghost");

  document.addEventListener("click", ({ target, detail }) => {
    const spot = spotOf(target);
    if (!spot || (wasDrag && detail > 0)) return;
    current()?.touch(spot);
    changed();
  });

  document.addEventListener("keydown", ({ key, target }) => {
    const [hand, square] = [current(), spotOf(target)?.square];
    if (key === "Escape") hand?.put(null);
    else if (square && (key === "Delete" || key === "Backspace")) hand?.table.draft?.remove(square);
    else return;
    changed();
  });

  document.addEventListener("pointerdown", ({ target, button, isPrimary, x, y }) => {
    if (!isPrimary) return;
    const spot = spotOf(target);
    wasDrag = false;
    press = spot && button === 0 && current()?.canLift(spot) ? { spot, x, y, isDrag: false } : null;
  });

  document.addEventListener("pointermove", ({ isPrimary, x, y }) => {
    const hand = current();
    if (!press || !hand || !isPrimary) return;
    if (!press.isDrag && Math.hypot(x - press.x, y - press.y) >= DRAG_DISTANCE) {
      press.isDrag = true;
      hand.held = press.spot;
      changed();
      const tile = document.querySelector(".held .tile");
      if (tile) ghost.replaceChildren(tile.cloneNode(true));
      ghost.style.width = `${squareWidth() * GHOST_SCALE}px`;
    }
    ghost.style.translate = `${x}px ${y}px`;
  });

  /** @param {PointerEvent} event */
  function release({ type, isPrimary, x, y }) {
    if (!isPrimary) return;
    wasDrag = press?.isDrag ?? false;
    press = null;
    if (!wasDrag) return;
    ghost.replaceChildren();
    current()?.put(type === "pointerup" ? spotOf(document.elementFromPoint(x, y)) : null);
    changed();
  }
  document.addEventListener("pointerup", release);
  document.addEventListener("pointercancel", release);
}
