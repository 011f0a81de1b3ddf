// Plans a move from one state of the race to the next: when each thing happens, in milliseconds from its start.

import { ease, seeded } from "./canvas.js";

export const WALK = 0.55, GALLOP = 4.2; // Lengths a second.
export const LOADING = 450, COUNT = 380;
const MOVE = 2100, SHORT_MOVE = 1100, TURN = 1500, LONGEST = 2700, TO_THE_LINE = 1300;
const SLOW_MOTION = { lasts: 1100, pace: 0.16 }, PACE_OF_TURNS = 0.5;

/** How far the field has gone at a time, in lengths. `paces` are [from when, lengths a second]. */
export function travelled(paces, time) {
  return paces.reduce((sum, [from, pace], at) => sum + (pace * Math.max(Math.min(time, paces[at + 1]?.[0] ?? time) - from, 0)) / 1000, 0);
}

/** `turns` are those of a hazard round that have not been seen yet. Null if nothing moves. */
export function planMove(from, to, turns) {
  const breaks = from.phase !== "running" && to.phase !== "parade" && to.phase !== "loaded";
  const rolled = to.round > from.round && !to.byTurns, line = to.line && (!from.line || rolled);
  const differs = to.runners.some(({ gap, pose }, at) => pose !== from.runners[at].pose || (!pose && gap !== from.runners[at].gap));
  if (!(breaks || rolled || line || turns.length || differs)) return null;

  const off = breaks ? (from.phase === "parade" ? LOADING : 0) + 3 * COUNT : 0;
  const wanted = turns.length ? TURN * turns.length + (line ? TO_THE_LINE : 0) : line ? LONGEST : rolled || breaks ? MOVE : SHORT_MOVE;
  // A race of one round has its start and its finish in one move, and needs the time of both.
  const ends = Math.min(off + wanted, LONGEST + (line ? off : 0)), running = ends - off;
  const slow = line && to.photo ? Math.min(SLOW_MOTION.lasts, running * 0.45) : 0;
  // The order is settled just before the line, so that they cross it as they finish.
  const settled = line ? ends - Math.max(slow * 0.2, 120) : ends;
  const turnsEnd = line ? ends - Math.min(TO_THE_LINE, running / 2) : ends;
  const paces = [[off, GALLOP * (turns.length ? PACE_OF_TURNS : 1)]];
  if (breaks && !turns.length) paces.splice(0, 1, [off, GALLOP * 0.35], [off + 150, GALLOP * 0.7], [off + 300, GALLOP]);
  if (turns.length) paces.push([turnsEnd, GALLOP]);
  paces.push(...(slow ? [[ends - slow, GALLOP * SLOW_MOTION.pace], [ends + 250, GALLOP]] : []));
  return {
    breaks, line, off, ends, settled, paces,
    photo: slow > 0,
    jumpAt: rolled && to.jump ? off + running * (line ? 0.3 : 0.5) : null,
    turns: turns.map((turn, at) => ({ ...turn, from: off + ((turnsEnd - off) * at) / turns.length, to: off + ((turnsEnd - off) * (at + 1)) / turns.length })),
    /** How far ahead of its steady way a runner is, from -1 to 1. It is 0 at both ends of the move. */
    surge(post, time) {
      const share = (time - off) / (settled - off);
      if (!rolled || share <= 0 || share >= 1) return 0;
      const lot = seeded(to.round * 7919 + post * 104729);
      lot();
      return Math.sin(Math.PI * share) ** 2 * Math.sin(2 * Math.PI * (lot() + share * (0.5 + lot() * 0.6)));
    },
  };
}

/** `keys` are [time, values], in order. */
export function valueAt(keys, at, time) {
  const next = keys.findIndex(([when]) => when > time);
  if (next <= 0) return keys.at(next)[1][at];
  const [[from, before], [to, after]] = [keys[next - 1], keys[next]];
  return before[at] + (after[at] - before[at]) * ease((time - from) / (to - from));
}
