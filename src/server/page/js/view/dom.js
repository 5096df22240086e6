// Finding and making elements. Strings always become text, never markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new TypeError(`the page has no ${type.name} #${id}`);
}

/** @type {(id: string) => HTMLElement} */
export const find = (id) => typed(id, HTMLElement);

/** @type {(id: string, action: () => unknown) => void} */
export const onClick = (id, action) => find(id).addEventListener("click", action);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills an element anew only if what it shows has changed, which spares its focus and its animations.
 * @param {Element} element
 * @param {unknown} source All that the content depends on.
 * @param {() => (Node | string)[]} content
 */
export function fill(element, source, content) {
  const key = JSON.stringify([source]);
  if (drawnFrom.get(element) !== key) element.replaceChildren(...content());
  drawnFrom.set(element, key);
}

/** @type {(id: string, text: string) => void} */
export const write = (id, text) => fill(find(id), text, () => [text]);

/**
 * Switches a button off in a way that lets it keep the keyboard's focus.
 * @type {(id: string, isEnabled: boolean, why?: string) => void} `why` is said to whoever presses it while it is off.
 */
export function enable(id, isEnabled, why = "") {
  Object.assign(find(id), { ariaDisabled: `${!isEnabled}`, title: isEnabled ? "" : why });
}

const PAUSE_MS = 600;
/** @type {Map<string, number>} */
const pauses = new Map();

/** @param {...string} ids Switches buttons off for a moment, so that no click that was meant for something else presses them. */
export function pause(...ids) {
  for (const id of ids) {
    enable(id, false);
    clearTimeout(pauses.get(id));
    pauses.set(
      id,
      setTimeout(() => enable(id, true), PAUSE_MS),
    );
  }
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => SVGElement} */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {(question: string, answer: string, detail?: string) => Promise<boolean>} */
export function confirm(question, answer, detail = "") {
  const dialog = typed("confirm", HTMLDialogElement);
  write("confirm-question", question);
  write("confirm-detail", detail);
  write("confirm-yes", answer);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
