// The host's and riders' panel: it refetches itself when the game changes, and keeps its place while it does.

import { version } from "./feed.js";

const panel = () => document.getElementById("panel");
let fetching = false;

async function refresh() {
  if (!panel() || fetching || Number(panel().dataset.version) >= version()) return;
  // An action of ours is on its way, and its answer is the fresh panel.
  if (panel().querySelector(".htmx-request:is(form, button)")) return;
  fetching = true;
  try {
    const response = await fetch(`${document.getElementById("game").dataset.url}panel/`);
    const html = response.ok ? await response.text() : "";
    if (Number(html.match(/data-version="(\d+)"/)?.[1]) > Number(panel().dataset.version)) replace(html);
  } catch {
    // The timer below tries again.
  } finally {
    fetching = false;
  }
}

let opened = [], typing = false, asked = false;

function remember() {
  opened = [...panel().querySelectorAll("details[id][open]")].map((details) => details.id);
  typing = panel().contains(document.activeElement);
  asked = Boolean(panel().querySelector(":scope > .ask"));
}

function restore() {
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  // The control that had the focus may be gone, and the next thing to do takes it.
  const dice = panel().querySelector("textarea.dice");
  if (typing && (dice || !panel().contains(document.activeElement))) {
    if (!panel().contains(document.activeElement) || document.activeElement.id === "go") (dice ?? panel().querySelector("#go, #again, .option"))?.focus({ preventScroll: true });
  }
  const question = panel().querySelector(":scope > .ask");
  if (question && !asked) {
    question.scrollIntoView({ block: "nearest" });
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
  }
}

function replace(html) {
  remember();
  htmx.swap(panel(), html, { swapStyle: "outerHTML", settleDelay: 0 });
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
    // The dice box has room for several pasted chat lines, but Enter sends it as in any one-line box.
    if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea.dice")) {
      event.preventDefault();
      event.target.form.requestSubmit();
    }
  });
}
