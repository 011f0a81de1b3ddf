// Moves the drawings to where the standings say that they are.

const GALLOP = 1700; // As long as the transition in race.css.
let halt;

export function draw({ animate }) {
  const track = document.querySelector(".track");
  if (!track) return;
  for (const mark of track.querySelectorAll(".mark")) mark.style.setProperty("--x", mark.dataset.x);
  track.classList.toggle("moving", animate);
  const racing = document.getElementById("status").dataset.status === "running";
  for (const row of document.querySelectorAll("[data-lane]")) {
    const [post, x, state, flash] = row.dataset.lane.split("|");
    const lane = document.getElementById(`lane-${post}`);
    if (!lane) continue;
    const moved = animate && lane.style.getPropertyValue("--x") !== x;
    const out = state === "fallen" || state === "pulled-up";
    lane.style.setProperty("--x", x);
    lane.querySelector(".tag b").textContent = flash;
    lane.dataset.rest = out ? state : "";
    // A faller gallops up to its fence first, and goes down when it gets there.
    lane.className = ["lane", x > 0.4 && "ahead", moved ? "running" : lane.dataset.rest, moved && state === "jumping" && "leaping"].filter(Boolean).join(" ");
    if (racing && !out && !moved && animate && flash) lane.classList.add("running");
  }
  clearTimeout(halt);
  if (!animate) return;
  halt = setTimeout(() => {
    for (const lane of track.querySelectorAll(".leaping")) lane.classList.add("jumping");
    halt = setTimeout(() => {
      for (const lane of track.querySelectorAll(".lane")) {
        lane.classList.remove("running", "leaping", "jumping");
        if (lane.dataset.rest) lane.classList.add(lane.dataset.rest);
      }
    }, GALLOP * 0.6);
  }, GALLOP * 0.4);
}

/** Redraw on every snapshot, and fetch the stage afresh when the field has changed at the gate. */
export function keepDrawn() {
  draw({ animate: false });
  document.addEventListener("fresh:board", async () => {
    const { edition } = document.getElementById("status").dataset;
    const restaged = edition !== document.getElementById("stage").dataset.edition;
    if (restaged) {
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      document.getElementById("stage").replaceWith(page.getElementById("stage"));
    }
    draw({ animate: !restaged });
  });
}
