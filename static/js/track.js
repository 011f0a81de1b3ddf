// Moves the drawings to where the standings say that they are. The numbers never wait for it.

import { drawCorral } from "./corral.js";
import { fetchText } from "./requests.js";

const GALLOP = 1700;
const LEAP = 900;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let timers = [];
let seen = { round: null, turns: 0 };

const later = (delay, work) => timers.push(setTimeout(work, delay));
const laneOf = (post) => document.getElementById(`lane-${post}`);

function put(lane, x) {
  const moved = lane.style.getPropertyValue("--x") !== x;
  lane.style.setProperty("--x", x);
  lane.classList.toggle("ahead", x > 0.4);
  return moved;
}

function pose(lane, name) {
  for (const state of ["running", "jumping", "fallen", "pulled-up", "acting"]) lane.classList.toggle(state, state === name);
}

/** Gallop to the places in the table, leaping on the way, and fall or stand at the end. */
function arrive(track, animate) {
  track.style.removeProperty("--gallop");
  for (const row of document.querySelectorAll("[data-lane]")) {
    const [post, x, state, flash] = row.dataset.lane.split("|");
    const lane = laneOf(post);
    if (!lane) continue;
    const rest = state === "jumping" ? "" : state;
    lane.querySelector(".tag b").textContent = flash;
    if (put(lane, x) && animate) {
      pose(lane, "running");
      if (state === "jumping") later((GALLOP - LEAP) / 2, () => pose(lane, "jumping"));
      later(state === "fallen" ? GALLOP * 0.65 : GALLOP, () => pose(lane, rest));
    } else {
      pose(lane, rest);
    }
  }
}

/** Act out each turn that is new, one after another. Returns how long that takes. */
function actOut(track, animate) {
  const list = document.querySelector("[data-turns]");
  const [round, gap] = list?.dataset.turns.split("|") ?? [];
  const turns = [...(list?.children ?? [])];
  const fresh = turns.slice(round === seen.round ? seen.turns : 0).filter((turn) => turn.dataset.turn.split("|")[2]);
  const backwards = Number(round) < Number(seen.round);
  seen = { round, turns: turns.length };
  if (!animate || backwards || !fresh.length) return 0;

  const beat = Math.min(1500, 7000 / fresh.length);
  const caption = Object.assign(document.createElement("div"), { className: "turn", ariaHidden: true });
  document.querySelector("#call .line").after(caption);
  track.style.setProperty("--gallop", `${beat}ms`);
  fresh.forEach((turn, number) =>
    later(number * beat, () => {
      const [post, front, order, ...happening] = turn.dataset.turn.split("|");
      caption.innerHTML = turn.innerHTML;
      order.split(" ").forEach((other, place) => {
        put(laneOf(other), (front - gap * place).toFixed(3));
        pose(laneOf(other), "running");
        laneOf(other).querySelector(".tag b").textContent = "";
      });
      laneOf(post).classList.add("acting");
      laneOf(post).querySelector(".tag b").textContent = happening.join("|");
    }),
  );
  return fresh.length * beat;
}

/** Returns how long the drawings will be on the move. */
export function draw({ animate }) {
  drawCorral({ animate });
  const track = document.querySelector(".track");
  if (!track) return GALLOP;
  animate &&= !calm.matches;
  timers.forEach(clearTimeout);
  timers = [];
  for (const mark of track.querySelectorAll(".mark")) mark.style.setProperty("--x", mark.dataset.x);
  track.classList.toggle("moving", animate);
  const acting = actOut(track, animate);
  if (acting) later(acting, () => arrive(track, animate));
  else arrive(track, animate);
  return acting || GALLOP;
}

/** Redraw on every snapshot, and fetch the stage afresh when the field has changed at the gate. */
export function keepDrawn() {
  draw({ animate: false });
  document.addEventListener("fresh:board", async function redraw() {
    const { edition } = document.getElementById("status").dataset;
    const restaged = edition !== document.getElementById("stage").dataset.edition;
    if (restaged) {
      const html = await fetchText(location.href).catch(() => "");
      const stage = new DOMParser().parseFromString(html, "text/html").getElementById("stage");
      if (!stage) return setTimeout(redraw, 2000);
      document.getElementById("stage").replaceWith(stage);
    }
    draw({ animate: !restaged });
  });
}
