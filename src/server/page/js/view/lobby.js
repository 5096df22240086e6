// The dialog that starts a game, or plays on from a position. Its rulesets, armies and levels are the engine's.

import { Engine } from "../engine.js";
import { Game } from "../game.js";
import { SIDES, indexes } from "../protocol.js";
import { sidesMissingFrom } from "../record.js";
import { summaryOf, whoDefuses } from "../rulebook.js";
import { playOn, start } from "../sitting/open.js";
import { preferences } from "../storage.js";
import { capital, sentence } from "../words.js";
import { find, make, onClick, typed, write } from "./dom.js";
import { gameButton, keptGames } from "./games.js";
import { RuleControls } from "./rule-controls.js";
import { openRules } from "./rules.js";
import { Tiles, armiesOf } from "./tile.js";

/** @import { App } from "../app.js" */
/** @import { Rules } from "../protocol.js" */
/** @import { Plan } from "../sitting/note.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @typedef {{ sitting: Sitting, ply: number }} Origin A position to play on from. */

/** The ruleset that has every rank and the usual lakes, which the controls choose from. */
const FULL_RULESET = "classic";

const dialog = typed("lobby", HTMLDialogElement);
const form = typed("lobby-form", HTMLFormElement);
const rulesets = typed("ruleset", HTMLSelectElement);

/** @type {Origin | undefined} */
let origin;
/** @type {Rules | undefined} The last choice that the engine took. */
let previewed;
/** @type {RuleControls} */
let controls;

/** @type {(name: string) => { value: string }} */
const field = (name) => /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(name));

const chosenRules = () => `${rulesets.value} ${field("keys").value}`.trim();

/** @param {unknown} error */
export const complainInLobby = (error) => write("lobby-error", error instanceof Error ? sentence(error.message) : "");

export const isLobbyOpen = () => dialog.open;

/** @param {App} app */
export function listenToLobby(app) {
  let isStarting = false;
  controls = new RuleControls(() => preview(app));
  onClick("lobby-cancel", () => dialog.close());
  onClick("lobby-rules", () => openRules(previewed).catch(complainInLobby));
  onClick("reset-rules", () => {
    field("keys").value = "";
    preview(app);
  });
  rulesets.addEventListener("change", () => preview(app));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isStarting) return;
    isStarting = true;
    await begin().then((sitting) => app.sitAt(sitting), complainInLobby);
    isStarting = false;
  });
}

/** @type {(app: App, from?: Origin) => Promise<void>} */
export async function openLobby(app, from) {
  if (rulesets.length === 0) await furnish();
  origin = from;
  dialog.classList.toggle("playing-on", Boolean(from));
  write("lobby-title", from ? `Play on from ${from.ply > 0 ? `move ${from.ply}` : "the start"}` : "New game");
  const mayLink = document.body.dataset.access === "token";
  find("by-link").hidden = !mayLink;
  if (!mayLink && field("mode").value === "link") field("mode").value = "computer";
  if (from) field("side").value = from.sitting.game.moverAfter(from.ply) ?? "red";
  find("lobby-guess").hidden = !from || sidesMissingFrom(await recordOf(from.sitting)).length === 0;

  const games = app.sitting ? [] : keptGames();
  const latest = games.find(([, { status, plan }]) => status.state !== "result" && plan.mode !== "review");
  find("carry-on").replaceChildren(...(latest ? [make("h3", "", "Carry on"), gameButton(app, ...latest)] : []));
  find("lobby-games").hidden = games.length === 0;
  await preview(app);
  dialog.showModal();
}

/** @type {(sitting: Sitting) => Promise<string[]>} */
function recordOf(sitting) {
  sitting.checkFree();
  return sitting.record();
}

async function begin() {
  const [mode, chosen, level] = ["mode", "side", "level"].map((name) => field(name).value);
  const side = chosen === "random" ? SIDES[Math.floor(Math.random() * SIDES.length)] : chosen;
  const plan = /** @type {Plan} */ ({ mode, side, level: Number(level) });
  if (origin) return playOn(await recordOf(origin.sitting), origin.ply, plan);
  preferences.write({ ...preferences.read(), plan, ruleset: rulesets.value });
  return start(plan, chosenRules(), field("clock").value);
}

async function furnish() {
  const hello = await Engine.aside((engine) => engine.ask("hello"));
  const option = hello.options.find(({ name }) => name === "Level");
  const { min, max } = option?.type === "spin" ? option : { min: 1, max: 1 };
  const levels = indexes(max - min + 1).map((index) => `${min + index}`);
  const choice = (/** @type {string} */ value) =>
    Object.assign(make("input", ""), { type: "radio", name: "level", value });
  rulesets.replaceChildren(...hello.rulesets.map((name) => new Option(capital(name), name)));
  find("levels").replaceChildren(...levels.map((level) => make("label", "", choice(level), level)));

  const { plan, ruleset = "" } = preferences.read();
  if (hello.rulesets.includes(ruleset)) rulesets.value = ruleset;
  field("level").value = levels[Math.floor((levels.length - 1) / 2)];
  for (const [name, value] of Object.entries(plan ?? {})) field(name).value = `${value}`;
}

/** @param {App} app Shows the chosen rules in the dialog, and on the board if it has no game. */
async function preview(app) {
  const words = chosenRules();
  try {
    await Engine.aside(async (engine) => {
      const rulesOf = (/** @type {string} */ it) => engine.ask("newgame", it).then(() => engine.ask("rules"));
      const base = await rulesOf(rulesets.value);
      const defuser = /defuser=(miner|spy)\b/.exec(words)?.[1] ?? base.rules.defuser;
      const full = await rulesOf(`${FULL_RULESET} defuser=${defuser}`);
      if (words === chosenRules()) controls.draw(base, full);
      const rules = await rulesOf(words);
      const [{ battles }, parade] = await Promise.all([engine.ask("battles"), Game.parade(engine, rules)]);
      if (words !== chosenRules()) return;
      const tiles = new Tiles((previewed = rules));
      find("armies").replaceChildren(...armiesOf(rules, tiles));
      for (const side of SIDES) find(`side-${side}`).replaceChildren(tiles.draw(side, null));
      write("summary", `${summaryOf(rules)}. ${whoDefuses(battles, (rank) => tiles.name(rank)) || ""}`);
      if (!app.sitting) app.screen.drawParade(parade);
      complainInLobby(null);
    });
  } catch (error) {
    if (words === chosenRules()) complainInLobby(error);
  }
}
