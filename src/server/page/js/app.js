// The one game on the screen: taking a seat at it, drawing it, and finding it again when the connection is lost.

import { ROOT, fromHash, hideToken, showGame } from "./address.js";
import { Closed, Refusal, explain } from "./errors.js";
import { carryOver } from "./favourites.js";
import { Hand } from "./hand.js";
import { t } from "./messages.js";
import { attackIn } from "./protocol.js";
import { notes, readShelf, site } from "./shelf.js";
import { followLink, resume } from "./sitting/open.js";
import { acrossPorts, bookmark } from "./storage.js";
import { losesWork, vetted } from "./typing.js";
import { Console } from "./view/console.js";
import { confirm, find, write } from "./view/dom.js";
import { Screen } from "./view/screen.js";
import { chime } from "./view/sound.js";

/** @import { Ply } from "./protocol.js" */
/** @import { Pending, Sitting } from "./sitting/sitting.js" */

const MOVE_MS = 260;
const BATTLE_MS = 1400;
/** Friends see their own move land before the cover falls. */
const HANDOVER_MS = 400;
const RETRY_MS = 1500;
/** A setup in the making is put on the shelf once it has been left alone for this long. */
const DRAFT_REST_MS = 700;

/** Where this page was last opened, which tells a tab that the server has moved to another port. */
const lastAddress = acrossPorts("address");

export class App {
  /** @type {Hand | undefined} */
  hand;
  screen = new Screen(() => this.draw());
  log = new Console((line) => this.use((sitting) => type(line, sitting)));
  #retry = 0;
  /** The session has ended, and the player has been told. */
  #isReconnecting = false;
  #draftTimer = 0;
  #offerNewGame;

  /** @param {() => Promise<void>} offerNewGame */
  constructor(offerNewGame) {
    this.#offerNewGame = offerNewGame;
    document.addEventListener("visibilitychange", () => document.hidden && this.#keepDraft());
    addEventListener("pagehide", () => this.#keepDraft());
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
    bookmark.write(sitting.bookmark);
    showGame(sitting.name);
    clearTimeout(this.#draftTimer);
    if (sitting.draft) this.#draftTimer = setTimeout(() => this.#keepDraft(), DRAFT_REST_MS);
  }

  /** If this fails, so will the next thing that the player does, and that is the time to say so. */
  #keepDraft() {
    const { sitting } = this;
    if (sitting?.draft && !sitting.hasEnded) sitting.keep().catch(() => {});
  }

  /** @param {string} text */
  tell(text) {
    write("notice", text);
  }

  /** @param {unknown} error */
  complain(error) {
    if (error instanceof Closed) this.#lose(error);
    else if (!(error instanceof Refusal)) reportError(error);
    else this.tell(error.fault ? explain(error.fault, this.sitting?.game.rules) : error.message);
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
      if (!this.hand) throw new Refusal(t("app.no-game"));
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
    if (this.sitting?.name === name) this.#hangUp();
    this.sitAt(await resume(name));
  }

  reconnect() {
    if (this.sitting && !this.sitting.engine.isClosed) this.sitting.engine.reconnect();
    else this.connect();
  }

  /** Goes to the game that the address names, or back to the one on the screen, or else offers a new one. */
  async connect() {
    clearTimeout(this.#retry);
    const before = this.sitting;
    this.#hangUp();
    try {
      await readShelf();
      document.body.dataset.access = site.access;
      if (site.access !== "none") lastAddress.write(ROOT.href);
      if (site.access === "token") hideToken();
      await carryOver().catch((error) => this.complain(error));
      const sitting = await findGame();
      find("offline").hidden = true;
      if (this.sitting !== before) sitting?.end();
      else if (!sitting) await this.#offerNewGame();
      else if (before?.name === sitting.name) this.#begin(sitting, before.pending);
      else this.sitAt(sitting);
    } catch (error) {
      if (!(error instanceof Closed || error instanceof Refusal)) throw error;
      this.#showTrouble(error);
    }
  }

  /** @type {(sitting: Sitting, pending?: Pending | null) => void} It replaces the one before, whose move it delivers. */
  #begin(sitting, pending) {
    this.#keepDraft();
    clearTimeout(this.#retry);
    this.sitting?.end();
    [this.hand, this.#isReconnecting] = [new Hand(sitting), false];
    find("offline").hidden = true;
    this.tell("");
    sitting.engine.onLine = (kind, line) => this.log.add(kind, line);
    const saved = bookmark.read();
    const audience = {
      changed: () => this.draw(),
      played: (/** @type {Ply} */ ply) => this.#played(sitting, ply),
      told: (/** @type {string} */ news) => this.tell(news),
      called: chime,
      stalled: (/** @type {boolean} */ isStalled) => this.#showStall(isStalled),
      failed: (/** @type {unknown} */ error) => this.complain(error),
    };
    sitting.begin(audience, saved?.name === sitting.name ? saved : null);
    if (pending) sitting.deliver(pending);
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
    const isNews = !this.sitting || (this.sitting.engine.isClosed && !this.#isReconnecting);
    if (isNews) this.#showTrouble(cause);
    else this.tell(t("offline.not-done"));
  }

  /** @param {Closed | Refusal} cause */
  #showTrouble(cause) {
    const triesAgain = cause instanceof Closed && !cause.isOnPurpose;
    this.#isReconnecting = true;
    showOffline(cause, triesAgain);
    clearTimeout(this.#retry);
    if (triesAgain) this.#retry = setTimeout(() => followServer() || this.connect(), RETRY_MS);
    this.draw();
  }

  /** @param {boolean} isStalled The session looks after its own connection, but cannot find another port. */
  #showStall(isStalled) {
    clearTimeout(this.#retry);
    if (isStalled) {
      showOffline(new Closed(), true);
      this.#retry = setTimeout(() => followServer() || this.#showStall(true), RETRY_MS);
    } else {
      find("offline").hidden = true;
      // A server that was started again may have another address for its links.
      this.attempt(readShelf);
    }
    this.draw();
  }
}

/** @type {(cause: Error, triesAgain: boolean) => void} */
function showOffline({ message }, triesAgain) {
  const help = t(site.access === "link" ? "offline.guest" : "offline.host");
  write("offline-cause", triesAgain ? `${message} ${help}` : message);
  write("reconnect", t(triesAgain ? "offline.try-now" : "offline.reconnect"));
  find("offline").hidden = false;
}

/** @returns {Promise<Sitting | null>} */
async function findGame() {
  const name = fromHash("game");
  if (site.access !== "link") return name ? resume(name) : null;
  const note = notes.get(name);
  return note?.kind === "game" && !note.ticket ? resume(name) : followLink();
}

/** @type {(line: string, sitting: Sitting) => Promise<void>} */
async function type(line, sitting) {
  if (
    losesWork(line, sitting) &&
    !(await confirm(t("console.replace"), t("console.send"), t("console.replace-detail")))
  )
    return;
  sitting.type(vetted(line, sitting));
}

/** Goes to the server's new port, if another tab has been there. Only a holder of this page's secret can name it. */
function followServer() {
  const { protocol, hostname, pathname, port } = ROOT;
  const [, newPort] = /:(\d+)\//.exec(lastAddress.read()) ?? [];
  const address = `${protocol}//${hostname}:${newPort}${pathname}`;
  if (newPort === port || address !== lastAddress.read()) return false;
  location.replace(address + location.hash);
  return true;
}
