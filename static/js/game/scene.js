// Keeps the picture, a track or a corral, in step with the snapshot. The numbers never wait for it.

import { fetchText, parseHtml } from "../shared/http.js";
import { drawCorral } from "./corral.js";
import { game, gameState } from "./snapshot.js";
import { drawTrack } from "./track.js";

const MOVE = 1700; // Allowed for a move anywhere but on a track.
const RETRY = 2000;

/** Returns how long the drawings will be on the move. */
export function drawScene({ animate }) {
  const corral = document.getElementById("corral"), track = document.querySelector(".track");
  if (corral) drawCorral(corral, animate);
  return track ? drawTrack(track, animate) : MOVE;
}

async function redraw() {
  const fieldChanged = gameState().edition !== document.getElementById("stage").dataset.edition;
  if (fieldChanged) {
    const stage = parseHtml(await fetchText(location.href).catch(() => "")).getElementById("stage");
    if (!stage) return setTimeout(redraw, RETRY);
    document.getElementById("stage").replaceWith(stage);
  }
  drawScene({ animate: !fieldChanged });
}

drawScene({ animate: false });
// A replay has no socket, and says for itself when to draw.
if (game.hasAttribute("ws-connect")) document.addEventListener("fresh:board", redraw);
