// Calls a player who may be looking elsewhere.

import { preferences } from "../storage.js";

/** In hertz. */
const TUNES = { turn: [587, 880], offer: [784, 659, 784] };
const NOTE_SECONDS = 0.14;
const VOLUME = 0.12;

/** @type {AudioContext | undefined} */
let context;

/** A browser lets a page make sounds only from a click on. */
export function allowSound() {
  context ??= new AudioContext();
}

/** @param {keyof typeof TUNES} cause */
export function chime(cause) {
  if (!context || preferences.read().isMuted) return;
  context.resume();
  for (const [index, frequency] of TUNES[cause].entries()) {
    const [tone, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
    const start = context.currentTime + index * NOTE_SECONDS;
    const end = start + 3 * NOTE_SECONDS;
    volume.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(VOLUME / 100, end);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(end);
  }
}
