// Joins the parts: one table at a time, the screen that shows it, and the buttons that act on it.

import { Closed, Engine } from "./engine.js";
import { base64Of, download } from "./files.js";
import { Game } from "./game.js";
import { Hand } from "./hand.js";
import { attackIn } from "./protocol.js";
import { bookmark, preferences } from "./storage.js";
import { Table, isPerson } from "./table.js";
import { Console } from "./view/console.js";
import { confirm, find, onClick, typed, write } from "./view/dom.js";
import { listenToHistory } from "./view/history.js";
import { closeLobby, complainInLobby, isLobbyOpen, listenToLobby, openLobby } from "./view/lobby.js";
import { listen } from "./view/pointer.js";
import { Screen } from "./view/screen.js";
import { listenToSetup } from "./view/setup.js";
import { capital, sentence } from "./words.js";

/** @import { Ply } from "./protocol.js" */

const MOVE_MS = 260;
const BATTLE_MS = 1400;
/** Friends see their own move land before the cover falls. */
const HANDOVER_MS = 400;

/** @type {Hand | undefined} */
let hand;
const current = () => hand?.table;
const screen = new Screen(draw);
const log = new Console((line) => (hand ? hand.table.type(line) : complain(new Error("start a game first"))));

function draw() {
  if (!hand) return;
  // The lines of one friend's turn hold that friend's ranks.
  if (hand.table.awaited && find("cover").hidden) log.clear();
  screen.draw(hand);
  bookmark.write(hand.table.bookmark);
}

/** @param {unknown} error Null clears the last one. */
function complain(error) {
  if (error instanceof Closed) {
    write("offline-cause", sentence(error.message));
    write("reconnect", error.isFinal ? "New game" : "Reconnect");
    find("offline").hidden = false;
  } else {
    write("notice", error instanceof Error ? sentence(error.message) : "");
  }
}

/** @type {(ply: Ply) => Promise<void>} */
async function played(ply) {
  const plan = current()?.plan;
  if (plan && isPerson(plan, ply.side)) complain(null);
  draw();
  const isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const moveTime = isAnimated ? MOVE_MS + (plan?.mode === "friend" ? HANDOVER_MS : 0) : 0;
  await new Promise((resolve) => setTimeout(resolve, attackIn(ply) ? BATTLE_MS : moveTime));
}

/** @param {Table} table It replaces the one before. */
function sitAt(table) {
  current()?.end();
  hand = new Hand(table);
  screen.showsResult = table.plan.mode !== "review";
  find("offline").hidden = true;
  complain(null);
  closeLobby();
  table.begin({ changed: draw, played, failed: complain, busy: (isBusy) => (find("board").ariaBusy = `${isBusy}`) });
  screen.board.focus();
}

function isAtStake() {
  const table = current();
  return table !== undefined && !table.hasChoiceOfView && find("offline").hidden !== false;
}

async function newGame() {
  try {
    const parade = hand ? null : await Engine.aside(Game.parade);
    if (parade && !hand) screen.drawParade(parade);
    await openLobby(isAtStake());
  } catch (error) {
    complain(error);
  }
}

/** Goes back to this tab's game, or else offers a new one. */
async function resume() {
  const saved = bookmark.read();
  try {
    await (saved ? sitAt(await Table.resume(saved)) : newGame());
  } catch (error) {
    if (!(error instanceof Closed && error.isFinal)) return complain(error);
    bookmark.write(null);
    await newGame();
    complainInLobby(error);
  }
}

/** @param {File} file */
async function open(file) {
  try {
    const table = await Table.open(await base64Of(file));
    if (!isAtStake() || (await confirm(`Leave this game and open ${file.name}?`, "Open"))) sitAt(table);
    else table.end();
  } catch (error) {
    const refusal = new Error(`cannot open ${file.name}: ${error instanceof Error ? error.message : error}`);
    (isLobbyOpen() ? complainInLobby : complain)(refusal);
  }
}

async function resign() {
  const table = current();
  const side = table?.view;
  if (side !== "red" && side !== "blue") return;
  if (await confirm(`Resign the game for ${capital(side)}?`, "Resign")) table?.concede(side);
}

function listenToButtons() {
  // A button that is switched off keeps its focus, so its clicks are stopped here. Any other click ends a complaint.
  const guard = (/** @type {Event} */ event) => {
    if (event.target instanceof Element && event.target.closest("[aria-disabled=true]")) event.stopPropagation();
    else complain(null);
  };
  document.addEventListener("click", guard, { capture: true });
  for (const id of ["new-game", "again"]) onClick(id, newGame);
  onClick("reconnect", resume);
  onClick("uncover", () => current()?.uncover());
  onClick("hint", () => current()?.askForHint());
  // Pass appears where Ready was, so the second half of a double click must not count.
  find("pass").addEventListener("click", ({ detail }) => detail < 2 && current()?.move("pass"));
  onClick("pause", () => current()?.pause(!current()?.paused));
  onClick("resign", resign);
  onClick("draw", async () => (await confirm("Do you both agree to a draw?", "Draw")) && current()?.concede("draw"));
  onClick("review", () => {
    screen.showsResult = false;
    draw();
  });

  const numbering = typed("numbering", HTMLSelectElement);
  numbering.value = `${preferences.read().marshal}`;
  numbering.addEventListener("change", () => {
    preferences.write({ ...preferences.read(), marshal: numbering.value === "10" ? 10 : 1 });
    draw();
  });
}

function listenToFiles() {
  const chooser = typed("file", HTMLInputElement);
  for (const id of ["open", "lobby-open"]) onClick(id, () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) open(file);
    chooser.value = "";
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
  onClick("download", () => {
    const table = current();
    table?.run(async () => download(await table.record()));
  });
}

Engine.onLine = (kind, line) => log.add(kind, line);
listenToButtons();
listenToFiles();
listen(() => hand, draw);
listenToHistory(current, draw);
listenToSetup(current);
listenToLobby(async (plan, rules) => sitAt(await Table.start(plan, rules)));
await resume();
