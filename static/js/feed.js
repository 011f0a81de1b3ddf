// Keeps a page on a game's newest snapshot: by socket, or by polling while there is none.

import { fetchText } from "./requests.js";

const POLL = 2000;
const SILENCE = 8000; // The server speaks about every 4 seconds.
const GIVE_UP = 20000;
const SLOW = 5000;
const PATIENCE = 20000;
const RETRIED = [1006, 1011, 1012, 1013]; // The closes after which htmx connects again by itself.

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
  let socket, wire, open = false, heard = Date.now(), polling = false;

  function say(state, words) {
    const sign = document.getElementById("connection");
    if (sign && sign.textContent !== words) Object.assign(sign, { className: state, textContent: words });
  }

  function lose() {
    open = false;
    say("lost", "Connection lost. Trying again…");
  }

  async function poll() {
    if (polling) return;
    polling = true;
    const slow = setTimeout(() => open || say("lost", "The connection is slow. Catching up…"), SLOW);
    try {
      const odds = document.getElementById("status").dataset.odds ? "&odds" : "";
      swap(await fetchText(`${game.dataset.url}board/?seen=${version()}${odds}`, { patience: PATIENCE }));
      if (!open) say("", "○ updating every 2 s");
    } catch {
      if (!open) lose();
    } finally {
      clearTimeout(slow);
      polling = false;
    }
  }

  function reconnect() {
    open = false;
    socket?.reconnect();
    poll();
  }

  // One socket at a time. A dead one may take minutes to close, and by then that is no news.
  htmx.createWebSocket = (url) => {
    if (wire) Object.assign(wire, { onclose: null }).close();
    heard = Date.now();
    return (wire = new WebSocket(url));
  };
  htmx.config.wsReconnectDelay = (tries) => 500 + Math.random() * Math.min(1000 * 2 ** tries, 10000);
  game.addEventListener("htmx:wsBeforeMessage", (event) => {
    event.preventDefault();
    heard = Date.now();
    open = true;
    swap(event.detail.message);
    say("live", "● live");
  });
  game.addEventListener("htmx:wsOpen", ({ detail }) => (socket = detail.socketWrapper));
  game.addEventListener("htmx:wsClose", ({ detail }) => {
    if (open) lose();
    // A proxy that restarts closes its sockets politely.
    if (!RETRIED.includes(detail.event.code)) setTimeout(() => open || reconnect(), htmx.config.wsReconnectDelay(1));
  });
  addEventListener("offline", lose);
  // A phone that slept may hold a socket that is dead and does not know it.
  addEventListener("online", reconnect);
  document.addEventListener("visibilitychange", () => document.hidden || poll());
  setInterval(() => {
    if (!open || Date.now() - heard < SILENCE) return;
    lose(); // The socket is kept a while longer, in case it is the server that is slow.
    poll();
  }, 500);
  setInterval(() => {
    if (Date.now() - heard > GIVE_UP) reconnect();
    else if (!open) poll();
  }, POLL);
}
