// Plays a game again from the snapshots in the page.

import { accompany } from "./companion.js";
import { swap } from "./feed.js";
import { draw } from "./track.js";

const PAUSE = 1500; // For reading the call, after the runners have moved.
const frames = [...document.querySelectorAll("template.frame")];
const [go, scrubber] = ["go", "scrubber"].map((id) => document.getElementById(id));
let timer = null;

function show(at, animate) {
  scrubber.value = at;
  swap(frames[scrubber.valueAsNumber].innerHTML, { force: true });
  scrubber.ariaValueText = document.getElementById("status").textContent;
  return draw({ animate });
}

function pause() {
  clearTimeout(timer);
  timer = null;
  go.textContent = scrubber.valueAsNumber === frames.length - 1 ? "Play it again" : "Play";
}

function play() {
  const takes = show(scrubber.valueAsNumber + 1, true);
  if (scrubber.valueAsNumber === frames.length - 1) return pause();
  timer = setTimeout(play, takes + PAUSE);
  go.textContent = "Pause";
}

function jump(at, animate) {
  show(at, animate);
  pause();
}

go.addEventListener("click", () => {
  if (timer) return pause();
  if (scrubber.valueAsNumber < frames.length - 1) return play();
  show(0, false);
  timer = setTimeout(play, 600);
  go.textContent = "Pause";
});
document.getElementById("back").addEventListener("click", () => jump(scrubber.valueAsNumber - 1, false));
document.getElementById("forward").addEventListener("click", () => jump(scrubber.valueAsNumber + 1, true));
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber, false));

accompany(document.getElementById("game"));
draw({ animate: false });
