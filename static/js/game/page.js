// Keeps the parts of a live page that no frame carries: the stage, the viewer's own part, and at a new game all the rest.

import { patchTo, setBaseline } from "../page/patch.js";
import { restButtons } from "../page/taps.js";
import { fetchText, parseHtml } from "../shared/http.js";
import { latestVersion, present, showHeld } from "./scene.js";
import { game, gameState, showSnapshot } from "./snapshot.js";

const TIME_FOR_FINISH = 6000;
const RETRY = 2000;
const SNAPSHOT = ["status", "call", "podium", "board", "odds"];
const OF_ROOM = ["next", "code", "evening"];
const OF_BETS = ["bets", "money"];

const follows = "follows" in game.dataset;
const pageAddress = game.dataset.address + (game.dataset.mode ?? "");
const own = document.getElementById("own");
const byId = (id) => document.getElementById(id);
const isOver = () => ["finished", "abandoned"].includes(gameState().status);
const atGate = () => gameState().status === "gate";

let ahead = []; // The latest frames of a game that the page has yet to move to.
let leaveAt = 0, wasOver = isOver(), wasAtGate = atGate(), fetching = false, wanted = false, timer;

function frameOf(source, ids) {
  const frame = document.createElement("div");
  frame.append(...source.querySelectorAll(ids.map((id) => `#${id}`).join()));
  return frame;
}

function swap(page, id) {
  const fresh = page.getElementById(id);
  byId(id).replaceWith(fresh);
  htmx.process(fresh);
}

function moveTo(page) {
  const { dataset, className } = page.getElementById("game");
  game.dataset.url = dataset.url;
  game.className = className;
  document.title = page.title;
  history.replaceState(null, "", pageAddress + location.search);
  showHeld();
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  // A guest is sent the page that strangers get, and their slip brings itself up to date.
  const kept = document.querySelector("#slip[data-account]") && !page.querySelector("#slip[data-account]") ? ["betting", "share"] : [];
  for (const { id } of document.querySelectorAll("[data-of-game]")) if (!kept.includes(id)) swap(page, id);
  swap(page, "stage");
  leaveAt = 0;
  showSnapshot(frameOf(page, [...SNAPSHOT, ...OF_BETS]), { force: true });
  restButtons();
}

function show(page) {
  const status = page.getElementById("status").dataset, stage = byId("stage");
  present(frameOf(page, OF_ROOM));
  if (status.game === gameState().game) {
    const restaged = page.getElementById("stage").dataset.key !== stage.dataset.key;
    if (!page.getElementById("panel") !== !byId("panel")) swap(page, "controls");
    present(frameOf(page, [...SNAPSHOT.slice(0, -1), ...OF_BETS]));
    if (restaged) showHeld();
    // An older page would put back a field that has changed again since.
    if (restaged && page.getElementById("stage").dataset.key === gameState().stage) swap(page, "stage");
  } else if (Date.now() >= leaveAt) moveTo(page);
  else return refresh(leaveAt - Date.now());
  if (byId("stage") !== stage) document.dispatchEvent(new CustomEvent("fresh:stage"));
  if (own) patchTo(page.getElementById("own")).forEach((added) => htmx.process(added));
  // Someone who had no part in the last game may have one in this.
  startModules(page);
  for (const frame of ahead.splice(0)) receive(frame);
  checkStage();
}

async function fetchPage() {
  if (fetching) return (wanted = true);
  fetching = true;
  const html = await fetchText(pageAddress, { headers: { "X-Auto-Refresh": "1" } }).catch(() => null);
  fetching = false;
  if (html === null) refresh(RETRY);
  else if (wanted) refresh();
  wanted = false;
  if (html) show(parseHtml(html));
}

function refresh(delay = 0) {
  clearTimeout(timer);
  timer = setTimeout(fetchPage, Math.max(delay, 0));
}

/** Old notices go, and the form for joining folds unless someone is filling it in. */
function clearForTheGame() {
  for (const notice of document.querySelectorAll("[data-message]")) notice.remove();
  const joining = byId("joining"), name = joining?.querySelector("[name=name]");
  if (name && name.value === name.defaultValue && !joining.matches(":focus-within")) joining.open = false;
}

function checkStage() {
  if (gameState().stage !== byId("stage").dataset.key) refresh();
}

/** Show a frame from the server. One that belongs to the room's next game moves the page on. */
export function receive(frame) {
  const about = frame.querySelector("[data-game]")?.dataset;
  if (!about || about.game === gameState().game) return present(frame);
  present(frameOf(frame, OF_ROOM));
  if (Number(about.sequence) <= Number(gameState().sequence)) return;
  if (latestVersion() > Number(gameState().version) && !byId("room-tools")) leaveAt = Date.now() + TIME_FOR_FINISH;
  if (about.sequence && !ahead.length) refresh(leaveAt - Date.now());
  if (about.sequence) ahead = [frame];
  else if (ahead.length) ahead = [ahead[0], ...ahead.slice(1).slice(-10), frame];
}

if (own) setBaseline(own);
// A phone that reloads, or wakes with its page thrown away, then comes back to whatever is on.
if (follows && "controller" in game.dataset) history.replaceState(null, "", pageAddress + location.search);

document.addEventListener("fresh:status", () => {
  // A host goes on at once. Everyone else sees the finish first.
  if (isOver() && !wasOver && !byId("room-tools")) leaveAt = Date.now() + TIME_FOR_FINISH;
  if (wasAtGate && !atGate()) clearForTheGame();
  wasOver = isOver();
  wasAtGate = atGate();
  checkStage();
});

// A crowd that only watches fetches nothing when someone joins.
let wayIn = byId("next")?.dataset.wayIn;
document.addEventListener("fresh:next", () => {
  if (own && ("personal" in own.dataset || byId("next").dataset.wayIn !== wayIn)) refresh();
  wayIn = byId("next").dataset.wayIn;
});

// Only a host sees who has joined as a guest.
document.addEventListener("fresh:money", () => byId("room-tools")?.open && refresh());
document.addEventListener("toggle", ({ target }) => target.matches("#room-tools[open]") && refresh(), true);

// This page's own press has changed the room.
document.addEventListener("room-changed", ({ detail }) => {
  if (!follows) return location.assign(detail.address);
  leaveAt = 0;
  refresh();
});
