// Keeps a page's links and QR codes on the address at which the server is shared, which can change while it is open.

import { fetchText, parseHtml } from "../shared/http.js";
import { toast } from "../shared/toast.js";

const EVERY = 2000;

const settings = document.getElementById("follow-address").dataset;
const ownersLink = document.getElementById("to-sharing");
const main = document.getElementById("main");
const all = (selector) => [...main.querySelectorAll(selector)];
const withoutScheme = (url) => url.split("//")[1];
let site = settings.site, lastShared = site;

function rewrite(from, to) {
  for (const name of ["href", "value", "data-copy"]) {
    for (const element of all(`[${name}^="${from}/"]`)) element.setAttribute(name, to + element.getAttribute(name).slice(from.length));
  }
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.data.startsWith(`${from}/`)) text.data = to + text.data.slice(from.length);
    else if (text.data.startsWith(`${withoutScheme(from)}/`)) text.data = withoutScheme(to) + text.data.slice(withoutScheme(from).length);
  }
}

async function redraw(code) {
  const { pathname, search } = new URL(code.dataset.link);
  const fresh = parseHtml(await fetchText(`${settings.qr}?path=${encodeURIComponent(pathname + search)}`)).querySelector(".qr");
  for (const { name, value } of fresh.attributes) code.setAttribute(name, value);
  code.replaceChildren(...fresh.childNodes);
}

async function follow() {
  const now = JSON.parse(await fetchText(settings.address));
  if (now.site !== site) rewrite(site, now.site);
  site = now.site;
  for (const element of all("[data-only-here]")) element.hidden = !now.only_here;
  for (const element of all("[data-once-shared]")) element.hidden = now.only_here;
  if (ownersLink) {
    ownersLink.classList.toggle("sharing-moved", now.moved);
    ownersLink.textContent = now.moved ? "New address" : "Sharing";
    if (now.moved && !now.only_here && site !== lastShared) toast("The address has changed. Send your friends the new link.");
    if (!now.only_here) lastShared = site;
  }
  await Promise.all(all(`.qr:not([data-link^="${site}/"])`).map(redraw));
}

// A crowd that only watches has no code on show, and asks nothing.
async function look() {
  if (ownersLink || main.querySelector(".qr")) await follow().catch(() => {});
  setTimeout(look, EVERY);
}

setTimeout(look, EVERY);
