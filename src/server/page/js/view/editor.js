// The panel for editing a position.

import { startAfresh } from "../address.js";
import { Refusal } from "../errors.js";
import { t } from "../messages.js";
import { SIDES, armyOf, other, ruleWords } from "../protocol.js";
import { notes, shelve } from "../shelf.js";
import { Editor } from "../sitting/editor.js";
import { edit, openPosition } from "../sitting/open.js";
import { Sketch } from "../sketch.js";
import { nameOf, rulesetOf, whereIs } from "../words.js";
import { confirm, fill, find, make, onClick, typed, write } from "./dom.js";
import { openLobby } from "./lobby.js";
import { drawSpares } from "./setup.js";

/** @import { App } from "../app.js" */
/** @import { Figure } from "../game.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Rank, Side } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

const turn = typed("editor-turn", HTMLSelectElement);
const facts = { moved: typed("has-moved", HTMLInputElement), revealed: typed("is-face-up", HTMLInputElement) };

/** @param {App} app */
export function listenToEditor(app) {
  /** @type {(id: string, action: (editor: Editor) => unknown) => void} */
  const on = (id, action) => onClick(id, () => app.use((it) => it instanceof Editor && action(it)));
  /** @type {(action: (sketch: Sketch, hand: Hand) => unknown) => void} */
  function change(action) {
    app.use((it, hand) => {
      if (!(it instanceof Editor)) return;
      action(it.sketch, hand);
      it.sketch.isHandMade = true;
    });
  }
  onClick("edit", () => app.attempt(() => begin(app)));
  on("editor-done", async (it) => replace(app, it, await openPosition(it)));
  on("editor-cancel", (it) => cancel(app, it));
  on("editor-rules", (it) =>
    openLobby(app, { ruleset: it.game.rules.ruleset, take: (rules) => changeRules(app, it, rules) }),
  );
  on("editor-clear", async ({ sketch }) => (await mayLose(sketch)) && sketch.clear());
  onClick("editor-remove", () => change((_, hand) => hand.put({ spare: -1 })));
  onClick("turn-up", () => change((sketch) => sketch.unseen.forEach((piece) => (piece.revealed = true))));
  for (const side of SIDES) onClick(`conceal-${side}`, () => change((sketch) => sketch.conceal(side)));
  turn.addEventListener("change", () => change((sketch) => (sketch.side = turn.value === "red" ? "red" : "blue")));
  for (const [fact, box] of Object.entries(facts)) {
    box.addEventListener("change", () =>
      change((sketch, hand) => Object.assign(heldBy(sketch, hand) ?? {}, { [fact]: box.checked })),
    );
  }
  find("editor-lost").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement)
      change((sketch) => sketch.setAllLost(kindOf(target).side, target.value === "all"));
  });
  find("editor-lost").addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const [{ side, rank }, count] = [kindOf(target), Math.trunc(target.valueAsNumber) || 0];
    change((sketch) => sketch.setLost(side, rank, count));
  });
}

/** @type {(control: HTMLElement) => { side: Side, rank: Rank }} */
const kindOf = ({ dataset }) => /** @type {{ side: Side, rank: Rank }} */ (dataset);

/** @type {(sketch: Sketch) => Promise<boolean>} */
const mayLose = async ({ isHandMade }) => !isHandMade || confirm(t("editor.discard"), t("editor.discard-yes"));

/** @param {App} app It starts from what is on show, so it can show no rank that was not. */
async function begin(app) {
  const { sitting } = app;
  if (!sitting) return app.sitAt(await edit("", null));
  if (sitting instanceof Editor) throw new Refusal(t("editor.already"));
  if (sitting.awaited) throw new Refusal(t("cover.first"));
  const { game, ply } = sitting.shown;
  const sketch = new Sketch(game.rules, game.moverAfter(ply) ?? "red", game.at(ply, sitting.view));
  app.sitAt(await edit(ruleWords(game.rules), game.status.state === "waiting" ? null : sketch.placement, sitting.name));
}

