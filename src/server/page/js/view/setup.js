// The panel for arranging an army: the spare pieces, the engine's help, and favourite setups.

import { Refusal } from "../errors.js";
import { favouritesFor, fitOf } from "../favourites.js";
import { formats, t } from "../messages.js";
import { newName, shelve } from "../shelf.js";
import { nameOf } from "../words.js";
import { confirm, enable, fill, find, make, onClick, typed, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Draft, Kind } from "../draft.js" */
/** @import { Favourite } from "../favourites.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

const nameField = typed("favourite-name", HTMLInputElement);

/** @param {App} app */
export function listenToSetup(app) {
  /** @param {(draft: Draft, sitting: Sitting) => unknown} action */
  function edit(action) {
    app.use((sitting) => {
      const { draft } = sitting;
      // By the time that its turn comes, the draft on the screen may be the other friend's.
      sitting.act(() => draft && draft === sitting.draft && action(draft, sitting));
    });
  }
  /** @param {(draft: Draft) => unknown} action The question is asked first, since news of a table must not wait for it. */
  async function replace(action) {
    const isAtStake = app.sitting?.draft?.isHandMade;
    if (!isAtStake || (await confirm(t("setup.replace"), t("setup.replace-yes"), t("setup.replace-detail"))))
      edit(action);
  }
  onClick("shuffle", () => replace((draft) => draft.shuffle()));
  onClick("fill", () => edit((draft) => draft.fill()));
  onClick("clear", () => replace((draft) => draft.clear()));
  onClick("ready", () => edit(handIn));
  find("keep").addEventListener("submit", (event) => {
    event.preventDefault();
    edit(keep);
  });
  find("favourites").addEventListener("click", ({ target }) => {
    const { use, forget, name } = target instanceof HTMLElement ? target.dataset : {};
    if (use) replace((draft) => draft.load(use));
    if (forget)
      edit(async () => (await confirm(t("delete.question", { name }), t("delete.yes"))) && shelve(forget, null));
  });
}

/**
 * Friends at one screen each see only what was kept for their own side, or one could look through the other's setups.
 * @type {(draft: Draft, sitting: Sitting) => [string, Favourite][]}
 */
function offered(draft, { plan }) {
  const fitting = favouritesFor(fitOf(draft.rules, draft.side));
  return fitting.filter(([, { side }]) => plan.mode !== "friend" || side === draft.side);
}

/** @type {(draft: Draft, sitting: Sitting) => Promise<void>} */
async function handIn(draft, sitting) {
  const detail = t("setup.walled-in-detail");
  if (!(await draft.isWalledIn()) || (await confirm(t("setup.walled-in"), t("setup.anyway"), detail))) sitting.submit();
}

/** @type {(draft: Draft, sitting: Sitting) => Promise<void>} */
async function keep(draft, sitting) {
  if (draft.missing > 0) throw new Refusal(t("setup.place-all"));
  const [kept, rows] = [offered(draft, sitting), await draft.rows()];
  const itemNamed = (/** @type {string} */ name) => kept.find(([, favourite]) => favourite.name === name)?.[0];
  let name = nameField.value.trim();
  const twin = kept.find(([, favourite]) => favourite.rows === rows);
  if (twin && !name) throw new Refusal(t("setup.twin", { name: twin[1].name }));
  const replaced = itemNamed(name);
  if (replaced && !(await confirm(t("setup.overwrite", { name }), t("setup.replace-yes")))) return;
  for (let number = 1; !name; number++)
    name = itemNamed(t("setup.numbered", { number })) ? "" : t("setup.numbered", { number });
  const { rules, side } = draft;
  await shelve(replaced ?? newName(), { kind: "setup", fits: fitOf(rules, side), name, rows, side });
  draft.isHandMade = false;
  nameField.value = "";
}

/** @type {(hand: Hand, tiles: Tiles) => void} */
export function drawSetup(hand, tiles) {
  const { sitting } = hand;
  const draft = sitting.draft?.side === sitting.view ? sitting.draft : null;
  find("setup").hidden = !draft;
  if (!draft) {
    nameField.value = "";
    fill(find("favourites"), [], () => []);
    return;
  }
  drawSpares(find("spares"), draft, hand, tiles);
  write("spares-title", draft.missing > 0 ? t("setup.left", { number: draft.missing }) : t("setup.all-placed"));
  enable("ready", draft.missing === 0, t("setup.place-all"));
  enable("fill", draft.missing > 0, t("setup.nothing-to-fill"));
  const kept = offered(draft, sitting);
  fill(find("favourites"), kept, () => kept.map(entry));
}

/** @type {(tray: HTMLElement, draft: Draft, hand: Hand, tiles: Tiles) => void} */
export function drawSpares(tray, draft, hand, tiles) {
  const { kinds } = draft;
  /** @type {(kind: Kind, index: number) => HTMLElement} */
  function button({ side, rank }, index) {
    const spare = make(
      "button",
      "",
      tiles.draw(side, rank),
      make("span", "tally"),
      make("small", "", rank ? formats.rank(rank) : ""),
    );
    Object.assign(spare.dataset, { spare: index, kind: `${side} ${rank ?? "unknown"}` });
    return spare;
  }
  fill(tray, [kinds, tiles], () => kinds.map(button));
  for (const [index, spare] of tray.querySelectorAll("button").entries()) {
    const [count, isHeld] = [draft.spare(kinds[index]), hand.held?.spare === index];
    spare.className = `${count > 0 ? "liftable" : "none"} ${isHeld ? "held" : ""}`;
    Object.assign(spare, {
      ariaLabel: t("setup.spare", { piece: nameOf(kinds[index]), number: count }),
      ariaPressed: `${isHeld}`,
    });
    const tally = spare.querySelector(".tally");
    if (tally) fill(tally, count, () => [count > 0 ? formats.number(count) : ""]);
  }
}

/** @type {(item: [string, Favourite]) => HTMLElement} */
function entry([item, { name, rows }]) {
  const [use, forget] = [Object.assign(make("button", "", name), { dir: "auto" }), make("button", "", "×")];
  use.dataset.use = rows;
  Object.assign(forget.dataset, { forget: item, name });
  forget.ariaLabel = t("delete.label", { name });
  return make("li", "", use, forget);
}
