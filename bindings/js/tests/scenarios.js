// What the package promises. Each scenario runs in Node.js and in Chromium, and throws if it fails.

/** @typedef {typeof import("stratego")} Package */

const SETUPS = ["setup red auto", "setup blue auto"];
export const SEEDED_GAME = ["setoption Seed 7", "newgame classic", ...SETUPS, ...Array(20).fill("play nodes 5000")];

/** @type {(text: string, pattern: RegExp) => void} */
function match(text, pattern) {
  if (!pattern.test(text)) throw new Error(`expected ${pattern} in: ${text}`);
}

/** @type {(action: () => unknown) => Promise<string>} */
async function failureOf(action) {
  try {
    return `no failure, but ${await action()}`;
  } catch (error) {
    return String(error);
  }
}

/** @param {Package} stratego */
async function newGame({ startEngine }) {
  const engine = await startEngine();
  await Promise.all(SETUPS.map((line) => engine.ask(line)));
  return engine;
}

/** @type {(stratego: Package) => Promise<string>} The replies to {@link SEEDED_GAME}. */
export async function playSeededGame({ startEngine }) {
  const engine = await startEngine();
  const replies = await Promise.all(SEEDED_GAME.map((line) => engine.ask(line)));
  engine.close();
  return replies.join("");
}

/** @type {Record<string, (stratego: Package) => Promise<void>>} */
export const SCENARIOS = {
  async "info lines come during a search, which stop() ends"(stratego) {
    const engine = await newGame(stratego);
    for (let round = 0; round < 3; round++) {
      let info = "";
      const reply = await engine.ask("go infinite", (line) => {
        info = line;
        setTimeout(() => engine.stop(), 100);
      });
      match(info, /^info depth \d+ .*\S$/);
      match(reply, /^bestmove \w+\nok\n$/);
    }
    engine.close();
  },

  async "the line stop ends all that is before it, and nothing after"(stratego) {
    const engine = await newGame(stratego);
    const lines = ["go infinite", "play movetime 1000000", "perft 9000", "wait", "STOP # now", "perft 5"];
    const replies = await Promise.all(lines.map((line) => engine.ask(line)));
    match(replies.join(""), /^bestmove .*\nok\nbestmove [^]*\nerror limit perft was stopped\n[^]*\nnodes \d+\nok\n$/);
    engine.close();
  },

  async "quit ends an endless search, and then the engine"(stratego) {
    const engine = await newGame(stratego);
    const search = engine.ask("go infinite");
    match(await engine.ask("quit"), /^ok\n$/);
    match(await search, /^bestmove/);
    match(await failureOf(() => engine.ask("isready")), /has quit/);
  },

  async "close() rejects what is waiting"(stratego) {
    const engine = await newGame(stratego);
    const search = engine.ask("go infinite", () => engine.close());
    match(await failureOf(() => search), /was closed/);
  },

  async "bad input is refused, and the engine goes on"(stratego) {
    const engine = await stratego.startEngine();
    match(await engine.ask("# a comment"), /^$/);
    match(await engine.ask("isready\nquit"), /^error syntax/);
    match(await engine.ask("x".repeat(2 << 20)), /^error line-too-long/);
    match(await engine.ask("save game.txt"), /^error io/);
    match(await engine.ask("load game.txt"), /^error io/);
    match(await failureOf(() => engine.ask(/** @type {any} */ (7))), /TypeError/);
    await engine.ask('tag Red "Zoë 🚩"');
    match(await engine.ask("record"), /Zoë 🚩/);
    engine.close();
  },

  async "the engine has a clock and entropy, and does without threads"(stratego) {
    const sessions = [await stratego.createSession(), await stratego.createSession()];
    const setups = sessions.map((session) => session.reply(SETUPS[0]));
    match(String(new Set(setups).size), /^2$/);
    const engine = await newGame(stratego);
    await engine.ask("setoption Threads 4");
    match(await engine.ask("play movetime 20"), /^bestmove/);
    await Promise.all(["newgame", "clock 50", ...SETUPS].map((line) => engine.ask(line)));
    match(await engine.ask("wait"), /result blue timeout/);
    engine.close();
  },

  async "a session on this thread outlives a listener that throws"(stratego) {
    const session = await stratego.createSession();
    SETUPS.forEach((line) => session.reply(line));
    const meddle = () => session.reply("isready");
    match(await failureOf(() => session.reply("go movetime 1000000", meddle)), /while it is searching/);
    match(session.reply("go infinite"), /^bestmove/);
  },
};
