// The buttons that open and download a game, and dropping a file on the page.

import { Refusal } from "../errors.js";
import { base64Of, download } from "../files.js";
import { sidesMissingFrom } from "../record.js";
import { site } from "../shelf.js";
import { openFile } from "../sitting/open.js";
import { capital, listOf } from "../words.js";
import { confirm, onClick, typed } from "./dom.js";
import { complainInLobby, isLobbyOpen } from "./lobby.js";

/** @import { App } from "../app.js" */
/** @import { Sitting } from "../sitting/sitting.js" */

/** @param {App} app */
export function listenToFiles(app) {
  const chooser = typed("file", HTMLInputElement);
  for (const id of ["open", "lobby-open"]) onClick(id, () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) app.attempt(() => open(app, file));
    chooser.value = "";
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    app.attempt(() => open(app, file));
  });
  onClick("download", () => app.use((sitting) => sitting.act(() => fetchAndSave(app, sitting))));
}

/** @type {(app: App, file: File) => Promise<void>} */
async function open(app, file) {
  try {
    if (site.access === "link") throw new Refusal("this link is for one table only");
    app.sitAt(await openFile(file.name, await base64Of(file)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const refusal = new Refusal(`cannot open ${file.name}: ${error.message}`);
    if (!isLobbyOpen()) throw refusal;
    complainInLobby(refusal);
  }
}

/** @type {(app: App, sitting: Sitting) => Promise<void>} */
async function fetchAndSave(app, sitting) {
  if (sitting.plan.mode === "editor") throw new Refusal("finish the position first");
  const lines = await sitting.record();
  if (sitting.plan.mode === "friend" && !sitting.isOver) app.tell("The file holds both armies, so do not read it yet.");
  // The game goes on while the question is up.
  app.attempt(() => save(lines, sitting));
}

/** @type {(lines: string[], sitting: Sitting) => Promise<void>} */
async function save(lines, { hasChoiceOfView, plan }) {
  const missing = sidesMissingFrom(lines).map((side) => `${capital(side)}'s`);
  const remedy =
    hasChoiceOfView || plan.mode === "friend" ? "They were never known." : "Download it after the game to get them.";
  const detail = `The file will lack ${listOf(missing)} hidden ranks. ${remedy}`;
  if (missing.length === 0 || (await confirm("Download without all the ranks?", "Download", detail))) download(lines);
}
