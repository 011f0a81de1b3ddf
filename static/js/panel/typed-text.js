// Text in the panel is sent with the version of the game that was on screen when the typing began, kept in data-typed.

import { diceBox, panelVersion, versionIn } from "./elements.js";

const boxOf = (control) => control.closest("form")?.querySelector("[data-typed]");

// Text that takes the place of all that was there is new text.
document.addEventListener("beforeinput", ({ target }) => {
  if (target.matches("[data-typed]")) target.dataset.replacing = target.selectionEnd - target.selectionStart === target.value.length ? "yes" : "";
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-typed]")) return;
  if (!target.value) target.dataset.typed = "";
  else if (target.dataset.replacing || !target.dataset.typed) target.dataset.typed = panelVersion();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const version = boxOf(detail.elt)?.dataset.typed;
  if (version) detail.parameters.version = version;
});

document.addEventListener("htmx:beforeSwap", ({ detail: { xhr, requestConfig, target } }) => {
  const box = target.id === "panel" && boxOf(requestConfig.elt);
  if (!box || ![200, 409].includes(xhr.status)) return;
  // Dice that came too late are shown in the answer, and must not go to whoever is next.
  const sent = requestConfig.parameters[box.name];
  if ((xhr.status === 200 || box === diceBox()) && box.value.startsWith(sent)) box.value = box.value.slice(sent.length).trimStart();
  box.dataset.typed = (box.value && versionIn(xhr.responseText)) || "";
}, true);
