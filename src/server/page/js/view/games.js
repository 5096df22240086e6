// The list of the games that are kept.

import { notes, readShelf, shelve } from "../shelf.js";
import { capital, reasonOf, winnerOf } from "../words.js";
import { confirm, find, make, onClick, typed } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { GameNote } from "../sitting/note.js" */

const dialog = typed("games", HTMLDialogElement);
const PAGE_LENGTH = 50;

/** @returns {[string, GameNote][]} Each with its name, the latest first. */
export function keptGames() {
  /** @type {[string, GameNote][]} */
  const games = [...notes].flatMap(([name, note]) => (note.kind === "game" ? [[name, note]] : []));
  return games.sort(([, one], [, other]) => other.updated - one.updated);
}

/** @param {App} app */
export function listenToGames(app) {
  let length = PAGE_LENGTH;
  function draw() {
    const games = keptGames();
    const rows = games.slice(0, length).map(([name, note]) => {
      const forget = make("button", "", "×");
      forget.ariaLabel = `Delete ${titleOf(note)}`;
      forget.addEventListener("click", () => app.attempt(() => remove(app, name, note).then(draw)));
      return make("li", "", gameButton(app, name, note), forget);
    });
    find("game-list").replaceChildren(...rows);
    find("no-games").hidden = games.length > 0;
    find("more-games").hidden = games.length <= length;
  }
  async function open() {
    await readShelf();
    draw();
    dialog.showModal();
  }
  for (const id of ["my-games", "lobby-games"]) onClick(id, () => app.attempt(open));
  onClick("more-games", () => {
    length += PAGE_LENGTH;
    draw();
  });
}

/** @type {(app: App, name: string, note: GameNote) => HTMLElement} */
export function gameButton(app, name, note) {
  const when = new Date(note.updated).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [capital(note.ruleset), `${note.plies} ${note.plies === 1 ? "move" : "moves"}`, when].join(" · ");
  const parts = [make("strong", "", titleOf(note)), make("span", "", stateOf(note)), make("small", "quiet", facts)];
  const button = make("button", `kept ${note.status.state === "result" ? "" : "unfinished"}`, ...parts);
  button.type = "button";
  button.addEventListener("click", () => {
    for (const open of document.querySelectorAll("dialog")) open.close();
    app.attempt(() => app.resume(name));
  });
  return button;
}

/** @type {(app: App, name: string, note: GameNote) => Promise<void>} */
async function remove(app, name, note) {
  const detail = note.ticket ? "You will lose your seat at its table." : "This cannot be undone.";
  if (!(await confirm(`Delete “${titleOf(note)}”?`, "Delete", detail))) return;
  const isOnScreen = app.sitting?.name === name;
  if (isOnScreen) app.sitting?.end();
  await shelve(name, null);
  if (isOnScreen) location.assign(location.pathname);
}

/** @type {(note: GameNote) => string} */
function titleOf({ plan: { mode, side, level }, title }) {
  if (mode === "computer") return `${capital(side)} against the computer, level ${level}`;
  if (mode === "link") return `${capital(side)} against a friend, by link`;
  if (mode === "watch") return `The computer against itself, level ${level}`;
  return mode === "friend" ? "Two friends at this screen" : title;
}

/** @type {(note: GameNote) => string} A table may have moved on since its note was written. */
function stateOf({ status, plan }) {
  if (status.state === "result") return `${winnerOf(status)}. ${reasonOf(status)}`;
  const state = status.state === "turn" ? `${capital(status.side)} to move` : "Setting up";
  return plan.mode === "link" ? `${state}, when you last looked` : state;
}
