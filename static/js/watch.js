// The page of a race or a ride.

import { accompany } from "./companion.js";
import { follow } from "./feed.js";
import { keepPanel } from "./panel.js";
import { fetchText } from "./requests.js";
import { keepDrawn } from "./track.js";

const game = document.getElementById("game");
keepDrawn();
keepPanel();
accompany(game);
follow(game);

// Simulated odds follow their round by a moment. Until then the last ones stay, marked as stale.
function showOdds() {
  const status = document.getElementById("status").dataset;
  const { key, chances } = document.getElementById("odds").dataset;
  if (status.odds && chances) {
    for (const row of document.querySelectorAll("[data-lane]")) {
      if (row.cells[5].textContent === "–") continue; // It is out.
      Object.assign(row.cells[5], { textContent: chances.split("|")[parseInt(row.dataset.lane) - 1], className: key === status.odds ? "" : "stale" });
    }
    if (key === status.odds) delete status.odds;
  }
  const chart = document.getElementById("swings");
  if (chart?.open) htmx.trigger(chart, "redraw");
}
document.addEventListener("fresh:board", showOdds);
document.addEventListener("fresh:odds", showOdds);

setInterval(() => {
  for (const clock of document.querySelectorAll("time[data-countdown]")) {
    const left = Math.max(0, Math.round((new Date(clock.dateTime) - Date.now()) / 1000));
    clock.textContent = left < 120 ? `· ${left} s` : `· until ${new Date(clock.dateTime).toLocaleString()}`;
  }
}, 250);

// Whoever is watching a ride when the horse is mounted again goes along.
if ("remounts" in game.dataset) {
  let known = document.getElementById("sequel")?.href;
  document.addEventListener("fresh:call", () => {
    const sequel = document.getElementById("sequel");
    if (sequel?.href !== known && !document.querySelector("#again.htmx-request")) sequel?.click();
    known = sequel?.href;
  });
}

// A card's link moves on by itself, once the finish has had its moment.
if ("following" in game.dataset) {
  // Only once the server answers: a stream has nobody at hand to get it off an error page.
  const moveOn = () =>
    fetchText(location.href, { method: "HEAD" })
      .then(() => location.reload())
      .catch(() => setTimeout(moveOn, 2000));
  let over = Boolean(document.querySelector("#status:is([data-status=finished], [data-status=abandoned])"));
  document.addEventListener("fresh:call", () => {
    if (document.getElementById("sequel")) setTimeout(moveOn, over ? 0 : 6000);
    over = ["finished", "abandoned"].includes(document.getElementById("status").dataset.status);
  });
}
