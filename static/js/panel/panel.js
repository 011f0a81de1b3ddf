// Keeps the host's and riders' panel at the game's version: by the answer to a press, or by fetching it again.

import { latestVersion } from "../game/scene.js";
import { game } from "../game/snapshot.js";
import { restButtons } from "../page/taps.js";
import { fetchText } from "../shared/http.js";
import { toast } from "../shared/toast.js";
import { saveDice } from "./dice-box.js";
import { panel, panelVersion, versionIn } from "./elements.js";
import { saveFocus, saveOpenDetails, savePicks } from "./user-state.js";

let fetching = false;
let unanswered = false; // A press has had no answer.
let afterAnswer;

const pressOnItsWay = () => document.querySelector(":is(#panel, #correction) .htmx-request:is(form, button)");
const question = () => panel().querySelector(":scope > .ask");
const promptOnShow = () => question()?.elements.prompt.value;
const whatATapDoes = () => [...panel().querySelectorAll("#go, #again, :scope > .ask [name=prompt]")].map((part) => part.textContent + part.value).join();

/** On a phone the big button lies over the foot of the page, which then needs room to scroll clear of it. */
const markBigButton = () => document.documentElement.classList.toggle("with-big-button", Boolean(panel()?.querySelector("#go, #again")));

/** Returns what to call once the new panel is in. */
function beforeRedraw() {
  const restoreDetails = saveOpenDetails(), restoreFocus = saveFocus(), restoreDice = saveDice();
  const asked = promptOnShow(), offered = whatATapDoes();
  return () => {
    markBigButton();
    restoreDetails();
    restoreFocus();
    if (question() && promptOnShow() !== asked) {
      question().scrollIntoView({ block: "nearest" });
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
    }
    if (whatATapDoes() !== offered) restButtons();
    restoreDice();
  };
}

function redraw(html) {
  const afterRedraw = beforeRedraw();
  const restorePicks = savePicks(); // A timed round must not take back what the host has picked and not yet sent.
  htmx.swap(panel(), html, { swapStyle: "outerHTML", settleDelay: 0 });
  restorePicks();
  afterRedraw();
  if (unanswered) toast("The answer was lost, but the game has moved on since you pressed. Look before you press again.");
  unanswered = false;
}

async function refresh() {
  // The answer to a press is itself a fresh panel.
  if (!panel() || fetching || panelVersion() >= latestVersion() || pressOnItsWay()) return;
  fetching = true;
  try {
    const { url } = game.dataset, html = await fetchText(`${url}panel/`);
    if (url === game.dataset.url && panel() && !pressOnItsWay() && versionIn(html) > panelVersion()) redraw(html);
  } catch {
    // The timer below tries again.
  } finally {
    fetching = false;
  }
}

htmx.config.defaultSettleDelay = 0;
markBigButton();
new MutationObserver(markBigButton).observe(document.querySelector(".side"), { childList: true, subtree: true });
setInterval(refresh, 1000);
for (const news of ["arrived", "fresh:board"]) document.addEventListener(news, refresh);
document.addEventListener("unanswered", () => {
  unanswered = true;
  setTimeout(refresh);
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "panel" || !detail.shouldSwap) return;
  unanswered = false;
  afterAnswer = beforeRedraw();
});
document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.target?.id !== "panel" || !detail.xhr) return;
  afterAnswer();
  refresh();
});
