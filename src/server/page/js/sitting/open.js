// The ways to come by a game: starting one, opening a file, taking one off the shelf, or following a link.

import { ROOT, fromHash } from "../address.js";
import { Engine } from "../engine.js";
import { Refusal, isRefusedAs } from "../errors.js";
import { base64OfLines } from "../files.js";
import { Game } from "../game.js";
import { t } from "../messages.js";
import { SIDES, quoted, ruleWords, secretOf } from "../protocol.js";
import { bareScript, sidesMissingFrom } from "../record.js";
import { newName, notes, previewOf, shelve, site } from "../shelf.js";
import { Sketch } from "../sketch.js";
import { acrossPorts, preferences } from "../storage.js";
import { HAS_SERVER } from "../transport.js";
import { capital } from "../words.js";
import { Editor } from "./editor.js";
import { Local } from "./local.js";
import { newNote } from "./note.js";
import { Remote } from "./remote.js";

/** @import { GameNote, Placement, Plan } from "./note.js" */
/** @import { Sitting } from "./sitting.js" */

/** @type {Plan} */
const LOOKING = { mode: "review", side: "red", level: 0 };
const guestsKey = acrossPorts("key");

/** @type {<T>(opening: Promise<Engine>, prepare: (engine: Engine) => Promise<T>) => Promise<T>} */
async function withSession(opening, prepare) {
  const engine = await opening;
  return prepare(engine).catch((error) => {
    engine.close();
    throw error;
  });
}

/** @type {(name: string, note: GameNote, prepare: (engine: Engine) => Promise<unknown>) => Promise<Sitting>} */
function local(name, note, prepare) {
  const { mode, side, level } = note.plan;
  return withSession(Engine.open(name), async (engine) => {
    await prepare(engine);
    // With no server, the page has to keep the whole record itself, which a seat would not allow.
    if (mode === "computer" && HAS_SERVER) await engine.ask("seat", side, "casual");
    if (mode === "computer" || mode === "watch") await engine.ask("setoption", "Level", level);
    return new Local({ engine, game: await Game.read(engine), name, note });
  });
}

/** @type {(engine: Engine, plan: Plan) => Promise<void>} */
async function nameComputers(engine, { mode, side, level }) {
  const computers = SIDES.filter((it) => mode === "watch" || (mode === "computer" && it !== side));
  for (const it of computers) await engine.ask("tag", capital(it), `"Computer, level ${level}"`);
}

/** @typedef {{ clock?: string, patience?: string }} Pace The words of those commands, for a table. */

/** @type {(plan: Plan, rules: string, pace: Pace) => Promise<Sitting>} */
export function start(plan, rules, pace) {
  if (plan.mode === "link") return openTable(plan, rules, pace);
  return local(newName(), newNote(plan), (engine) =>
    engine.ask("newgame", rules).then(() => nameComputers(engine, plan)),
  );
}

/** @type {(plan: Plan, rules: string, pace: Pace, position?: string[]) => Promise<Sitting>} */
function openTable(plan, rules, { clock, patience }, position) {
  return withSession(Engine.openLasting(), async (engine) => {
    const { key, invite, watch } = await engine.ask("table open", plan.side, rules);
    await giveName(engine);
    if (clock) await engine.ask("clock", clock);
    if (patience) await engine.ask("patience", patience);
    if (position) await engine.ask("setposition", ...position);
    const ticket = { key, invite: secretOf(invite), watch: secretOf(watch), game: 1 };
    return sitDown(engine, newName(), newNote(plan, { ticket }));
  });
}

/** @param {Engine} engine */
async function giveName(engine) {
  const { name } = preferences.read();
  if (name) await engine.ask("name", quoted(name));
}

/** @type {(engine: Engine, name: string, note: GameNote) => Promise<Sitting>} */
async function sitDown(engine, name, note) {
  const [game, table] = await Promise.all([Game.read(engine), engine.ask("table")]);
  return new Remote({ engine, game, name, note }, table);
}

/** @type {(title: string, base64: string) => Promise<Sitting>} */
export const openFile = (title, base64) =>
  local(newName(), newNote(LOOKING, { title }), (engine) => engine.ask("import", base64));

/** @type {(editor: Editor) => Promise<Sitting>} */
export async function openPosition(editor) {
  const { lines } = await editor.aside((engine) => engine.ask("record", "all"));
  const sitting = await openFile(t("editor.made"), base64OfLines(lines));
  sitting.chosenView = "all";
  return sitting;
}

/** @type {(rules: string, draft: Placement | null, from?: string) => Promise<Sitting>} It goes back to `from`. */
export const edit = (rules, draft, from) =>
  editor(newName(), newNote({ ...LOOKING, mode: "editor" }, { rules, draft, from }));

