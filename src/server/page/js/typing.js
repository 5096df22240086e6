// Lines that are typed in the console. A game between friends has no seat to guard its secrets, so the page does.

import { Refusal } from "./errors.js";
import { t } from "./messages.js";

/** @import { Sitting } from "./sitting/sitting.js" */

const VIEWS = ["red", "blue", "public", "all"];
const TAKE_A_VIEW = ["board", "position", "show", "svg", "record"];
const TELL_OF_THE_MOVER = ["legal", "go", "analyse", "analyze", "play", "move", "pass"];
const TELL_OF_BOTH = ["review", "deal", "perft", "autoplay"];
const REPLACE_THE_GAME = ["newgame", "setposition", "import", "load"];

/** @param {string} line */
function parse(line) {
  const [, id = "", at = "", name, rest] = /^(@\S+\s+)?(at\s+\S+\s+)?(\S*)(.*)$/is.exec(line) ?? [];
  const first = rest.trim().split(/\s/)[0].toLowerCase();
  return { head: id + at + name, isPast: at !== "", command: name.toLowerCase(), first, rest };
}

/** @type {(line: string, sitting: Sitting) => string} The line to send, which shows no more than the board does. */
export function vetted(line, { plan, view, isOver, game }) {
  if (isOver || view === "all" || plan.mode === "link") return line;
  const { head, isPast, command, first, rest } = parse(line);
  if (TAKE_A_VIEW.includes(command) && !VIEWS.includes(first)) return `${head} ${view}${rest}`;
  const isOwnTurn = !isPast && game.moverAfter(game.plies.length) === view;
  const showsMore =
    TELL_OF_BOTH.includes(command) ||
    (TELL_OF_THE_MOVER.includes(command) && !isOwnTurn) ||
    ([...TAKE_A_VIEW, "setup"].includes(command) && first !== view && first !== "public");
  if (showsMore && plan.mode === "friend") throw new Refusal(t("console.secret"));
  return line;
}

/** @type {(line: string, sitting: Sitting) => boolean} Whether it would wipe out moves, a setup or a result. */
export function losesWork(line, { plan, game, draft, isOver }) {
  if (plan.mode === "link" || plan.mode === "editor") return false;
  const { command } = parse(line);
  const hasWork = game.status.state !== "waiting" || game.status.sides.length === 1 || draft?.isHandMade === true;
  return (REPLACE_THE_GAME.includes(command) && hasWork) || (command === "undo" && isOver && plan.mode !== "review");
}
