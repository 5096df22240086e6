// A position that is being edited. It is kept on the shelf, and becomes a game only when it is done.

import { Engine } from "../engine.js";
import { ruleWords } from "../protocol.js";
import { Sketch } from "../sketch.js";
import { HINT_MS, Sitting } from "./sitting.js";

/** @import { Placement } from "./note.js" */
/** @import { Parts } from "./sitting.js" */

export class Editor extends Sitting {
  /** The position that the hint is for. */
  #hinted = "";

  /** @param {Parts} parts */
  constructor(parts) {
    super(parts);
    this.draft = this.sketch = this.restore(this.note.draft);
  }

  /** @override */
  get suggestion() {
    return this.#hinted === this.sketch.words.join(" ") ? this.hint : null;
  }

  /**
   * @override
   * @param {Placement | null} placement
   * @returns {Sketch}
   */
  restore(placement) {
    return (this.sketch = Sketch.from(this.game.rules, placement));
  }

  /** @type {<T>(questions: (engine: Engine) => Promise<T>) => Promise<T>} Asks about the position as it is now. */
  aside(questions) {
    const { words } = this.sketch;
    return Engine.aside(async (engine) => {
      await engine.ask("newgame", ruleWords(this.game.rules));
      await engine.ask("setposition", ...words);
      return questions(engine);
    });
  }

  /** @override */
  askForHint() {
    this.act(async () => {
      const hinted = this.sketch.words.join(" ");
      const { candidates } = await this.aside((engine) => engine.ask("analyse", "movetime", HINT_MS, "lines", 1));
      [this.hint, this.#hinted] = [candidates[0]?.move ?? null, hinted];
    });
  }

  /** @override */
  async adopt() {
    await this.keep();
  }
}
