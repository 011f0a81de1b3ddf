// A page about something that others can change fetches itself again, every data-refresh-seconds.

import { parseHtml, request } from "../shared/http.js";
import { differs, patchTo, setBaseline } from "./patch.js";
import { restButtons } from "./taps.js";

const IDLE = 120000; // After so long with no news and no touch, it looks less often.
const IDLE_SLOWDOWN = 4;

const intervalOf = (page) => page.querySelector("[data-refresh-seconds]")?.dataset.refreshSeconds * 1000;
const interval = intervalOf(document);
const main = document.getElementById("main");
const outage = document.getElementById("outage");
let activeAt = Date.now(), timer, fetching = false;

// A stream has no tab to be in front, so the quickest pages never sleep. Nor does one that expects a race to start.
const maySleep = () => interval > 2000 && !main.querySelector("[data-stay-awake]");
const sending = () => document.querySelector("form.sending");
const buttonLayout = () => [...main.querySelectorAll("button")].map((button) => button.offsetTop + button.textContent).join();

function show(sent) {
  const before = buttonLayout();
  activeAt = Date.now();
  for (const element of patchTo(sent)) {
    htmx.process(element);
    htmx.trigger(element, "htmx:load");
  }
  for (const search of main.querySelectorAll("input[hx-trigger*=news]")) if (search.value) htmx.trigger(search, "news");
  if (buttonLayout() !== before) restButtons();
  main.dispatchEvent(new Event("refreshed", { bubbles: true }));
}

async function refresh() {
  if (fetching) return;
  clearTimeout(timer);
  fetching = true;
  try {
    if (sending() || (document.hidden && maySleep())) return;
    const address = location.href;
    const response = await request(address, { headers: { "X-Auto-Refresh": "1" }, cache: "no-store" });
    if (response.status >= 500) throw new Error(response.statusText);
    const page = parseHtml(await response.text());
    outage.hidden = true;
    if (sending() || address !== location.href) return;
    // It has become another page: the race has begun, the card has gone, or the user may no longer see it.
    if (response.redirected || !response.ok || !intervalOf(page)) return location.reload();
    const sent = page.getElementById("main");
    if (differs(sent)) show(sent);
  } catch {
    outage.hidden = false;
  } finally {
    fetching = false;
    timer = setTimeout(refresh, maySleep() && Date.now() - activeAt > IDLE ? interval * IDLE_SLOWDOWN : interval);
  }
}

setBaseline(main);
// After a search or a turn of the page, the address says what is shown, and that is what is refreshed.
for (const moved of ["htmx:pushedIntoHistory", "htmx:replacedInHistory"]) {
  document.addEventListener(moved, () => document.addEventListener("htmx:afterSettle", () => setBaseline(main), { once: true }));
}

timer = setTimeout(refresh, interval);
for (const touch of ["pointerdown", "keydown"]) addEventListener(touch, () => (activeAt = Date.now()));
addEventListener("online", refresh);
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
document.addEventListener("visibilitychange", () => document.hidden || refresh());
