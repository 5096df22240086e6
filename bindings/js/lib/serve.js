// A worker, which runs the searches that it is given one after another.

import { canSeeFlags, watch } from "./flag.js";
import { Ahead, Instance } from "./instance.js";

/** @import { Flag } from "./flag.js" */
/** @typedef {{ module: WebAssembly.Module } | { job: string, flag: Flag }} Request */
/** @typedef {{ canStop: boolean } | { report: string, isLast: boolean } | { failure: string }} Message */

/** @type {(post: (message: Message) => void) => (request: Request) => Promise<void>} */
export function serve(post) {
  const [canStop, sleep] = [canSeeFlags(), sleeper()];
  /** @type {Promise<Instance>} */
  let loading;
  return async (request) => {
    try {
      if ("module" in request) {
        await (loading = Instance.of(request.module));
        return post({ canStop });
      }
      const isRaised = watch(request.flag);
      const ahead = () => (!canStop ? Ahead.CLOSED : isRaised() ? Ahead.STOP : Ahead.OPEN);
      const info = (/** @type {string} */ report) => post({ report, isLast: false });
      post({ report: (await loading).run("search", request.job, { ahead, info, sleep }), isLast: true });
    } catch (error) {
      post({ failure: error instanceof Error ? error.message : String(error) });
    }
  };
}

/** @returns {(milliseconds: number) => void} */
function sleeper() {
  try {
    // A page with no SharedArrayBuffer may still have shared memory in this form, though it cannot post it.
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    const cells = new Int32Array(memory.buffer);
    Atomics.wait(cells, 0, 0, 0);
    return (milliseconds) => void Atomics.wait(cells, 0, 0, milliseconds);
  } catch {
    // An infinite search that has seen all then keeps its core busy, and works all the same.
    return () => {};
  }
}
