// The ground and the layers behind it, each painted once as a tile and slid past at its own speed.

import { blob, box, polygon, seeded, sheet } from "./canvas.js";

const CLOTHES = ["#d0232b", "#f7f2e6", "#1d52c4", "#ffd93b", "#f6891f", "#f8a8c6", "#6c2ca0", "#36cfc9", "#222"];
const SKINS = ["#f1c9a5", "#dba57c", "#a9714b", "#6e4529"];
const pick = (lot, from) => from[Math.floor(lot() * from.length)];

/** Calls `draw(x)` about every `step`, between two shares of the tile. Near an edge it is drawn twice, so tiles join. */
function along({ width, lot }, step, draw, from = 0, to = 1) {
  for (let x = width * from; x < width * to - step / 2; x += step) {
    const [at, seed] = [x + lot() * step * 0.6, Math.floor(lot() * 1e9)];
    for (const shift of [0, ...(at < width * 0.2 ? [width] : at > width * 0.8 ? [-width] : [])]) draw(at + shift, seeded(seed));
  }
}

function crowd({ pen, lot }, left, right, y, size, clothes = CLOTHES, skins = SKINS) {
  for (let x = left; x < right; x += size * (0.95 + lot() * 0.5)) {
    const top = y - size * (1 + lot() * 0.35), colour = pick(lot, clothes);
    box(pen, colour, x, top, size * 0.9, y - top);
    box(pen, pick(lot, skins), x + size * 0.17, top - size * 0.6, size * 0.56, size * 0.6);
    if (lot() < 0.2) box(pen, colour, x + size * 0.75, top - size * 0.9, size * 0.2, size);
  }
}

function hills({ pen, width, height }, colour, rise, waves, shift) {
  const level = (turn) => 0.62 + 0.25 * Math.sin(turn * waves + shift) + 0.13 * Math.sin(turn * (2 * waves + 1) + 2 * shift);
  const ridge = Array.from({ length: 97 }, (_, at) => [(width * at) / 96, height * (1 - rise * level((at / 48) * Math.PI))]);
  polygon(pen, colour, [0, height], ...ridge, [width, height]);
}

function pine(pen, colour, x, foot, tall) {
  for (const [top, foot2, half] of [[1, 0.55, 0.15], [0.78, 0.28, 0.22], [0.52, 0, 0.29]]) {
    polygon(pen, colour, [x, foot - tall * top], [x + tall * half, foot - tall * foot2], [x - tall * half, foot - tall * foot2]);
  }
}

function grandstand(tile, left, right) {
  const { pen, height: h } = tile, size = Math.max(h * 0.052, 3);
  box(pen, "#3d4c42", left, h * 0.36, right - left, h);
  for (let y = h * 0.4 + 2 * size; y < h; y += size * 2.1) crowd(tile, left + size, right - 2 * size, y, size), box(pen, "#cfc7ad", left, y, right - left, size * 0.3);
  const bays = Math.round((right - left) / (h * 0.8));
  for (let bay = 0; bay <= bays; bay++) {
    const x = left + ((right - left) * bay) / bays;
    box(pen, "#f8f1dc", x - h * 0.012, h * 0.1, h * 0.024, h);
    polygon(pen, bay % 2 ? "#d0232b" : "#d9b455", [x, h * 0.1], [x + h * 0.14, h * 0.14], [x, h * 0.19]);
  }
  polygon(pen, "#17512f", [left - h * 0.14, h * 0.38], [left + h * 0.1, h * 0.22], [right - h * 0.1, h * 0.22], [right + h * 0.14, h * 0.38]);
  box(pen, "#d9b455", left - h * 0.14, h * 0.37, right - left + h * 0.28, h * 0.025);
}

function storefronts(tile, left, right) {
  const { pen, height: h, lot } = tile;
  for (let x = left, wide; x + (wide = h * (0.6 + lot() * 0.35)) < right; x += wide + h * 0.05) {
    const top = h * (0.26 + lot() * 0.18);
    box(pen, pick(lot, ["#9a6238", "#b3503a", "#c9a66b", "#6f7f6a"]), x, top, wide, h);
    box(pen, "#5a3a20", x - h * 0.02, top, wide + h * 0.04, h * 0.03);
    box(pen, "#f3e3bd", x + wide * 0.18, top + h * 0.07, wide * 0.64, h * 0.08);
    for (const share of [0.12, 0.42, 0.72]) box(pen, "#3a2a1e", x + wide * share, h * 0.68, wide * 0.16, h * 0.18);
    box(pen, "#5a3a20", x - h * 0.03, h * 0.6, wide + h * 0.06, h * 0.045);
  }
  crowd(tile, left, right, h * 0.99, Math.max(h * 0.075, 3));
}

