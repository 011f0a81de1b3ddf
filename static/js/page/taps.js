// One tap, one action. For a moment after a tap that acts, no button does: not that one, nor one that takes its place.

const DOUBLE_TAP = 500; // A double tap is done within this.
const REACTION_TIME = 300; // Nobody aims at a button that has been there for less than this.
const acts = (button) => button?.matches("[hx-post]") || (button?.type === "submit" && button.form?.matches("[method=post], [hx-post]"));

let until = 0, timer;
try {
  until = Math.min(Number(sessionStorage.restUntil ?? 0), Date.now() + DOUBLE_TAP); // The tap may have been on the page before.
  addEventListener("pagehide", () => (sessionStorage.restUntil = until));
} catch {
  // This browser keeps nothing.
}

/** Say to whatever reads the page whether its buttons are at rest. */
function markButtons() {
  const left = until - Date.now();
  for (const button of document.querySelectorAll("button")) if (acts(button)) button.ariaDisabled = left > 0 ? "true" : null;
  clearTimeout(timer);
  if (left > 0) timer = setTimeout(markButtons, left);
}
markButtons();
new MutationObserver(() => Date.now() < until && markButtons()).observe(document, { childList: true, subtree: true });

/** For when the buttons have changed or moved, since the finger that is coming down was meant for the old ones. */
export function restButtons() {
  until = Math.max(until, Date.now() + REACTION_TIME);
  markButtons();
}

addEventListener("click", (event) => {
  // The second half of a double tap may come down on a link or a fold that the first has uncovered.
  if (event.detail > 1 && Date.now() < until && event.target.closest("a, summary")) event.preventDefault();
  if (!(event instanceof MouseEvent && acts(event.target.closest("button")))) return;
  if (Date.now() < until) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    until = Date.now() + DOUBLE_TAP;
    setTimeout(markButtons);
  }
}, true);

// Whoever has typed something since has a new intent.
addEventListener("input", () => {
  until = 0;
  markButtons();
}, true);

addEventListener("keydown", (event) => {
  const presses = event.target.matches(event.key === "Enter" ? "button, input" : "button") && ["Enter", " "].includes(event.key);
  if (presses && event.repeat) return event.preventDefault();
  // Enter in a box that has a button of its own presses that, and not the form's.
  if (presses && event.target.dataset.enter) {
    event.preventDefault();
    document.getElementById(event.target.dataset.enter).click();
  }
}, true);
