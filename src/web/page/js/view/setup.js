// The panel for arranging an army: the spare pieces, the engine's help, and favourite setups.

import { Refusal } from "../engine.js";
import { favourites } from "../storage.js";
import { confirm, enable, fill, find, make, onClick, typed, write } from "./dom.js";

/** @import { Draft } from "../draft.js" */
/** @import { Hand } from "../hand.js" */
/** @import { Favourite } from "../storage.js" */
/** @import { Table } from "../table.js" */
/** @import { Tiles } from "./tile.js" */

const nameField = typed("favourite-name", HTMLInputElement);

/** @param {() => Table | undefined} current */
export function listenToSetup(current) {
  /** @param {(draft: Draft) => unknown} action */
  function edit(action) {
    const table = current();
    table?.run(() => table.draft && action(table.draft));
  }
  onClick("shuffle", () => edit((draft) => draft.shuffle()));
  onClick("fill", () => edit((draft) => draft.fill()));
  onClick("clear", () => edit((draft) => draft.clear()));
  onClick("ready", () => current()?.submit());
  find("keep").addEventListener("submit", (event) => {
    event.preventDefault();
    edit(keep);
  });
  find("favourites").addEventListener("click", ({ target }) => {
    const { use, forget } = target instanceof HTMLElement ? target.dataset : {};
    if (use) edit((draft) => draft.load(use));
    if (forget) edit((draft) => remove(draft, forget));
  });
}

/** @param {Draft} draft */
async function keep(draft) {
  if (draft.missing > 0) throw new Refusal("place every piece before you keep the setup");
  const [slot, rows] = [favourites(draft.rules, draft.side), await draft.rows()];
  const kept = slot.read();
  const isTaken = (/** @type {string} */ name) => kept.some((favourite) => favourite.name === name);
  let name = nameField.value.trim();
  if (isTaken(name) && !(await confirm(`Replace the setup “${name}”?`, "Replace"))) return;
  for (let number = 1; !name; number++) name = isTaken(`Setup ${number}`) ? "" : `Setup ${number}`;
  if (!slot.write([...kept.filter((favourite) => favourite.name !== name), { name, rows }])) {
    throw new Refusal("this browser does not let the page keep anything");
  }
  nameField.value = "";
}

/** @type {(draft: Draft, name: string) => Promise<void>} */
async function remove(draft, name) {
  const slot = favourites(draft.rules, draft.side);
  if (await confirm(`Delete the setup “${name}”?`, "Delete")) slot.write(slot.read().filter((it) => it.name !== name));
}

/** @type {(draft: Draft, hand: Hand, tiles: Tiles) => void} */
export function drawSetup(draft, hand, tiles) {
  const { army } = draft;
  const spares = find("spares");
  fill(spares, [draft.side, army, tiles], () =>
    army.map(({ rank }) => {
      const spare = make("button", "", tiles.draw(draft.side, rank), make("span", "tally"), make("small", "", rank));
      spare.dataset.spare = rank;
      return spare;
    }),
  );
  for (const spare of spares.querySelectorAll("button")) {
    const rank = spare.dataset.spare ?? "";
    const [count, isHeld] = [draft.spare(rank), hand.held?.rank === rank];
    spare.className = `${count > 0 ? "liftable" : "none"} ${isHeld ? "held" : ""}`;
    Object.assign(spare, { ariaLabel: `${rank}, ${count} to place`, ariaPressed: `${isHeld}` });
    spare.querySelector(".tally")?.replaceChildren(count > 0 ? `${count}` : "");
  }
  write("spares-title", draft.missing > 0 ? `${draft.missing} left to place` : "All placed");
  enable("ready", draft.missing === 0);
  enable("fill", draft.missing > 0);

  const kept = favourites(draft.rules, draft.side).read();
  fill(find("favourites"), kept, () => kept.map(entry));
}

/** @type {(favourite: Favourite) => HTMLElement} */
function entry({ name, rows }) {
  const [use, forget] = [make("button", "", name), make("button", "", "×")];
  use.dataset.use = rows;
  forget.dataset.forget = name;
  forget.ariaLabel = `Delete ${name}`;
  return make("li", "", use, forget);
}
