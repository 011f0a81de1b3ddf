// Counts down the time that riders have left to choose.

setInterval(() => {
  for (const clock of document.querySelectorAll("time[data-countdown]")) {
    const due = new Date(clock.dateTime);
    const left = Math.max(0, Math.round((due - Date.now()) / 1000));
    clock.textContent = left < 120 ? `· ${left} s` : `· until ${due.toLocaleString()}`;
  }
}, 250);
