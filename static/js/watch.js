// The page of a race or a ride.

import { follow } from "./feed.js";
import { keepPanel } from "./panel.js";
import { keepDrawn } from "./track.js";

const game = document.getElementById("game");
keepDrawn();
keepPanel();
follow(game);

document.addEventListener("fresh:call", () => {
  const announcer = document.getElementById("announcer");
  const line = document.querySelector("#call .line").textContent;
  if (announcer.textContent !== line) announcer.textContent = line;
});

game.addEventListener("click", async (event) => {
  const post = event.target.closest(".standings button")?.id.slice(1);
  if (!post) return;
  const dialog = document.getElementById("workings");
  await htmx.ajax("GET", `${game.dataset.url}runner/${post}/`, dialog.firstElementChild);
  dialog.showModal();
});

setInterval(() => {
  for (const clock of document.querySelectorAll("time[data-countdown]")) {
    const left = Math.max(0, Math.round((new Date(clock.dateTime) - Date.now()) / 1000));
    clock.textContent = left < 120 ? `· ${left} s` : `· until ${new Date(clock.dateTime).toLocaleString()}`;
  }
}, 250);

// A card's link moves on by itself, once the finish has had its moment.
if ("following" in game.dataset) {
  let over = Boolean(document.querySelector("#status:is([data-status=finished], [data-status=abandoned])"));
  document.addEventListener("fresh:call", () => {
    if (document.getElementById("sequel")) setTimeout(() => location.reload(), over ? 0 : 6000);
    over = ["finished", "abandoned"].includes(document.getElementById("status").dataset.status);
  });
}
