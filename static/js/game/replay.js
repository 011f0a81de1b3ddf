// Plays a game again from the snapshots in the page.

import { present } from "./scene.js";

const PAUSE = 1500; // For reading the call, after the runners have moved.
const frames = [...document.querySelectorAll("template.frame")];
const [go, scrubber] = ["go", "scrubber"].map((id) => document.getElementById(id));
let timer = null;

const atEnd = () => scrubber.valueAsNumber === frames.length - 1;

function show(at, animate) {
  scrubber.value = at;
  return present(frames[scrubber.valueAsNumber].content.cloneNode(true), { force: true, animate });
}

document.addEventListener("fresh:status", () => (scrubber.ariaValueText = document.getElementById("status").textContent));

function pause() {
  clearTimeout(timer);
  timer = null;
  go.textContent = atEnd() ? "Play it again" : "Play";
}

function play() {
  const takes = show(scrubber.valueAsNumber + 1, true) || PAUSE;
  if (atEnd()) return pause();
  timer = setTimeout(play, takes + PAUSE);
  go.textContent = "Pause";
}

function jump(at, animate) {
  show(at, animate);
  pause();
}

go.addEventListener("click", () => {
  if (timer) return pause();
  if (!atEnd()) return play();
  show(0, false);
  timer = setTimeout(play, 600);
  go.textContent = "Pause";
});
document.getElementById("back").addEventListener("click", () => jump(scrubber.valueAsNumber - 1, false));
document.getElementById("forward").addEventListener("click", () => jump(scrubber.valueAsNumber + 1, true));
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber, false));
