// What only a game's record tells, and the script of a game that is played on.

import { SIDES, quoted, ruleWords } from "./protocol.js";
import { Sketch } from "./sketch.js";

/** @import { Engine } from "./engine.js" */
/** @import { Game } from "./game.js" */
/** @import { Side } from "./protocol.js" */

/** @type {(lines: string[]) => boolean} */
export const beginsFromPosition = (lines) => lines.some((line) => line.startsWith("setposition "));

/** @type {(lines: string[]) => Side[]} The sides of which a record lacks some ranks. */
export function sidesMissingFrom(lines) {
  /** @type {(line: string, side: Side) => boolean} */
  const hides = (line, side) =>
    line.startsWith(`setup ${side} hidden`) || (beginsFromPosition([line]) && line.includes(`=${side[0]}?`));
  return SIDES.filter((side) => lines.some((line) => hides(line, side)));
}

/**
 * The script of a session's game without its tags and its clock.
 * @param {Engine} engine
 * @param {Game} game As that session has it, with every rank learned.
 * @returns {Promise<string[]>}
 */
export async function bareScript(engine, game) {
  const [{ lines }, { comments }] = await Promise.all([engine.askAt(0, "record"), engine.ask("comments")]);
  return [
    `newgame ${ruleWords(game.rules)}`,
    ...(beginsFromPosition(lines) ? [firstPosition(game)] : setups(game)),
    ...game.plies.map(({ move }) => `move ${move}`),
    ...comments.map(({ ply, text }) => `comment ${ply} ${quoted(text)}`),
  ];
}

/** @param {Game} game */
function firstPosition(game) {
  const { words } = new Sketch(game.rules, game.moverAfter(0) ?? "red", game.at(0, "all"));
  return `setposition ${words.join(" ")}`;
}

/** @param {Game} game */
function setups(game) {
  const pieces = [...game.at(0, "all").figures.values()];
  return SIDES.flatMap((side) => {
    const placed = pieces.filter((piece) => piece.side === side).map(({ square, rank }) => `${square}=${rank}`);
    return placed.length > 0 ? [`setup ${side} ${placed.join(" ")}`] : [];
  });
}

/** @type {(lines: string[]) => string[]} */
export const withoutClock = (lines) =>
  lines.filter((line) => !line.startsWith("clock ")).map((line) => line.replace(/^(move .*|pass) time \d+$/, "$1"));
