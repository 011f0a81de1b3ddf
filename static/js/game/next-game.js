// Takes the page on to the next game, where it should go by itself.

import { fetchText } from "../shared/http.js";
import { game, gameState } from "./snapshot.js";

const TIME_FOR_FINISH = 6000;
const RETRY = 2000;

const nextLink = () => document.getElementById("next-game");
const isOver = () => ["finished", "abandoned"].includes(gameState().status);

// A stream has nobody at hand to get it off an error page.
function reloadOnceServerAnswers() {
  fetchText(location.href, { method: "HEAD" }).then(() => location.reload(), () => setTimeout(reloadOnceServerAnswers, RETRY));
}

// Whoever is watching a ride when the horse is mounted again goes along.
if ("remounts" in game.dataset) {
  let known = nextLink()?.href;
  document.addEventListener("fresh:call", () => {
    const link = nextLink();
    if (link?.href !== known && !document.querySelector("#again.htmx-request")) link?.click();
    known = link?.href;
  });
}

// A card's link moves on, once the finish has been seen.
if ("following" in game.dataset) {
  let wasOver = isOver();
  document.addEventListener("fresh:call", () => {
    if (nextLink()) setTimeout(reloadOnceServerAnswers, wasOver ? 0 : TIME_FOR_FINISH);
    wasOver = isOver();
  });
}
