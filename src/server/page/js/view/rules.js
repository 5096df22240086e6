// The dialog that explains the rules.

import { Engine } from "../engine.js";
import { formats, t } from "../messages.js";
import { ranksOf, ruleWords } from "../protocol.js";
import { chaptersOf, summaryOf } from "../rulebook.js";
import { rulesetOf } from "../words.js";
import { find, make, typed, write } from "./dom.js";
import { Tiles, armiesOf } from "./tile.js";

/** @import { Battle, Rules } from "../protocol.js" */

const SIGNS = { win: "✓", loss: "✗", tie: "=" };

/** @param {Rules} [given] Without them, it explains the engine's default game. */
export async function openRules(given) {
  const [, rules, { battles }] = await Engine.aside((engine) =>
    Promise.all([engine.ask("newgame", given ? ruleWords(given) : ""), engine.ask("rules"), engine.ask("battles")]),
  );
  const tiles = new Tiles(rules);
  const chapters = chaptersOf(rules, battles, (rank) => tiles.name(rank)).flatMap(({ title, sentences }) => [
    make("h3", "", title),
    make("ul", "points", ...sentences.map((sentence) => make("li", "", sentence))),
  ]);
  write("rules-title", t("rules.title", { ruleset: rulesetOf(rules.ruleset) }));
  write("rules-summary", summaryOf(rules));
  find("rules-armies").replaceChildren(...armiesOf(rules, tiles));
  find("chapters").replaceChildren(...chapters);
  find("battles").replaceChildren(...battleRows(ranksOf(rules), battles, tiles));
  typed("rules", HTMLDialogElement).showModal();
}

/** @type {(ranks: string[], battles: Battle[], tiles: Tiles) => HTMLElement[]} */
function battleRows(ranks, battles, tiles) {
  /** @type {(side: "red" | "blue", rank: string, scope: string) => HTMLElement} */
  const head = (side, rank, scope) =>
    Object.assign(make("th", "", tiles.draw(side, rank), make("span", "spoken", formats.rank(rank))), {
      scope,
      title: formats.rank(rank),
    });
  /** @type {(battle: Battle) => HTMLElement} */
  function cell(battle) {
    const title = t(`fate.${battle.result}`, { attacker: battle.attacker, defender: battle.defender });
    return Object.assign(make("td", battle.result, SIGNS[battle.result]), { title, ariaLabel: title });
  }
  const rows = ranks.flatMap((rank) => {
    const attacks = battles.filter(({ attacker }) => attacker === rank);
    return attacks.length > 0 ? [make("tr", "", head("red", rank, "row"), ...attacks.map(cell))] : [];
  });
  return [make("tr", "", make("td", ""), ...ranks.map((rank) => head("blue", rank, "col"))), ...rows];
}
