// Text in the panel belongs to the version of the game that was on screen when the typing began.

import { toast } from "./requests.js";

const panel = () => document.getElementById("panel");
export const diceBox = () => document.getElementById("dice");
const boxOf = (control) => control.closest("form")?.querySelector("[data-typed]");
let unsent = "", waiting = false;

export const beforeRedraw = () => (unsent = diceBox()?.value.trim() ?? "");

export function afterRedraw() {
  const box = diceBox();
  if (box?.value) htmx.trigger(box, "reread");
  else if (unsent && !box) toast(`No die is due now, so this was not entered: ${unsent.slice(0, 80)}`);
  unsent = "";
}

export function keepTyped() {
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-typed]")) return;
    const whole = target.dataset.replacing || !target.dataset.typed;
    target.dataset.typed = target.value ? (whole ? panel().dataset.version : target.dataset.typed) : "";
  });
  // Text that takes the place of all that was there is new text.
  document.addEventListener("beforeinput", ({ target }) => {
    if (target.matches("[data-typed]")) target.dataset.replacing = target.selectionEnd - target.selectionStart === target.value.length ? "yes" : "";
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
    box.dataset.typed = box.value ? (xhr.responseText.match(/data-version="(\d+)"/)?.[1] ?? "") : "";
  }, true);
  document.addEventListener("change", ({ target }) => target.matches("#reading select") && htmx.trigger(diceBox(), "reread"));

  document.addEventListener("keydown", (event) => {
    // A digit typed outside any field is a die.
    if (/^\d$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea, dialog"))) diceBox()?.focus();
    // The dice box has room for several pasted chat lines, but Enter sends it as in any one-line box.
    if (event.key !== "Enter" || event.shiftKey || event.target !== diceBox()) return;
    event.preventDefault();
    if (event.repeat || !event.target.value.trim()) return;
    // However the request ends, the next die must not run into this one.
    event.target.value = `${event.target.value.trimEnd()} `;
    waiting = event.target.form.matches(".htmx-request");
    if (!waiting) event.target.form.requestSubmit();
  });
  // Dice that were entered while the last was on its way follow it.
  document.addEventListener("htmx:afterSettle", ({ detail: { target, xhr } }) => {
    if (!waiting || target?.id !== "panel" || diceBox()?.form.matches(".htmx-request")) return;
    waiting = false;
    if (xhr.status === 200 && /\S $/.test(diceBox()?.value ?? "")) diceBox().form.requestSubmit();
  });

  const dialog = document.getElementById("correction");
  document.addEventListener("click", ({ target }) => {
    const die = target.closest("[data-slot]");
    if (!die) return;
    const { slot, version, face } = dialog.querySelector("form").elements;
    [slot.value, version.value, face.value, face.max] = [die.dataset.slot, panel().dataset.version, die.textContent, die.dataset.faces];
    face.labels[0].textContent = die.dataset.what;
    die.closest("dialog")?.close();
    dialog.showModal();
    face.select();
  });
  dialog?.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status !== 428 && dialog.close());
}
