// What a guest sees before taking the seat: who invites, and on what terms.

import { Engine } from "../engine.js";
import { Game } from "../game.js";
import { formats, t } from "../messages.js";
import { other, ruleWords } from "../protocol.js";
import { summaryOf } from "../rulebook.js";
import { readTerms, takeLink } from "../sitting/open.js";
import { preferences } from "../storage.js";
import { clockOf, rulesetOf } from "../words.js";
import { find, onClick, typed, write } from "./dom.js";
import { openRules } from "./rules.js";
import { Tiles, armiesOf } from "./tile.js";

/** @import { App } from "../app.js" */
/** @import { Terms } from "../shelf.js" */

const dialog = typed("welcome", HTMLDialogElement);
const nameField = typed("guest-name", HTMLInputElement);

/** @type {Terms | undefined} */
let shown;

/** @type {(terms: Terms | undefined) => string} What the host can still change while the seat is free. */
const gistOf = (terms) => JSON.stringify([terms?.clock.control, terms?.table.patience, terms?.setposition]);

/** @param {unknown} error */
const complain = (error) => write("welcome-error", error instanceof Error ? error.message : "");

/** @param {App} app */
export function listenToWelcome(app) {
  let isJoining = false;
  onClick("welcome-rules", () => openRules(shown?.rules).catch(complain));
  // There is nothing behind it to go back to.
  dialog.addEventListener("close", () => app.sitting || dialog.showModal());
  find("welcome-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isJoining) return;
    isJoining = true;
    await takeSeat(app).catch(complain);
    isJoining = false;
  });
}

/** @param {App} app */
async function takeSeat(app) {
  preferences.change({ name: nameField.value.trim() });
  const terms = await readTerms();
  if (gistOf(terms) === gistOf(shown)) return app.sitAt(await takeLink());
  show(terms);
  write("welcome-error", t("welcome.changed"));
}

/** @param {App} app */
export async function openWelcome(app) {
  const terms = await readTerms();
  const parade = await Engine.aside(async (engine) => {
    await engine.ask("newgame", ruleWords(terms.rules));
    return Game.parade(engine, terms.rules);
  });
  app.screen.drawParade(parade);
  show(terms);
  nameField.value = preferences.read().name ?? "";
  dialog.showModal();
}

/** @param {Terms} terms */
function show(terms) {
  const { table, rules, clock, setposition } = (shown = terms);
  const side = table.seat === "red" ? "red" : "blue";
  const [host, tiles] = [table[other(side)].name, new Tiles(rules)];
  find("welcome-art").replaceChildren(tiles.draw(side, null));
  write("welcome-title", host ? t("welcome.title", { host }) : t("welcome.nameless"));
  write("welcome-side", formats.side(side));
  write("welcome-ruleset", `${rulesetOf(rules.ruleset)}${t("list.dot")}${summaryOf(rules)}`);
  write("welcome-clock", clockOf(clock.control));
  write("welcome-patience", t(clock.control ? "terms.patience-clock" : "terms.patience", { time: table.patience }));
  find("welcome-armies").replaceChildren(...armiesOf(rules, tiles));
  find("welcome-position").hidden = !setposition;
}
