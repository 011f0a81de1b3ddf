// Buttons that copy: the text in data-copy, or the text at the address in data-copy-from.

import { fetchText } from "../shared/http.js";
import { toast } from "../shared/toast.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const copied = () => toast("Copied.");

function selectAll(box) {
  box.focus({ preventScroll: true });
  box.setSelectionRange(0, box.value.length);
}

/** Plain http has no clipboard API. This way works only during a tap, and returns whether it did. */
function copyBySelecting(text, parent = document.body) {
  const box = make("textarea", { value: text, className: "sr", readOnly: true }), focused = document.activeElement;
  parent.append(box);
  selectAll(box);
  const done = document.execCommand("copy");
  box.remove();
  focused.focus({ preventScroll: true });
  return done;
}

/** Fetching the text may have used up the tap, so the dialog has a button of its own. */
function offer(text) {
  const dialog = make("dialog", { id: "copying" }), row = make("div", { className: "row" });
  const label = make("label", { htmlFor: "text-to-copy", textContent: "Here is the text to copy." });
  const box = make("textarea", { id: "text-to-copy", value: text, rows: 6, readOnly: true });
  function tryAgain({ target }) {
    if (copyBySelecting(text, dialog)) return dialog.close(), copied();
    label.textContent = "This browser does not let a page copy. Select the text, and copy it yourself.";
    target.remove();
    selectAll(box);
  }
  row.append(make("button", { className: "primary", textContent: "Copy", onclick: tryAgain }), make("button", { textContent: "Close", onclick: () => dialog.close() }));
  dialog.append(label, box, row);
  dialog.setAttribute("aria-label", "Copy");
  dialog.addEventListener("close", () => dialog.remove());
  document.getElementById("copying")?.remove();
  document.body.append(dialog);
  dialog.showModal();
  selectAll(box);
}

const copyPlainly = (text) => (copyBySelecting(text) ? copied() : offer(text));
const copy = (text) => (navigator.clipboard ? navigator.clipboard.writeText(text).then(copied, () => copyPlainly(text)) : copyPlainly(text));

function copyFrom(url) {
  const text = fetchText(url);
  if (!(navigator.clipboard && window.ClipboardItem)) return text.then(copy);
  // Safari allows a write only during the click itself, but will take a promise of the text.
  const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]).then(copied, () => text.then(copyPlainly));
}

document.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-copy], [data-copy-from]")?.dataset;
  if (data?.copyFrom) copyFrom(data.copyFrom).catch(() => toast("That could not be copied. Please try again."));
  else if (data) copy(data.copy);
});
