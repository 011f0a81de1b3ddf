// Moves the runners on the track to where the standings say that they are.

import { runners } from "./snapshot.js";

const GALLOP = 1700;
const LEAP = 900;
const POSES = ["running", "jumping", "fallen", "pulled-up", "acting"];
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
let timers = [];
let seen = { round: null, turns: 0 };

const later = (delay, work) => timers.push(setTimeout(work, delay));
const laneOf = (post) => document.getElementById(`lane-${post}`);
const setFlash = (lane, text) => (lane.querySelector(".tag b").textContent = text);

function setPose(lane, pose) {
  for (const name of POSES) lane.classList.toggle(name, name === pose);
}

function moveTo(lane, x) {
  const moved = lane.style.getPropertyValue("--x") !== x;
  lane.style.setProperty("--x", x);
  lane.classList.toggle("ahead", x > 0.4);
  return moved;
}

/** Gallop to the places in the table, leaping on the way, and fall or stand at the end. */
function gallop(track, animate) {
  track.style.removeProperty("--gallop");
  for (const { post, x, pose, flash } of runners()) {
    const lane = laneOf(post);
    if (!lane) continue;
    const lastPose = pose === "jumping" ? "" : pose;
    setFlash(lane, flash);
    if (moveTo(lane, x) && animate) {
      setPose(lane, "running");
      if (pose === "jumping") later((GALLOP - LEAP) / 2, () => setPose(lane, "jumping"));
      later(pose === "fallen" ? GALLOP * 0.65 : GALLOP, () => setPose(lane, lastPose));
    } else {
      setPose(lane, lastPose);
    }
  }
}

function turnOf(item) {
  const [post, front, order, ...flash] = item.dataset.turn.split("|");
  return { item, post, front, order: order ? order.split(" ") : [], flash: flash.join("|") };
}

/** Act out each turn that is new, one after another. Returns how long that takes. */
function actOutTurns(track, animate) {
  const [round, gap] = document.querySelector("[data-turns]")?.dataset.turns.split("|") ?? [];
  const turns = [...document.querySelectorAll("[data-turn]")].map(turnOf);
  const fresh = turns.slice(round === seen.round ? seen.turns : 0).filter(({ order }) => order.length);
  const backwards = Number(round) < Number(seen.round);
  seen = { round, turns: turns.length };
  if (!animate || backwards || !fresh.length) return 0;

  const beat = Math.min(1500, 7000 / fresh.length);
  const caption = Object.assign(document.createElement("div"), { className: "turn", ariaHidden: true });
  document.querySelector("#call .line").after(caption);
  track.style.setProperty("--gallop", `${beat}ms`);
  fresh.forEach(({ item, post, front, order, flash }, number) =>
    later(number * beat, () => {
      caption.replaceChildren(...item.cloneNode(true).childNodes);
      order.map(laneOf).forEach((lane, place) => {
        moveTo(lane, (front - gap * place).toFixed(3));
        setPose(lane, "running");
        setFlash(lane, "");
      });
      laneOf(post).classList.add("acting");
      setFlash(laneOf(post), flash);
    }),
  );
  return fresh.length * beat;
}

/** Returns how long the runners will be on the move. */
export function drawTrack(track, animate) {
  animate &&= !reducedMotion.matches;
  timers.forEach(clearTimeout);
  timers = [];
  for (const mark of track.querySelectorAll(".mark")) mark.style.setProperty("--x", mark.dataset.x);
  track.classList.toggle("moving", animate);
  const acting = actOutTurns(track, animate);
  if (acting) later(acting, () => gallop(track, animate));
  else gallop(track, animate);
  return acting || GALLOP;
}
