// The two players of a table: who is connected, and their clocks.

import { SIDES } from "../protocol.js";
import { Remote } from "../sitting/remote.js";
import { find, write } from "./dom.js";

/** @import { Sitting } from "../sitting/sitting.js" */

const TICK_MS = 200;
const SHORT_OF_TIME_MS = 20_000;

let ticker = 0;

/** @param {Sitting} sitting */
export function drawPlayers(sitting) {
  clearInterval(ticker);
  find("players").hidden = !(sitting instanceof Remote);
  if (!(sitting instanceof Remote)) return;
  const { company, seat, game, note } = sitting;
  const absence = note.ticket?.invite && !note.ticket.isTaken ? "not here yet" : "not connected";
  for (const side of SIDES) {
    const isHere = side === seat || company.present.has(side);
    write(`presence-${side}`, side === seat ? "you" : isHere ? "connected" : absence);
    find(`player-${side}`).classList.toggle("here", isHere);
    find(`player-${side}`).classList.toggle("due", game.status.state === "turn" && game.status.side === side);
  }
  write("spectators", company.spectators > 0 ? `${company.spectators} watching` : "");
  drawClocks(sitting);
  if (sitting.clocks?.running) ticker = setInterval(() => drawClocks(sitting), TICK_MS);
}

/** @param {Remote} sitting */
function drawClocks({ clocks }) {
  for (const side of SIDES) {
    const isRunning = clocks?.running === side && find("offline").hidden;
    const left = Math.max((clocks?.[side] ?? 0) - (isRunning ? performance.now() - clocks.readAt : 0), 0);
    write(`clock-${side}`, clocks ? timeOf(left) : "");
    find(`clock-${side}`).classList.toggle("short", left < SHORT_OF_TIME_MS);
  }
}

/** @type {(milliseconds: number) => string} */
function timeOf(milliseconds) {
  const total = Math.ceil(milliseconds / 1000);
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  const padded = (/** @type {number} */ number) => `${number}`.padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds)}`;
}
