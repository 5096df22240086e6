// A static host on loopback, and Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

/** Only a test that fails waits this long. */
export const PATIENCE_MS = 120_000;
export const PACKAGE = join(import.meta.dirname, "..");
/** The headers under which a page has shared memory. */
export const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** @type {Record<string, string>} Like some real hosts, this one does not know `.wasm`. */
const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export function launch() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert(executablePath, "put chromium on PATH, or set CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args, timeout: PATIENCE_MS });
}

/**
 * Serves a folder's files until the program ends, and returns its address.
 * @param {string} folder
 * @param {Record<string, string>} [headers]
 */
export async function host(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://host").pathname.replace(/\/$/, "/index.html");
    const content = await readFile(join(folder, path)).catch(() => undefined);
    const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(content ? 200 : 404, { "Content-Type": type, ...headers }).end(content);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}/`;
}

/**
 * Opens an empty page that has imported the package.
 * @param {import("playwright-core").Browser} browser
 * @param {Record<string, string>} [headers]
 */
export async function openPackage(browser, headers) {
  const page = await browser.newPage();
  const address = await host(PACKAGE, headers);
  await page.goto(`${address}tests/index.html`, { timeout: PATIENCE_MS });
  const load = (/** @type {string} */ url) => /** @type {Promise<typeof import("stratego")>} */ (import(url));
  const stratego = await page.evaluateHandle(load, `${address}lib/browser.js`);
  return { page, stratego };
}

/**
 * An engine in a Web Worker of a page with no shared memory. Its `info` lines come just before their reply.
 * @param {import("playwright-core").Browser} browser
 * @returns {Promise<Pick<import("stratego").Engine, "ask">>}
 */
export async function engineIn(browser) {
  const { stratego } = await openPackage(browser);
  const engine = await stratego.evaluateHandle(({ startEngine }) => startEngine());
  return {
    async ask(line, onInfo) {
      const { infos, reply } = await engine.evaluate(async (engine, line) => {
        /** @type {string[]} */
        const infos = [];
        return { infos, reply: await engine.ask(line, (info) => infos.push(info)) };
      }, line);
      infos.forEach((info) => onInfo?.(info));
      return reply;
    },
  };
}