const SETTINGS = {
  turf: {
    sky: ["#7fbfe9", "#f4eed6"], ground: ["#4a9a55", "#42904d"], flecks: "#5fae66", rail: "#fbf7ea", dust: "#d9e6b5",
    heaven({ pen, width, height, lot }) {
      for (let x = height * 0.4; x < width; x += height * (1.6 + lot() * 1.6)) {
        const y = height * (0.14 + lot() * 0.2), size = height * (0.06 + lot() * 0.05);
        for (const [over, up, wide] of [[0, 0, 2.8], [-0.9, 0.45, 1.1], [0.6, 0.7, 1.3]]) blob(pen, "#fff", x + over * size, y - up * size, wide * size, size * (up ? 0.9 : 0.55));
      }
    },
    far: (tile) => (hills(tile, "#b4d0b4", 0.66, 2, 1), hills(tile, "#8db884", 0.46, 3, 4)),
    near(tile) {
      const { pen, width, height: h } = tile;
      along(tile, h * 0.62, (x, lot) => {
        const size = h * (0.14 + lot() * 0.09), y = h * (0.74 - lot() * 0.12);
        box(pen, "#5a4028", x - size * 0.12, y, size * 0.24, h);
        for (const [over, up, colour] of [[-0.6, 0, "#2f6b3c"], [0.6, 0, "#2f6b3c"], [0, 0.55, "#3b7d46"]]) blob(pen, colour, x + over * size, y - up * size, size);
      }, 0.5);
      grandstand(tile, width * 0.06, width * 0.46);
      along(tile, h * 0.1, (x) => blob(pen, "#1f5a33", x, h, h * 0.11));
    },
  },
  dirt: {
    sky: ["#6fb0dc", "#fbdca8"], ground: ["#b98552", "#b27d4b"], flecks: "#d2a573", rail: "#6a4526", dust: "#f3dfb8",
    heaven: ({ pen, width, height }) => (blob(pen, "#fff3c455", width * 0.3, height * 0.3, height * 0.22), blob(pen, "#ffe27a", width * 0.3, height * 0.3, height * 0.13)),
    far(tile) {
      const { pen, height: h } = tile;
      along(tile, h * 1.9, (x, lot) => {
        const half = h * (0.2 + lot() * 0.35), top = h * (0.3 + lot() * 0.25);
        polygon(pen, "#d49b78", [x - half - h * 0.4, h], [x - half - h * 0.07, top + h * 0.25], [x - half, top], [x + half, top], [x + half + h * 0.07, top + h * 0.25], [x + half + h * 0.4, h]);
        box(pen, "#c58765", x - half - h * 0.03, top + h * 0.11, 2 * half + h * 0.06, h * 0.04);
      });
      hills(tile, "#dcb981", 0.25, 3, 2);
    },
    near(tile) {
      const { pen, width, height: h } = tile;
      along(tile, h * 0.95, (x, lot) => {
        const tall = h * (0.3 + lot() * 0.22), thick = h * 0.06;
        for (const [left, top, wide, long] of [[-0.5, 1, 1, 1.2], [-2, 0.78, 0.85, 0.4], [1.2, 0.66, 0.85, 0.36], [-2, 0.48, 2, 0.12], [0, 0.4, 2, 0.12]]) box(pen, "#557f4c", x + left * thick, h - top * tall, wide * thick, long * tall, thick / 2);
        blob(pen, "#9b9a5c", x + h * 0.4, h, h * 0.12, h * 0.08);
      }, 0.5, 0.98);
      storefronts(tile, width * 0.04, width * 0.48);
    },
  },
  forest: {
    sky: ["#0a1230", "#35507f"], ground: ["#2e5546", "#294d40"], flecks: "#3f6d59", rail: "#a08a66", dust: "#8fb0a8",
    heaven({ pen, width, height, lot }) {
      for (let star = 0; star < width / 9; star++) box(pen, `rgb(255 255 240 / ${0.3 + lot() * 0.7})`, lot() * width, lot() * height * 0.7, height / 70, height / 70);
      for (const [colour, size] of [["#f6efc81f", 0.26], ["#f6efc8", 0.14]]) blob(pen, colour, width * 0.32, height * 0.26, height * size);
    },
    far: (tile) => along(tile, tile.height * 0.17, (x, lot) => pine(tile.pen, "#1d3553", x, tile.height, tile.height * (0.4 + lot() * 0.25))),
    near(tile) {
      const { pen, width, height: h } = tile;
      along(tile, h * 0.55, (x, lot) => pine(pen, "#0f2430", x, h, h * (0.55 + lot() * 0.42)));
      crowd(tile, width * 0.05, width * 0.45, h, Math.max(h * 0.08, 3), ["#6b3a35", "#3d4f7a", "#7a6238", "#4b3a63"], ["#c99a6b", "#8a5f3e"]);
      along(tile, h * 1.1, (x) => {
        box(pen, "#2a1d12", x - h * 0.012, h * 0.58, h * 0.024, h);
        for (const [colour, size] of [["#ffc45a14", 0.3], ["#ffc45a2e", 0.14], ["#ffe19a", 0.045]]) blob(pen, colour, x, h * 0.58, h * size);
      });
    },
  },
};

