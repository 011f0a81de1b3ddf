// Keeps the picture, a track or a corral, in step with the snapshot. The numbers never wait for it.

import { drawCorral } from "./corral.js";
import { game, gameState } from "./snapshot.js";
import { drawTrack } from "./track.js";

const MOVE = 1700; // Allowed for a move anywhere but on a track.

/** Returns how long the drawings will be on the move. */
export function drawScene({ animate }) {
  const corral = document.getElementById("corral"), track = document.querySelector(".track");
  if (corral) drawCorral(corral, animate);
  return track ? drawTrack(track, animate) : MOVE;
}

drawScene({ animate: false });
// A replay has no socket, and says for itself when to draw.
if (game.hasAttribute("ws-connect")) {
  document.addEventListener("fresh:board", () => gameState().stage === document.getElementById("stage").dataset.key && drawScene({ animate: true }));
  document.addEventListener("fresh:stage", () => drawScene({ animate: false }));
}
