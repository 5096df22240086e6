// The two players of a table: their names, whether they are there and ready, and their clocks.

import { formats, language, t } from "../messages.js";
import { SIDES } from "../protocol.js";
import { Remote } from "../sitting/remote.js";
import { roughly } from "../words.js";
import { find, write } from "./dom.js";
import { drawClaim } from "./table.js";

/** @import { Side } from "../protocol.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

const TICK_MS = 200;
const SHORT_OF_TIME_MS = 20_000;

let ticker = 0;

/** @param {Sitting} sitting */
export function drawPlayers(sitting) {
  clearTimeout(ticker);
  find("players").hidden = !(sitting instanceof Remote);
  drawClaim(sitting);
  if (!(sitting instanceof Remote)) return;
  const { table, seat, game } = sitting;
  for (const side of SIDES) {
    const left = timeLeft(sitting, side);
    const isSettingUp = game.status.state === "waiting" && !table[side].free;
    write(`name-${side}`, table[side].name ?? formats.side(side));
    write(`presence-${side}`, presenceOf(sitting, side));
    write(`readiness-${side}`, isSettingUp ? t(table[side].ready ? "player.ready" : "player.setting-up") : "");
    write(`clock-${side}`, left === null ? "" : timeOf(left));
    find(`clock-${side}`).classList.toggle("short", left !== null && left < SHORT_OF_TIME_MS);
    find(`player-${side}`).classList.toggle("here", table[side].present);
    find(`player-${side}`).classList.toggle("due", game.status.state === "turn" && game.status.side === side);
  }
  const crowd = table.spectators > 0 ? t("player.spectators", { number: table.spectators }) : "";
  write("spectators", seat === "public" ? t("hand.watching") : crowd);
  find("spectators").classList.toggle("own", seat === "public");
  ticker = setTimeout(() => drawPlayers(sitting), TICK_MS);
}

/** @type {(remote: Remote, side: Side) => string} The table does not tell when a player left before this page came. */
function presenceOf({ table, seat, absences }, side) {
  const absence = absences.get(side);
  if (side === seat) return t("player.you");
  if (!absence) return t(table[side].free ? "player.not-here-yet" : "player.connected");
  const time = roughly(Math.max(Date.now() - absence.since, 0), Math.floor);
  if (absence.wasSeenToLeave && time > 0) return t("player.away-for", { time });
  return time < 60_000 ? t("player.away") : t("player.away-over", { time });
}

/** @type {(remote: Remote, side: Side) => number | null} */
function timeLeft({ clocks, elapsed }, side) {
  const read = clocks?.[side] ?? null;
  if (read === null || clocks?.running !== side) return read;
  return Math.max(read - Math.max(elapsed - (clocks.delay ?? 0), 0), 0);
}

const [plain, padded] = [1, 2].map(
  (digits) => new Intl.NumberFormat(language, { minimumIntegerDigits: digits }).format,
);

/** @type {(milliseconds: number) => string} */
function timeOf(milliseconds) {
  const total = Math.ceil(milliseconds / 1000);
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  return `${hours > 0 ? `${plain(hours)}:${padded(minutes)}` : plain(minutes)}:${padded(seconds)}`;
}
