// The buttons that open and download a game, and dropping a file on the page.

import { Refusal } from "../errors.js";
import { base64Of, download } from "../files.js";
import { t } from "../messages.js";
import { sidesMissingFrom } from "../record.js";
import { site } from "../shelf.js";
import { openFile } from "../sitting/open.js";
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
    if (site.access === "link") throw new Refusal(t("error.beyond-link"));
    app.sitAt(await openFile(file.name, await base64Of(file)));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const refusal = new Refusal(t("file.cannot-open", { name: file.name, cause: error.message }));
    if (!isLobbyOpen()) throw refusal;
    complainInLobby(refusal);
  }
}

/** @type {(app: App, sitting: Sitting) => Promise<void>} */
async function fetchAndSave(app, sitting) {
  if (sitting.plan.mode === "editor") throw new Refusal(t("editor.finish-first"));
  const lines = await sitting.record();
  if (sitting.plan.mode === "friend" && !sitting.isOver) app.tell(t("file.both-armies"));
  // The game goes on while the question is up.
  app.attempt(() => save(lines, sitting));
}

/** @type {(lines: string[], sitting: Sitting) => Promise<void>} */
async function save(lines, { hasChoiceOfView, plan }) {
  const missing = sidesMissingFrom(lines);
  const lack = missing.length === 1 ? t("file.lacks-one", { side: missing[0] }) : t("file.lacks-both");
  const remedy = t(hasChoiceOfView || plan.mode === "friend" ? "file.never-known" : "file.after-the-game");
  if (missing.length === 0 || (await confirm(t("file.question"), t("header.download"), `${lack} ${remedy}`)))
    download(lines);
}
