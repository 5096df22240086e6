// The dialog that starts a game, plays on from a position, or gives the editor its rules. The choices are the engine's.

import { Engine } from "../engine.js";
import { Game } from "../game.js";
import { formats, hasMessage, t } from "../messages.js";
import { SIDES, indexes } from "../protocol.js";
import { sidesMissingFrom } from "../record.js";
import { summaryOf, whoDefuses } from "../rulebook.js";
import { site } from "../shelf.js";
import { refresh } from "../sitting/archive.js";
import { playOn, start } from "../sitting/open.js";
import { preferences } from "../storage.js";
import { clockOf, rulesetOf } from "../words.js";
import { confirm, find, make, onClick, typed, write } from "./dom.js";
import { gameButton, keptGames } from "./games.js";
import { RuleControls } from "./rule-controls.js";
import { openRules } from "./rules.js";
import { Tiles, armiesOf } from "./tile.js";

/** @import { App } from "../app.js" */
/** @import { Rules, Side, Tag } from "../protocol.js" */
/** @import { Plan } from "../sitting/note.js" */
/** @typedef {{ record: string[], ply: number, isSecret: boolean, side: Side, tags: Tag[] }} Origin A position to play on from. */
/** @typedef {{ origin?: Origin, ruleset?: string, take?: (rules: string) => Promise<void> }} Purpose `take` wants rules alone. */

/** The ruleset that has every rank and the usual lakes, which the controls choose from. */
const FULL_RULESET = "classic";
const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];
/** Minutes each, and seconds a move. */
const CLOCKS = [
  [5, 3],
  [10, 5],
  [15, 10],
  [30, 15],
  [60, 30],
];
const PATIENCES = [10 * MINUTE, DAY, 3 * DAY, 7 * DAY];
const USUAL_PACE = `patience=${3 * DAY}`;

const dialog = typed("lobby", HTMLDialogElement);
const form = typed("lobby-form", HTMLFormElement);

/** @type {Purpose} */
let purpose = {};
/** @type {Rules | undefined} The last choice that the engine took. */
let previewed;
/** @type {RuleControls} */
let controls;

/** @type {(name: string) => { value: string }} */
const field = (name) => /** @type {HTMLInputElement | RadioNodeList} */ (form.elements.namedItem(name));

const chosenRules = () => `${field("ruleset").value} ${field("keys").value}`.trim();

/** @param {unknown} error */
export const complainInLobby = (error) => write("lobby-error", error instanceof Error ? error.message : "");

export const isLobbyOpen = () => dialog.open;

/** @param {App} app */
export function listenToLobby(app) {
  let isStarting = false;
  function rulesChanged() {
    keepRules();
    preview(app);
  }
  controls = new RuleControls(rulesChanged);
  onClick("lobby-cancel", () => dialog.close());
  onClick("lobby-rules", () => openRules(previewed).catch(complainInLobby));
  onClick("reset-rules", () => {
    field("keys").value = "";
    rulesChanged();
  });
  find("rulesets").addEventListener("change", () => {
    recallChanges();
    rulesChanged();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isStarting) return;
    isStarting = true;
    await (purpose.take ? purpose.take(chosenRules()) : begin(app)).catch(complainInLobby);
    isStarting = false;
  });
}

/** Each ruleset has its own changes, since a handicap or a board that suits one makes nonsense of another. */
function keepRules() {
  const ruleset = field("ruleset").value;
  preferences.change({ ruleset, changes: { ...preferences.read().changes, [ruleset]: field("keys").value } });
}

function recallChanges() {
  field("keys").value = preferences.read().changes?.[field("ruleset").value] ?? "";
}

/** @type {(app: App, purpose?: Purpose) => Promise<void>} */
export async function openLobby(app, given = {}) {
  if (!find("rulesets").hasChildNodes()) await furnish();
  const { origin, take } = (purpose = given);
  dialog.classList.toggle("playing-on", Boolean(origin));
  dialog.classList.toggle("rules-only", Boolean(take));
  write("lobby-title", titleOf(purpose));
  write("start", t(take ? "editor.use-rules" : "lobby.start"));
  find("by-link").hidden = site.access !== "token";
  find("lobby-guess").hidden = !origin || sidesMissingFrom(origin.record).length === 0;
  recallChoices();
  await Promise.all([offerLatestGame(app), preview(app)]);
  dialog.showModal();
}

/** @param {Purpose} purpose */
function titleOf({ origin, take }) {
  if (!origin) return t(take ? "lobby.rules" : "header.new-game");
  return origin.ply > 0 ? t("lobby.play-on", { ply: origin.ply }) : t("lobby.play-on-start");
}

