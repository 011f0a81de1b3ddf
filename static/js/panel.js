// The host's and riders' panel: it refetches itself when the game changes, and keeps its place while it does.

import { PATIENCE, version } from "./feed.js";

const panel = () => document.getElementById("panel");
const diceBox = () => panel().querySelector("textarea.dice");
let fetching = false;

async function refresh() {
  if (!panel() || fetching || Number(panel().dataset.version) >= version()) return;
  // An action of ours is on its way, and its answer is the fresh panel.
  if (panel().querySelector(".htmx-request:is(form, button)")) return;
  fetching = true;
  try {
    const response = await fetch(`${document.getElementById("game").dataset.url}panel/`, { signal: AbortSignal.timeout(PATIENCE) });
    const html = response.ok ? await response.text() : "";
    if (Number(html.match(/data-version="(\d+)"/)?.[1]) > Number(panel().dataset.version)) replace(html);
  } catch {
    // The timer below tries again.
  } finally {
    fetching = false;
  }
}

let opened = [], typing = false, throwing = false, asked = false, held = null;

// What tells a control from the others in the next panel, since not all have an id.
const mark = (control) => [control.closest("[id]")?.id, control.tagName, control.name, control.pathname].join();
const like = (wanted) => [...panel().querySelectorAll("a, button, input, select, summary")].find((control) => mark(control) === wanted);

function remember() {
  opened = [...panel().querySelectorAll("details[id][open]")].map((details) => details.id);
  typing = panel().contains(document.activeElement);
  throwing = typing && document.activeElement.matches("#panel, textarea.dice, .faces button");
  held = typing ? mark(document.activeElement) : null;
  asked = Boolean(panel().querySelector(":scope > .ask"));
}

function restore() {
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  // After a die the focus rests on the panel until the next, so that one Enter too many presses nothing.
  if (throwing && !panel().contains(document.activeElement)) (diceBox() ?? panel()).focus({ preventScroll: true });
  if (held && !panel().contains(document.activeElement)) like(held)?.focus({ preventScroll: true });
  // The control that had the focus may be gone, and the next thing to do takes it.
  const dice = diceBox();
  if (typing && (dice || !panel().contains(document.activeElement))) {
    if (!panel().contains(document.activeElement) || document.activeElement.matches("#go, #panel")) (dice ?? panel().querySelector("#go, #again, .option"))?.focus({ preventScroll: true });
  }
  const question = panel().querySelector(":scope > .ask");
  if (question && !asked) {
    question.scrollIntoView({ block: "nearest" });
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
  }
}

function replace(html) {
  remember();
  // A round that the clock plays must not take back what the host has picked and not yet sent.
  const picked = [...panel().querySelectorAll("select")].filter((list) => list.selectedIndex > 0 && !list.selectedOptions[0].defaultSelected);
  const picks = picked.map((list) => [mark(list), list.value]);
  htmx.swap(panel(), html, { swapStyle: "outerHTML", settleDelay: 0 });
  for (const [wanted, value] of picks) {
    const list = like(wanted);
    if (list && [...list.options].some((option) => option.value === value)) list.value = value;
  }
  restore();
}

export function keepPanel() {
  if (!panel()) return;
  htmx.config.defaultSettleDelay = 0;
  document.addEventListener("fresh:board", refresh);
  setInterval(refresh, 1000);
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.id === "panel") remember();
    if (detail.xhr.status === 200 && detail.requestConfig.elt.matches("[data-clears]")) detail.requestConfig.elt.reset();
  });
  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (detail.target?.id === "panel" && detail.xhr) {
      restore();
      refresh();
    }
  });
  document.addEventListener("keydown", (event) => {
    // A digit typed outside any field is a die.
    if (/^\d$/.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea, dialog"))) diceBox()?.focus();
    // The dice box has room for several pasted chat lines, but Enter sends it as in any one-line box.
    if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea.dice")) {
      event.preventDefault();
      event.target.form.requestSubmit();
    }
  });
}
