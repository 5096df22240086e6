// Runs the module that engine.rs builds on stdin and stdout: node engine.mjs MODULE [--no-host]
// A panic in the module is thrown here, which ends Node with a failure.

import { randomBytes } from "node:crypto";
import { readFileSync, readSync, writeSync } from "node:fs";

const [STDIN, STDOUT, NEWLINE] = [0, 1, 10];
const [path, flag] = process.argv.slice(2);
/** @type {number[]} */
const line = [];

const host = {
  milliseconds: () => performance.now(),
  random_byte: () => randomBytes(1)[0],
  read_byte() {
    const byte = Buffer.alloc(1);
    return readSync(STDIN, byte) === 1 ? byte[0] : -1;
  },
  /** @param {number} byte */
  write_byte(byte) {
    line.push(byte);
    if (byte === NEWLINE) writeSync(STDOUT, Buffer.from(line.splice(0)));
  },
};

const { instance } = await WebAssembly.instantiate(readFileSync(path), { host });
if (flag !== "--no-host") instance.exports.set_host();
instance.exports.serve();
