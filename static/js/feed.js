// Keeps a page on a game's newest snapshot: by socket, or by polling while there is none.

const POLL = 2000;
const SILENCE = 60000; // The server speaks at least every 25 seconds.

/** Swap in each element of a frame, unless the page already has a newer one. */
export function swap(html, { force = false } = {}) {
  const frame = document.createElement("template");
  frame.innerHTML = html;
  const focused = document.activeElement?.id;
  const swapped = [];
  for (const fresh of [...frame.content.children]) {
    const shown = document.getElementById(fresh.id);
    if (!shown || (!force && Number(fresh.dataset.version) <= Number(shown.dataset.version))) continue;
    shown.replaceWith(fresh);
    swapped.push(fresh.id);
  }
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
  for (const id of swapped) document.dispatchEvent(new CustomEvent(`fresh:${id}`));
}

export const version = () => Number(document.getElementById("status").dataset.version);

export function follow(game) {
  let socket, open = false, heard = Date.now(), polling = false;

  function say(state, words) {
    const sign = document.getElementById("connection");
    if (sign && sign.textContent !== words) Object.assign(sign, { className: state, textContent: words });
  }

  async function poll() {
    if (polling) return;
    polling = true;
    try {
      const odds = document.getElementById("status").dataset.odds ? "&odds" : "";
      const response = await fetch(`${game.dataset.url}board/?seen=${version()}${odds}`, { signal: AbortSignal.timeout(5000) });
      if (!response.ok) throw new Error(response.statusText);
      swap(await response.text());
      if (!open) say("", "○ updating every few seconds");
    } catch {
      if (!open) say("lost", "Connection lost. Trying again…");
    } finally {
      polling = false;
    }
  }

  function reconnect() {
    open = false;
    heard = Date.now();
    socket?.reconnect();
  }

  htmx.config.wsReconnectDelay = (tries) => 500 + Math.random() * Math.min(1000 * 2 ** tries, 10000);
  game.addEventListener("htmx:wsBeforeMessage", (event) => {
    event.preventDefault();
    socket = event.detail.socketWrapper;
    heard = Date.now();
    open = true;
    swap(event.detail.message);
    say("live", "● live");
  });
  game.addEventListener("htmx:wsClose", () => {
    if (open) say("lost", "Connection lost. Trying again…");
    open = false;
  });
  addEventListener("offline", () => {
    say("lost", "Connection lost. Trying again…");
    open = false;
  });
  // A phone that slept may hold a socket that is dead and does not know it.
  addEventListener("online", poll);
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  setInterval(() => {
    if (open && Date.now() - heard > SILENCE) reconnect();
    if (!open) poll();
  }, POLL);
}
