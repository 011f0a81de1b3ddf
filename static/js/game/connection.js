// Keeps a page on a game's newest snapshot: by socket, or by polling while there is none.

import { fetchText, parseHtml } from "../shared/http.js";
import { receive } from "./page.js";
import { latestVersion } from "./scene.js";
import { game, gameState } from "./snapshot.js";

const POLL_EVERY = 2000;
const POLL_IS_SLOW = 5000;
const POLL_TIMEOUT = 20000;
const SILENCE = 8000; // The server speaks about every 4 seconds.
const GIVE_UP = 20000;
const RETRIED = [1006, 1011, 1012, 1013]; // The closes after which htmx connects again by itself.

const SIGNS = {
  live: { className: "live", textContent: "● live" },
  polling: { className: "", textContent: "○ updating every 2 s" },
  slow: { className: "lost", textContent: "The connection is slow. Catching up…" },
  lost: { className: "lost", textContent: "Connection lost. Trying again…" },
};

let socket, htmxSocket, sign, live = false, heardAt = Date.now(), polling = false;

const show = (html) => receive(parseHtml(html).body);

function showSign(next) {
  if (next !== sign) Object.assign(document.getElementById("connection"), next);
  sign = next;
}

function lose() {
  live = false;
  showSign(SIGNS.lost);
}

async function poll() {
  if (polling) return;
  polling = true;
  const slow = setTimeout(() => live || showSign(SIGNS.slow), POLL_IS_SLOW);
  try {
    const { game: shown, odds } = gameState(), [room, money] = ["next", "money"].map((id) => document.getElementById(id)?.dataset.version ?? "");
    show(await fetchText(`${game.dataset.address}board/?seen=${latestVersion()}&game=${shown}&room=${room}&money=${money}${odds ? "&odds" : ""}`, { timeout: POLL_TIMEOUT }));
    if (!live) showSign(SIGNS.polling);
  } catch {
    if (!live) lose();
  } finally {
    clearTimeout(slow);
    polling = false;
  }
}

function reconnect() {
  live = false;
  htmxSocket?.reconnect();
  poll();
}

// One socket at a time. A dead one may take minutes to close, and by then that is no news.
htmx.createWebSocket = (url) => {
  if (socket) Object.assign(socket, { onclose: null }).close();
  heardAt = Date.now();
  return (socket = new WebSocket(url));
};
htmx.config.wsReconnectDelay = (tries) => 500 + Math.random() * Math.min(1000 * 2 ** tries, 10000);

game.addEventListener("htmx:wsOpen", ({ detail }) => (htmxSocket = detail.socketWrapper));
game.addEventListener("htmx:wsBeforeMessage", (event) => {
  event.preventDefault();
  heardAt = Date.now();
  live = true;
  show(event.detail.message);
  showSign(SIGNS.live);
});
game.addEventListener("htmx:wsClose", ({ detail }) => {
  if (live) lose();
  // A proxy that restarts closes its sockets politely.
  if (!RETRIED.includes(detail.event.code)) setTimeout(() => live || reconnect(), htmx.config.wsReconnectDelay(1));
});

addEventListener("offline", lose);
// A phone that slept may hold a socket that is dead and does not know it.
addEventListener("online", reconnect);
document.addEventListener("visibilitychange", () => document.hidden || poll());
setInterval(() => {
  if (!live || Date.now() - heardAt < SILENCE) return;
  lose(); // The socket is kept a while longer, in case it is the server that is slow.
  poll();
}, 500);
setInterval(() => {
  if (Date.now() - heardAt > GIVE_UP) reconnect();
  else if (!live) poll();
}, POLL_EVERY);
