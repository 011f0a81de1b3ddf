// What every page needs: local times and copy buttons here, and the modules that look after taps and requests.

import { keepUp } from "./keep-up.js";
import { toast } from "./requests.js";
import "./taps.js";

keepUp(); // First, while the page is as the server sent it.

const TIME_STYLES = {
  time: { timeStyle: "medium" },
  date: { dateStyle: "medium" },
  full: { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" },
};

htmx.onLoad((root) => {
  for (const time of root.matches("time[data-local]") ? [root] : root.querySelectorAll("time[data-local]")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, TIME_STYLES[time.dataset.local || "full"]);
  }
  // On a slow connection a part may be unfolded before htmx is there to fill it.
  if (root === document.body) for (const part of root.querySelectorAll("details[open][hx-trigger^=toggle]")) htmx.trigger(part, "toggle");
});

export async function copy(text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // Phones on plain http have no clipboard API.
    const box = Object.assign(document.createElement("textarea"), { value: text, className: "sr" });
    const held = document.activeElement;
    document.body.append(box);
    box.select();
    document.execCommand("copy");
    box.remove();
    held.focus({ preventScroll: true });
  }
  toast("Copied.");
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button.dataset.copy);
});

for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
}

// A time is typed in the browser's zone. The server sends it in UTC, and is told which zone came back.
for (const input of document.querySelectorAll("input[data-zoned]")) {
  const zone = input.form.elements.time_zone;
  if (zone.value !== "UTC" || !input.value) continue;
  const time = new Date(`${input.value}Z`);
  input.value = new Date(time - time.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}

for (const input of document.querySelectorAll("[data-own-zone]")) input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

// An answer that arrives below the button may be below a phone's screen too.
document.addEventListener("htmx:load", ({ target }) => target.querySelector?.("[data-in-view]")?.scrollIntoView({ block: "nearest" }));

// The silks designer redraws as the owner chooses.
document.querySelector("form[data-silks]")?.addEventListener("input", ({ target: { name, value, form } }) => {
  if (!["silk", "trim", "cap", "pattern"].includes(name)) return;
  for (const part of form.querySelectorAll(`.preview [class*="${name}-"]`)) {
    part.setAttribute("class", part.getAttribute("class").replace(new RegExp(`\\b${name}-\\w+`), `${name}-${value}`));
  }
  if (name === "pattern") for (const use of form.querySelectorAll('.preview use[href^="#silk-"]')) use.setAttribute("href", `#silk-${value}`);
});

// Said here, because a browser cut off in mid-upload shows no reason.
document.addEventListener("change", ({ target }) => {
  if (target.type === "file") target.setCustomValidity(target.files[0]?.size > 50e6 ? "A file is at most 50 MB." : "");
});
