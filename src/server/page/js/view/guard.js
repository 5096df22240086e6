// Keeps one gesture from acting twice. A press often puts another button where the first was, or gives it the focus.

import { endsDrag } from "./pointer.js";

/** @import { App } from "../app.js" */

/** Controls that are meant to be pressed again and again. */
const REPEATABLE = "[data-repeats], [data-repeats] *";

/** @param {App} app */
export function guardInput(app) {
  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  /** @type {Element | null} */
  let lastSquare = null;

  /** @param {MouseEvent} event */
  function click(event) {
    const target = event.target instanceof Element ? event.target : document.body;
    const square = target.closest(".square");
    // A phone counts quick taps on two squares that are near each other as a double tap.
    const isMove = square && lastSquare && square !== lastSquare;
    const isEcho = event.detail > 1 && (square || target.closest("button")) && !isMove && !target.matches(REPEATABLE);
    // A button that is switched off keeps its focus, so its clicks are stopped here. Any other click ends a complaint.
    const off = target.closest("[aria-disabled=true]");
    lastSquare = square;
    if (isEcho || off) swallow(event);
    if (off instanceof HTMLElement) app.tell(off.title);
    else if (!isEcho && !endsDrag(event)) app.tell("");
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const target = event.target instanceof Element ? event.target : document.body;
    const presses = event.key === "Enter" || (event.key === " " && !target.matches("input"));
    if (event.repeat && presses && !target.matches(REPEATABLE)) swallow(event);
  }

  document.addEventListener("click", click, { capture: true });
  document.addEventListener("keydown", keydown, { capture: true });
}
