// One tap, one action. For a moment after a tap that acts, no button does: not that one, nor one that takes its place.

const TAIL = 500; // A double tap is done within this.
const NOTICED = 300; // Nobody aims at a button that has been there for less than this.
const acts = (button) => button?.matches("[hx-post]") || (button?.type === "submit" && button.form?.matches("[method=post], [hx-post]"));

let until = 0, timer;
try {
  until = Math.min(Number(sessionStorage.restUntil ?? 0), Date.now() + TAIL); // The tap may have been on the page before.
  addEventListener("pagehide", () => (sessionStorage.restUntil = until));
} catch {
  // This browser keeps nothing.
}

/** Say to whatever reads the page whether its buttons are at rest. */
function mark() {
  const left = until - Date.now();
  for (const button of document.querySelectorAll("button")) if (acts(button)) button.ariaDisabled = left > 0 ? "true" : null;
  clearTimeout(timer);
  if (left > 0) timer = setTimeout(mark, left);
}
mark();
document.addEventListener("htmx:afterSwap", mark);

/** The buttons have changed or moved, and the finger that is coming down was meant for the old ones. */
export function unsettled() {
  until = Math.max(until, Date.now() + NOTICED);
  mark();
}

addEventListener("click", (event) => {
  if (!(event instanceof MouseEvent && acts(event.target.closest("button")))) return;
  if (Date.now() < until) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    until = Date.now() + TAIL;
    setTimeout(mark);
  }
}, true);

// Whoever has typed something since has a new intent.
addEventListener("input", () => {
  until = 0;
  mark();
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