/** @type {(name: string, note: GameNote) => Promise<Sitting>} */
function editor(name, note) {
  return withSession(Engine.open(), async (engine) => {
    await engine.ask("newgame", note.rules ?? "");
    return new Editor({ engine, game: await Game.read(engine), name, note });
  });
}

/**
 * Starts a game from a position of another. Unknown ranks are guessed.
 * @param {{ record: string[], ply: number, isSecret: boolean }} origin A secret one's ranks have not been on show.
 * @param {Plan} plan
 * @param {Pace} pace
 * @returns {Promise<Sitting>}
 */
export function playOn({ record, ply, isSecret }, plan, pace) {
  return Engine.aside(async (engine) => {
    const game = await cutShort(engine, record, ply);
    if (plan.mode === "link") {
      // A table takes the last position, and no moves.
      const { words } = new Sketch(game.rules, game.moverAfter(ply) ?? plan.side, game.at(ply, "all"));
      return openTable(plan, ruleWords(game.rules), pace, words);
    }
    const script = await bareScript(engine, game);
    return local(newName(), newNote(plan, { isCovered: isSecret }), async (own) => {
      await own.ask("import", base64OfLines(script));
      await nameComputers(own, plan);
    });
  });
}

/** @type {(engine: Engine, record: string[], ply: number) => Promise<Game>} Loads the first plies, with every rank. */
async function cutShort(engine, record, ply) {
  await engine.ask("import", base64OfLines(record));
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const isBlind = sidesMissingFrom(record).length > 0;
  const { lines } = await (isBlind ? engine.askAt(ply, "deal", seed) : engine.askAt(ply, "record"));
  await engine.ask("import", base64OfLines(lines));
  const game = await Game.read(engine);
  await game.learn(engine, "all");
  return game;
}

/** @type {(name: string) => Promise<Sitting>} */
export async function resume(name) {
  const note = notes.get(name);
  if (note?.kind !== "game") throw new Refusal(t("games.gone"));
  const { ticket, record, plan, status } = note;
  if (plan.mode === "editor") return editor(name, note);
  if (ticket) {
    try {
      return await join(name, note, ticket.key);
    } catch (error) {
      if (!isRefusedAs(error, "no-table") || status.state !== "result") throw error;
    }
  }
  const finished =
    plan.mode === "link"
      ? { plan: { ...plan, mode: LOOKING.mode }, names: note.names ?? { red: null, blue: null } }
      : {};
  return local(name, { ...note, ...finished, ticket: null }, async (engine) => {
    if (record) await engine.ask("import", base64OfLines(record));
  });
}

/** @returns {[string, GameNote]} A guest's browser has one item with the ticket to its link's table, or is given one. */
function guestsItem() {
  for (const [name, note] of notes) if (note.kind === "game" && note.ticket) return [name, note];
  return ["game-1", newNote({ ...LOOKING, mode: "link" }, { ticket: { key: "", game: 1 } })];
}

/** @returns {Promise<Sitting | null>} Goes back to this link's seat, or watches. Null stands for an open invitation. */
export async function followLink() {
  const [name, note] = guestsItem();
  const keys = new Set([fromHash("key"), note.ticket?.key ?? "", guestsKey.read()]);
  for (const key of [...keys].filter((it) => /^\w+$/.test(it))) {
    const sitting = await join(name, note, key).catch((error) =>
      isRefusedAs(error, "no-table") ? null : Promise.reject(error),
    );
    if (sitting) return sitting;
  }
  const { table } = await readTerms();
  return table.seat === "public" ? takeLink() : null;
}

/** What this page's link offers. */
export async function readTerms() {
  const preview = await previewOf(secretOf(ROOT.pathname));
  if (preview.spent) throw new Refusal(t(preview.final ? "guest.taken-for-good" : "guest.taken"));
  return preview;
}

/** Uses this page's link, which an invitation allows once. */
export const takeLink = () => join(...guestsItem(), secretOf(ROOT.pathname));

/** @type {(name: string, note: GameNote, secret: string) => Promise<Sitting>} */
function join(name, note, secret) {
  return withSession(Engine.openLasting(), async (engine) => {
    const { key } = await engine.ask("table join", secret);
    const joined = { ...note, ticket: { ...note.ticket, key: key ?? secret } };
    if (site.access === "link" && key) {
      // The key is told only once, so it is stored before anything else can fail.
      guestsKey.write(key);
      await shelve(name, joined).catch(() => {});
    }
    if (key && key !== secret) await giveName(engine);
    return sitDown(engine, name, joined);
  });
}
