// What may lie on top of the board: a battle, the cover between friends, and the result.

import { attackIn, other } from "../protocol.js";
import { capital, outcomeOf, reasonOf, storyOf, winnerOf } from "../words.js";
import { fill, find, make, write } from "./dom.js";

/** @import { Attack, Side } from "../protocol.js" */
/** @import { Table } from "../table.js" */
/** @import { Tiles } from "./tile.js" */

/**
 * Both pieces of a battle, face to face.
 * @type {(attack: Attack, tiles: Tiles) => HTMLElement}
 */
export function duel(attack, tiles) {
  /** @type {(side: Side, rank: string, wins: boolean) => HTMLElement} */
  const fighter = (side, rank, wins) =>
    make("div", `fighter ${wins ? "victor" : "fallen"}`, tiles.draw(side, rank), make("span", "", capital(rank)));
  return make(
    "div",
    "duel",
    fighter(attack.side, attack.attacker, attack.result === "win"),
    make("span", "versus", "attacks"),
    fighter(other(attack.side), attack.defender, attack.result === "loss"),
    make("strong", "", outcomeOf(attack)),
  );
}

/** @type {(table: Table, tiles: Tiles) => void} */
export function drawBattle({ clash }, tiles) {
  find("battle").hidden = !clash;
  fill(find("battle"), clash, () => (clash ? [duel(clash, tiles)] : []));
}

/** @type {(table: Table, tiles: Tiles) => void} */
export function drawCover({ awaited, game }, tiles) {
  find("cover").hidden = !awaited;
  find("squares").inert = Boolean(awaited);
  if (!awaited) return;
  const last = game.plies.at(-1);
  const attack = attackIn(last);
  fill(find("cover-art"), [awaited, last], () => [attack ? duel(attack, tiles) : tiles.draw(awaited, null)]);
  write("cover-title", `Pass the screen to ${capital(awaited)}`);
  write("cover-story", last ? storyOf(last) : `${capital(other(awaited))}, look away.`);
  write("uncover", `I am ${capital(awaited)}: show the board`);
}

/** @type {(table: Table, tiles: Tiles, isWanted: boolean) => void} */
export function drawResult({ game: { status }, plan }, tiles, isWanted) {
  find("result").hidden = !isWanted || status.state !== "result";
  if (status.state !== "result") return;
  /** @type {Side[]} */
  const honoured = status.winner === "draw" ? ["red", "blue"] : [status.winner];
  const isOwn = plan.mode === "computer" && status.winner === plan.side;
  fill(find("result-art"), honoured, () => honoured.map((side) => tiles.draw(side, "flag")));
  write("result-title", isOwn ? "You win!" : winnerOf(status));
  write("result-reason", reasonOf(status));
}
