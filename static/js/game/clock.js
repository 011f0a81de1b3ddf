// Counts down the time that riders have left to choose.

setInterval(() => {
  for (const clock of document.querySelectorAll("time[data-countdown]")) {
    const due = new Date(clock.dateTime);
    const left = Math.max(0, Math.round((due - Date.now()) / 1000));
    clock.textContent = left < 120 ? `· ${left} s` : `· ${clock.dataset.countdown || "until"} ${due.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
  }
}, 250);
