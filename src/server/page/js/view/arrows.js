// Moves drawn as arrows over the board.

import { squaresOf } from "../protocol.js";
import { fill, find, shape } from "./dom.js";

/** @import { Size, Square } from "../protocol.js" */
/** @typedef {{ move: string, kind: "best" | "bad" | "played" | "other" }} Arrow */

/** In squares. */
const [TAIL, SHAFT, HEAD_WIDTH, HEAD_LENGTH] = [0.25, 0.08, 0.24, 0.36];

/** @type {(arrows: Arrow[], size: Size, onScreen: (square: Square) => { x: number, y: number }) => void} */
export function drawArrows(arrows, { columns, rows }, onScreen) {
  const placed = arrows.map(({ move, kind }) => ({ move, kind, ends: squaresOf(move).map(onScreen) }));
  fill(find("arrows"), [placed, columns, rows], () => {
    // The best is drawn last, and so lies on top.
    const shapes = placed.toReversed().flatMap(({ move, kind, ends: [from, to] }) => {
      if (!from) return [];
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const transform = `translate(${from.x + 0.5} ${from.y + 0.5}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
      return [shape("path", { class: kind, "data-move": move, d: outline(Math.hypot(dx, dy)), transform })];
    });
    return [shape("svg", { viewBox: `0 0 ${columns} ${rows}` }, ...shapes)];
  });
}

/** @type {(length: number) => string} An arrow that points to the right. */
function outline(length) {
  const neck = length - HEAD_LENGTH;
  return `M${TAIL} ${-SHAFT}H${neck}V${-HEAD_WIDTH}L${length} 0L${neck} ${HEAD_WIDTH}V${SHAFT}H${TAIL}Z`;
}
