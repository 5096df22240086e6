// Tasks that run one after another, so that each finds the game as the last one left it.

export class Queue {
  #last = Promise.resolve();
  #length = 0;
  #afterEach;

  /** @param {(error: unknown) => void} afterEach It is told what a task threw, or null. */
  constructor(afterEach) {
    this.#afterEach = afterEach;
  }

  get length() {
    return this.#length;
  }

  /** @param {() => unknown} task */
  add(task) {
    this.#length++;
    const finish = (/** @type {unknown} */ error) => {
      this.#length--;
      this.#afterEach(error);
    };
    const done = this.#last.then(task).then(() => finish(null), finish);
    this.#last = done.catch(reportError);
  }
}
