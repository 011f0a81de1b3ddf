// Shows a box for the name of each call, as the number of calls is typed.

document.addEventListener("input", ({ target }) => {
  if (!target.matches(".calls .how-many input")) return;
  const calls = target.closest(".calls"), usual = calls.dataset.usual.split(";")[target.value - 1]?.split(",");
  if (!usual) return;
  calls.querySelectorAll("li").forEach((item, at) => {
    item.hidden = at >= usual.length;
    item.firstElementChild.placeholder = usual[at] ?? "";
  });
});

// A browser cannot point to a wrong value in a fold that is shut.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
