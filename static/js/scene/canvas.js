// What every part of the scene needs for drawing.

export const CREAM = "#f8f1dc", BRASS = "#d9b455", INK = "#1e2a21";
export const SANS = "system-ui, sans-serif", SERIF = getComputedStyle(document.documentElement).getPropertyValue("--serif");

export const clamp = (least, value, most) => Math.min(Math.max(value, least), most);
export const ease = (share) => (share = clamp(0, share, 1)) * share * (3 - 2 * share);

/** A picture to draw once and stamp many times. An opaque one is quicker to stamp. */
export function sheet(width, height, draw, { opaque = false } = {}) {
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.max(Math.ceil(width), 1), height: Math.max(Math.ceil(height), 1) });
  draw(canvas.getContext("2d", { alpha: !opaque }));
  return canvas;
}

export function box(pen, colour, x, y, width, height, radius = 0) {
  pen.fillStyle = colour;
  if (!radius) return pen.fillRect(x, y, width, height);
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

export function blob(pen, colour, x, y, across, up = across) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, across, up, 0, 0, 7);
  pen.fill();
}

export function polygon(pen, colour, ...points) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.fill();
}

export function write(pen, colour, font, text, x, y, align = "center") {
  Object.assign(pen, { fillStyle: colour, font, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

/** Numbers from 0 to 1 that are the same on every screen. */
export function seeded(seed) {
  return () => {
    seed = Math.imul(seed ^ (seed >>> 15), 2246822507) + 374761393;
    return ((seed ^ (seed >>> 13)) >>> 0) / 2 ** 32;
  };
}
