// A page about something that others can change fetches itself again, and takes in only the parts that differ.

import { request } from "./requests.js";
import { unsettled } from "./taps.js";

const IDLE = 120000; // After so long with no news and no touch, it looks less often.
const SLOWER = 4;

const shown = new WeakMap(); // For each node as the server last sent it, its node on the page.
const edited = new WeakSet(); // Forms that the user has typed in.

/** Each page has a CSRF token of its own, which is no news. */
function withoutTokens(root) {
  for (const token of root.querySelectorAll("[name=csrfmiddlewaretoken]")) {
    csrf = token.value || csrf;
    token.removeAttribute("value");
  }
  return root;
}
let csrf;

const parts = (node) => [...node.childNodes].filter((child) => !child.dataset || !("message" in child.dataset));

function pair(sent, live) {
  shown.set(sent, live);
  const lives = parts(live);
  parts(sent).forEach((child, at) => pair(child, lives[at]));
}

function carry(old, sent) {
  shown.set(sent, shown.get(old));
  const olds = parts(old);
  parts(sent).forEach((child, at) => carry(olds[at], child));
}

function build(sent) {
  const live = document.importNode(sent, true);
  pair(sent, live);
  for (const token of live.querySelectorAll?.("[name=csrfmiddlewaretoken]") ?? []) token.value = csrf;
  return live;
}

// Rows of a list are told apart by their first link, so that the focus never passes from one horse's button to another's.
const identity = (node) =>
  node.nodeType !== Node.ELEMENT_NODE || node.matches("time") ? null
  : [node.tagName, node.id, node.getAttribute("name"), node.getAttribute("action"), node.getAttribute("formaction"), node.matches("li, tr") ? (node.querySelector("a")?.getAttribute("href") ?? node.textContent) : node.tagName === "SECTION" && node.querySelector("h2")?.firstChild?.textContent].join();

/** Make the page's copy of `old` into `sent`. Returns what now stands for `sent` in the next comparison. */
function patch(old, sent, added) {
  const live = shown.get(old);
  // What the user has typed in, or has had swapped for something else, is theirs.
  if (!live.isConnected || edited.has(live)) return sent.replaceWith(old);
  shown.set(sent, live);
  for (const name of new Set([...old.getAttributeNames(), ...sent.getAttributeNames()])) {
    if (!sent.hasAttribute(name)) live.removeAttribute(name);
    else if (sent.getAttribute(name) !== old.getAttribute(name)) live.setAttribute(name, sent.getAttribute(name));
  }
  const spare = parts(old), news = parts(sent);
  const take = (fits) => spare.splice(spare.findIndex(fits) >>> 0, 1)[0];
  const same = news.map((child) => child.nodeType === Node.ELEMENT_NODE && take((other) => other.isEqualNode(child)));
  const olds = news.map((child, at) => same[at] || take((other) => other.isEqualNode(child) || (identity(child) && identity(other) === identity(child))));
  for (const gone of spare) shown.get(gone).remove();
  let before = [...live.querySelectorAll(":scope > [data-message]")].at(-1);
  news.forEach((child, at) => {
    const was = olds[at];
    const node = was ? shown.get(was) : build(child);
    if (!was) added.push(node);
    else if (was.isEqualNode(child)) carry(was, child);
    else patch(was, child, added);
    if (was && !node.isConnected) return;
    const inPlace = was && (!before || before.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!inPlace) before ? before.after(node) : live.prepend(node);
    before = node;
  });
}

export function keepUp() {
  const main = document.getElementById("main");
  const every = main?.dataset.keepUp * 1000;
  if (!every) return;
  let last, stirred = Date.now(), timer, looking = false;
  function note() {
    last = main.cloneNode(true);
    pair(last, main);
    withoutTokens(last);
  }
  note();
  const outage = document.getElementById("outage");

  async function look() {
    if (looking) return;
    clearTimeout(timer);
    looking = true;
    try {
      // A stream has no tab to be in front, so the quickest pages never sleep.
      if (document.querySelector("form.sending") || (document.hidden && every > 2000)) return;
      const address = location.href;
      const response = await request(address, { headers: { "X-Keep-Up": "1" }, cache: "no-store" });
      if (response.status >= 500) throw new Error(response.statusText);
      const sent = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("main");
      outage.hidden = true;
      if (document.querySelector("form.sending") || address !== location.href) return;
      // It has become another page: the race has begun, the card has gone, or the user may no longer see it.
      if (response.redirected || !response.ok || !sent?.dataset.keepUp) return location.reload();
      if (withoutTokens(sent).isEqualNode(last)) return;
      const added = [], buttons = () => [...main.querySelectorAll("button")].map((button) => button.offsetTop + button.textContent).join();
      const before = buttons();
      patch(last, sent, added);
      last = sent;
      stirred = Date.now();
      for (const node of added.filter((node) => node.nodeType === Node.ELEMENT_NODE)) {
        htmx.process(node);
        htmx.trigger(node, "htmx:load");
      }
      for (const search of main.querySelectorAll("input[hx-trigger*=news]")) if (search.value) htmx.trigger(search, "news");
      if (buttons() !== before) unsettled();
    } catch {
      outage.hidden = false;
    } finally {
      looking = false;
      timer = setTimeout(look, Date.now() - stirred > IDLE && every > 2000 ? every * SLOWER : every);
    }
  }

  // After a search or a turn of the page, the address says what is shown, and that is what keeps up.
  for (const moved of ["htmx:pushedIntoHistory", "htmx:replacedInHistory"]) {
    document.addEventListener(moved, () => document.addEventListener("htmx:afterSettle", note, { once: true }));
  }

  timer = setTimeout(look, every);
  main.addEventListener("input", ({ target }) => target.form && edited.add(target.form));
  for (const touch of ["pointerdown", "keydown"]) addEventListener(touch, () => (stirred = Date.now()));
  addEventListener("online", look);
  addEventListener("pageshow", ({ persisted }) => persisted && look());
  document.addEventListener("visibilitychange", () => document.hidden || look());
}
