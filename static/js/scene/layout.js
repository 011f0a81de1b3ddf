// Where things go on a canvas of a given size, for a field of a given size. All is in the canvas's own pixels.

import { clamp } from "./canvas.js";

export function layoutOf(width, height, runners, density) {
  const narrow = width < 560 * density, lanes = Math.max(runners - 1, 1);
  const band = Math.round(height * (runners > 12 ? 0.17 : runners > 7 ? 0.22 : 0.3));
  const length = Math.round(Math.min(width * (narrow ? 0.24 : 0.18), (height - band) / (0.52 + (runners > 8 ? 0.23 : 0.3) * lanes)));
  const pitch = Math.min((height - band - length * 0.52) / lanes, length * 0.55);
  // A small field leaves room, which goes to the sky.
  const horizon = Math.round(band + (height - band - length * 0.52 - pitch * lanes) * 0.6);
  const first = horizon + (height - horizon - length * 0.52 - pitch * lanes) / 2 + length * 0.38;
  const label = Math.floor(Math.min(pitch - 1, Math.max(length * 0.17, 17 * density, height * 0.04)));
  const names = Math.round(Math.min(label * 9.5, width * 0.31));
  const front = Math.round(width * (narrow ? 0.92 : 0.84));
  return {
    width, height, horizon, length, pitch, label, names, front, density,
    /** How far behind the leader a runner can be, and still have its name beside it. */
    room: front - names - length - label * 2.3,
    ground: (post) => Math.round(first + pitch * (post - 1)),
  };
}

/** From lengths behind the leader to pixels, all in one proportion. Any who then do not fit are wholly off the picture. */
export function offsetsOf(gaps, { room, length, front }) {
  const scale = clamp(Math.min(length * 0.3, room / 5), room / Math.max(...gaps, 0.01), length);
  return gaps.map((gap) => (gap * scale > room + 1 ? front + length * 0.1 + (gap * scale - room) : gap * scale));
}
