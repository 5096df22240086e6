// The page's true address, and what the address bar shows in its place.

/** It ends in the token or a link's secret. Nothing may be fetched relative to the address bar, which lacks the token. */
export const ROOT = new URL(".", location.href);

/** Where the page's files are. A server names a folder for its edition of them, so that a browser may keep them. */
export const FILES = new URL("..", import.meta.url);

/** Only this tab keeps the way back, for `door.js`. Local storage would hand it to the next program on this port. */
export function hideToken() {
  const { pathname } = new URL("..", ROOT);
  history.replaceState({ address: ROOT.href }, "", pathname + location.hash);
  try {
    sessionStorage.setItem(`stratego address ${pathname}`, JSON.stringify(ROOT.href));
  } catch {
    // The history's state is enough for a reload.
  }
}

/** @type {(name: "game" | "key") => string} */
export const fromHash = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "";

/** @param {string} name It takes the place of any key in the address bar. */
export function showGame(name) {
  if (location.hash !== `#game=${name}`) history.replaceState(history.state, "", `#game=${name}`);
}

export const startAfresh = () => location.assign(ROOT);
