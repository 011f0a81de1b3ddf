// Buttons that copy: the text in data-copy, or the text at the address in data-copy-from.

import { fetchText } from "../shared/http.js";
import { toast } from "../shared/toast.js";

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Phones on plain http have no clipboard API.
  const box = Object.assign(document.createElement("textarea"), { value: text, className: "sr" });
  const focused = document.activeElement;
  document.body.append(box);
  box.select();
  document.execCommand("copy");
  box.remove();
  focused.focus({ preventScroll: true });
}

async function copyFrom(url) {
  const text = fetchText(url);
  if (!(navigator.clipboard && window.ClipboardItem)) return copy(await text);
  // Safari allows a write only during the click itself, but will take a promise of the text.
  const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

document.addEventListener("click", ({ target }) => {
  const data = target.closest("[data-copy], [data-copy-from]")?.dataset;
  const copied = () => toast("Copied.");
  if (data?.copyFrom) copyFrom(data.copyFrom).then(copied, () => toast("That could not be copied. Please try again."));
  else if (data) copy(data.copy).then(copied);
});
