// Tells the user when an htmx request is refused, fails or gets no answer. An unanswered post also fires "unanswered".

import { toast } from "../shared/toast.js";

const GATEWAY_ERRORS = [502, 504];
const NEEDS_CONFIRMING = 428;
const confirmed = new WeakSet();

// What a page fetches by itself fails quietly, and is tried again.
const byUser = ({ verb, triggeringEvent }) => (verb === "get" ? triggeringEvent?.isTrusted : ["click", "submit", "change"].includes(triggeringEvent?.type));

function reportNoAnswer({ detail: { requestConfig } }) {
  if (!byUser(requestConfig)) return;
  if (requestConfig.verb === "get") return toast("No answer from the server. Please try again.");
  toast("No answer from the server, so that may or may not have been done.");
  document.dispatchEvent(new CustomEvent("unanswered"));
}

function askAndResend(question, { elt, triggeringEvent }) {
  if (!confirm(question)) return;
  confirmed.add(elt);
  htmx.trigger(elt, triggeringEvent.type);
}

// Just as it was pressed, unless the page has moved on from it.
function sendAgain({ verb, path, elt, target, formData, triggeringEvent }) {
  if (elt.isConnected) htmx.ajax(verb, path, { source: elt, target, values: formData, event: triggeringEvent });
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb === "post" && confirmed.delete(detail.elt)) detail.parameters.confirmed = "yes";
});

document.addEventListener("htmx:sendError", reportNoAnswer);
document.addEventListener("htmx:timeout", reportNoAnswer);

document.addEventListener("htmx:beforeSwap", (event) => {
  const { detail } = event;
  const { xhr, requestConfig } = detail;
  if (GATEWAY_ERRORS.includes(xhr.status)) {
    detail.isError = false;
    return reportNoAnswer(event);
  }
  if (xhr.getResponseHeader("X-Busy") && byUser(requestConfig)) {
    detail.shouldSwap = detail.isError = false;
    toast("The server is busy. Trying again…");
    return setTimeout(sendAgain, xhr.getResponseHeader("Retry-After") * 1000, requestConfig);
  }
  // A refusal comes as plain text. It is shown, never swapped into the page.
  if (xhr.status < 400 || !xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return;
  detail.shouldSwap = detail.isError = false;
  if (xhr.status === NEEDS_CONFIRMING) setTimeout(askAndResend, 0, xhr.responseText, requestConfig);
  else toast(xhr.responseText);
});

document.addEventListener("htmx:responseError", ({ detail: { xhr, requestConfig } }) => {
  if (!byUser(requestConfig)) return;
  toast(xhr.status === 403 ? "You may not do that. Reload the page if you think you should." : "The server could not do that. Please try again.");
});
