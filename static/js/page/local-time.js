// Times are shown and typed in the browser's zone.

const STYLES = {
  time: { timeStyle: "medium" },
  date: { dateStyle: "medium" },
  full: { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" },
};
const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

function showTimes(root) {
  for (const time of root.matches("time[data-local]") ? [root] : root.querySelectorAll("time[data-local]")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, STYLES[time.dataset.local || "full"]);
  }
}
htmx.onLoad(showTimes);
document.addEventListener("fresh:next", () => showTimes(document.getElementById("next")));

// The server fills a box in UTC, and is told which zone came back.
for (const input of document.querySelectorAll("input[data-zoned]")) {
  const zone = input.form.elements.time_zone;
  if (zone.value !== "UTC" || !input.value) continue;
  const time = new Date(`${input.value}Z`);
  input.value = new Date(time - time.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  zone.value = ownZone();
}

for (const input of document.querySelectorAll("[data-own-zone]")) input.value = ownZone();
