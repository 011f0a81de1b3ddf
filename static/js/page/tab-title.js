// While the page holds a data-tab-title, its tab says that too, so that the news shows from another tab.

const title = document.title;

function show() {
  const news = document.querySelector("[data-tab-title]")?.textContent;
  document.title = news ? `● ${news} · ${title}` : title;
}

show();
document.addEventListener("refreshed", show);
