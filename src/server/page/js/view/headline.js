// Where the game stands.

import { squaresOf } from "../protocol.js";
import { capital, listOf, reasonOf, storyOf, winnerOf } from "../words.js";
import { fill, find, make, write } from "./dom.js";

/** @import { Side } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */
/** @import { Tiles } from "./tile.js" */

/** @type {(sitting: Sitting) => { side: Side | null, title: string, detail: string }} */
function headlineOf({ game, plan, seat, draft, cursor, ply, paused, hint, clash, awaited }) {
  const { status, plies } = game;
  const story = ply > 0 ? storyOf(plies[ply - 1]) : "";
  if (plan.mode === "editor") {
    return { side: null, title: "Edit the position", detail: "Move pieces about, or bring them from the panel." };
  }
  if (cursor !== null) {
    const title = ply > 0 ? `Move ${ply} of ${plies.length}` : "The starting position";
    return { side: plies[ply - 1]?.side ?? null, title, detail: story || "Step through the game with the arrow keys." };
  }
  if (status.state === "result") {
    return { side: status.winner === "draw" ? null : status.winner, title: winnerOf(status), detail: reasonOf(status) };
  }
  if (awaited) return { side: awaited, title: `Waiting for ${capital(awaited)}`, detail: story };
  if (clash) return { side: clash.side, title: `Battle on ${clash.to}`, detail: story };
  if (draft) {
    const detail = "Drag a piece, or pick it and then its new square.";
    return { side: draft.side, title: `Arrange the ${draft.side} army`, detail };
  }
  if (status.state === "waiting") {
    return { side: null, title: "Setting up", detail: `Waiting for ${listOf(status.sides.map(capital))} to be ready.` };
  }

  const { side } = status;
  if (hint) return { side, title: "A hint", detail: `Try ${squaresOf(hint).join(" to ") || `to ${hint}`}.` };
  if (paused) return { side, title: "Paused", detail: story };
  if (side === seat && plan.mode !== "friend") {
    return { side, title: "Your move", detail: story || "Pick a piece to see where it can go." };
  }
  const isComputer = plan.mode === "computer" || plan.mode === "watch";
  return { side, title: `${capital(side)} ${isComputer ? "is thinking…" : "to move"}`, detail: story };
}

/** @type {(sitting: Sitting, tiles: Tiles) => void} */
export function drawHeadline(sitting, tiles) {
  const { side, title, detail } = headlineOf(sitting);
  const { tags } = sitting;
  fill(find("headline-art"), side, () => (side ? [tiles.draw(side, null)] : []));
  write("headline-title", title);
  write("headline-detail", detail);
  fill(find("tags"), tags, () => tags.flatMap(({ name, text }) => [make("dt", "", name), make("dd", "", text)]));
}
