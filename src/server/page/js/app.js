// The one game on the screen: taking a seat at it, drawing it, and finding it again when the connection is lost.

import { Closed, Refusal } from "./errors.js";
import { carryOver } from "./favourites.js";
import { Hand } from "./hand.js";
import { attackIn } from "./protocol.js";
import { readShelf, site } from "./shelf.js";
import { Editor } from "./sitting/editor.js";
import { edit, followLink, resume } from "./sitting/open.js";
import { acrossPorts, bookmark } from "./storage.js";
import { Console } from "./view/console.js";
import { find, write } from "./view/dom.js";
import { Screen } from "./view/screen.js";
import { plainRefusal, sentence } from "./words.js";

/** @import { Ply } from "./protocol.js" */
/** @import { Sitting } from "./sitting/sitting.js" */

const MOVE_MS = 260;
const BATTLE_MS = 1400;
/** Friends see their own move land before the cover falls. */
const HANDOVER_MS = 400;
const RETRY_MS = 1500;
/** A setup in the making is put on the shelf once it has been left alone for this long. */
const DRAFT_REST_MS = 700;
const LOST_HELP = "Your game is safe, and this page keeps trying. If the server now has another address, open that.";

/** Where this page was last opened, which tells a tab that the server has moved to another port. */
const lastAddress = acrossPorts("address");

export class App {
  /** @type {Hand | undefined} */
  hand;
  screen = new Screen(() => this.draw());
  log = new Console((line) => this.use((sitting) => sitting.type(line)));
  #retry = 0;
  #draftTimer = 0;
  #offerNewGame;

  /** @param {() => Promise<void>} offerNewGame */
  constructor(offerNewGame) {
    this.#offerNewGame = offerNewGame;
  }

  get sitting() {
    return this.hand?.sitting;
  }

  draw() {
    const { hand } = this;
    if (!hand) return;
    const { sitting } = hand;
    if (sitting.awaited && find("cover").hidden) this.log.forgetSecrets();
    this.screen.draw(hand);
    if (sitting instanceof Editor) return;
    bookmark.write(sitting.bookmark);
    const hash = `#game=${sitting.name}`;
    if (site.access !== "link" && location.hash !== hash) history.replaceState(null, "", hash);
    clearTimeout(this.#draftTimer);
    // If this fails, so will the next thing that the player does, and that is the time to say so.
    if (sitting.draft) this.#draftTimer = setTimeout(() => sitting.keep().catch(() => {}), DRAFT_REST_MS);
  }

  /** @param {string} text */
  tell(text) {
    write("notice", text);
  }

  /** @param {unknown} error */
  complain(error) {
    if (error instanceof Closed) this.#lose(error);
    else if (!(error instanceof Refusal)) reportError(error);
    else this.tell((this.sitting && plainRefusal(error.reason, this.sitting.game.rules)) ?? sentence(error.message));
  }

  /** @param {() => unknown} action If it is refused, the player is told why. */
  async attempt(action) {
    try {
      const done = action();
      this.draw();
      await done;
    } catch (error) {
      this.complain(error);
    }
    this.draw();
  }

  /** @param {(sitting: Sitting, hand: Hand) => unknown} action It needs a game. */
  use(action) {
    return this.attempt(() => {
      if (!this.hand) throw new Refusal("there is no game yet; start one or open one first");
      return action(this.hand.sitting, this.hand);
    });
  }

  /** @param {Sitting} sitting A game that the player has asked for. */
  sitAt(sitting) {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.log.clear();
    this.screen.showsResult = sitting.plan.mode !== "review";
    this.#begin(sitting);
    this.screen.focus(sitting);
  }

  /** @param {string} name */
  async resume(name) {
    // The server would hand the game over from this page's own connection, and say so.
    if (this.sitting?.name === name && !(this.sitting instanceof Editor)) this.#hangUp();
    this.sitAt(await resume(name));
  }

  /** Goes to the game that the address names, or back to the one on the screen, or else offers a new one. */
  async connect() {
    clearTimeout(this.#retry);
    const before = this.sitting;
    this.#hangUp();
    try {
      await readShelf();
      document.body.dataset.access = site.access;
      if (site.access !== "none") lastAddress.write(location.origin + location.pathname);
      await carryOver().catch((error) => this.complain(error));
      const sitting = await this.#find(before);
      find("offline").hidden = true;
      if (this.sitting !== before) sitting?.end();
      else if (!sitting) await this.#offerNewGame();
      else if (before?.name === sitting.name) this.#begin(sitting);
      else this.sitAt(sitting);
    } catch (error) {
      if (!(error instanceof Closed || error instanceof Refusal)) throw error;
      this.#showTrouble(error);
    }
  }

  /** @type {(before: Sitting | undefined) => Promise<Sitting | null>} */
  async #find(before) {
    const name = new URLSearchParams(location.hash.slice(1)).get("game");
    if (site.access === "link") return followLink();
    if (before instanceof Editor) return edit(before.sketch, before.name);
    return name ? resume(name) : null;
  }

  /** @param {Sitting} sitting It replaces the one before. */
  #begin(sitting) {
    clearTimeout(this.#retry);
    this.sitting?.end();
    this.hand = new Hand(sitting);
    find("offline").hidden = true;
    this.tell("");
    sitting.engine.onLine = (kind, line) => this.log.add(kind, line);
    const saved = bookmark.read();
    const audience = {
      changed: () => this.draw(),
      played: (/** @type {Ply} */ ply) => this.#played(sitting, ply),
      told: (/** @type {string} */ news) => this.tell(news),
      failed: (/** @type {unknown} */ error) => this.complain(error),
    };
    sitting.begin(audience, saved?.name === sitting.name ? saved : null);
  }

  /** @type {(sitting: Sitting, ply: Ply) => Promise<void>} */
  async #played({ plan }, ply) {
    this.tell("");
    this.draw();
    const isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const moveTime = isAnimated ? MOVE_MS + (plan.mode === "friend" ? HANDOVER_MS : 0) : 0;
    await new Promise((resolve) => setTimeout(resolve, attackIn(ply) ? BATTLE_MS : moveTime));
  }

  #hangUp() {
    const engine = this.sitting?.engine;
    if (!engine) return;
    engine.onClose = () => {};
    engine.close();
  }

  /** @param {Closed} cause */
  #lose(cause) {
    if (find("offline").hidden) this.#showTrouble(cause);
    else this.tell("Nothing can be done until the page is connected again.");
  }

  /** @param {Closed | Refusal} cause */
  #showTrouble(cause) {
    const triesAgain = cause instanceof Closed && !cause.isOnPurpose;
    write("offline-cause", sentence(cause.message) + (triesAgain ? ` ${LOST_HELP}` : ""));
    write("reconnect", triesAgain ? "Try now" : "Reconnect");
    find("offline").hidden = false;
    clearTimeout(this.#retry);
    if (triesAgain) this.#retry = setTimeout(() => followServer() || this.connect(), RETRY_MS);
  }
}

/** Goes to the server's new port, if another tab has been there. Only a holder of this page's secret can name it. */
function followServer() {
  const { protocol, hostname, pathname, port, hash } = location;
  const [, newPort] = /:(\d+)\//.exec(lastAddress.read()) ?? [];
  const address = `${protocol}//${hostname}:${newPort}${pathname}`;
  if (newPort === port || address !== lastAddress.read()) return false;
  location.replace(address + hash);
  return true;
}
