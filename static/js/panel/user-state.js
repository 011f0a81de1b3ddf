// Carries what the user has done in the panel over to the one that replaces it.
// Each export is called before the redraw, and returns a function to call after it.

import { diceBox, panel } from "./elements.js";

// What tells a control from the others in the next panel, since not all have an id.
const keyOf = (control) => [control.closest("[id]")?.id, control.tagName, control.name, control.pathname].join();
const controlWith = (key) => [...panel().querySelectorAll("a, button, input, select, summary")].find((control) => keyOf(control) === key);

export function saveOpenDetails() {
  const ids = [...panel().querySelectorAll("details[id][open]")].map((details) => details.id);
  return () => ids.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
}

export function saveFocus() {
  const focused = document.activeElement;
  if (!panel().contains(focused)) return () => {};
  const key = focused.matches("#panel, #dice, .faces button") ? null : keyOf(focused);
  const lost = () => !panel().contains(document.activeElement);
  return () => {
    if (key && lost()) controlWith(key)?.focus({ preventScroll: true });
    // The focus never passes to another button, so that one key too many presses nothing.
    if (lost() || (document.activeElement.matches("#go, #panel") && diceBox())) (diceBox() ?? panel()).focus({ preventScroll: true });
  };
}

/** An option is known by its label, since a runner's value is its post, which a change of field gives to another. */
export function savePicks() {
  const picks = [...panel().querySelectorAll("select")]
    .filter((list) => list.selectedIndex > 0 && !list.selectedOptions[0].defaultSelected)
    .map((list) => [keyOf(list), list.selectedOptions[0].label]);
  return () => {
    for (const [key, label] of picks) {
      const option = [...(controlWith(key)?.options ?? [])].find((option) => option.label === label);
      if (option) option.selected = true;
    }
  };
}
