// Where the game stands, and the buttons that fit.

import { squaresOf } from "../protocol.js";
import { isPerson } from "../table.js";
import { capital, reasonOf, storyOf, winnerOf } from "../words.js";
import { enable, fill, find, make, write } from "./dom.js";

/** @import { Side } from "../protocol.js" */
/** @import { Table } from "../table.js" */
/** @import { Tiles } from "./tile.js" */

/** @type {(table: Table) => { side: Side | null, title: string, detail: string }} */
function headlineOf({ game, plan, draft, cursor, ply, paused, hint, clash, awaited }) {
  const { status, plies } = game;
  const story = ply > 0 ? storyOf(plies[ply - 1]) : "";
  if (cursor !== null) {
    const title = ply > 0 ? `Move ${ply} of ${plies.length}` : "The starting position";
    return { side: plies[ply - 1]?.side ?? null, title, detail: story || "Step through the game with the arrows." };
  }
  if (status.state === "result") {
    return { side: status.winner === "draw" ? null : status.winner, title: winnerOf(status), detail: reasonOf(status) };
  }
  if (awaited) return { side: awaited, title: `Waiting for ${capital(awaited)}`, detail: story };
  if (clash) return { side: clash.side, title: `Battle on ${clash.to}`, detail: story };
  if (draft) {
    const detail = "Drag a piece, or click it and then its new square.";
    return { side: draft.side, title: `Arrange the ${draft.side} army`, detail };
  }
  if (status.state === "waiting") return { side: null, title: "Setting up", detail: "" };

  const { side } = status;
  if (hint) return { side, title: "A hint", detail: `Try ${squaresOf(hint).join(" to ") || `to ${hint}`}.` };
  if (paused) return { side, title: "Paused", detail: story };
  if (plan.mode === "friend" || plan.mode === "review")
    return { side, title: `${capital(side)} to move`, detail: story };
  if (!isPerson(plan, side)) return { side, title: `${capital(side)} is thinking…`, detail: story };
  return { side, title: "Your move", detail: story || "Pick a piece to see where it can go." };
}

/** @type {(table: Table, tiles: Tiles) => void} */
export function drawHeadline(table, tiles) {
  const { side, title, detail } = headlineOf(table);
  fill(find("headline-art"), side, () => (side ? [tiles.draw(side, null)] : []));
  write("headline-title", title);
  write("headline-detail", detail);
  fill(find("tags"), table.tags, () =>
    table.tags.flatMap(([name, text]) => [make("dt", "", name), make("dd", "", text)]),
  );

  const { plan, game, mover, legal, awaited } = table;
  const isOn = game.status.state === "turn";
  const isPlayed = isOn && (plan.mode === "computer" || plan.mode === "friend");
  const shown = {
    ready: table.draft?.side === table.view,
    hint: isPlayed,
    pass: isPlayed && game.rules.rules.passing === true,
    draw: isPlayed && plan.mode === "friend",
    resign: isPlayed,
    pause: isOn && plan.mode === "watch",
  };
  for (const [id, isShown] of Object.entries(shown)) find(id).hidden = !isShown;
  enable("hint", mover !== null);
  enable("pass", mover !== null && legal.includes("pass"));
  enable("resign", !awaited);
  write("pause", table.paused ? "Play on" : "Pause");
}
