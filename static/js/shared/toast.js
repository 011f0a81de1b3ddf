// A short message over the page, which goes by itself.

const SHOWN_FOR = 8000;
let timer;

export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (box.textContent = ""), SHOWN_FOR);
}
