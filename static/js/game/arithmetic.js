// Opens a runner's arithmetic when its name or a die is tapped in the standings.

import { game, runnerOf } from "./snapshot.js";

const dialog = document.getElementById("workings");
const content = dialog.querySelector("[data-content]");
const say = (words) => content.replaceChildren(Object.assign(document.createElement("p"), { textContent: words }));

game.addEventListener("click", async ({ target }) => {
  const row = target.closest("button, kbd")?.closest("[data-lane]");
  if (!row) return;
  const { post } = runnerOf(row);
  // It opens at once, however slow the connection.
  say("Fetching the arithmetic…");
  dialog.showModal();
  // A round may replace the button meanwhile, and the browser would then have nowhere to put the focus back.
  dialog.addEventListener("close", () => document.getElementById(`r${post}`)?.focus({ preventScroll: true }), { once: true });
  try {
    await htmx.ajax("GET", `${game.dataset.url}runner/${post}/`, { source: content, target: content });
  } catch {
    say("The arithmetic needs a connection. Try again when it is back.");
  }
});
