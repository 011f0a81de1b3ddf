// What each moment of a race sounds like. Nothing is loaded or played until the viewer, or the address, turns it on.

const button = document.getElementById("sound");
const MOMENTS = {
  parade: { levels: [0, 0.2] },
  loaded: { levels: [0, 0.1] },
  count: { once: "pip" },
  off: { once: "bell", levels: [1, 0.5] },
  running: { levels: [1, 0.35] },
  fall: { once: "gasp" },
  "run-in": { levels: [1, 1] },
  photo: { once: "shutter", levels: [0.4, 0.6] },
  line: { levels: [0.4, 0.9] },
  podium: { once: "fanfare", levels: [0, 0.25] },
  finished: { levels: [0, 0.15] },
  abandoned: { levels: [0, 0] },
};
let sound, levels = [0, 0];

export function hear(moment) {
  const { once, levels: next = levels } = MOMENTS[moment];
  levels = next;
  sound?.setHooves(levels[0]);
  sound?.setCrowd(levels[1]);
  if (once) sound?.[once]();
}

async function turn(on) {
  button?.setAttribute("aria-pressed", on);
  sound ??= await import("../scene/sound.js");
  if (on) sound.turnOn();
  else sound.turnOff();
  sound.setHooves(levels[0]);
  sound.setCrowd(levels[1]);
}

button?.addEventListener("click", () => turn(button.getAttribute("aria-pressed") !== "true"));
if (new URLSearchParams(location.search).get("sound") === "on") turn(true);
