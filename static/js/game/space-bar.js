// The space bar presses the big button, unless the focus is on something that has its own use for it.

document.addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target.closest("input, select, textarea, button, summary, dialog")) return;
  const go = document.getElementById("go");
  if (!go) return;
  event.preventDefault();
  if (!event.repeat) go.click();
});

// A button that was clicked does not keep the focus, or the space bar would press it in place of the big one.
document.addEventListener("click", ({ target, detail: clicks }) => {
  // Not at once: htmx sends a button's value only while it has the focus.
  if (clicks && target.closest("#panel button:not(#go, [data-slot])")) setTimeout(() => document.getElementById("panel").focus({ preventScroll: true }));
});
