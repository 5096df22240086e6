// The ways to come by a game: starting one, opening a file, taking one off the shelf, or following a link.

import { Engine } from "../engine.js";
import { Refusal } from "../errors.js";
import { base64OfLines } from "../files.js";
import { Game } from "../game.js";
import { SIDES, ruleWords, secretOf } from "../protocol.js";
import { bareScript, sidesMissingFrom } from "../record.js";
import { newName, notes, shelve } from "../shelf.js";
import { Sketch } from "../sketch.js";
import { acrossPorts } from "../storage.js";
import { HAS_SERVER } from "../transport.js";
import { capital } from "../words.js";
import { Editor } from "./editor.js";
import { Local } from "./local.js";
import { newNote } from "./note.js";
import { Remote } from "./remote.js";

/** @import { GameNote, Plan } from "./note.js" */
/** @import { Sitting } from "./sitting.js" */

/** @type {Plan} */
const LOOKING = { mode: "review", side: "red", level: 0 };
/** The name under which a guest's browser keeps the one game that its link reaches. */
const GUESTS_GAME = "table";
const guestsKey = acrossPorts("key");

/** @type {<T>(name: string | undefined, prepare: (engine: Engine) => Promise<T>) => Promise<T>} */
async function withSession(name, prepare) {
  const engine = await Engine.open(name);
  return prepare(engine).catch((error) => {
    engine.close();
    throw error;
  });
}

/** @type {(name: string, note: GameNote, prepare: (engine: Engine) => Promise<unknown>) => Promise<Sitting>} */
function local(name, note, prepare) {
  const { mode, side, level } = note.plan;
  return withSession(name, async (engine) => {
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

/** @type {(plan: Plan, rules: string, clock: string) => Promise<Sitting>} `clock` is that command's words, if any. */
export function start(plan, rules, clock) {
  if (plan.mode !== "link") {
    return local(newName(), newNote(plan), (engine) =>
      engine.ask("newgame", rules).then(() => nameComputers(engine, plan)),
    );
  }
  return openTable(plan, rules, async (engine) => clock && engine.ask("clock", clock));
}

/** @type {(plan: Plan, rules: string, prepare: (engine: Engine) => Promise<unknown>) => Promise<Sitting>} */
function openTable(plan, rules, prepare) {
  return withSession(undefined, async (engine) => {
    const { key, invite, watch, seat } = await engine.ask("table open", plan.side, rules);
    await prepare(engine);
    const note = newNote(plan, { ticket: { key, invite: secretOf(invite), watch: secretOf(watch) } });
    return Remote.at({ engine, game: await Game.read(engine), name: newName(), note }, seat);
  });
}

/** @type {(title: string, base64: string) => Promise<Sitting>} */
export const openFile = (title, base64) =>
  local(newName(), newNote(LOOKING, { title }), (engine) => engine.ask("import", base64));

/** @type {(sketch: Sketch) => Promise<Sitting>} */
export async function openPosition(sketch) {
  // Tried first, so that a position which is refused leaves nothing on the shelf.
  const { lines } = await Engine.aside(async (engine) => {
    await engine.ask("newgame", ruleWords(sketch.rules));
    await engine.ask("setposition", ...sketch.words);
    return engine.ask("record", "all");
  });
  const sitting = await openFile("An edited position", base64OfLines(lines));
  sitting.chosenView = "all";
  return sitting;
}

/** @type {(sketch: Sketch, from: string) => Promise<Sitting>} `from` names the game to go back to. */
export function edit(sketch, from) {
  return withSession(undefined, async (engine) => {
    await engine.ask("newgame", ruleWords(sketch.rules));
    const note = newNote({ ...LOOKING, mode: "editor" });
    return new Editor({ engine, game: await Game.read(engine), name: from, note }, sketch);
  });
}

/** @type {(record: string[], ply: number, plan: Plan) => Promise<Sitting>} Unknown ranks are guessed. */
export function playOn(record, ply, plan) {
  return Engine.aside(async (engine) => {
    const game = await cutShort(engine, record, ply);
    if (plan.mode === "link") {
      // A table takes the last position, and no moves.
      const { words } = new Sketch(game.rules, game.moverAfter(ply) ?? plan.side, game.at(ply, "all"));
      return openTable(plan, ruleWords(game.rules), (table) => table.ask("setposition", ...words));
    }
    const script = await bareScript(engine, game);
    return local(newName(), newNote(plan), async (own) => {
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
  if (note?.kind !== "game") throw new Refusal("that game is no longer kept");
  const { ticket, record, plan, status } = note;
  if (ticket) {
    try {
      return await join(name, note, ticket.key);
    } catch (error) {
      const hasExpired = error instanceof Refusal && error.code === "no-table";
      if (!hasExpired || status.state !== "result") throw error;
    }
  }
  const finished = plan.mode === "link" ? { plan: { ...plan, mode: LOOKING.mode }, title: "A game by link" } : {};
  return local(name, { ...note, ...finished, ticket: null }, async (engine) => {
    if (record) await engine.ask("import", base64OfLines(record));
  });
}

/** Takes the seat that this page's link offers, or goes back to it, or watches. */
export async function followLink() {
  const kept = notes.get(GUESTS_GAME);
  const note = kept?.kind === "game" ? kept : newNote({ ...LOOKING, mode: "link" });
  const given = new URLSearchParams(location.hash.slice(1)).get("key") ?? "";
  const keys = [given, note.ticket?.key ?? "", guestsKey.read()].filter((key) => /^\w+$/.test(key));
  return join(GUESTS_GAME, note, keys[0] ?? secretOf(location.pathname)).catch((error) => {
    if (!(error instanceof Refusal && error.code === "no-table")) throw error;
    throw new Refusal(
      "this invitation has been taken or cancelled. Ask your friend for a new one, or for a link to watch",
    );
  });
}

/** @type {(name: string, note: GameNote, secret: string) => Promise<Sitting>} */
function join(name, note, secret) {
  return withSession(undefined, async (engine) => {
    const { key, seat } = await engine.ask("table join", secret);
    const joined = { ...note, ticket: { ...note.ticket, key: key ?? secret } };
    if (name === GUESTS_GAME && key) {
      // The key is told only once, so it is stored before anything else can fail.
      guestsKey.write(key);
      await shelve(name, joined).catch(() => {});
    }
    return Remote.at({ engine, game: await Game.read(engine), name, note: joined }, seat);
  });
}
