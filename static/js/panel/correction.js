// The dialog in which the host corrects a typed die.

import { panelVersion } from "./elements.js";

document.addEventListener("click", ({ target }) => {
  const die = target.closest("[data-slot]");
  if (!die) return;
  const dialog = document.getElementById("correction");
  const { slot, version, face } = dialog.querySelector("form").elements;
  slot.value = die.dataset.slot;
  version.value = panelVersion();
  face.value = die.dataset.face;
  face.max = die.dataset.faces;
  face.labels[0].textContent = die.dataset.what;
  die.closest("dialog")?.close();
  dialog.showModal();
  face.select();
});

// A 428 asks the host to confirm, and the form is then sent again.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => detail.xhr.status !== 428 && target.closest("#correction")?.close());
