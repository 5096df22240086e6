// The engine's words as sentences.

import { SIDES, armyOf, attackIn, countOf, other, sizeOf, squaresOf } from "./protocol.js";

/** @import { Attack, Piece, Ply, Result, Rules } from "./protocol.js" */

/** @type {Record<string, string>} */
const REASONS = {
  "flag-captured": "The flag was captured.",
  "no-moves": "There was no move left to make.",
  "flag-undefended": "The flag could not be saved.",
  "quiet-limit": "It was too long since the last attack.",
  "move-limit": "The game reached its move limit.",
  agreement: "The players agreed to a draw.",
  timeout: "Time ran out.",
};

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(text: string) => string} */
export const sentence = (text) => capital(text) + (/[.?!]$/.test(text) ? "" : ".");

/** @type {(result: Result) => string} */
export const winnerOf = ({ winner }) => (winner === "draw" ? "A draw" : `${capital(winner)} wins`);

/** @type {(result: Result) => string} */
export function reasonOf({ winner, reason }) {
  if (reason === "resignation" && winner !== "draw") return `${capital(other(winner))} resigned.`;
  return Object.hasOwn(REASONS, reason) ? REASONS[reason] : sentence(reason.replaceAll("-", " "));
}

/** @type {(attack: Attack) => string} */
export function outcomeOf({ side, attacker, defender, result }) {
  if (result === "tie") return "Both fall";
  return result === "win" ? `${capital(side)} ${attacker} wins` : `${capital(other(side))} ${defender} wins`;
}

/** @type {(ply: Ply) => string} */
export function storyOf(ply) {
  const [who, [from, to], attack] = [capital(ply.side), squaresOf(ply.move), attackIn(ply)];
  if (!attack) return from ? `${who} moves from ${from} to ${to}.` : `${who} passes.`;
  const victim = `${other(ply.side)} ${attack.defender} on ${to}`;
  const end = { win: "wins", loss: "loses", tie: "both fall" }[attack.result];
  return `${who} ${attack.attacker} on ${from} attacks ${victim}, and ${end}.`;
}

/** @type {(piece: Piece) => string} */
export const nameOf = ({ side, rank }) => `${side} ${rank ?? "piece"}`;

/** @type {(piece: Piece) => string[]} */
export const factsOf = ({ moved, revealed }) => [
  moved ? "has moved" : "has not moved",
  revealed ? "face up" : "hidden",
];

/** @type {(rules: Rules) => string} */
export function summaryOf(rules) {
  const { columns, rows } = sizeOf(rules);
  const [red, blue] = SIDES.map((side) => countOf(armyOf(rules, side)));
  return [
    `${columns} by ${rows}`,
    red === blue ? `${red} pieces a side` : `${red} red pieces against ${blue} blue`,
    rules.lakes.length > 0 ? "lakes" : "no lakes",
    rules.rules.passing ? "passing allowed" : "no passing",
  ].join(" · ");
}
