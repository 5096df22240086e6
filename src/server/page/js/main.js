// Joins the parts: each part of the screen is given the app to act on.

import { App } from "./app.js";
import { site } from "./shelf.js";
import { listenToActions } from "./view/actions.js";
import { listenToChat } from "./view/chat.js";
import { listenToEditor } from "./view/editor.js";
import { listenToFiles } from "./view/files.js";
import { listenToGames } from "./view/games.js";
import { guardInput } from "./view/guard.js";
import { listenToHeader } from "./view/header.js";
import { listenToHistory } from "./view/history.js";
import { listenToInvitation } from "./view/invitation.js";
import { listenToLanguage, translatePage } from "./view/language.js";
import { listenToLobby, openLobby } from "./view/lobby.js";
import { listenToPointer } from "./view/pointer.js";
import { listenToSetup } from "./view/setup.js";
import { listenToStudy } from "./view/study.js";
import { listenToTable } from "./view/table.js";
import { loadArt } from "./view/tile.js";
import { listenToWelcome, openWelcome } from "./view/welcome.js";

translatePage();
await loadArt();

/** @type {App} */
const app = new App(() => (site.access === "link" ? openWelcome(app) : openLobby(app)));

guardInput(app);
listenToActions(app);
listenToChat(app);
listenToEditor(app);
listenToFiles(app);
listenToGames(app);
listenToHeader(app);
listenToHistory(app);
listenToInvitation(app);
listenToLanguage();
listenToLobby(app);
listenToPointer(app);
listenToSetup(app);
listenToStudy(app);
listenToTable(app);
listenToWelcome(app);
await app.connect();
