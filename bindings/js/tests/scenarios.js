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

  async "searches with ids hold up nothing, and each gets its own lines"(stratego) {
    const engine = await newGame(stratego);
    /** @type {string[]} */
    const strays = [];
    /** @type {(id: string, command: string) => Promise<{ reply: Promise<string> }>} It waits for the first report. */
    const start = (id, command) =>
      new Promise((resolve) => {
        const reply = engine.ask(`@${id} ${command}`, (line) => {
          if (!line.startsWith(`@${id} info `)) strays.push(line);
          resolve({ reply });
        });
      });
    const think = await start("think", "analyse infinite");
    const drop = await start("drop", "play movetime 1000000");
    const news = engine.ask("@news wait");
    match(await engine.ask("@ask status"), /^@ask ply 0\n@ask turn red\n@ask ok\n$/);
    match(await engine.ask("@think isready"), /^@think error id-in-use/);
    match(await engine.ask("cancel @drop"), /^ok\n$/);
    match(await drop.reply, /^@drop error cancelled/);
    match(await engine.ask("autoplay plies 2 nodes 100"), /^ply 1\n[^]*\nply 2\n/);
    await engine.ask("stop @think");
    match(await think.reply, /^(@think candidate .*\n){3}@think ok\n$/);
    engine.stop();
    match(await news, /^@news turn red\n/);
    match(strays.join(), /^$/);
    engine.close();
  },

  async "a search in a worker has the session's seat, clock and history"(stratego) {
    const [engine, session] = [await stratego.startEngine(), await stratego.createSession()];
    const start = ["setoption Seed 7", "setoption Level 3", "newgame classic", "clock 600000", ...SETUPS];
    const searches = ["autoplay plies 9 nodes 300", "seat red", "play nodes 300", "at 2 analyse nodes 300 lines 2"];
    for (const line of [...start, ...searches, "review nodes 300"]) {
      const [reply, expected] = [await engine.ask(line), session.reply(line)];
      match(reply, /^ok$/m);
      if (reply !== expected) throw new Error(`${line} got ${reply} in place of ${expected}`);
    }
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
