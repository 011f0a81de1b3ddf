// The front page's race, which nobody rolls for and which never ends.

import { moving, Player } from "./player.js";

const EVERY = 3200;
const track = document.querySelector(".track"), player = new Player(track, "turf");
let round = 0;

function next() {
  const gaps = [...track.querySelectorAll(".lane")].map(() => Math.random() * 2);
  round++;
  return { phase: "running", round, progress: (round % 8) / 8, runners: gaps.map((gap) => ({ gap: gap - Math.min(...gaps), pose: "", die: "" })) };
}

player.show(next());
setInterval(() => moving() && player.play(next(), []), EVERY);
