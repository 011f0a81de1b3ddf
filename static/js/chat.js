// Copies the round for chat. The text is fetched on the click, so that snapshots need not carry it.

import { fetchText, toast } from "./requests.js";
import { copy } from "./site.js";

document.addEventListener("click", async (event) => {
  const url = event.target.closest("[data-copy-from]")?.dataset.copyFrom;
  if (!url) return;
  const text = fetchText(url);
  try {
    if (navigator.clipboard && window.ClipboardItem) {
      // Safari allows a write only during the click itself, but will take a promise of the text.
      const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
      toast("Copied.");
    } else {
      await copy(await text);
    }
  } catch {
    toast("The round could not be copied. Please try again.");
  }
});
