// The engine's words as sentences.

import { attackIn, other, squaresOf } from "./protocol.js";

/** @import { Attack, Offer, Piece, Ply, Result, Rules } from "./protocol.js" */

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(text: string) => string} */
export const sentence = (text) => capital(text) + (/[.?!]$/.test(text) ? "" : ".");

/** @type {(result: Result) => string} */
export const winnerOf = ({ winner }) => (winner === "draw" ? "A draw" : `${capital(winner)} wins`);

/** @type {(result: Result) => string} */
export function reasonOf({ winner, reason }) {
  const loser = winner === "draw" ? null : capital(other(winner));
  const reasons = new Map([
    ["flag-captured", loser && `${loser}'s flag was captured.`],
    ["no-moves", `${loser ?? "Neither side"} had ${loser ? "no" : "a"} move left to make.`],
    ["flag-undefended", loser && `${loser}'s flag could not be saved.`],
    ["resignation", loser && `${loser} resigned.`],
    ["timeout", loser && `${loser} ran out of time.`],
    ["quiet-limit", "It was too long since the last attack."],
    ["move-limit", "The game reached its move limit."],
    ["aborted", "The game was called off."],
    ["abandonment", `${loser ?? "A player"} left the game.`],
    ["agreement", "The players agreed to a draw."],
  ]);
  return reasons.get(reason) ?? sentence(reason.replaceAll("-", " "));
}

/** @type {(reason: string, rules: Rules) => string | undefined} Why a move is illegal, where the engine is too terse. */
export function plainRefusal(reason, { rules }) {
  return new Map([
    [
      "two-square",
      `That piece has gone back and forth ${rules.twosquare} turns in a row, which is the limit. Take it somewhere else, or move another piece.`,
    ],
    ["chase", "You may not keep chasing a piece round in circles. Break off the chase with another move."],
    ["not-straight", "Pieces move forwards, backwards or sideways, never diagonally."],
    ["lake", "No piece can enter or cross a lake."],
    ["blocked", "Another piece is in the way, and no piece can jump."],
    ["scout-strike", "In this game a scout attacks only a piece that is next to it."],
  ]).get(reason);
}

/** @type {(offer: Offer) => string} */
export const offerOf = (offer) => ({ draw: "a draw", undo: "a takeback", rematch: "a rematch" })[offer];

/** @type {(items: string[]) => string} */
export const listOf = (items) => new Intl.ListFormat("en-GB").format(items);

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @type {(move: string) => string} */
export const pathOf = (move) => squaresOf(move).join("–") || move;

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
