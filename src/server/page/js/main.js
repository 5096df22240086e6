// Joins the parts: each part of the screen is given the app to act on.

import { App } from "./app.js";
import { listenToActions } from "./view/actions.js";
import { listenToEditor } from "./view/editor.js";
import { listenToFiles } from "./view/files.js";
import { listenToGames } from "./view/games.js";
import { guardInput } from "./view/guard.js";
import { listenToHeader } from "./view/header.js";
import { listenToHistory } from "./view/history.js";
import { listenToInvitation } from "./view/invitation.js";
import { listenToLobby, openLobby } from "./view/lobby.js";
import { listenToPointer } from "./view/pointer.js";
import { listenToReview } from "./view/review.js";
import { listenToSetup } from "./view/setup.js";

/** @type {App} */
const app = new App(() => openLobby(app));

guardInput(app);
listenToActions(app);
listenToEditor(app);
listenToFiles(app);
listenToGames(app);
listenToHeader(app);
listenToHistory(app);
listenToInvitation(app);
listenToLobby(app);
listenToPointer(app);
listenToReview(app);
listenToSetup(app);
await app.connect();
