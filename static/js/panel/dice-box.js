// The box where the host types or pastes dice.

import { toast } from "../shared/toast.js";
import { diceBox } from "./elements.js";

let queued = false; // Enter was pressed while the last dice were on their way.

/** Call before the panel is redrawn, and call what it returns afterwards. */
export function saveDice() {
  const unsent = diceBox()?.value.trim();
  return () => {
    const box = diceBox();
    if (box?.value) htmx.trigger(box, "reread");
    else if (unsent && !box) toast(`No die is due now, so this was not entered: ${unsent.slice(0, 80)}`);
  };
}

document.addEventListener("change", ({ target }) => target.matches("#reading select") && htmx.trigger(diceBox(), "reread"));

// A digit typed outside any field is a die.
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, target }) => {
  if (/^\d$/.test(key) && !(ctrlKey || metaKey || altKey || target.closest("input, select, textarea, dialog"))) diceBox()?.focus();
});

// The box has room for several pasted chat lines, but Enter sends it as in any one-line box.
document.addEventListener("keydown", (event) => {
  const box = diceBox();
  if (event.key !== "Enter" || event.shiftKey || event.target !== box) return;
  event.preventDefault();
  if (event.repeat || !box.value.trim()) return;
  // However the request ends, the next die must not run into this one.
  box.value = `${box.value.trimEnd()} `;
  queued = box.form.matches(".htmx-request");
  if (!queued) box.form.requestSubmit();
});

document.addEventListener("htmx:afterSettle", ({ detail: { target, xhr } }) => {
  const box = diceBox();
  if (!queued || target?.id !== "panel" || box?.form.matches(".htmx-request")) return;
  queued = false;
  if (xhr.status === 200 && /\S $/.test(box?.value ?? "")) box.form.requestSubmit();
});
