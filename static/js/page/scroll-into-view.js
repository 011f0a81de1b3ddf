// Scrolls to what a phone's screen might hide: the current tab, and an answer that arrives below its button.

for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
}

document.addEventListener("htmx:load", ({ target }) => target.querySelector?.("[data-in-view]")?.scrollIntoView({ block: "nearest" }));
