// Builds the page as a folder of static files that plays with no server: node bindings/js/site/build.js FOLDER

import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @param {string} path */
const source = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @param {string} path */
const isForBrowser = (path) => !/^node|\.d\.ts$/.test(basename(path));

/** @type {(message: string) => never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

const [folder, ...surplus] = process.argv.slice(2);
if (!folder || folder.startsWith("-") || surplus.length > 0) fail("usage: node bindings/js/site/build.js FOLDER");
const isFree = !existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0);
if (!isFree && !existsSync(join(folder, "lib/stratego.wasm"))) {
  fail(`${folder} holds something else; name a new folder, an empty one, or an earlier build`);
}

await import("../build.js");
cpSync(source("../lib"), join(folder, "lib"), { recursive: true, filter: isForBrowser });
cpSync(source("../../../src/server/page"), folder, { recursive: true });
cpSync(source("transport.js"), join(folder, "js/transport.js"));
console.log(`The page is in ${folder}. Serve that folder with any web server.`);
