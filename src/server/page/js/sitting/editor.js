// A position that is being edited. It becomes a game only when it is done.

import { Sitting } from "./sitting.js";

/** @import { Sketch } from "../sketch.js" */
/** @import { Audience, Parts } from "./sitting.js" */

export class Editor extends Sitting {
  /**
   * @param {Parts} parts Their name is that of the game to go back to, if any.
   * @param {Sketch} sketch
   */
  constructor(parts, sketch) {
    super(parts);
    this.draft = this.sketch = sketch;
  }

  /**
   * @override
   * @param {Audience} audience
   */
  begin(audience) {
    this.audience = audience;
    this.engine.onClose = (cause) => this.audience.failed(cause);
    audience.changed();
  }

  /** @override */
  async reread() {}

  /** @override */
  async keep() {}
}
