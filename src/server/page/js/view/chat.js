// What the people at a table say.

import { formats, t } from "../messages.js";
import { Remote } from "../sitting/remote.js";
import { fill, find, make, typed } from "./dom.js";

/** @import { App } from "../app.js" */
/** @import { Remark } from "../sitting/remote.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

const MOST_REMARKS = 200;

const field = typed("message", HTMLInputElement);

/** @param {App} app */
export function listenToChat(app) {
  find("say").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = field.value.trim();
    field.value = "";
    app.use(async (it) => {
      if (!text || !(it instanceof Remote)) return;
      await it.say(text).catch((error) => {
        field.value ||= text;
        throw error;
      });
    });
  });
}

/** @param {Sitting} sitting */
export function drawChat(sitting) {
  find("chat").hidden = !(sitting instanceof Remote);
  if (!(sitting instanceof Remote)) return;
  const [list, remarks] = [find("remarks"), sitting.chat.slice(-MOST_REMARKS)];
  field.placeholder = t(sitting.seat === "public" && !sitting.isOver ? "chat.among-spectators" : "chat.hint");
  fill(list, remarks, () => {
    requestAnimationFrame(() => (list.scrollTop = list.scrollHeight));
    return remarks.map(entry);
  });
}

/** @param {Remark} remark */
function entry({ seat, name, text }) {
  return make(
    "li",
    `by-${seat}`,
    make("strong", "", make("bdi", "", name ?? formats.side(seat))),
    " ",
    make("bdi", "", text),
  );
}
