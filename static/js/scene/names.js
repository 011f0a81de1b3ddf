// The runners' names. Each takes the nearest place that is clear of every runner and name. Its lane's edge always is.

import { box, BRASS, CREAM, INK, SANS, SERIF, sheet, write } from "./canvas.js";

const SETTLE = 700;
const letters = (text) => [...text];

/** Each name cut to fit. Where two would come out alike, they keep the part in which they differ. */
export function shortened(names, fits) {
  const cut = (text) => {
    const kept = letters(text);
    if (fits(text)) return text;
    while (kept.length > 1 && !fits(`${kept.join("")}…`)) kept.pop();
    return `${kept.join("").trimEnd()}…`;
  };
  const plain = names.map(cut);
  return names.map((name, at) => {
    const own = letters(name), alike = names.filter((_, other) => other !== at && plain[other] === plain[at]).map(letters);
    if (!alike.length) return plain[at];
    const differs = (other) => (own.findIndex((letter, place) => letter !== other[place]) + 1 || own.length) - 1;
    const place = Math.max(...alike.map(differs));
    const ending = (from) => `${own.slice(0, 3).join("")}…${own.slice(from).join("")}`;
    const word = own.findIndex((_, from) => from > 3 && from <= place && own[from - 1] === " " && fits(ending(from)));
    return word > 0 ? ending(word) : cut(ending(Math.max(place - 1, 0)));
  });
}

export class Names {
  constructor(runners, layout, pen) {
    const { label: tall, names: widest } = layout;
    this.layout = layout;
    this.font = `700 ${tall * (tall < 15 * layout.density ? 0.8 : 0.66)}px ${SERIF}`;
    pen.font = this.font;
    const words = shortened(runners.map(({ name }) => name), (text) => pen.measureText(text).width <= widest - tall * 1.8);
    this.labels = runners.map((runner, at) => ({ runner, words: words[at], wide: Math.ceil(pen.measureText(words[at]).width + tall * 1.8), slot: 0 }));
  }

  picture(label, { own, out, die, far }, budget) {
    const key = [own, out, die, far].join(), tall = this.layout.label, { runner, words, wide } = label;
    // A few at a time, which spares a slow device, and makes the dice land one after another.
    if (label.key === key || (label.picture && budget.left-- <= 0)) return label.picture;
    const chip = far ? "◀" : die, extra = chip ? tall * (0.55 + 0.42 * chip.length) : 0;
    label.key = key;
    return (label.picture = sheet(wide + extra, tall, (pen) => {
      pen.globalAlpha = out ? 0.7 : 1;
      box(pen, own ? BRASS : "#0a1c11d9", 0, 0, wide + extra, tall, tall / 4);
      box(pen, runner.mount.values["--cloth"], 0, 0, tall * 1.25, tall, tall / 4);
      write(pen, runner.mount.values["--numeral"], `700 ${tall * 0.74}px ${SANS}`, runner.post, tall * 0.62, tall * 0.54);
      write(pen, own ? INK : "#fff", this.font, words, tall * 1.5, tall * 0.54, "left");
      if (out) box(pen, own ? INK : "#fff", tall * 1.4, tall / 2, wide - tall * 1.6, tall / 12);
      if (chip) box(pen, CREAM, wide, 0, extra, tall, tall / 4), write(pen, INK, `700 ${tall * 0.7}px ${SANS}`, chip, wide + extra / 2, tall * 0.54);
    }));
  }

  /** `bodies` are the runners' boxes, in post order. Returns the names' boxes, each with its picture. */
  place(bodies, markOf, now, budget) {
    const { label: tall, width, ground, length, names, pitch } = this.layout, gap = Math.ceil(tall / 4), placed = [];
    this.labels.forEach((label, at) => {
      const own = bodies[at], mark = markOf(label.runner), behind = own.right < 0;
      if (own.left > width || mark.hidden) return;
      const picture = this.picture(label, { ...mark, far: behind && !mark.out }, budget), wide = picture.width, lane = ground(own.post) - tall;
      const meets = (top, other) => other.bottom > top && other.top < top + tall && other.right > 0;
      const beside = (body, top) => [{ slot: `${body.post}<${top}`, top, left: Math.floor(body.left) - gap - wide }, { slot: `${body.post}>${top}`, top, left: Math.ceil(body.right) + gap }];
      const away = ({ left }) => (left < own.left ? own.left - left - wide : (left - own.right) * 2 + tall);
      // Where lanes are wide, it may ride level with its runner's body, but leaves the edge free for the others.
      const raised = pitch < tall * 1.4 ? [] : [0.24, 0.42].flatMap((share) => beside(own, Math.round(lane - length * share))).filter(({ left }) => left > names + tall * 2);
      const inLane = bodies.filter((body) => meets(lane, body)).flatMap((body) => beside(body, lane));
      const slots = [...(behind ? [] : [...raised, ...inLane].filter(({ left }) => left < own.right + length * 1.2).sort((one, other) => Math.round((away(one) - away(other)) / 3))), { slot: "edge", top: lane, left: gap }];
      const isFree = ({ left, top }) => left >= 0 && left + wide <= width && [bodies, placed].every((all) => all.every((other) => !meets(top, other) || left + wide < other.left || left > other.right));
      // It keeps a place for a moment, or it would flicker between two.
      const found = (now - label.since < SETTLE && slots.find((slot) => slot.slot === label.slot && isFree(slot))) || slots.find(isFree);
      if (!found) return;
      if (found.slot !== label.slot) Object.assign(label, { slot: found.slot, since: now });
      placed.push({ post: own.post, words: label.words, left: found.left, top: found.top, right: found.left + wide, bottom: found.top + tall, picture });
    });
    return placed;
  }
}
