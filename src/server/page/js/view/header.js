// The buttons at the top that need no module of their own, and the sign in the browser's tab.

import { FILES, startAfresh } from "../address.js";
import { t } from "../messages.js";
import { Remote } from "../sitting/remote.js";
import { preferences } from "../storage.js";
import { find, onClick, typed } from "./dom.js";
import { openLobby } from "./lobby.js";
import { openRules } from "./rules.js";

/** @import { App } from "../app.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

/** @param {string} path */
const showIcon = (path) => find("icon").setAttribute("href", new URL(path, FILES).href);

/** @param {App} app */
export function listenToHeader(app) {
  for (const id of ["new-game", "again"]) onClick(id, () => app.attempt(() => openLobby(app)));
  for (const id of ["show-rules", "menu-rules"])
    onClick(id, () => app.attempt(() => openRules(app.sitting?.game.rules)));
  onClick("reconnect", () => app.reconnect());
  onClick("start-afresh", startAfresh);
  addEventListener("hashchange", () => app.connect());
  showIcon("art/icon.svg");

  const menu = find("menu");
  document.addEventListener("click", ({ target }) => {
    const isSetting = target instanceof Element && target.closest("#more :is(select, label)");
    if (!isSetting) menu.ariaExpanded = `${target === menu && menu.ariaExpanded !== "true"}`;
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (menu.ariaExpanded = "false"));

  const numbering = typed("numbering", HTMLSelectElement);
  numbering.value = `${preferences.read().marshal}`;
  numbering.addEventListener("change", () => {
    preferences.change({ marshal: numbering.value === "10" ? 10 : 1 });
    app.draw();
  });
  const sound = typed("sound", HTMLInputElement);
  sound.checked = !preferences.read().isMuted;
  sound.addEventListener("change", () => preferences.change({ isMuted: !sound.checked }));
}

/** @param {Sitting} sitting */
export function drawTab(sitting) {
  const isTurn = sitting.legal.length > 0 && sitting.plan.mode !== "friend";
  const hasOffer = sitting instanceof Remote && sitting.asked.length > 0;
  const title = t(isTurn ? "tab.turn" : hasOffer ? "tab.offer" : "app.name");
  if (document.title === title) return;
  document.title = title;
  showIcon(isTurn || hasOffer ? "art/turn.svg" : "art/icon.svg");
}
