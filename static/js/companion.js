// What goes with a game on any page: the spoken call, each runner's arithmetic, and the space bar.

export function accompany(game) {
  const announcer = document.getElementById("announcer");
  const speak = document.getElementById("speak");
  const said = () => [...document.querySelectorAll("#call :is(.line, .aside)")].map((line) => line.textContent);
  let heard = said();

  if (speak) {
    speak.closest("label").hidden = !window.speechSynthesis;
    speak.checked = sessionStorage.speak === "true"; // It lasts from one race of a card to the next.
    speak.addEventListener("change", () => {
      sessionStorage.speak = speak.checked;
      if (speak.checked) utter(heard.at(-1));
      else speechSynthesis.cancel();
    });
  }

  function utter(words) {
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", rate: 1.1 }));
  }

  document.addEventListener("fresh:call", () => {
    const news = said().filter((line) => !heard.includes(line)).join(" ");
    heard = said();
    if (!news) return;
    announcer.textContent = news;
    if (speak?.checked) utter(news);
  });

  game.addEventListener("click", async (event) => {
    const post = event.target.closest(".standings :is(button, kbd)")?.closest("tr").querySelector("button").id.slice(1);
    if (!post) return;
    const dialog = document.getElementById("workings");
    const sheet = dialog.firstElementChild;
    // It opens at once, however slow the connection.
    sheet.innerHTML = "<p>Fetching the arithmetic…</p>";
    dialog.showModal();
    // A round may replace the button meanwhile, and the browser would then have nowhere to put the focus back.
    dialog.addEventListener("close", () => document.getElementById(`r${post}`)?.focus({ preventScroll: true }), { once: true });
    try {
      await htmx.ajax("GET", `${game.dataset.url}runner/${post}/`, { source: sheet, target: sheet });
    } catch {
      sheet.innerHTML = "<p>The arithmetic needs a connection. Try again when it is back.</p>";
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== " " || event.target.closest("input, select, textarea, button, summary, dialog")) return;
    const go = document.getElementById("go");
    if (!go) return;
    event.preventDefault();
    if (!event.repeat) go.click();
  });
}
