// Every request has a time-out, acts once however often it is sent, and says what became of it.

const PATIENCE = 10000; // As htmx's, which base.html sets.

let fading;
export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (box.textContent = ""), 8000);
}

export const request = (url, { patience = PATIENCE, ...options } = {}) => fetch(url, { signal: AbortSignal.timeout(patience), ...options });

export async function fetchText(url, options) {
  const response = await request(url, options);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

// The server does nothing twice for one intent, and an intent lasts until the server has answered. So it outlives
// going back from an error page, and ends with any page that is loaded afresh.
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
const loaded = Date.now();
const answers = new Map();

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
  }, PATIENCE);
  addEventListener("pagehide", () => (clearTimeout(timer), form.classList.remove("sending")), { once: true });
});

const confirming = new WeakSet();

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "post") return;
  detail.parameters.intent = [intent(), loaded, answers.get(detail.path) ?? 0].join();
  if (confirming.delete(detail.elt)) detail.parameters.confirmed = "yes";
});

const GATEWAY = [502, 504];
// What a page fetches by itself fails quietly, and is tried again.
const askedFor = ({ verb, triggeringEvent }) => (verb === "get" ? triggeringEvent?.isTrusted : ["click", "submit", "change"].includes(triggeringEvent?.type));

function unanswered({ detail: { requestConfig } }) {
  if (!askedFor(requestConfig)) return;
  if (requestConfig.verb === "get") return toast("No answer from the server. Please try again.");
  toast("No answer from the server, so that may or may not have been done.");
  document.dispatchEvent(new CustomEvent("unanswered", { detail: requestConfig }));
}
document.addEventListener("htmx:sendError", unanswered);
document.addEventListener("htmx:timeout", unanswered);

document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = event;
  const { xhr, requestConfig } = detail;
  if (GATEWAY.includes(xhr.status)) {
    detail.isError = false;
    return unanswered(event);
  }
  if (xhr.status < 400) answers.set(requestConfig.path, (answers.get(requestConfig.path) ?? 0) + 1);
  // A refusal comes as plain text. It is shown, never swapped into the page.
  if (xhr.status < 400 || !xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return;
  detail.shouldSwap = detail.isError = false;
  if (xhr.status !== 428) return toast(xhr.responseText);
  // It cannot be taken back, and the text is the question.
  setTimeout(() => {
    if (!confirm(xhr.responseText)) return;
    confirming.add(requestConfig.elt);
    htmx.trigger(requestConfig.elt, requestConfig.triggeringEvent.type);
  });
});

document.addEventListener("htmx:responseError", ({ detail }) => {
  if (askedFor(detail.requestConfig)) toast(detail.xhr.status === 403 ? "You may not do that. Reload the page if you think you should." : "The server could not do that. Please try again.");
});
