// The moves so far, stepping through them, and the choice of view.

import { attackIn, other, squaresOf } from "../protocol.js";
import { storyOf } from "../words.js";
import { enable, fill, find, make, onClick, typed } from "./dom.js";

/** @import { Ply, View } from "../protocol.js" */
/** @import { Table } from "../table.js" */
/** @import { Tiles } from "./tile.js" */

/** A game may have 100,000 plies, so the list holds only those this near to the one on show. */
const REACH = 60;

const slider = typed("slider", HTMLInputElement);
const viewChoice = typed("view", HTMLSelectElement);

/**
 * @param {() => Table | undefined} current
 * @param {() => void} changed
 */
export function listenToHistory(current, changed) {
  /** @param {(ply: number) => number} where */
  function seek(where) {
    const table = current();
    if (table?.plan.mode === "watch" && !table.isOver) table.paused = true;
    table?.seek(where(table.ply));
  }
  onClick("first", () => seek(() => 0));
  onClick("back", () => seek((ply) => ply - 1));
  onClick("forward", () => seek((ply) => ply + 1));
  onClick("latest", () => seek(() => Infinity));
  slider.addEventListener("input", () => seek(() => slider.valueAsNumber));
  find("moves").addEventListener("click", ({ target }) => {
    const item = target instanceof Element && target.closest("li");
    if (item) seek(() => item.value);
  });
  document.addEventListener("keydown", ({ key, target, altKey }) => {
    const usesArrows = target instanceof Element && target.closest("#squares, input, select, dialog, #console");
    if (!usesArrows && !altKey && key === "ArrowLeft") seek((ply) => ply - 1);
    if (!usesArrows && !altKey && key === "ArrowRight") seek((ply) => ply + 1);
  });
  viewChoice.addEventListener("change", () => {
    const table = current();
    if (table?.hasChoiceOfView) table.view = /** @type {View} */ (viewChoice.value);
    changed();
  });
}

/** @type {(table: Table, tiles: Tiles) => void} */
export function drawHistory({ game: { plies }, ply, view, hasChoiceOfView }, tiles) {
  Object.assign(slider, { max: plies.length, value: ply, ariaValueText: `move ${ply} of ${plies.length}` });
  for (const id of ["first", "back"]) enable(id, ply > 0);
  for (const id of ["forward", "latest"]) enable(id, ply < plies.length);
  find("view-choice").hidden = !hasChoiceOfView;
  viewChoice.value = view;

  // The list starts on an odd move, so that each side keeps its column.
  const first = Math.max(ply - REACH - (ply % 2), 0);
  const near = plies.slice(first, ply + REACH);
  const list = find("moves");
  fill(list, [first, near, tiles], () => near.map((it, index) => entry(it, first + index + 1, tiles)));
  const item = list.querySelector(`[value="${ply}"]`);
  if (item?.ariaCurrent) return;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (item instanceof HTMLElement) item.ariaCurrent = "step";
  list.scrollTop = item instanceof HTMLElement ? item.offsetTop - list.clientHeight / 2 : 0;
}

/** @type {(ply: Ply, number: number, tiles: Tiles) => HTMLElement} */
function entry(ply, number, tiles) {
  const attack = attackIn(ply);
  const move = squaresOf(ply.move).join(attack ? "×" : "–") || ply.move;
  const item = make("li", `by-${ply.side}`, make("span", "quiet", `${number}`), make("span", "", move));
  if (attack) item.append(tiles.draw(ply.side, attack.attacker), tiles.draw(other(ply.side), attack.defender));
  return Object.assign(item, { value: number, title: storyOf(ply) });
}
