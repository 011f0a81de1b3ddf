// Has the bronc and its rider act out each new move.

import { hear } from "./sounds.js";

const MOVE = 1500;
let shown = {};

/** Returns in how long the snapshot's words and numbers may be shown, and in how long the picture has done with it. */
export function drawCorral(corral, snapshot, animate) {
  const { pose, round } = snapshot.querySelector("#board").dataset;
  if (corral === shown.corral && pose === shown.pose && round === shown.round) return [0, 0];
  animate &&= Number(round) >= Number(shown.round) && pose !== "waiting";
  shown = { corral, pose, round };
  corral.dataset.pose = pose;
  corral.classList.remove("acting");
  void corral.offsetWidth; // Lets the same move play twice running.
  corral.classList.toggle("acting", animate);
  if (animate) hear({ thrown: "fall", "hangs-on": "fall", broken: "podium", winded: "podium" }[pose] ?? "parade");
  return animate ? [MOVE, MOVE] : [0, 0];
}
