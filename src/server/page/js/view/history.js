// The moves so far, stepping through them, and the choice of view.

import { formats, t } from "../messages.js";
import { attackIn, other } from "../protocol.js";
import { pathOf, storyOf } from "../words.js";
import { enable, fill, find, make, onClick, typed } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Mark, Ply, Review, View } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

/** A game may have 100,000 plies, so the list holds only those this near to the one on show. */
const REACH = 60;
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const slider = typed("slider", HTMLInputElement);
const viewChoice = typed("view", HTMLSelectElement);

/** @param {Mark} mark */
export const signOf = (mark) => Object.assign(make("b", mark, SIGNS[mark]), { title: t(`mark.${mark}`), dir: "ltr" });

/** @param {App} app */
export function listenToHistory(app) {
  /** @param {(ply: number) => number} where */
  function seek(where) {
    const { sitting } = app;
    if (!sitting || sitting.awaited) return;
    if (sitting.plan.mode === "watch" && !sitting.isOver) sitting.paused = true;
    app.tell("");
    sitting.seek(where(sitting.ply));
  }
  function stepBack() {
    const study = app.sitting?.study;
    if (study?.trial) app.attempt(() => study.back());
    else seek((ply) => ply - 1);
  }
  onClick("first", () => seek(() => 0));
  onClick("back", stepBack);
  onClick("forward", () => seek((ply) => ply + 1));
  onClick("latest", () => seek(() => Infinity));
  slider.addEventListener("input", () => seek(() => slider.valueAsNumber));
  find("moves").addEventListener("click", ({ target }) => {
    const item = target instanceof Element && target.closest("li");
    if (item) seek(() => item.value);
  });
  document.addEventListener("keydown", (event) => {
    const { key, target, altKey } = event;
    const usesArrows = target instanceof Element && target.closest("#squares, input, dialog, #console");
    if (usesArrows || altKey || (key !== "ArrowLeft" && key !== "ArrowRight")) return;
    // A list that has just been chosen from still has the focus, and would change its choice.
    event.preventDefault();
    if (key === "ArrowLeft") stepBack();
    else seek((ply) => ply + 1);
  });
  viewChoice.addEventListener("change", () => {
    app.use((sitting) => (sitting.chosenView = /** @type {View} */ (viewChoice.value)));
  });
  // With nothing to move, a click on the board must not take the arrow keys away from stepping.
  find("squares").addEventListener("mousedown", (event) => {
    if (!app.sitting?.hasChoiceOfView || app.sitting.draft) return;
    event.preventDefault();
    find("stage").focus({ preventScroll: true });
  });
}

/** @type {(sitting: Sitting, review: Review | null, tiles: Tiles) => void} */
export function drawHistory({ game: { plies }, ply, view, hasChoiceOfView, awaited, study }, review, tiles) {
  find("history").inert = Boolean(awaited);
  Object.assign(slider, {
    max: plies.length,
    value: ply,
    ariaValueText: t("headline.ply", { ply, plies: plies.length }),
  });
  for (const id of ["first", "back"]) enable(id, ply > 0 || Boolean(study?.trial), t("history.at-first"));
  for (const id of ["forward", "latest"]) enable(id, ply < plies.length, t("history.at-latest"));
  find("view-choice").hidden = !hasChoiceOfView;
  viewChoice.value = view;

  // The list starts on an odd move, so that each side keeps its column.
  const first = Math.max(ply - REACH - (ply % 2), 0);
  const near = plies.slice(first, ply + REACH);
  const list = find("moves");
  const marks = near.map((_, index) => review?.plies[first + index]?.mark);
  fill(list, [first, near, marks, tiles], () =>
    near.map((it, index) => entry(it, first + index + 1, marks[index], tiles)),
  );
  const item = list.querySelector(`[value="${ply}"]`);
  if (item?.ariaCurrent) return;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (item instanceof HTMLElement) item.ariaCurrent = "step";
  list.scrollTop = item instanceof HTMLElement ? item.offsetTop - list.clientHeight / 2 : 0;
}

/** @type {(ply: Ply, number: number, mark: Mark | null | undefined, tiles: Tiles) => HTMLElement} */
function entry(ply, number, mark, tiles) {
  const attack = attackIn(ply);
  const move = pathOf(ply.move, attack ? "×" : "–");
  const item = make(
    "li",
    `by-${ply.side}`,
    make("span", "quiet", formats.number(number)),
    make("span", "", make("bdi", "", move)),
  );
  if (mark) item.append(signOf(mark));
  if (attack) item.append(tiles.draw(ply.side, attack.attacker), tiles.draw(other(ply.side), attack.defender));
  return Object.assign(item, { value: number, title: storyOf(ply) });
}
