// Sends every post with the name of its intent, so that it acts once however often it is sent.

import { TIMEOUT } from "../shared/http.js";
import { toast } from "../shared/toast.js";

// An intent lasts until the server has answered. So it outlives going back from an error page, and ends with any
// page that is loaded afresh.
function intentOfPage() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward" || !sessionStorage.intent) sessionStorage.intent = fresh;
    return () => sessionStorage.intent;
  } catch {
    return () => fresh; // This browser keeps nothing.
  }
}
const intent = intentOfPage();
const loadedAt = Date.now();
const answers = new Map(); // How many times each address has answered htmx.

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const question = event.submitter?.dataset.confirm;
  if (form.classList.contains("sending") || (question && !confirm(question))) return event.preventDefault();
  const field = form.elements.intent ?? form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name: "intent" }));
  field.value = intent();
  form.classList.add("sending");
  const timer = setTimeout(() => {
    form.classList.remove("sending");
    toast("There is no answer yet. You can wait or press again: it is done only once.");
  }, TIMEOUT);
  addEventListener("pagehide", () => (clearTimeout(timer), form.classList.remove("sending")), { once: true });
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post") detail.parameters.intent = [intent(), loadedAt, answers.get(detail.path) ?? 0].join();
});

document.addEventListener("htmx:beforeSwap", ({ detail: { xhr, requestConfig: { path } } }) => {
  if (xhr.status < 400) answers.set(path, (answers.get(path) ?? 0) + 1);
});
