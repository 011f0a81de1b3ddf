// Has the bronc and its rider act out each new move.

let shown;

export function drawCorral({ animate }) {
  const corral = document.getElementById("corral");
  const cue = document.getElementById("board").dataset.pose;
  if (!corral || cue === shown) return;
  shown = cue;
  corral.dataset.pose = cue.split("|")[0];
  corral.classList.remove("acting");
  void corral.offsetWidth; // Lets the same move play twice running.
  corral.classList.toggle("acting", animate);
}
