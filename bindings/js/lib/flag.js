// A flag that one thread raises and that a worker can see in the middle of a search, when it gets no messages.
//
// Shared memory is the plain way, but a page has it only under two HTTP headers that most static hosts
// cannot send. There the flag is a blob URL, which is raised by revoking it. A worker can ask for
// that URL synchronously, and the request never leaves the browser.

/** @typedef {Int32Array<SharedArrayBuffer> | string} Flag It can be posted to a worker. */

/** The milliseconds between two requests for a URL, each of which takes about one. */
const LOOK_INTERVAL = 30;

/** @returns {Flag} */
export function newFlag() {
  // Node.js has no such property, and always shares memory.
  const canShare = globalThis.crossOriginIsolated !== false && typeof SharedArrayBuffer === "function";
  return canShare ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob(["down"]));
}

/** @param {Flag} flag */
export function raise(flag) {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/** A page's security policy may hide every flag that is a URL, which then seems to be raised. */
export function canSeeFlags() {
  const flag = newFlag();
  const seemsRaised = watch(flag)();
  raise(flag);
  return !seemsRaised;
}

/** @type {(flag: Flag) => () => boolean} Its result tells whether the flag is raised. */
export function watch(flag) {
  if (typeof flag !== "string") return () => Atomics.load(flag, 0) === 1;
  let isRaised = false;
  let nextLook = 0;
  return () => {
    if (!isRaised && performance.now() >= nextLook) {
      isRaised = !exists(flag);
      nextLook = performance.now() + LOOK_INTERVAL;
    }
    return isRaised;
  };
}

/** @param {string} url */
function exists(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}
