// Keeps one gesture from acting twice. A press often puts another button where the first was, or gives it the focus.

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

  /** @param {MouseEvent} event */
  function click(event) {
    const target = event.target instanceof Element ? event.target : document.body;
    const isEcho = event.detail > 1 && target.closest("button, .square") && !target.matches(REPEATABLE);
    // A button that is switched off keeps its focus, so its clicks are stopped here.
    const off = target.closest("[aria-disabled=true]");
    if (isEcho || off) swallow(event);
    if (!isEcho) app.tell(off instanceof HTMLElement ? off.title : "");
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
