// A control for each rule key. They all read and write one field of `key=value` words, which the engine then judges.

import { formats, t } from "../messages.js";
import { indexes, ranksOf, squareAt, wordOf } from "../protocol.js";
import { nameOf } from "../words.js";
import { fill, find, make, typed } from "./dom.js";
import { Tiles } from "./tile.js";

/** @import { Rules, Side } from "../protocol.js" */

const text = typed("keys", HTMLInputElement);

export class RuleControls {
  /** @type {Rules | undefined} The chosen ruleset, unchanged. */
  #base;
  /** @type {Rules | undefined} A game with every rank and the usual lakes. */
  #full;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    text.addEventListener("change", changed);
    find("controls").addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) this.#read(target);
    });
  }

  /** @type {(base: Rules, full: Rules) => void} */
  draw(base, full) {
    [this.#base, this.#full] = [base, full];
    for (const control of find("controls").querySelectorAll("[data-key]")) {
      if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) continue;
      const value = this.#value(control.dataset.key ?? "");
      if (control instanceof HTMLInputElement && control.type === "checkbox")
        control.checked = value !== offOf(control);
      else control.value = value;
    }
    const [columns, rows] = this.#value("size").split("x").map(Number);
    typed("board-columns", HTMLInputElement).value = `${columns}`;
    typed("board-rows", HTMLInputElement).value = `${rows}`;
    this.#drawLakes(columns, rows);
    this.#drawArmy("army", "red", full);
    this.#drawArmy("bluearmy", "blue", full);
    find("bluearmy-counts").hidden = this.#value("bluearmy") === "same";
  }

  /** @param {Rules} rules Hides the controls for pieces that these lack. */
  hideIdle(rules) {
    for (const label of find("controls").querySelectorAll("label")) {
      const { needs } = label.dataset;
      if (needs) label.hidden = !ranksOf(rules).includes(needs);
    }
  }

  /** Lakes for the chosen board: the ruleset's own, the usual ones, or two in the middle. */
  get #someLakes() {
    const size = this.#value("size");
    if (size === this.#baseValue("size") && this.#baseValue("lakes") !== "off") return this.#baseValue("lakes");
    if (size === this.#full?.rules.size) return "on";
    const [columns, rows] = size.split("x").map(Number);
    const middle = [Math.floor((rows - 1) / 2), Math.floor(rows / 2)];
    return [...new Set(middle.flatMap((row) => [1, columns - 2].map((column) => squareAt(column, row))))].join(",");
  }

  /** @returns {Map<string, string>} */
  get #changes() {
    const words = text.value.toLowerCase().split(/\s+/).filter(Boolean);
    return new Map(words.map((word) => [word.split("=")[0], word.split("=")[1] ?? ""]));
  }

  /** @type {(key: string) => string} */
  #value(key) {
    return this.#changes.get(key) ?? this.#baseValue(key);
  }

  /** @type {(key: string) => string} */
  #baseValue(key) {
    return wordOf(new Map(Object.entries(this.#base?.rules ?? {})).get(key) ?? "");
  }

  /** @type {(key: string, value: string) => void} */
  #set(key, value) {
    const changes = this.#changes.set(key, value);
    if (value.toLowerCase() === this.#baseValue(key).toLowerCase()) changes.delete(key);
    text.value = [...changes].map((change) => change.join("=")).join(" ");
  }

  /** @param {HTMLInputElement | HTMLSelectElement} control */
  #read(control) {
    const { key, army, lake } = control.dataset;
    if (army) {
      const counts = [...find(`${army}-counts`).querySelectorAll("input")];
      this.#set(army, counts.map((it) => it.name.repeat(Math.min(Math.max(it.valueAsNumber || 0, 0), 99))).join(""));
    } else if (lake) {
      const lakes = [...find("lake-map").querySelectorAll("input")].filter((it) => it.checked);
      this.#set("lakes", lakes.map((it) => it.dataset.lake).join(",") || "off");
    } else if (!key) {
      this.#set("size", ["board-columns", "board-rows"].map((id) => typed(id, HTMLInputElement).value).join("x"));
      // The lakes were drawn for the other board.
      this.#set("lakes", "off");
    } else if (control instanceof HTMLInputElement && control.type === "checkbox") {
      const on = key === "bluearmy" ? this.#value("army") : key === "lakes" ? this.#someLakes : "on";
      this.#set(key, control.checked ? on : offOf(control));
    } else {
      this.#set(key, control.value);
    }
    this.#changed();
  }

  /** @type {(columns: number, rows: number) => void} */
  #drawLakes(columns, rows) {
    const [map, value] = [find("lake-map"), this.#value("lakes")];
    const lakes = value === "on" ? (this.#full?.lakes ?? []) : value.split(",");
    const [width, height] = [columns, rows].map((length) => Math.min(Math.max(length || 0, 0), 10));
    const squares = indexes(height)
      .reverse()
      .flatMap((row) => indexes(width).map((column) => squareAt(column, row)));
    map.style.setProperty("--columns", `${width}`);
    fill(map, squares, () =>
      squares.map((square) => {
        const box = Object.assign(make("input", ""), {
          type: "checkbox",
          ariaLabel: t("controls.lake", { square }),
          title: square,
        });
        box.dataset.lake = square;
        return box;
      }),
    );
    for (const box of map.querySelectorAll("input")) box.checked = lakes.includes(box.dataset.lake ?? "");
  }

  /** @type {(key: string, side: Side, full: Rules) => void} */
  #drawArmy(key, side, full) {
    const [list, tiles, glyphs] = [find(`${key}-counts`), new Tiles(full), [...this.#value(key).toUpperCase()]];
    fill(list, [full.army, tiles], () =>
      full.army.map(({ rank, glyph }) => {
        const count = Object.assign(make("input", ""), { type: "number", min: 0, name: glyph });
        count.ariaLabel = nameOf({ side, rank });
        count.dataset.army = key;
        return Object.assign(make("label", "", tiles.draw(side, rank), count), { title: formats.rank(rank) });
      }),
    );
    for (const count of list.querySelectorAll("input"))
      count.value = `${glyphs.filter((it) => it === count.name).length}`;
  }
}

/** @type {(box: HTMLElement) => string} The value for which a box is not ticked. */
const offOf = (box) => box.dataset.off ?? "off";
