// The betting board and the viewer's slip: tap a price, then a stake.

import { fetchText } from "../shared/http.js";
import { toast } from "../shared/toast.js";
import { markOwn } from "./track.js";

const PLACES = { win: "win", place: "finish first or second", show: "finish in the first three" };
const RETRY = 2000, BETTORS_A_SECOND = 150;
const byId = (id) => document.getElementById(id);
const coins = (amount) => amount.toLocaleString();
let tappedEarly; // The price that was tapped before the slip had come.
let timer, bettors = 0;

function showMoney() {
  const { game, staked = "", bettors: count } = byId("money").dataset, amounts = staked.split("|").map(Number);
  if (game !== byId("bets").dataset.game) return;
  bettors = Number(count ?? 0);
  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  document.querySelectorAll("#bets [data-money]").forEach((cell, at) => {
    cell.querySelector("meter").value = total ? (amounts[at] ?? 0) / total : 0;
    cell.querySelector("span").textContent = coins(amounts[at] ?? 0);
  });
  const line = document.querySelector("#bets [data-total]");
  if (line) line.textContent = total ? `${coins(total)} staked by ${coins(bettors)} ${bettors === 1 ? "person" : "people"}` : "No bets yet";
}

/** A host may back nobody, and a rider only their own. A slip that is behind the board does not know yet. */
function offerPrices() {
  const { state, mayBack } = byId("slip")?.dataset ?? {}, limited = mayBack !== undefined && state === byId("bets").dataset.state;
  for (const price of document.querySelectorAll("#bets [data-kind]")) price.disabled = limited && !mayBack.split(" ").includes(price.closest("tr").dataset.post);
}

/** The styles put the prices in the standings' place, which comes earlier in the page. */
const markPhase = () => (byId("game").dataset.bets = byId("bets").dataset.phase);

function showReturns(form) {
  const hundredths = Number(form.elements.price.value), returned = (stake) => coins(Math.floor((stake * hundredths) / 100));
  for (const button of form.querySelectorAll("button[name=stake]")) button.querySelector("small").textContent = `returns ${returned(button.value)}`;
  const typed = form.elements.other.value;
  form.querySelector("output").textContent = /^\d+$/.test(typed) ? `returns ${returned(typed)}` : "";
}

document.addEventListener("click", ({ target }) => {
  const form = byId("new-bet"), price = target.closest("#bets [data-kind]");
  if (target.closest("#new-bet [data-close]")) form.hidden = true;
  tappedEarly = form ? null : price?.id;
  if (!price) return;
  if (!form) return keepSlipUp();
  const { kind, price: hundredths } = price.dataset, { post, name } = price.closest("tr").dataset;
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  for (const [field, value] of Object.entries({ kind, post, price: hundredths, key })) form.elements[field].value = value;
  form.querySelector("h2").textContent = `${name} to ${PLACES[kind]}`;
  showReturns(form);
  form.hidden = false;
  (form.querySelector("[name=name]") ?? form).focus({ preventScroll: true });
});
document.addEventListener("input", ({ target }) => target.form?.id === "new-bet" && showReturns(target.form));
document.addEventListener("keydown", ({ key }) => key === "Escape" && byId("new-bet") && (byId("new-bet").hidden = true));
document.addEventListener("htmx:afterSwap", () => (markOwn(), offerPrices()));
// The slip itself may be out of sight.
document.addEventListener("htmx:beforeSwap", ({ detail: { xhr, requestConfig } }) => {
  if (requestConfig?.elt.id === "new-bet" && xhr.status === 200) toast(`Your bet is on: ${requestConfig.elt.querySelector("h2").textContent}.`);
});

// The board's state changes when betting opens or closes, when prices change, and once the finish has been seen.
async function keepSlipUp() {
  clearTimeout(timer);
  const slip = byId("slip"), { state } = byId("bets").dataset;
  if (!slip || slip.dataset.state === state) return;
  const html = await fetchText(slip.dataset.address).catch(() => null);
  if (html === null) timer = setTimeout(keepSlipUp, RETRY);
  // One that is ahead of the board would tell the result before the line.
  else if (byId("slip") === slip && html.includes(`data-state="${byId("bets").dataset.state}"`)) htmx.swap(slip, html, { swapStyle: "outerHTML", settleDelay: 0 }), markOwn(), offerPrices(), byId("new-bet") && byId(tappedEarly)?.click();
}

// Each tab has a slip of its own, and hears when another has placed a bet or taken one back.
const otherTabs = new BroadcastChannel("slip");
document.addEventListener("htmx:beforeSwap", ({ detail: { xhr, requestConfig } }) => {
  if (requestConfig?.elt.closest("#slip") && xhr.status === 200) otherTabs.postMessage("changed");
});
otherTabs.addEventListener("message", () => {
  if (byId("slip")) byId("slip").dataset.state = "";
  keepSlipUp();
});

document.addEventListener("fresh:money", showMoney);
document.addEventListener("fresh:bets", () => {
  markPhase();
  showMoney();
  offerPrices();
  const slip = byId("slip"), open = byId("bets").dataset.phase === "open";
  if (!slip || slip.dataset.state === byId("bets").dataset.state) return;
  if (byId("new-bet")) byId("new-bet").hidden = true;
  clearTimeout(timer);
  // A big crowd does not all ask at once, and someone who has never bet has nothing to ask about.
  if (open || "account" in slip.dataset) timer = setTimeout(keepSlipUp, (Math.random() * bettors * 1000) / BETTORS_A_SECOND);
  else slip.hidden = true;
});
markPhase();
showMoney();
offerPrices();
