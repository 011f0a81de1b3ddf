// The game's snapshot on the page: putting a newer one in, and reading the one that is there.

export const game = document.getElementById("game");

/** Put in each child of `frame`, unless the page has a newer one. Then fire "fresh:<id>" for each. */
export function showSnapshot(frame, { force = false } = {}) {
  const focused = document.activeElement?.id;
  const swapped = [];
  for (const fresh of [...frame.children]) {
    const shown = document.getElementById(fresh.id);
    if (!shown || (!force && Number(fresh.dataset.version) <= Number(shown.dataset.version))) continue;
    shown.replaceWith(fresh);
    swapped.push(fresh.id);
  }
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
  for (const id of swapped) document.dispatchEvent(new CustomEvent(`fresh:${id}`));
}

/** The data- attributes of #status: game, sequence, stage, version, status, round, and the key of any odds that are awaited. */
export const gameState = () => document.getElementById("status").dataset;

export const gameVersion = () => Number(gameState().version);

export function runnerOf(row) {
  const [post, , pose] = row.dataset.lane.split("|");
  return { row, post, out: Boolean(pose) };
}

export const runners = () => [...document.querySelectorAll("[data-lane]")].map(runnerOf);
