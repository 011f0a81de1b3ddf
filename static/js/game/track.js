// Reads a race's state from a snapshot, and has the scene show it.

import { Player } from "../scene/player.js";
import { hear } from "./sounds.js";

const TIME_FOR_HAZARD = 5000, MOST_HAZARDS = 3;

export let player;
let seen = { round: 0, turns: 0 }, podiumTimer, captionTimer;

const settingNow = () => (document.getElementById("next") ?? document.getElementById("game")).dataset.scenery;

function stateIn(snapshot) {
  const rows = [...snapshot.querySelectorAll("[data-lane]")].map((row) => row.dataset.lane.split("|"));
  const runners = rows.sort(([one], [other]) => one - other).map(([, gap, pose, die]) => ({ gap: Number(gap), pose, die }));
  const turns = [...snapshot.querySelectorAll("[data-turn]")].map((item) => {
    const [post, order, drawing, ...hazard] = item.dataset.turn.split("|");
    return { item, post: Number(post), order: order.split(" ").filter(Boolean).map(Number), drawing, hazard: hazard.join("|") };
  });
  return { ...JSON.parse(snapshot.querySelector("[data-scene]").dataset.scene), runners, turns };
}

function caption({ item, drawing, hazard }) {
  const { track } = player, told = track.querySelector(".told"), met = track.querySelector(".met");
  told.replaceChildren(item.firstElementChild.cloneNode(true), Object.assign(document.createElement("span"), { textContent: item.querySelector("p").firstChild.textContent }));
  clearTimeout(captionTimer);
  captionTimer = setTimeout(() => told.replaceChildren(), TIME_FOR_HAZARD / 2);
  if (!drawing) return;
  const card = document.createElement("p");
  card.append(Object.assign(new Image(), { src: `${player.race.hazards}${drawing}.svg`, alt: "" }), hazard);
  met.replaceChildren(...[...met.children].slice(1 - MOST_HAZARDS), card);
  setTimeout(() => card.remove(), TIME_FOR_HAZARD);
}

function clearCaptions() {
  for (const words of player.track.querySelectorAll(".told, .met")) words.replaceChildren();
}

function tell(what, detail) {
  if (what === "turn") return caption(detail);
  if (what === "photo" || what === "line") clearCaptions();
  hear(what);
}

/** Returns in how long the snapshot's words and numbers may be shown, and in how long the picture has done with it. */
export function drawTrack(track, snapshot, animate) {
  if (player?.track !== track) {
    player?.close();
    player = new Player(track, settingNow(), tell);
  }
  const from = player.race.state, to = stateIn(snapshot);
  const turns = to.turns.slice(to.round === seen.round ? seen.turns : 0).filter(({ order }) => order.length);
  const onward = from && from.phase !== "finished" && to.phase !== "abandoned" && to.round >= from.round && to.edits === from.edits;
  seen = { round: to.round, turns: to.turns.length };
  markOwn();
  if (from && JSON.stringify(from) === JSON.stringify(to)) return [0, 0];
  const [tellIn, doneIn] = animate && onward ? player.play(to, turns) : (player.show(to), [0, 0]);
  if (!(animate && onward)) clearCaptions();
  if (!tellIn) hear(to.phase);
  clearTimeout(podiumTimer);
  const game = track.closest("#game");
  game.classList.toggle("crossing", doneIn > 0);
  podiumTimer = setTimeout(() => (game.classList.remove("crossing"), doneIn && to.phase === "finished" && hear("podium")), doneIn);
  return [tellIn, doneIn];
}

export function leaveTrack() {
  player?.close();
  player = null;
  hear("abandoned");
}

export function markOwn() {
  if (!player) return;
  player.race.own = [...document.querySelectorAll("[data-posts]")].flatMap(({ dataset }) => dataset.posts.split(" ")).map(Number).filter((post) => player.race.runners[post - 1]);
  player.wake();
}

// A name that is cut short on the podium or a big screen's table is cut as the scene cuts it, so that it stays distinct.
function shortenNames() {
  for (const name of document.querySelectorAll(".stream .standings button, #podium b")) {
    const post = name.closest("[data-post]")?.dataset.post ?? name.id.slice(1), words = player?.race.names?.labels[post - 1]?.words;
    if (/…./.test(words) && name.scrollWidth > name.clientWidth) name.lastChild.textContent = ` ${words}`;
  }
}

const scalePodium = (picture) => picture.style.setProperty("--unit", `${picture.getBoundingClientRect().width / 100}px`);
const podiumWatcher = new ResizeObserver(([{ target }]) => scalePodium(target));

function drawPodium() {
  const picture = document.querySelector("#podium > div");
  podiumWatcher.disconnect();
  if (!picture) return;
  scalePodium(picture);
  podiumWatcher.observe(picture);
  // Each in a frame of its own, since the field is still galloping through the line.
  document.querySelectorAll("#podium li").forEach((step, at) => {
    setTimeout(() => player?.race.runners[step.dataset.post - 1]?.mount.standOn(step.querySelector("canvas")), 60 * (at + 1));
  });
}

for (const news of ["DOMContentLoaded", "fresh:stage", "fresh:board"]) document.addEventListener(news, () => (drawPodium(), shortenNames()));
document.addEventListener("fresh:next", () => player?.refit(settingNow()));
