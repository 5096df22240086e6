// Sets up a game, watches the computer think for a second, and plays the move that it found.

import { startEngine } from "stratego";

const engine = await startEngine();
await engine.ask("newgame classic");
await engine.ask("setup red auto");
await engine.ask("setup blue auto");

setTimeout(() => engine.stop(), 1000);
const reply = await engine.ask("go infinite", (info) => console.log(info));
const [, move] = reply.split(/\s/);
console.log(await engine.ask(`move ${move}`));
engine.close();
