// Where the game stands.

import { formats, t } from "../messages.js";
import { Remote } from "../sitting/remote.js";
import { pathOf, reasonOf, storyOf, winnerOf } from "../words.js";
import { fill, find, make, write } from "./dom.js";

/** @import { Side } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

/** @type {(sitting: Sitting) => { side: Side | null, title: string, detail: string }} */
function headlineOf(sitting) {
  const { plan, seat, draft, cursor, paused, suggestion, clash, awaited, study, pending } = sitting;
  const { game, ply } = sitting.shown;
  const { status, plies } = game;
  const [story, lastMover] = ply > 0 ? [storyOf(plies[ply - 1]), plies[ply - 1].side] : ["", null];
  const who = (/** @type {Side} */ side) => (sitting instanceof Remote ? sitting.who(side) : formats.side(side));
  const hint = suggestion && t("headline.try", { move: pathOf(suggestion) });
  if (plan.mode === "editor") return { side: null, title: t("headline.edit"), detail: hint || t("headline.edit-help") };
  if (study?.trial) return { side: lastMover, title: t("headline.trial"), detail: story };
  if (cursor !== null || (study && status.state !== "result")) {
    const title = ply > 0 ? t("headline.ply", { ply, plies: plies.length }) : t("headline.start");
    return { side: lastMover, title, detail: story || t("headline.step-help") };
  }
  if (status.state === "result") {
    return { side: status.winner === "draw" ? null : status.winner, title: winnerOf(status), detail: reasonOf(status) };
  }
  if (awaited) return { side: awaited, title: t("headline.waiting", { side: awaited }), detail: story };
  if (clash) return { side: clash.side, title: t("headline.battle", { square: clash.to }), detail: story };
  if (draft)
    return { side: draft.side, title: t("headline.arrange", { side: draft.side }), detail: t("headline.arrange-help") };
  if (status.state === "waiting") {
    return {
      side: null,
      title: t("headline.setting-up"),
      detail: t("headline.awaiting", { players: status.sides.map(who) }),
    };
  }

  const { side } = status;
  if (pending && !find("offline").hidden) return { side, title: t("headline.sending"), detail: t("hand.pending") };
  if (hint) return { side, title: t("headline.hint"), detail: hint };
  if (paused) return { side, title: t("headline.paused"), detail: story };
  if (side === seat && plan.mode !== "friend")
    return { side, title: t("headline.your-move"), detail: story || t("headline.pick-help") };
  const isComputer = plan.mode === "computer" || plan.mode === "watch";
  return {
    side,
    title: isComputer ? t("headline.thinking", { side }) : t("headline.player-to-move", { who: who(side) }),
    detail: story,
  };
}

/** @type {(sitting: Sitting, tiles: Tiles) => void} */
export function drawHeadline(sitting, tiles) {
  const { side, title, detail } = headlineOf(sitting);
  const { tags } = sitting;
  fill(find("headline-art"), side, () => (side ? [tiles.draw(side, null)] : []));
  write("headline-title", title);
  write("headline-detail", detail);
  fill(find("tags"), tags, () =>
    tags.flatMap(({ name, text }) => [make("dt", "", name), make("dd", "", make("bdi", "", text))]),
  );
}
