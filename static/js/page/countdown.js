// Counts down to each <time data-counts-down>. The server leaves it empty, so the page's HTML is the same at every refresh.

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Three units, of which the first is days only when there are any. */
function boxes(seconds) {
  const units = seconds >= 86400 ? UNITS.slice(0, 3) : UNITS.slice(1);
  return units.map(([name, size]) => {
    const count = Math.floor(seconds / size);
    seconds %= size;
    return element("span", element("b", `${count}`), ` ${name}${count === 1 ? "" : "s"} `);
  });
}

function tick() {
  for (const time of document.querySelectorAll("time[data-counts-down]")) {
    const seconds = Math.ceil((new Date(time.dateTime) - Date.now()) / 1000);
    time.replaceChildren(...(seconds > 0 ? boxes(seconds) : [element("strong", "Due to start")]));
  }
}

tick();
setInterval(tick, 1000);
document.addEventListener("refreshed", tick);
