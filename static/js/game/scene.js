// Shows each snapshot in the picture first. Its table, odds and call follow when the move ends.

import { moving } from "../scene/player.js";
import { drawCorral } from "./corral.js";
import { game, gameState, gameVersion, showSnapshot } from "./snapshot.js";
import { drawTrack, leaveTrack, markOwn } from "./track.js";

let held = [], timer, latest = 0;

/** The game's newest version that has reached the page, though it may not be on show yet. */
export const latestVersion = () => Math.max(latest, gameVersion());

function draw(snapshot, animate) {
  const corral = document.getElementById("corral"), track = document.querySelector(".track");
  if (!track) leaveTrack();
  return corral ? drawCorral(corral, snapshot, animate) : track ? drawTrack(track, snapshot, animate) : [0, 0];
}

export function showHeld() {
  clearTimeout(timer);
  latest = 0;
  for (const [frame, options] of held.splice(0)) showSnapshot(frame, options);
  hideWhatIsAhead();
}

/** Returns how long the picture will take. With `force`, an older snapshot is shown too. */
export function present(frame, { force = false, animate = true } = {}) {
  const status = frame.querySelector("#status")?.dataset;
  if (status && !force && Number(status.version) <= latestVersion()) frame.querySelectorAll("#status, #call, #podium, #board").forEach((part) => part.remove());
  const drawable = frame.querySelector("#status") && status.stage === document.getElementById("stage").dataset.key;
  const [tellIn, doneIn] = drawable ? draw(frame, animate && moving()) : [0, 0];
  // A new move ends the wait for the one before, so the words are never more than one behind.
  if (tellIn || force || (drawable && status.edits !== gameState().edits)) showHeld();
  if (tellIn) timer = setTimeout(showHeld, tellIn);
  if (!(tellIn || held.length)) return showSnapshot(frame, { force }), hideWhatIsAhead(), doneIn;
  held.push([frame, { force }]);
  if (status && !force) latest = Math.max(latest, Number(status.version));
  document.dispatchEvent(new CustomEvent("arrived"));
  return doneIn;
}

/** A rider's panel comes at once, so that nobody is held up, but what it says of the move waits with the rest. */
function hideWhatIsAhead() {
  game.classList.toggle("ahead", moving() && Number(document.getElementById("panel")?.dataset.version) > gameVersion());
}

draw(document, false);
document.addEventListener("fresh:stage", () => draw(document, false));
document.addEventListener("visibilitychange", showHeld);
const side = document.querySelector(".side");
if (side) new MutationObserver(() => (hideWhatIsAhead(), markOwn())).observe(side, { childList: true, subtree: true });
