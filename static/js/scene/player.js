// Keeps a race's canvas drawn: every frame while it moves and can be seen, and otherwise not at all.

import { Race } from "./race.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether pictures move for this viewer just now. */
export const moving = () => !reducedMotion.matches && !document.hidden;

export class Player {
  constructor(track, setting, tell) {
    const canvas = track.querySelector("canvas"), { marks = "", hazards } = track.dataset;
    Object.assign(this, { track, setting, inView: true, frames: 0 });
    const options = { marks: marks.split(" ").filter(Boolean).map(Number), hazards: hazards?.replace(/[^/]*$/, ""), tell, redraw: this.wake };
    this.race = new Race(canvas, [...track.querySelectorAll(".lane")], options);
    this.watchers = [new ResizeObserver(() => this.refit()), new IntersectionObserver((seen) => ((this.inView = seen.at(-1).isIntersecting), this.wake()))];
    for (const watcher of this.watchers) watcher.observe(canvas);
    document.addEventListener("visibilitychange", this.wake);
  }

  refit(setting = this.setting) {
    this.setting = setting;
    clearTimeout(this.refitting);
    // A move is not cut short. The picture is stretched until it ends.
    const left = moving() ? this.busyUntil - performance.now() : 0;
    if (left > 0) return (this.refitting = setTimeout(() => this.refit(), left));
    if (!this.race.state || !this.race.fit(setting)) return;
    this.show(this.race.state);
    this.draw(); // A canvas that has been resized is black.
  }

  show(state) {
    this.busyUntil = 0;
    this.race.fit(this.setting);
    this.race.show(state, performance.now());
    this.wake();
  }

  play(state, turns) {
    if (!this.race.layout) return this.show(state), [0, 0];
    this.wake();
    const takes = this.race.play(state, turns, performance.now());
    if (takes[1]) this.busyUntil = performance.now() + takes[1];
    return takes;
  }

  draw() {
    this.frames++;
    this.race.draw(reducedMotion.matches ? this.race.began : performance.now(), reducedMotion.matches);
  }

  wake = () => {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      if (document.hidden || !this.race.state || (!this.inView && !reducedMotion.matches)) return;
      this.draw();
      if (moving() && !this.race.atRest(performance.now())) this.wake();
    });
  };

  close() {
    this.race.close();
    cancelAnimationFrame(this.request);
    clearTimeout(this.refitting);
    for (const watcher of this.watchers) watcher.disconnect();
    document.removeEventListener("visibilitychange", this.wake);
  }
}
