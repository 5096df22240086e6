// Each side's captured pieces.

import { formats, t } from "../messages.js";
import { SIDES, armyOf } from "../protocol.js";
import { fill, find, make } from "./dom.js";

/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

/** @type {(sitting: Sitting, tiles: Tiles) => void} */
export function drawLosses({ shown: { game, ply }, view }, tiles) {
  const { lost } = game.at(ply, view);
  for (const side of SIDES) {
    const army = armyOf(game.rules, side);
    fill(find(`lost-${side}`), [lost[side], army, tiles], () =>
      army.map(({ rank, count }) => {
        const fallen = lost[side].filter((name) => name === rank).length;
        const tally = Object.assign(make("span", "tally", [fallen, count].map(formats.number).join("/")), {
          ariaHidden: "true",
        });
        const label = t("losses.rank", { rank, fallen, all: count });
        const item = make("li", fallen > 0 ? "" : "none", tiles.draw(side, rank), tally, make("span", "spoken", label));
        return Object.assign(item, { title: label });
      }),
    );
  }
}
