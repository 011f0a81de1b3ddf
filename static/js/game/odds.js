// Shows simulated odds, which follow their round by a moment. Until then the last ones stay, marked as stale.

import { gameState, runners } from "./snapshot.js";

function fillColumn(chances, stale) {
  const heading = document.querySelector("[data-odds-column]");
  if (!heading) return;
  for (const { row, post, out } of runners()) {
    if (!out) Object.assign(row.cells[heading.cellIndex], { textContent: chances[post - 1], className: stale ? "stale" : "" });
  }
}

function showOdds() {
  const state = gameState();
  const { key, chances } = document.getElementById("odds").dataset;
  if (state.odds && chances) {
    fillColumn(chances.split("|"), key !== state.odds);
    if (key === state.odds) delete state.odds;
  }
  const chart = document.getElementById("swings");
  if (chart?.open) htmx.trigger(chart, "redraw");
}

document.addEventListener("fresh:board", showOdds);
document.addEventListener("fresh:odds", showOdds);
