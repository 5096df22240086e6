// The lines that go to the engine and come back, and a field for typing more.

import { t } from "../messages.js";
import { find, make, onClick, typed } from "./dom.js";

/** @import { LineKind } from "../engine.js" */

const MOST_LINES = 1000;
const LONGEST_LINE = 10_000;
/** A reader who is this near to the end of the log, in pixels, wants to stay there. */
const NEAR_END = 8;
/** Typed commands, and lines of their answers, that hold no rank but those which both friends have seen. */
const PUBLIC_COMMAND = /^(move|pass|play|undo|redo)\b/i;
const PUBLIC_ANSWER = /^(attack|reveal|remove|moved|passed|bestmove|ply|turn|waiting|result|ok)\b/;

export class Console {
  #log = find("log");
  #field = typed("command", HTMLInputElement);
  /** @type {string[]} */
  #typed = [];
  #recalled = 0;
  #isScrollDue = false;
  /** @type {"end" | "typed" | null} What stays in sight. Nothing does once the reader has scrolled away. */
  #follows = "end";
  #scrolledTo = 0;

  /** @param {(line: string) => void} send */
  constructor(send) {
    onClick("toggle-console", () => this.#toggle());
    onClick("close-console", () => this.#toggle());
    find("prompt").addEventListener("submit", (event) => {
      event.preventDefault();
      const line = this.#field.value.trim();
      this.#field.value = "";
      if (!line) return;
      this.#recalled = this.#typed.push(line);
      this.#follows = "typed";
      send(line);
    });
    this.#log.addEventListener("scroll", () => {
      const { scrollTop, scrollHeight, clientHeight } = this.#log;
      if (scrollTop !== this.#scrolledTo)
        this.#follows = scrollHeight - clientHeight - scrollTop < NEAR_END ? "end" : null;
    });
    this.#field.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.#recalled = Math.min(Math.max(this.#recalled + step, 0), this.#typed.length);
      this.#field.value = this.#typed[this.#recalled] ?? "";
    });
  }

  /** @type {(kind: LineKind, line: string) => void} */
  add(kind, line) {
    const shown =
      line.length > LONGEST_LINE ? t("console.cut", { start: line.slice(0, LONGEST_LINE), length: line.length }) : line;
    this.#log.append(make("div", kind, shown));
    // Lines are not taken from under a reader, unless there are far too many.
    const most = this.#follows === "end" ? MOST_LINES : 10 * MOST_LINES;
    for (let extra = this.#log.childElementCount - most; extra > 0; extra--) this.#log.firstElementChild?.remove();
    this.#scrollSoon();
  }

  clear() {
    this.#log.replaceChildren();
    [this.#typed, this.#recalled, this.#field.value] = [[], 0, ""];
  }

  /** The lines of one friend's turn hold that friend's ranks. Only what is public of the last answer stays. */
  forgetSecrets() {
    const lines = [...this.#log.querySelectorAll(".typed, .answer")];
    const last = lines.findLastIndex(({ className }) => className === "typed");
    const [command, ...answers] = lines.slice(Math.max(last, 0)).map(({ textContent }) => textContent ?? "");
    this.clear();
    if (last < 0) return;
    this.add("typed", PUBLIC_COMMAND.test(command) ? command : `${command.split(/\s/)[0]} …`);
    for (const answer of answers.filter((line) => PUBLIC_ANSWER.test(line))) this.add("answer", answer);
  }

  #toggle() {
    const opens = Boolean(find("console").hidden);
    find("console").hidden = !opens;
    find("toggle-console").ariaExpanded = `${opens}`;
    (opens ? this.#field : find("menu")).focus();
    this.#scrollSoon();
  }

  /** The page's own lines do not push out of sight what a person is reading. */
  #scrollSoon() {
    if (this.#isScrollDue) return;
    this.#isScrollDue = true;
    requestAnimationFrame(() => {
      this.#isScrollDue = false;
      if (!this.#follows) return;
      const asked = this.#follows === "typed" && [...this.#log.querySelectorAll(".typed")].at(-1);
      this.#log.scrollTop = asked instanceof HTMLElement ? asked.offsetTop : this.#log.scrollHeight;
      this.#scrolledTo = this.#log.scrollTop;
    });
  }
}
