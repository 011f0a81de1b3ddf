// Fills any <details> that was opened before htmx was there to fetch its content, as on a slow connection.

htmx.onLoad((root) => {
  if (root !== document.body) return;
  for (const details of root.querySelectorAll("details[open][hx-trigger^=toggle]")) htmx.trigger(details, "toggle");
});
