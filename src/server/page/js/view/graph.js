// Red's chances through a game. Each mark and each turning point is a button that leads to its move.

import { formats, t } from "../messages.js";
import { indexes } from "../protocol.js";
import { pathOf } from "../words.js";
import { fill, find, make, shape } from "./dom.js";

/** @import { Review } from "../protocol.js" */

const MOST_TICKS = 8;
const SHARES = [1, 0.75, 0.5, 0.25, 0];

/** @type {WeakMap<Review, number>} A review is too long to compare at each drawing. */
const serials = new WeakMap();
let reviewsSeen = 0;

/** @type {(review: Review | null, length: number, shown: number) => void} */
export function drawGraph(review, length, shown) {
  if (review && !serials.has(review)) serials.set(review, ++reviewsSeen);
  const source = [review && serials.get(review), length];
  find("graph").style.setProperty("--shown", `${shown / length}`);
  fill(find("shares"), [], () => SHARES.map((share) => make("span", "", formats.percent(share))));
  fill(find("ticks"), length, () =>
    ticksUpTo(length).map((ply) => placed(make("span", "", formats.number(ply)), ply / length)),
  );
  fill(find("curve"), source, () => (review ? [curveOf(chancesIn(review))] : []));
  fill(find("points"), source, () => (review ? pointsOf(review) : []));
  const chances = review ? chancesIn(review)[shown] : undefined;
  fill(find("chances-now"), chances, () =>
    chances === undefined ? [] : [t("graph.now", { red: chances, blue: 1 - chances })],
  );
}

/** @type {(review: Review) => number[]} After each ply. Where there are none, the last ones stand. */
function chancesIn({ start, plies }) {
  let last = start ?? 0.5;
  return [last, ...plies.map(({ chances }) => (last = chances ?? last))];
}

/** @type {(length: number) => number[]} Round numbers. */
function ticksUpTo(length) {
  const steps = indexes(6).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
  const step = steps.find((it) => length / it <= MOST_TICKS) ?? length;
  return indexes(Math.floor(length / step) + 1).map((index) => index * step);
}

/** @type {(element: HTMLElement, x: number, y?: number) => HTMLElement} Both are from 0 to 1. */
function placed(element, x, y = 0) {
  element.style.setProperty("--x", `${x}`);
  element.style.setProperty("--y", `${y}`);
  return element;
}

/** @param {number[]} chances */
function curveOf(chances) {
  const width = chances.length - 1;
  const points = chances.map((share, ply) => `${ply},${1 - share}`).join(" ");
  const rules = SHARES.slice(1, -1).map((y) => shape("line", { x2: width, y1: y, y2: y }));
  const area = shape("polygon", { points: `0,1 ${points} ${width},1` });
  return shape(
    "svg",
    { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none" },
    area,
    ...rules,
    shape("polyline", { points }),
  );
}

/** @param {Review} review */
function pointsOf(review) {
  const chances = chancesIn(review);
  return review.plies.flatMap(({ ply, side, move, mark }) => {
    const turning = review.turning_points.find((it) => it.ply === ply);
    const what = [mark && t(`mark.${mark}`), turning && t(`kind.${turning.kind}`, { side })].filter(Boolean);
    if (what.length === 0) return [];
    const label = [t("graph.point", { ply, move: pathOf(move) }), ...what].join(t("list.dot"));
    const button = Object.assign(make("button", `${mark ?? ""} ${turning ? "turning" : ""}`), {
      title: label,
      ariaLabel: label,
    });
    Object.assign(button.dataset, { ply });
    return [placed(button, ply / review.plies.length, chances[ply])];
  });
}
