// The lines that go to the engine and come back, and a field for typing more.

import { find, make, onClick, typed } from "./dom.js";

/** @import { LineKind } from "../engine.js" */

const MOST_LINES = 1000;
const LONGEST_LINE = 10_000;

export class Console {
  #log = find("log");
  #field = typed("command", HTMLInputElement);
  /** @type {string[]} */
  #typed = [];
  #recalled = 0;
  #isScrollDue = false;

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
      send(line);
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
    const shown = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}… (${line.length} characters)` : line;
    this.#log.append(make("div", kind, shown));
    if (this.#log.childElementCount > MOST_LINES) this.#log.firstElementChild?.remove();
    this.#scrollSoon();
  }

  clear() {
    this.#log.replaceChildren();
    [this.#typed, this.#recalled] = [[], 0];
  }

  #toggle() {
    const opens = Boolean(find("console").hidden);
    find("console").hidden = !opens;
    find("toggle-console").ariaExpanded = `${opens}`;
    (opens ? this.#field : find("toggle-console")).focus();
    this.#scrollSoon();
  }

  /** While a person types, the page's own lines do not push the last answer out of sight. */
  #scrollSoon() {
    if (this.#isScrollDue) return;
    this.#isScrollDue = true;
    requestAnimationFrame(() => {
      this.#isScrollDue = false;
      const asked = document.activeElement === this.#field && [...this.#log.querySelectorAll(".typed")].at(-1);
      this.#log.scrollTop = asked instanceof HTMLElement ? asked.offsetTop : this.#log.scrollHeight;
    });
  }
}
