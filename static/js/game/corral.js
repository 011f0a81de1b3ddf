// Has the bronc and its rider act out each new move.

let shown = {};

export function drawCorral(corral, animate) {
  const { pose, round } = document.getElementById("board").dataset;
  if (pose === shown.pose && round === shown.round) return;
  shown = { pose, round };
  corral.dataset.pose = pose;
  corral.classList.remove("acting");
  void corral.offsetWidth; // Lets the same move play twice running.
  corral.classList.toggle("acting", animate);
}
