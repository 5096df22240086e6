// The list of the games that are kept.

import { startAfresh } from "../address.js";
import { language, t } from "../messages.js";
import { forgetReview } from "../review.js";
import { notes, readShelf, shelve, site } from "../shelf.js";
import { refresh } from "../sitting/archive.js";
import { reasonOf, rulesetOf, whoIs, winnerOf } from "../words.js";
import { confirm, find, make, onClick, typed } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Item } from "../sitting/archive.js" */
/** @import { GameNote } from "../sitting/note.js" */

const dialog = typed("games", HTMLDialogElement);
const PAGE_LENGTH = 50;

/** @returns {Item[]} The latest first. */
export function keptGames() {
  const games = [...notes].flatMap(([name, note]) => (note.kind === "game" ? [{ name, note }] : []));
  return games.sort((one, other) => other.note.updated - one.note.updated);
}

/** @param {App} app */
export function listenToGames(app) {
  let length = PAGE_LENGTH;
  /** @param {Item} item */
  function row(item) {
    const forget = Object.assign(make("button", "", "×"), {
      ariaLabel: t("delete.label", { name: titleOf(item.note) }),
    });
    forget.addEventListener("click", () => app.attempt(() => remove(app, item).then(draw)));
    return make("li", "", gameButton(app, item), ...(site.access === "link" ? [] : [forget]));
  }
  function draw() {
    const games = keptGames();
    find("game-list").replaceChildren(...games.slice(0, length).map(row));
    find("no-games").hidden = games.length > 0;
    find("more-games").hidden = games.length <= length;
  }
  async function open() {
    await readShelf();
    // A table that has expired is shown as it was, and the one on the screen looks after its own note.
    const others = keptGames()
      .slice(0, length)
      .filter(({ name }) => name !== app.sitting?.name);
    await Promise.allSettled(others.map(refresh));
    draw();
    dialog.showModal();
  }
  for (const id of ["my-games", "lobby-games"]) onClick(id, () => app.attempt(open));
  onClick("more-games", () => {
    length += PAGE_LENGTH;
    app.attempt(open);
  });
}

/** @type {(app: App, item: Item) => HTMLElement} */
export function gameButton(app, { name, note }) {
  const when = new Date(note.updated).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const facts = [rulesetOf(note.ruleset), t("games.moves", { count: note.plies }), when].join(t("list.dot"));
  const parts = [make("strong", "", titleOf(note)), make("span", "", stateOf(note)), make("small", "quiet", facts)];
  const button = make("button", `kept ${note.status.state === "result" ? "" : "unfinished"}`, ...parts);
  button.type = "button";
  button.addEventListener("click", () => {
    for (const open of document.querySelectorAll("dialog")) open.close();
    app.attempt(() => app.resume(name));
  });
  return button;
}

/** @type {(app: App, item: Item) => Promise<void>} */
async function remove(app, { name, note }) {
  const detail = t(note.ticket ? "delete.seat" : "delete.for-good");
  if (!(await confirm(t("delete.question", { name: titleOf(note) }), t("delete.yes"), detail))) return;
  const isOnScreen = app.sitting?.name === name;
  if (isOnScreen) app.sitting?.end();
  await forgetReview(name);
  await shelve(name, null);
  if (isOnScreen) startAfresh();
}

/** @type {(note: GameNote) => string} */
function titleOf({ plan: { mode, side, level }, title, names }) {
  if (mode === "link" || names) return t("games.link", { red: whoIs(names, "red"), blue: whoIs(names, "blue") });
  if (mode === "computer") return t("games.computer", { side, level });
  if (mode === "watch") return t("games.watch", { level });
  if (mode === "editor") return t("games.editor");
  return mode === "friend" ? t("games.friend") : title;
}

/** @type {(note: GameNote) => string} */
function stateOf({ status, plan, ticket }) {
  if (status.state === "result") return `${winnerOf(status)}. ${reasonOf(status)}`;
  if (status.state === "waiting") return t("headline.setting-up");
  const isOwn = status.side === plan.side && (plan.mode === "computer" || ticket?.invite);
  return isOwn ? t("headline.your-move") : t("headline.to-move", { side: status.side });
}
