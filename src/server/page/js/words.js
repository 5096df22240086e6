// The engine's words as a player's.

import { unitOf } from "./catalogue.js";
import { formats, hasMessage, t } from "./messages.js";
import { attackIn, other, squaresOf } from "./protocol.js";

/** @import { Attack, Clocks, Names, Piece, Ply, Result, Side } from "./protocol.js" */

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(result: Result) => string} */
export const winnerOf = ({ winner }) => (winner === "draw" ? t("result.draw") : t("result.win", { side: winner }));

/** @type {(result: Result) => string} A file may give any word as the reason. */
export function reasonOf({ winner, reason }) {
  const key = winner === "draw" ? `drawn.${reason}` : `lost.${reason}`;
  if (!hasMessage(key)) return t("result.other", { reason: reason.replaceAll("-", " ") });
  return t(key, winner === "draw" ? {} : { side: other(winner) });
}

/** @type {(ruleset: string) => string} */
export const rulesetOf = (ruleset) => (hasMessage(`ruleset.${ruleset}`) ? t(`ruleset.${ruleset}`) : ruleset);

/** @type {(names: Names | undefined, side: Side) => string} A player's name, or else its side. */
export const whoIs = (names, side) => (names?.[side] ? formats.text(names[side]) : formats.side(side));

/** @type {(control: Clocks["control"]) => string} */
export function clockOf(control) {
  if (!control) return t("clock.none");
  const { time, inc, delay } = control;
  const parts = [
    t("clock.time", { time }),
    inc > 0 && t("clock.inc", { inc }),
    delay > 0 && t("clock.delay", { delay }),
  ];
  return formats.list(parts.filter(Boolean));
}

/** @type {(milliseconds: number, round: (units: number) => number) => number} In whole seconds, or a larger unit. */
export function roughly(milliseconds, round) {
  const length = Math.max(unitOf(milliseconds)[1], 1000);
  return round(milliseconds / length) * length;
}

/** @type {(move: string, sign?: string) => string} */
export const pathOf = (move, sign = "–") => squaresOf(move).join(sign) || t("move.pass");

/** @type {(piece: { side: Side, rank: string | null }) => string} */
export const nameOf = ({ side, rank }) => (rank ? t("piece.known", { side, rank }) : t("piece.unknown", { side }));

/** @type {(piece: Piece) => string} */
export const whereIs = (piece) => capital(t("piece.on", { piece: nameOf(piece), square: piece.square }));

/** @type {(attack: Attack) => string} */
export function outcomeOf({ side, attacker, defender, result }) {
  if (result === "tie") return t("battle.both-fall");
  const victor = result === "win" ? { side, rank: attacker } : { side: other(side), rank: defender };
  return capital(t("battle.victor", { piece: nameOf(victor) }));
}

/** @type {(ply: Ply) => string} */
export function storyOf(ply) {
  const [{ side }, [from, to], attack] = [ply, squaresOf(ply.move), attackIn(ply)];
  if (!attack) return from ? t("story.move", { side, from, to }) : t("story.pass", { side });
  const attacker = nameOf({ side, rank: attack.attacker });
  const defender = nameOf({ side: other(side), rank: attack.defender });
  return capital(t(`attack.${attack.result}`, { attacker, defender, from, to }));
}

/** @type {(piece: Piece) => string[]} */
export const factsOf = ({ moved, revealed }) => [
  t(moved ? "piece.moved" : "piece.unmoved"),
  t(revealed ? "piece.face-up" : "piece.hidden"),
];

/** @type {(items: string[]) => string} */
export const withCommas = (items) => items.join(t("list.comma"));
