// Gives each new line of the call to screen readers, and speaks it aloud if asked to.

const announcer = document.getElementById("announcer");
const aloud = () => document.getElementById("speak");
const linesOfCall = () => [...document.querySelectorAll("#call :is(.line, .aside)")].map((line) => line.textContent);
let heard = linesOfCall();

function speak(words) {
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", rate: 1.1 }));
}

// Each game of a room brings a new box, and the choice outlasts it.
function restoreChoice() {
  if (!aloud()) return;
  aloud().closest("label").hidden = !window.speechSynthesis;
  aloud().checked = sessionStorage.speak === "true";
}
restoreChoice();

document.addEventListener("change", ({ target }) => {
  if (target !== aloud()) return;
  sessionStorage.speak = target.checked;
  if (target.checked) speak(heard.at(-1));
  else speechSynthesis.cancel();
});

document.addEventListener("fresh:call", () => {
  restoreChoice();
  const lines = linesOfCall();
  const news = lines.filter((line) => !heard.includes(line)).join(" ");
  heard = lines;
  if (!news) return;
  announcer.textContent = news;
  if (aloud()?.checked) speak(news);
});
