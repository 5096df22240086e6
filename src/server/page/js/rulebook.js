// The rules of the game in hand, in a player's words. Every fact comes from `rules` and `battles`.

import { t } from "./messages.js";
import { SIDES, armyOf, countOf, ranksOf, sizeOf } from "./protocol.js";
import { capital, withCommas } from "./words.js";

/** @import { Battle, Rules } from "./protocol.js" */
/** @typedef {{ title: string, sentences: string[] }} Chapter */
/** @typedef {(rank: string) => string} Namer A rank with its number, as the player likes them numbered. */

/** @type {(...sentences: unknown[]) => string[]} Those that apply. */
const applying = (...sentences) => sentences.filter((it) => typeof it === "string");

/** @type {(rules: Rules) => string} */
export function summaryOf(rules) {
  const [red, blue] = SIDES.map((side) => countOf(armyOf(rules, side)));
  return [
    t("summary.size", sizeOf(rules)),
    red === blue ? t("summary.equal", { pieces: red }) : t("summary.unequal", { red, blue }),
    t(rules.lakes.length > 0 ? "summary.lakes" : "summary.no-lakes"),
    t(rules.rules.passing ? "summary.passing" : "summary.no-passing"),
  ].join(t("list.dot"));
}

/** @type {(battles: Battle[], name: Namer) => string | false} False if there are no bombs. */
export function whoDefuses(battles, name) {
  const attacks = battles.filter(({ defender }) => defender === "bomb");
  const defuser = attacks.find(({ result }) => result === "win")?.attacker;
  if (attacks.length === 0) return false;
  if (!defuser) return t("book.no-defuser");
  // Players of the classic game expect it of this rank.
  const hasSoldiers = attacks.some(({ attacker }) => attacker === "soldier");
  if (hasSoldiers) return t("book.defuser-not-soldier", { defuser: name(defuser), soldier: name("soldier") });
  return t("book.defuser", { defuser: name(defuser) });
}

/** @type {(rules: Rules, battles: Battle[]) => string[]} */
function moving(rules, battles) {
  const { rules: keys, lakes } = rules;
  const ranks = ranksOf(rules);
  const fixed = ranks.filter((rank) => !battles.some(({ attacker }) => attacker === rank));
  return applying(
    t("book.setup", { count: Number(keys.homerows), side: keys.first }),
    t("book.step"),
    capital(t("book.fixed", { count: fixed.length, ranks: fixed.map((rank) => t("book.the", { rank })) })),
    ranks.includes("scout") && t(keys.scoutstrike ? "book.scout-strikes" : "book.scout-runs"),
    lakes.length > 0 && t("error.lake"),
    t(keys.passing ? "book.passing" : "book.no-passing"),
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
    t("book.attack"),
    t("book.order", { ranks: withCommas(ranks.filter(isMover).map(name)) }),
    t(equals?.result === "tie" ? "book.equals-fall" : "book.attacker-wins"),
    ...upsets.map((it) => t("book.upset", { attacker: name(it.attacker), defender: name(it.defender) })),
    whoDefuses(battles, name),
    blast && t(blast.result === "tie" ? "book.bomb-once" : "book.bomb-stays"),
    rules.rules.defenderadvances && t("book.advance"),
  );
}

/** @type {(rules: Rules) => string[]} */
function repeating({ rules: { twosquare, chase } }) {
  return applying(
    twosquare !== 0 && t("book.two-square", { turns: twosquare }),
    chase && t("book.chase"),
    twosquare === 0 && !chase && t("book.repeat"),
  );
}

/** @type {(rules: Rules) => string[]} */
function ending({ rules: { flagmate, maxquiet, maxplies, passing } }) {
  return applying(
    t("book.flag"),
    t(passing ? "book.stuck-passing" : "book.stuck"),
    flagmate && t("book.flagmate"),
    maxquiet !== 0 && t("book.quiet", { moves: maxquiet }),
    t("book.limit", { moves: maxplies }),
  );
}

/** @type {(rules: Rules, battles: Battle[], name: Namer) => Chapter[]} */
export const chaptersOf = (rules, battles, name) => [
  { title: t("chapter.endings"), sentences: ending(rules) },
  { title: t("chapter.moving"), sentences: moving(rules, battles) },
  { title: t("chapter.repeating"), sentences: repeating(rules) },
  { title: t("chapter.battles"), sentences: fighting(rules, battles, name) },
];