export const dustOf = (setting) => (SETTINGS[setting] ?? SETTINGS.turf).dust;

export class Scenery {
  constructor(setting, { width, height, horizon, length }) {
    const look = SETTINGS[setting] ?? SETTINGS.turf, post = Math.round(length * 0.62), railing = Math.round(length * 0.15);
    const tile = (wide, tall, draw, options) => sheet(wide, tall, (pen) => draw({ pen, width: Math.ceil(wide), height: tall, lot: seeded(7) }), options);
    const rail = (thick) => ({ pen, width: wide, height: tall }) => {
      for (let x = 0; x < wide; x += post) box(pen, look.rail, x, 0, thick, tall);
      box(pen, look.rail, 0, 0, wide, thick);
      box(pen, "#00000038", 0, thick, wide, thick / 2);
    };
    const run = post * 4 * Math.ceil(width / (post * 4)), thick = Math.max(Math.round(length / 50), 2), span = Math.max(width, horizon * 12);
    const sky = tile(width, horizon, (parts) => {
      const fade = parts.pen.createLinearGradient(0, 0, 0, horizon);
      look.sky.forEach((colour, at) => fade.addColorStop(at, colour));
      box(parts.pen, fade, 0, 0, width, horizon);
      look.heaven(parts);
    }, { opaque: true });
    const ground = tile(run, height - horizon, ({ pen, height: tall, lot }) => {
      box(pen, look.ground[0], 0, 0, run, tall);
      for (let x = -post * 4; x <= run + tall; x += post * 4) polygon(pen, look.ground[1], [x, 0], [x + post * 2, 0], [x + post * 2 - tall / 5, tall], [x - tall / 5, tall]);
      for (let fleck = 0; fleck < (run * tall) / (length * length) * 9; fleck++) box(pen, look.flecks, lot() * (run - length / 6), lot() * tall, (length / 6) * lot(), thick / 2);
      box(pen, "#00000026", 0, 0, run, thick * 2);
    }, { opaque: true });
    this.behind = [
      { picture: sky, top: 0, speed: 0 },
      { picture: tile(span, horizon, look.far), top: 0, speed: 0.04 },
      { picture: tile(span, horizon, look.near), top: 0, speed: 0.3 },
      { picture: ground, top: horizon, speed: 1 },
      { picture: tile(run, railing, rail(thick)), top: horizon - railing + thick * 3, speed: 1 },
    ];
    this.before = [{ picture: tile(run, Math.round(railing * 0.6), rail(thick + 1)), top: height - Math.round(railing * 0.6), speed: 1.2 }];
  }

  /** On whole pixels, since a browser with no GPU then only copies them. */
  draw(pen, layers, camera) {
    for (const { picture, top, speed } of layers) {
      for (let x = -(Math.round(camera * speed) % picture.width); x < pen.canvas.width; x += picture.width) pen.drawImage(picture, x, top);
    }
  }
}
