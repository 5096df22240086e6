// What may lie on top of the board: a battle, the cover between friends, and the result.

import { formats, t } from "../messages.js";
import { attackIn, other } from "../protocol.js";
import { capital, outcomeOf, reasonOf, storyOf, winnerOf } from "../words.js";
import { fill, find, make, pause, write } from "./dom.js";

/** @import { Attack, Side } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

/**
 * Both pieces of a battle, face to face.
 * @type {(attack: Attack, tiles: Tiles) => HTMLElement}
 */
export function duel(attack, tiles) {
  /** @type {(side: Side, rank: string, wins: boolean) => HTMLElement} */
  const fighter = (side, rank, wins) =>
    make(
      "div",
      `fighter ${wins ? "victor" : "fallen"}`,
      tiles.draw(side, rank),
      make("span", "", capital(formats.rank(rank))),
    );
  return make(
    "div",
    "duel",
    fighter(attack.side, attack.attacker, attack.result === "win"),
    make("span", "versus", t("battle.attacks")),
    fighter(other(attack.side), attack.defender, attack.result === "loss"),
    make("strong", "", outcomeOf(attack)),
  );
}

/** @type {(sitting: Sitting, tiles: Tiles) => void} */
export function drawBattle({ clash }, tiles) {
  find("battle").hidden = !clash;
  fill(find("battle"), clash, () => (clash ? [duel(clash, tiles)] : []));
}

/** @type {(sitting: Sitting, tiles: Tiles) => void} */
export function drawCover({ awaited, game }, tiles) {
  // No slip of the hand that made the move may lift it.
  if (awaited && find("cover").hidden) pause("uncover");
  find("cover").hidden = !awaited;
  find("squares").inert = Boolean(awaited);
  if (!awaited) return;
  const last = game.plies.at(-1);
  const attack = attackIn(last);
  fill(find("cover-art"), [awaited, last], () => [attack ? duel(attack, tiles) : tiles.draw(awaited, null)]);
  write("cover-title", t("cover.title", { side: awaited }));
  write("cover-story", last ? storyOf(last) : t("cover.look-away", { side: other(awaited) }));
  write("uncover", t("cover.lift", { side: awaited }));
}

/** @type {(sitting: Sitting, tiles: Tiles, isWanted: boolean) => void} */
export function drawResult({ game: { status }, plan, seat }, tiles, isWanted) {
  find("result").hidden = !isWanted || status.state !== "result";
  if (status.state !== "result") return;
  /** @type {Side[]} */
  const honoured = status.winner === "draw" ? ["red", "blue"] : [status.winner];
  const isOwn = plan.mode !== "friend" && status.winner === seat;
  fill(find("result-art"), honoured, () => honoured.map((side) => tiles.draw(side, "flag")));
  write("result-title", isOwn ? t("result.you-win") : winnerOf(status));
  write("result-reason", reasonOf(status));
}
