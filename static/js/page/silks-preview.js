// Redraws silks as their owner chooses them.

document.addEventListener("input", ({ target: { name, value, form } }) => {
  if (!value || !form?.matches("[data-silks]") || !["silk", "trim", "cap", "pattern"].includes(name)) return;
  for (const { classList } of form.querySelectorAll(".preview [class]")) {
    const chosen = [...classList].find((token) => token.startsWith(`${name}-`));
    if (chosen) classList.replace(chosen, `${name}-${value}`);
  }
  if (name === "pattern") for (const use of form.querySelectorAll('.preview use[href^="#silk-"]')) use.setAttribute("href", `#silk-${value}`);
});