function recallChoices() {
  const { plan, ruleset, name = "" } = preferences.read();
  const { origin } = purpose;
  for (const [key, value] of Object.entries({ ...plan, name })) if (field(key)) field(key).value = `${value}`;
  field("pace").value ||= USUAL_PACE;
  field("ruleset").value = purpose.ruleset ?? ruleset ?? "";
  recallChanges();
  if (site.access !== "token" && field("mode").value === "link") field("mode").value = "computer";
  if (origin) field("side").value = origin.side;
  // A file that has both armies and names no players is what friends at one screen download.
  const isOfFriends = origin?.isSecret && origin.tags.length === 0 && sidesMissingFrom(origin.record).length === 0;
  if (isOfFriends) field("mode").value = "friend";
}

/** @param {App} app */
async function offerLatestGame(app) {
  const games = () => (app.sitting ? [] : keptGames());
  const latest = () => games().find(({ note }) => note.status.state !== "result" && note.plan.mode !== "review");
  const stale = latest();
  // A table that cannot be read is shown as it was.
  if (stale) await refresh(stale).catch(() => {});
  const item = latest();
  find("carry-on").replaceChildren(...(item ? [make("h3", "", t("lobby.carry-on")), gameButton(app, item)] : []));
  find("lobby-games").hidden = games().length === 0;
}

/** @param {App} app */
async function begin(app) {
  const choices = Object.fromEntries(["mode", "side", "level", "pace"].map((name) => [name, field(name).value]));
  const side = choices.side === "random" ? SIDES[Math.floor(Math.random() * SIDES.length)] : choices.side;
  const plan = /** @type {Plan} */ ({ mode: choices.mode, side, level: Number(choices.level) });
  const pace = Object.fromEntries(new URLSearchParams(choices.pace));
  const { origin } = purpose;
  preferences.change({ name: field("name").value.trim() });
  if (!origin) {
    preferences.change({ plan: choices });
    keepRules();
    return app.sitAt(await start(plan, chosenRules(), pace));
  }
  // The other ways to play begin under the cover.
  const showsRanks = origin.isSecret && (plan.mode === "link" || plan.mode === "watch");
  if (showsRanks && !(await confirm(t("lobby.shows-ranks"), t("lobby.start"), t("study.secret-detail")))) return;
  app.sitAt(await playOn(origin, plan, pace));
}

/** @type {(name: string, value: string, ...content: (Node | string)[]) => HTMLElement} */
const choice = (name, value, ...content) =>
  make("label", "", Object.assign(make("input", ""), { type: "radio", name, value }), ...content);

async function furnish() {
  const hello = await Engine.aside((engine) => engine.ask("hello"));
  const option = hello.options.find(({ name }) => name === "Level");
  const { min, max } = option?.type === "spin" ? option : { min: 1, max: 1 };
  const levels = indexes(max - min + 1).map((index) => min + index);
  find("levels").replaceChildren(...levels.map((level) => choice("level", `${level}`, formats.number(level))));
  field("level").value = `${levels[Math.floor((levels.length - 1) / 2)]}`;

  const rulesets = hello.rulesets.map((name) => {
    const line = hasMessage(`gist.${name}`) ? t(`gist.${name}`) : "";
    return choice("ruleset", name, make("span", "", rulesetOf(name), make("small", "", line)));
  });
  find("rulesets").replaceChildren(...rulesets);
  field("ruleset").value = hello.rulesets[0];

  const controlOf = (/** @type {number[]} */ [minutes, seconds]) => ({
    time: minutes * MINUTE,
    inc: seconds * SECOND,
    delay: 0,
  });
  const clocks = CLOCKS.map(controlOf).map((it) => new Option(clockOf(it), `clock=${it.time} inc ${it.inc}`));
  const patiences = PATIENCES.map((time) => new Option(t("lobby.patience", { time }), `patience=${time}`));
  find("pace").replaceChildren(...clocks, ...patiences);
  field("pace").value = USUAL_PACE;
}

/** @param {App} app Shows the chosen rules in the dialog, and on the board if it has no game. */
async function preview(app) {
  const words = chosenRules();
  write("changes-title", t(field("keys").value.trim() ? "lobby.changed" : "lobby.change"));
  try {
    await Engine.aside(async (engine) => {
      const rulesOf = (/** @type {string} */ it) => engine.ask("newgame", it).then(() => engine.ask("rules"));
      const base = await rulesOf(field("ruleset").value);
      const defuser = /defuser=(miner|spy)\b/.exec(words)?.[1] ?? base.rules.defuser;
      const full = await rulesOf(`${FULL_RULESET} defuser=${defuser}`);
      if (words === chosenRules()) controls.draw(base, full);
      const rules = await rulesOf(words);
      const [{ battles }, parade] = await Promise.all([engine.ask("battles"), Game.parade(engine, rules)]);
      if (words !== chosenRules()) return;
      const tiles = new Tiles((previewed = rules));
      controls.hideIdle(rules);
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
