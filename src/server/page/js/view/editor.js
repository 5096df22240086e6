// The panel for editing a position.

import { Engine } from "../engine.js";
import { Refusal } from "../errors.js";
import { Game } from "../game.js";
import { SIDES, armyOf } from "../protocol.js";
import { Editor } from "../sitting/editor.js";
import { edit, openPosition } from "../sitting/open.js";
import { Sketch } from "../sketch.js";
import { capital, nameOf } from "../words.js";
import { fill, find, make, onClick, typed, write } from "./dom.js";
import { drawSpares } from "./setup.js";

/** @import { App } from "../app.js" */
/** @import { Figure } from "../game.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Rank, Side } from "../protocol.js" */
/** @import { Tiles } from "./tile.js" */

const turn = typed("editor-turn", HTMLSelectElement);
const facts = { moved: typed("has-moved", HTMLInputElement), revealed: typed("is-face-up", HTMLInputElement) };

/** @param {App} app */
export function listenToEditor(app) {
  /** @type {(action: (sketch: Sketch, hand: Hand) => unknown) => void} */
  const change = (action) => void app.use((it, hand) => it instanceof Editor && action(it.sketch, hand));
  onClick("edit", () => app.attempt(() => begin(app)));
  onClick("editor-done", () => change(async (sketch) => app.sitAt(await openPosition(sketch))));
  onClick("editor-cancel", () => app.use(({ name }) => (name ? app.resume(name) : location.reload())));
  onClick("editor-clear", () => change((sketch) => sketch.figures.clear()));
  onClick("editor-remove", () => change((_, hand) => hand.put({ spare: -1 })));
  for (const side of SIDES) onClick(`conceal-${side}`, () => change((sketch) => sketch.conceal(side)));
  turn.addEventListener("change", () => change((sketch) => (sketch.side = turn.value === "red" ? "red" : "blue")));
  for (const [fact, box] of Object.entries(facts)) {
    box.addEventListener("change", () =>
      change((sketch, hand) => Object.assign(heldBy(sketch, hand) ?? {}, { [fact]: box.checked })),
    );
  }
  find("editor-lost").addEventListener("click", ({ target }) => {
    const { side, rank } = (target instanceof Element && target.closest("button")?.dataset) || {};
    if (rank) change((sketch) => sketch.countLost(side === "red" ? "red" : "blue", /** @type {Rank} */ (rank)));
  });
}

/** @param {App} app It starts from what is on show, so it can show no rank that was not. */
async function begin(app) {
  const { sitting } = app;
  if (sitting instanceof Editor) throw new Refusal("you are in the editor already");
  if (sitting?.awaited) throw new Refusal("show the board first");
  const game = sitting?.game ?? (await Engine.aside(Game.read));
  const ply = sitting?.ply ?? 0;
  const isBare = game.status.state === "waiting";
  const position = isBare ? { figures: new Map(), lost: { red: [], blue: [] } } : game.at(ply, sitting?.view ?? "all");
  app.sitAt(await edit(new Sketch(game.rules, game.moverAfter(ply) ?? "red", position), sitting?.name ?? ""));
}

/** @type {(sketch: Sketch, hand: Hand) => Figure | undefined} */
const heldBy = (sketch, { held }) => sketch.figures.get(held?.square ?? "");

/** @type {(hand: Hand, tiles: Tiles) => void} */
export function drawEditor(hand, tiles) {
  const sketch = hand.sitting instanceof Editor ? hand.sitting.sketch : null;
  for (const id of ["editor", "editor-done", "editor-cancel"]) find(id).hidden = !sketch;
  if (!sketch) return;
  drawSpares(find("palette"), sketch, hand, tiles);
  turn.value = sketch.side;
  const piece = heldBy(sketch, hand);
  write(
    "editor-piece",
    piece ? `${capital(nameOf(piece))} on ${piece.square}` : "Pick a piece on the board to mark it",
  );
  typed("editor-facts", HTMLFieldSetElement).disabled = !piece;
  facts.moved.checked = piece?.moved ?? false;
  facts.revealed.checked = piece?.revealed ?? false;

  const lost = find("editor-lost");
  lost.hidden = sketch.blindSides.length === 0;
  fill(lost, [sketch.blindSides, sketch.kinds, tiles], () =>
    sketch.blindSides.flatMap((side) => losses(sketch, side, tiles)),
  );
  for (const side of sketch.blindSides) {
    write(
      `marked-${side}`,
      `Mark what ${capital(side)} has lost: ${sketch.lost[side].length} of ${sketch.absent(side)}`,
    );
  }
  for (const button of lost.querySelectorAll("button")) {
    const { side, rank } = button.dataset;
    const count = sketch.lost[side === "red" ? "red" : "blue"].filter((it) => it === rank).length;
    Object.assign(button, { className: count > 0 ? "" : "none", ariaLabel: `${side} ${rank}: ${count} lost` });
    button.querySelector(".tally")?.replaceChildren(`${count}`);
  }
}

/** @type {(sketch: Sketch, side: Side, tiles: Tiles) => HTMLElement[]} */
function losses(sketch, side, tiles) {
  const buttons = armyOf(sketch.rules, side).map(({ rank }) => {
    const button = make("button", "", tiles.draw(side, rank), make("span", "tally"));
    Object.assign(button.dataset, { side, rank });
    return button;
  });
  return [Object.assign(make("h3", ""), { id: `marked-${side}` }), make("div", "troops", ...buttons)];
}
