// What stands on the track: the gate, fences, marker poles and the line. Each is drawn with its foot at `x`.

import { blob, box, BRASS, CREAM, INK, polygon, SANS, write } from "./canvas.js";

function board(pen, { horizon, length, density }, x, words, colour, ink) {
  const tall = Math.max(length * 0.15, 14 * density), top = Math.max(horizon - length * 0.5, 2), font = `700 ${tall * 0.62}px ${SANS}`;
  pen.font = font;
  const wide = pen.measureText(words).width + tall * 0.8;
  box(pen, CREAM, x - tall / 10, top, tall / 5, horizon - top + tall / 3);
  box(pen, colour, x - wide / 2, top, wide, tall, tall / 5);
  write(pen, ink, font, words, x, top + tall * 0.54);
}

export const PROPS = {
  pole: { behind: (pen, layout, x, { words }) => board(pen, layout, x, words.toUpperCase(), "#123b25", CREAM) },

  line: {
    behind(pen, { horizon, height, length }, x) {
      const square = Math.max(Math.round(length / 16), 4), top = Math.max(horizon - length * 0.55, length * 0.13);
      box(pen, "#fff", x, horizon, square * 2, height);
      for (let row = 0; horizon + row * square < height; row++) box(pen, "#1d1d20", x + (row % 2) * square, horizon + row * square, square, square);
      box(pen, CREAM, x + square * 0.7, top, square * 0.6, horizon - top);
      blob(pen, "#d0202a", x + square, top, length * 0.12);
      blob(pen, "#fff", x + square, top, length * 0.075);
    },
  },

  fence: {
    behind(pen, layout, x, { words }) {
      const { horizon, height, length } = layout, wide = length * 0.2, top = horizon - length * 0.08;
      box(pen, "#00000030", x + wide / 2, horizon, wide * 0.8, height);
      box(pen, "#4a3419", x - wide / 2, top, wide, height);
      for (let y = top; y < height; y += wide * 0.55) blob(pen, Math.round(y / wide) % 2 ? "#2f5a24" : "#3c6e2c", x, y, wide * 0.55, wide * 0.42);
      box(pen, "#f6891f", x - wide * 0.85, horizon, wide * 0.2, height);
      box(pen, CREAM, x - wide * 0.65, horizon, wide * 0.12, height);
      board(pen, layout, x, words, BRASS, INK);
    },
  },

  gate: {
    behind(pen, { horizon, height, length }, x) {
      const top = Math.max(horizon - length * 0.42, 2), bar = length * 0.035;
      box(pen, "#00000024", x - length * 0.95, horizon, length, height);
      for (const left of [x - length * 0.95, x]) box(pen, "#dfe5e0", left, top, bar, height);
      box(pen, "#17512f", x - length, top, length * 1.1, length * 0.17, bar);
      write(pen, CREAM, `700 ${length * 0.11}px ${SANS}`, "START", x - length * 0.45, top + length * 0.09);
    },
    inLane(pen, { length, ground }, x, { opened }, post, now) {
      const y = ground(post), bar = length * 0.025, swing = opened ? Math.min(Math.max((now - opened) / 140, 0), 1) : 0;
      box(pen, "#dfe5e0", x - length * 0.95, y - length * 0.13, length * 0.97, bar);
      const wide = length * (0.05 + 0.2 * swing), top = y - length * 0.36;
      polygon(pen, "#1f6b3e", [x, top], [x + wide, top + wide * 0.25], [x + wide, y - length * 0.05 + wide * 0.25], [x, y - length * 0.05]);
      box(pen, CREAM, x, top, wide, bar);
    },
  },

  hazard: {
    inLane(pen, { length, ground, horizon }, x, { picture, post: lane, weather }, post) {
      if (post !== lane || !picture.complete || !picture.naturalWidth) return;
      const wide = Math.max(length * 1.45, horizon * 1.2), tall = wide * 0.6;
      pen.drawImage(picture, x, Math.max(ground(post) - tall * (weather ? 1.05 : 0.92), 0), wide, tall);
    },
  },
};

/** The course from above, with its two turns, and how far round the field has come. */
export function drawMap(pen, { width, horizon, density }, progress, marks, colour) {
  const radius = Math.min(horizon * 0.22, Math.max(width * 0.022, 11 * density)), straight = radius * 2.6, pad = radius * 0.55;
  const middle = { x: width - straight / 2 - radius - pad - 5 * density, y: radius + pad + 5 * density };
  const lap = 2 * straight + 2 * Math.PI * radius;
  // Anticlockwise from the line, which is near the end of the home straight.
  function at(share) {
    const gone = (straight * 0.8 + share * lap * 0.94 + lap * 0.06) % lap, half = lap / 2, side = gone < half ? 1 : -1, on = gone % half;
    const angle = Math.max(on - straight, 0) / radius;
    return [middle.x + side * (Math.min(on, straight) - straight / 2 + radius * Math.sin(angle)), middle.y + side * radius * Math.cos(angle)];
  }
  box(pen, "#0a1c11b8", middle.x - straight / 2 - radius - pad, middle.y - radius - pad, straight + 2 * (radius + pad), 2 * (radius + pad), radius + pad);
  for (const [stroke, from, to] of [["#f8f1dc80", -0.07, 1], [BRASS, 0, progress]]) {
    Object.assign(pen, { strokeStyle: stroke, lineWidth: radius / 4.5 }).beginPath();
    for (let step = 0; step <= 40; step++) pen.lineTo(...at(from + ((to - from) * step) / 40));
    pen.stroke();
  }
  for (const share of marks) blob(pen, CREAM, ...at(share), radius / 7);
  box(pen, "#fff", at(1)[0] - radius / 14, at(1)[1] - radius / 3, radius / 7, radius / 1.5);
  blob(pen, "#fff", ...at(progress), radius / 2.9);
  blob(pen, colour, ...at(progress), radius / 4);
}

/** A print of the canvas around `x`, held up in front of it. */
export function drawPhoto(pen, { width, height, length }, print, age) {
  const scale = Math.min((height * 0.78) / print.height, (width * 0.7) / print.width) * (1 + 0.25 * Math.max(1 - age / 250, 0));
  const [wide, tall, edge] = [print.width * scale, print.height * scale, length * 0.05], foot = height * 0.075;
  box(pen, "#0a120d80", 0, 0, width, height);
  const [left, top] = [(width - wide) / 2, (height - tall - foot) / 2];
  box(pen, CREAM, left - edge, top - edge, wide + 2 * edge, tall + 2 * edge + foot);
  pen.drawImage(print, left, top, wide, tall);
  write(pen, INK, `700 ${Math.min(foot * 0.7, wide / 9)}px ${SANS}`, "PHOTO FINISH", width / 2, top + tall + edge / 2 + foot / 2);
  if (age < 200) box(pen, `rgb(255 255 255 / ${0.8 - age / 250})`, 0, 0, width, height);
}

export function drawCount(pen, { width, height }, number, age) {
  const size = height * 0.17 * (1.15 - Math.min(age / 1500, 0.15));
  blob(pen, BRASS, width * 0.4, height / 2, size * 1.08);
  blob(pen, "#0a1c11", width * 0.4, height / 2, size);
  write(pen, CREAM, `700 ${size * 1.3}px ${SANS}`, number, width * 0.4, height / 2 + size * 0.06);
}
