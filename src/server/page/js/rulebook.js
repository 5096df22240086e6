// The rules of the game in hand, in a player's words. Every fact comes from `rules` and `battles`.

import { SIDES, armyOf, countOf, ranksOf, sizeOf } from "./protocol.js";
import { capital, listOf } from "./words.js";

/** @import { Battle, Rules } from "./protocol.js" */
/** @typedef {{ title: string, sentences: string[] }} Chapter */
/** @typedef {(rank: string) => string} Namer A rank with its number, as the player likes them numbered. */

/** @type {(...sentences: unknown[]) => string[]} Those that apply. */
const applying = (...sentences) => sentences.filter((it) => typeof it === "string");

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

/** @type {(battles: Battle[], name: Namer) => string | false} False if there are no bombs. */
export function whoDefuses(battles, name) {
  const attacks = battles.filter(({ defender }) => defender === "bomb");
  const defusers = attacks.filter(({ result }) => result === "win").map(({ attacker }) => `the ${name(attacker)}`);
  if (attacks.length === 0) return false;
  if (defusers.length === 0) return "No piece in this game can defuse a bomb.";
  // Players of the classic game expect it of this rank.
  const exception = attacks.some(({ attacker }) => attacker === "soldier") ? `; the ${name("soldier")} does not` : "";
  return `Only ${listOf(defusers)} defuses bombs${exception}.`;
}

/** @type {(battle: Battle, name: Namer) => string} */
export function fateOf({ attacker, defender, result }, name) {
  const end = { win: "wins", loss: "loses", tie: "both fall" }[result];
  return `The ${name(attacker)} attacks the ${name(defender)}, and ${end}.`;
}

/** @type {(rules: Rules, battles: Battle[]) => string[]} */
function moving(rules, battles) {
  const { rules: keys, lakes } = rules;
  const ranks = ranksOf(rules);
  const fixed = ranks.filter((rank) => !battles.some(({ attacker }) => attacker === rank)).map((rank) => `the ${rank}`);
  const strike = keys.scoutstrike ? "and may attack at the end of its run" : "but attacks only a piece next to it";
  return applying(
    `Each side secretly arranges its army on the ${keys.homerows === 1 ? "row" : `${keys.homerows} rows`} nearest to it. ${capital(`${keys.first}`)} moves first.`,
    "On your turn, move one piece one square forwards, backwards or sideways.",
    `${capital(listOf(fixed))} never ${fixed.length > 1 ? "move" : "moves"}.`,
    ranks.includes("scout") &&
      `A scout runs any distance in a straight, clear line, ${strike}. A run shows that it is a scout.`,
    lakes.length > 0 && "No piece enters or crosses a lake.",
    keys.passing ? "You may pass instead of moving." : "You may not pass.",
  );
}

/** @type {(rules: Rules, battles: Battle[], name: Namer) => string[]} */
function fighting(rules, battles, name) {
  const ranks = ranksOf(rules);
  const isMover = (/** @type {string} */ rank) => battles.some(({ attacker }) => attacker === rank);
  const wins = battles.filter(({ result, defender }) => result === "win" && isMover(defender));
  const upsets = wins.filter(({ attacker, defender }) => ranks.indexOf(attacker) > ranks.indexOf(defender));
  const equals = battles.find(({ attacker, defender }) => attacker === defender);
  const blast = battles.find(({ defender, result }) => defender === "bomb" && result !== "win");
  return applying(
    "Move onto an enemy piece to attack it. Both are turned face up for good, and the weaker is captured.",
    `From strongest to weakest: ${ranks.filter(isMover).map(name).join(", ")}.`,
    equals?.result === "tie" ? "Between equal ranks, both fall." : "Between equal ranks, the attacker wins.",
    ...upsets.map((it) => `The ${name(it.attacker)} beats the ${name(it.defender)}, but only when it attacks first.`),
    whoDefuses(battles, name),
    blast && `A bomb destroys any other attacker, and ${blast.result === "tie" ? "is used up" : "stays"}.`,
    rules.rules.defenderadvances && "A defender that wins moves to the attacker's square, unless it is a bomb.",
  );
}

/** @type {(rules: Rules) => string[]} */
function repeating({ rules: { twosquare, chase } }) {
  return applying(
    twosquare !== 0 &&
      `A piece may go back and forth between the same two squares on at most ${twosquare} turns in a row.`,
    chase && "You may not chase an enemy piece round in circles: a threat may not repeat a position of the same chase.",
    twosquare === 0 && !chase && "You may repeat moves as often as you like.",
  );
}

/** @type {(rules: Rules) => string[]} */
function ending({ rules: { flagmate, maxquiet, maxplies, passing } }) {
  return applying(
    "You win by attacking the enemy's flag.",
    `You lose if none of your pieces can move${passing ? ", even though you could pass" : ""}. If neither side can move, it is a draw.`,
    flagmate && "You lose as soon as no move can save your flag from an attack.",
    maxquiet !== 0 && `It is a draw after ${maxquiet} moves in a row without an attack, counting both sides' moves.`,
    `It is a draw after ${Number(maxplies).toLocaleString("en")} moves in all.`,
  );
}

/** @type {(rules: Rules, battles: Battle[], name: Namer) => Chapter[]} */
export const chaptersOf = (rules, battles, name) => [
  { title: "How it ends", sentences: ending(rules) },
  { title: "Moving", sentences: moving(rules, battles) },
  { title: "Repeating moves", sentences: repeating(rules) },
  { title: "Battles", sentences: fighting(rules, battles, name) },
];
