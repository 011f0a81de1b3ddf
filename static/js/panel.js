// The host's and riders' panel: it refetches itself when the game changes, and keeps its place while it does.

import { version } from "./feed.js";
import { fetchText, toast } from "./requests.js";
import { unsettled } from "./taps.js";
import { afterRedraw, beforeRedraw, diceBox, keepTyped } from "./typed.js";

const panel = () => document.getElementById("panel");
let fetching = false;
let unanswered = false; // A press has had no answer.

async function refresh() {
  if (!panel() || fetching || Number(panel().dataset.version) >= version()) return;
  // An action of ours is on its way, and its answer is the fresh panel.
  const acting = () => document.querySelector(":is(#panel, #correction) .htmx-request:is(form, button)");
  if (acting()) return;
  fetching = true;
  try {
    const html = await fetchText(`${document.getElementById("game").dataset.url}panel/`);
    if (!acting() && Number(html.match(/data-version="(\d+)"/)?.[1]) > Number(panel().dataset.version)) replace(html);
  } catch {
    // The timer below tries again.
  } finally {
    fetching = false;
  }
}

let opened = [], inside = false, resting = false, asked = false, held = null, offered = "";

// What tells a control from the others in the next panel, since not all have an id.
const mark = (control) => [control.closest("[id]")?.id, control.tagName, control.name, control.pathname].join();
const like = (wanted) => [...panel().querySelectorAll("a, button, input, select, summary")].find((control) => mark(control) === wanted);
// What a tap would now do.
const offer = () => [...panel().querySelectorAll("#go, #again, :scope > .ask [name=prompt]")].map((part) => part.textContent + part.value).join();

function remember() {
  opened = [...panel().querySelectorAll("details[id][open]")].map((details) => details.id);
  inside = panel().contains(document.activeElement);
  resting = inside && document.activeElement.matches("#panel, #dice, .faces button");
  held = inside ? mark(document.activeElement) : null;
  asked = Boolean(panel().querySelector(":scope > .ask"));
  offered = offer();
  beforeRedraw();
}

function restore() {
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  const lost = () => inside && !panel().contains(document.activeElement);
  if (lost() && !resting) like(held)?.focus({ preventScroll: true });
  // The focus never passes to another button, so that one key too many presses nothing.
  if (lost() || (inside && document.activeElement.matches("#go, #panel") && diceBox())) (diceBox() ?? panel()).focus({ preventScroll: true });
  const question = panel().querySelector(":scope > .ask");
  if (question && !asked) {
    question.scrollIntoView({ block: "nearest" });
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
  }
  if (offer() !== offered) unsettled();
  afterRedraw();
}

function replace(html) {
  remember();
  // A round that the clock plays must not take back what the host has picked and not yet sent.
  const picked = [...panel().querySelectorAll("select")].filter((list) => list.selectedIndex > 0 && !list.selectedOptions[0].defaultSelected);
  const picks = picked.map((list) => [mark(list), list.selectedOptions[0].text]);
  htmx.swap(panel(), html, { swapStyle: "outerHTML", settleDelay: 0 });
  for (const [wanted, text] of picks) {
    const option = [...(like(wanted)?.options ?? [])].find((option) => option.text === text);
    if (option) option.selected = true;
  }
  restore();
  if (unanswered) toast("The answer was lost, but the game has moved on since you pressed. Look before you press again.");
  unanswered = false;
}

export function keepPanel() {
  if (!panel()) return;
  htmx.config.defaultSettleDelay = 0;
  keepTyped();
  document.addEventListener("fresh:board", refresh);
  setInterval(refresh, 1000);
  document.addEventListener("unanswered", () => {
    unanswered = true;
    setTimeout(refresh);
  });
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.id !== "panel" || !detail.shouldSwap) return;
    unanswered = false;
    remember();
  });
  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    if (detail.target?.id === "panel" && detail.xhr) {
      restore();
      refresh();
    }
  });
  // A button that was clicked does not keep the focus, or the space bar would press it in place of the big one.
  document.addEventListener("click", ({ target, detail: clicks }) => {
    // Not at once: htmx sends a button's value only while it has the focus.
    if (clicks && target.closest("#panel button:not(#go, [data-slot])")) setTimeout(() => panel().focus({ preventScroll: true }));
  });
}
