// The buttons at the top that need no module of their own, and the sign in the browser's tab.

import { preferences } from "../storage.js";
import { find, onClick, typed } from "./dom.js";
import { openLobby } from "./lobby.js";
import { openRules } from "./rules.js";

/** @import { App } from "../app.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

/** @param {App} app */
export function listenToHeader(app) {
  for (const id of ["new-game", "again"]) onClick(id, () => app.attempt(() => openLobby(app)));
  onClick("show-rules", () => app.attempt(() => openRules(app.sitting?.game.rules)));
  onClick("reconnect", () => app.connect());
  onClick("start-afresh", () => location.assign(location.pathname));
  addEventListener("hashchange", () => app.connect());

  const menu = find("menu");
  document.addEventListener("click", ({ target }) => {
    if (target !== find("numbering")) menu.ariaExpanded = `${target === menu && menu.ariaExpanded !== "true"}`;
  });

  const numbering = typed("numbering", HTMLSelectElement);
  numbering.value = `${preferences.read().marshal}`;
  numbering.addEventListener("change", () => {
    preferences.write({ ...preferences.read(), marshal: numbering.value === "10" ? 10 : 1 });
    app.draw();
  });
}

/** @type {(sitting: Sitting, hasOffer: boolean) => void} */
export function drawTab({ plan, legal }, hasOffer) {
  const isTurn = legal.length > 0 && plan.mode !== "friend";
  const call = isTurn ? "Your move" : hasOffer ? "An offer" : "";
  const [title, icon] = call ? [`● ${call} – Stratego`, "art/turn.svg"] : ["Stratego", "art/icon.svg"];
  if (document.title === title) return;
  document.title = title;
  find("icon").setAttribute("href", icon);
}
