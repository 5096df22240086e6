// The dialog that starts a game. Its rulesets, armies and levels are the engine's.

import { Engine } from "../engine.js";
import { SIDES } from "../protocol.js";
import { preferences } from "../storage.js";
import { capital, sentence, summaryOf } from "../words.js";
import { find, make, onClick, typed, write } from "./dom.js";
import { Tiles } from "./tile.js";

/** @import { Side, Troop } from "../protocol.js" */
/** @import { Plan } from "../table.js" */

const dialog = typed("lobby", HTMLDialogElement);
const form = typed("lobby-form", HTMLFormElement);
const rulesets = typed("ruleset", HTMLSelectElement);

/** @type {(name: string) => { value: string }} */
const field = (name) => /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(name));

const chosenRules = () => `${rulesets.value} ${field("keys").value}`.trim();

/** @param {unknown} error */
export const complainInLobby = (error) => write("lobby-error", error instanceof Error ? sentence(error.message) : "");

/** @param {(plan: Plan, rules: string) => Promise<void>} start */
export function listenToLobby(start) {
  let isStarting = false;
  onClick("lobby-cancel", () => dialog.close());
  for (const id of ["ruleset", "keys"]) find(id).addEventListener("change", preview);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isStarting) return;
    isStarting = true;
    const [mode, side, level] = ["mode", "side", "level"].map((name) => field(name).value);
    const plan = /** @type {Plan} */ ({ mode, side, level: Number(level) });
    preferences.write({ ...preferences.read(), plan, ruleset: rulesets.value });
    await start(plan, chosenRules()).catch(complainInLobby);
    isStarting = false;
  });
}

/** @param {boolean} endsGame Whether a game is being played. */
export async function openLobby(endsGame) {
  if (rulesets.length === 0) await furnish();
  find("lobby-warning").hidden = !endsGame;
  await preview();
  dialog.showModal();
}

export const closeLobby = () => dialog.close();

export const isLobbyOpen = () => dialog.open;

async function furnish() {
  const hello = await Engine.aside((engine) => engine.ask("hello"));
  const { min = 1, max = 1 } = hello.options.find(({ name }) => name === "Level") ?? {};
  const levels = Array.from({ length: max - min + 1 }, (_, index) => `${min + index}`);
  const choice = (/** @type {string} */ value) =>
    Object.assign(make("input", ""), { type: "radio", name: "level", value });
  rulesets.replaceChildren(...hello.rulesets.map((name) => new Option(capital(name), name)));
  find("levels").replaceChildren(...levels.map((level) => make("label", "", choice(level), level)));

  const { plan, ruleset = "" } = preferences.read();
  if (hello.rulesets.includes(ruleset)) rulesets.value = ruleset;
  field("level").value = levels[Math.floor((levels.length - 1) / 2)];
  for (const [name, value] of Object.entries(plan ?? {})) field(name).value = `${value}`;
}

async function preview() {
  const words = chosenRules();
  try {
    const rules = await Engine.aside((engine) => engine.ask("newgame", words).then(() => engine.ask("rules")));
    if (words !== chosenRules()) return;
    const tiles = new Tiles(rules);
    find("army").replaceChildren(...troops(rules.army, "red", tiles));
    find("blue-army").replaceChildren(...troops(rules.bluearmy ?? [], "blue", tiles));
    find("blue-army").hidden = !rules.bluearmy;
    find("army").ariaLabel = rules.bluearmy ? "Red's army" : "The army";
    for (const side of SIDES) find(`side-${side}`).replaceChildren(tiles.draw(side, null));
    write("summary", summaryOf(rules));
    complainInLobby(null);
  } catch (error) {
    if (words === chosenRules()) complainInLobby(error);
  }
}

/** @type {(army: Troop[], side: Side, tiles: Tiles) => HTMLElement[]} */
function troops(army, side, tiles) {
  return army.map(({ rank, count }) => {
    const item = make("li", "", tiles.draw(side, rank), make("span", "tally", `${count}`));
    item.append(make("span", "spoken", ` ${rank}`));
    return Object.assign(item, { title: rank });
  });
}
