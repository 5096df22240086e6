// The review: a graph of each side's chances, the verdict on a move, and the engine's candidates.

import { SIDES } from "../protocol.js";
import { capital, pathOf, percent } from "../words.js";
import { enable, fill, find, make, onClick, shape, write } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Review, Verdict } from "../review.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Arrow } from "./arrows.js" */

/** The graph's `viewBox`. */
const [WIDTH, HEIGHT] = [340, 84];

/** @param {App} app */
export function listenToReview(app) {
  const graph = find("graph");
  graph.addEventListener("click", ({ x }) => {
    const { left, width } = graph.getBoundingClientRect();
    app.use((it) => it.seek(Math.round(((x - left) / width) * it.game.plies.length)));
  });
  onClick("next-mistake", () => app.use((it) => it.seek(mistakes(it).find((ply) => ply > it.ply) ?? it.ply)));
  onClick("last-mistake", () => app.use((it) => it.seek(mistakes(it).findLast((ply) => ply < it.ply) ?? it.ply)));
  onClick("end-review", () => app.use((it) => (it.review = it.review?.end() ?? null)));
}

/** @type {(review: Review) => [number, Verdict][]} In the order of the game. */
function judged({ verdicts }) {
  /** @type {[number, Verdict][]} */
  const known = [...verdicts].flatMap(([ply, verdict]) => (verdict ? [[ply, verdict]] : []));
  return known.sort(([one], [other]) => one - other);
}

/** @type {(sitting: Sitting) => number[]} The positions in which a marked move was about to be played. */
const mistakes = ({ review }) => (review ? judged(review) : []).flatMap(([ply, { mark }]) => (mark ? [ply] : []));

/** @type {(sitting: Sitting) => Arrow[]} */
export function arrowsOf({ review, ply, hint, mover }) {
  if (hint && mover) return [{ move: hint, kind: "best" }];
  const verdict = review?.verdicts.get(ply);
  if (!verdict) return [];
  const { candidates, played, mark } = verdict;
  return candidates.map((it, index) => ({
    move: it.move,
    kind: index === 0 ? "best" : it === played && mark ? "bad" : "other",
  }));
}

/** @param {Sitting} sitting */
export function drawReview(sitting) {
  const { review, ply } = sitting;
  find("review").hidden = !review;
  if (!review) return;
  const { size } = review.verdicts;
  const verdict = review.verdicts.get(ply);
  const marked = mistakes(sitting);
  write("review-progress", size < review.length ? `${percent(size / review.length)} done` : `${marked.length} marked`);
  find("graph").replaceChildren(graphOf(review, ply));
  write("verdict", verdict ? verdictOf(verdict) : excuseOf(sitting, verdict === null));
  fill(find("candidates"), verdict, () => (verdict ? candidatesOf(verdict) : []));
  enable(
    "last-mistake",
    marked.some((it) => it < ply),
    "No earlier move is marked.",
  );
  enable(
    "next-mistake",
    marked.some((it) => it > ply),
    "No later move is marked.",
  );
}

/** @type {(sitting: Sitting, isJudged: boolean) => string} */
function excuseOf({ game, ply }, isJudged) {
  if (!game.moverAfter(ply)) return "The game is over here. Step back, or click the graph.";
  return isJudged ? "The mover's ranks are unknown, so this position cannot be judged." : "Thinking…";
}

/** @type {(verdict: Verdict) => string} */
function verdictOf({ side, candidates: [best], played, mark }) {
  if (!played) return `${capital(side)} is to move, with chances of ${percent(best.score)}.`;
  const told = `${capital(side)} now played ${pathOf(played.move)}`;
  if (!mark) return `${told}, ${played === best ? "the engine's choice" : "a sound move"}.`;
  return `${told}, ${mark === "inaccuracy" ? "an" : "a"} ${mark}. ${pathOf(best.move)} was better.`;
}

/** @type {(verdict: Verdict) => HTMLElement[]} */
function candidatesOf({ candidates, played, mark }) {
  return candidates.map((it, index) => {
    const kind = index === 0 ? "best" : it === played && mark ? "bad" : "other";
    const line = make("span", "quiet", it.pv.slice(1).map(pathOf).join(" "));
    return make("li", kind, make("strong", "", pathOf(it.move)), make("span", "", percent(it.score)), line);
  });
}

/** @type {(review: Review, shown: number) => SVGElement} Each line is what that side could expect from what it knew. */
function graphOf(review, shown) {
  const x = (/** @type {number} */ ply) => (ply / Math.max(review.length - 1, 1)) * WIDTH;
  const y = (/** @type {Verdict} */ { played, candidates }) => (1 - (played ?? candidates[0]).score) * HEIGHT;
  const all = judged(review);
  const lines = SIDES.map((side) => {
    const points = all
      .filter(([, verdict]) => verdict.side === side)
      .map(([ply, verdict]) => `${x(ply)},${y(verdict)}`);
    return shape("polyline", { class: side, points: points.join(" ") });
  });
  const marks = all.flatMap(([ply, it]) =>
    it.mark ? [shape("circle", { class: it.mark, cx: x(ply), cy: y(it), r: 3.5 })] : [],
  );
  const even = shape("line", { class: "even", x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 });
  const cursor = shape("line", { class: "cursor", x1: x(shown), x2: x(shown), y2: HEIGHT });
  return shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, even, cursor, ...lines, ...marks);
}