/** @type {(app: App, editor: Editor, next: Sitting) => Promise<void>} */
function replace(app, editor, next) {
  app.sitAt(next);
  return shelve(editor.name, null);
}

/** @type {(app: App, editor: Editor, rules: string) => Promise<void>} */
async function changeRules(app, editor, rules) {
  const next = await edit(rules, editor.sketch.placement, editor.note.from);
  const lost = editor.sketch.figures.size - (next.draft?.figures.size ?? 0);
  if (lost === 0 || (await confirm(t("editor.misfits", { count: lost }), t("editor.use-rules"))))
    await replace(app, editor, next);
  else next.end();
}

/** @type {(app: App, editor: Editor) => Promise<void>} */
async function cancel(app, editor) {
  if (!(await mayLose(editor.sketch))) return;
  const { from = "" } = editor.note;
  if (notes.has(from)) await app.resume(from);
  else editor.end();
  await shelve(editor.name, null);
  if (app.sitting === editor) startAfresh();
}

/** @type {(sketch: Sketch, hand: Hand) => Figure | undefined} */
const heldBy = (sketch, { held }) => sketch.figures.get(held?.square ?? "");

/** @type {(hand: Hand, tiles: Tiles) => void} */
export function drawEditor(hand, tiles) {
  const sketch = hand.sitting instanceof Editor ? hand.sitting.sketch : null;
  for (const id of ["editor", "editor-done", "editor-cancel"]) find(id).hidden = !sketch;
  if (!sketch) return;
  drawSpares(find("palette"), sketch, hand, tiles);
  write("editor-rules", t("editor.rules", { ruleset: rulesetOf(sketch.rules.ruleset) }));
  turn.value = sketch.side;
  const piece = heldBy(sketch, hand);
  write("editor-piece", piece ? whereIs(piece) : t("editor.pick"));
  typed("editor-facts", HTMLFieldSetElement).disabled = !piece;
  facts.moved.checked = piece?.moved ?? false;
  facts.revealed.checked = piece?.revealed ?? false;
  find("unseen").hidden = sketch.unseen.length === 0;
  write(
    "unseen-text",
    t("editor.unseen", { side: sketch.side, enemy: other(sketch.side), count: sketch.unseen.length }),
  );
  drawLost(sketch, tiles);
}

/** @type {(sketch: Sketch, tiles: Tiles) => void} */
function drawLost(sketch, tiles) {
  const [card, { blindSides }] = [find("editor-lost"), sketch];
  card.hidden = blindSides.length === 0;
  fill(card, [blindSides, sketch.kinds, tiles], () => blindSides.flatMap((side) => losses(sketch, side, tiles)));
  for (const side of blindSides) {
    write(
      `marked-${side}`,
      t("editor.marked", { side, marked: sketch.lost[side].length, absent: sketch.absent(side) }),
    );
  }
  for (const field of card.querySelectorAll("input")) {
    const kind = kindOf(field);
    const count = `${sketch.lostOf(kind.side, kind.rank)}`;
    field.max = `${sketch.spare(kind)}`;
    // What is being typed is left alone.
    if (field.defaultValue !== count || field !== document.activeElement) field.value = field.defaultValue = count;
  }
}

/** @type {(sketch: Sketch, side: Side, tiles: Tiles) => HTMLElement[]} */
function losses(sketch, side, tiles) {
  const fields = armyOf(sketch.rules, side).flatMap(({ rank }) => {
    const ariaLabel = t("editor.lost", { piece: nameOf({ side, rank }) });
    const field = Object.assign(make("input", ""), { type: "number", min: 0, ariaLabel });
    Object.assign(field.dataset, { side, rank });
    return rank === "flag" ? [] : [make("label", "", tiles.draw(side, rank), field)];
  });
  const buttons = Object.entries({ all: t("editor.all-lost"), none: t("editor.none-lost") }).map(([value, text]) => {
    const button = Object.assign(make("button", "", text), { value });
    button.dataset.side = side;
    return button;
  });
  return [
    Object.assign(make("h3", ""), { id: `marked-${side}` }),
    make("div", "counts", ...fields),
    make("div", "buttons", ...buttons),
  ];
}
