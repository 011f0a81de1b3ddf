// A race on a canvas. The camera rides with the leader, and everything else is placed by how far the field has gone.

import { box, BRASS, clamp, ease, polygon, sheet } from "./canvas.js";
import { layoutOf, offsetsOf } from "./layout.js";
import { BOUNDS, FRAMES, Mount } from "./mount.js";
import { COUNT, GALLOP, LOADING, planMove, travelled, valueAt, WALK } from "./moves.js";
import { Names } from "./names.js";
import { drawCount, drawMap, drawPhoto, PROPS } from "./props.js";
import { dustOf, Scenery } from "./scenery.js";

const PACES = { parade: WALK, running: GALLOP };
const SPRITES_A_FRAME = 2, MOST_PIXELS = 1.1e6;
const HOLD_PHOTO = 1900, RUN_OUT = 1500, FALL = 450;
const WEATHER = ["dust", "heat", "hail"];

export class Race {
  /** `tell(what, detail)` hears of each thing as it happens. `redraw` asks for another frame of a still picture. */
  constructor(canvas, elements, { marks = [], hazards = "", tell = () => {}, redraw }) {
    Object.assign(this, { canvas, marks, hazards, tell, pen: canvas.getContext("2d", { alpha: false }), timers: [], own: [] });
    this.runners = elements.map((element, at) => ({ post: at + 1, name: element.textContent, mount: new Mount(element, redraw) }));
  }

  /** Returns whether anything changed, in which case the state must be shown afresh. */
  fit(setting) {
    const { clientWidth, clientHeight } = this.canvas;
    const density = Math.min(devicePixelRatio, 2, Math.max(Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)), 1));
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * density)), key = [width, height, setting].join();
    if (key === this.fitted || !width || !height) return false;
    Object.assign(this.canvas, { width, height });
    this.fitted = key;
    this.layout = layoutOf(width, height, this.runners.length, density);
    this.scenery = new Scenery(setting, this.layout);
    this.names = new Names(this.runners, this.layout, this.pen);
    for (const { mount } of this.runners) mount.resize(this.layout.length, dustOf(setting));
    return true;
  }

  offsetsAt({ phase, runners }, order) {
    const { layout } = this, gaps = runners.map(({ gap, pose }) => (pose ? 0 : gap));
    if (phase === "parade") return gaps.map((_, at) => layout.room * (0.1 + (0.8 * (at % 3)) / 2) * Math.min(layout.length * 2.2 / layout.room, 1));
    const places = order && gaps.map((_, at) => Math.max(order.indexOf(at + 1), 0) * this.state.perPlace);
    return offsetsOf(places ?? gaps, layout);
  }

  /** From now on the field goes at these paces, and its runners between these offsets. */
  begin(now, paces, keys) {
    this.base = this.paces ? this.travel(now) : this.layout.length * 2;
    this.timers.splice(0).forEach(clearTimeout);
    Object.assign(this, { began: now, paces, keys, move: null, print: null, stopsAt: Infinity });
  }

  travel = (now) => this.base + travelled(this.paces, now - this.began) * this.layout.length;
  offset = (at, now) => valueAt(this.keys, at, now - this.began) - (this.move?.surge(at + 1, now - this.began) ?? 0) * Math.min(this.layout.length * 0.5, this.layout.room / 5);
  later = (delay, ...what) => this.timers.push(setTimeout(this.tell, delay, ...what));

  /** Straight to a state, with no move. */
  show(state, now) {
    this.state = state;
    if (!this.layout) return;
    this.begin(now, [[0, PACES[state.phase] ?? 0]], [[0, this.offsetsAt(state).map((offset) => (state.podium ? -this.layout.width : offset))]]);
    this.props = { loaded: [{ kind: "gate", at: this.base }], finished: state.line && !state.podium ? [{ kind: "line", at: this.base }] : [] }[state.phase] ?? [];
    this.runners.forEach((runner, at) => (runner.out = state.runners[at].pose ? { pose: state.runners[at].pose, when: -Infinity, at: -Infinity } : null));
    this.progress = [state.progress, state.progress];
  }

  /** Returns in how long the new state may be told, and in how long the picture has done with it. */
  play(state, turns, now) {
    const from = this.state, { length, front, width } = this.layout, move = planMove(from, state, turns);
    const here = this.runners.map((_, at) => this.offset(at, now)), reach = width - front + length * 1.1;
    this.state = state;
    const loads = from.phase === "parade" && state.phase !== "parade";
    if (!move && !loads) return [0, 0];
    const paces = [...(loads ? [[0, (reach / length / LOADING) * 1000], [LOADING, 0]] : []), ...(move?.paces ?? [])];
    const start = move?.breaks || loads ? here.map(() => 0) : here, keys = [[0, here], ...(loads ? [[LOADING, start]] : [])];
    this.begin(now, paces, keys);
    this.props = this.props.filter(({ kind, at }) => kind === "gate" || at < this.base + width - front); // The last move's that were still to come.
    if (loads) this.props = [{ kind: "gate", at: this.travel(now + LOADING) }];
    if (!move) return [0, 0];

    this.move = move;
    this.progress = [from.progress, state.progress];
    const last = (offsets) => offsets.map((offset, at) => (state.runners[at].pose ? keys.at(-1)[1][at] : offset));
    const place = (time, prop, shift = 0) => this.props.push({ at: this.travel(now + time) + shift, ...prop });
    keys.push([move.off, start]);
    for (const turn of move.turns) {
      keys.push([Math.min(turn.to, move.settled), last(this.offsetsAt(state, turn.order))]);
      this.later(turn.from, "turn", turn);
      const picture = turn.drawing && Object.assign(new Image(), { src: `${this.hazards}${turn.drawing}.svg` });
      if (picture) place(turn.from, { kind: "hazard", post: turn.post, picture, weather: WEATHER.includes(turn.drawing), from: now + turn.from }, length * 0.5 - keys.at(-2)[1][turn.post - 1]);
    }
    keys.push([Math.max(move.settled, keys.at(-1)[0]), last(this.offsetsAt(state))]);
    if (move.breaks) {
      for (const count of [3, 2, 1]) this.later(move.off - count * COUNT, "count");
      this.later(move.off, "off");
      this.props.forEach((prop) => (prop.opened = now + move.off));
    }
    if (move.jumpAt) place(move.jumpAt, { kind: "fence", words: `JUMP ${state.jump}` }, -length * 0.5);
    if (move.line) place(move.ends, { kind: "line" });
    else if (state.mark && state.mark !== from.mark) place(move.ends, { kind: "pole", words: state.mark });
    this.runners.forEach((runner, at) => this.takeOut(runner, state.runners[at].pose, now));
    if (!move.line) return [move.ends, move.ends];

    this.later(move.ends * 0.4, "run-in");
    this.later(move.ends, move.photo ? "photo" : "line");
    if (state.phase === "finished") this.stopsAt = this.travel(now + move.ends) + front * 0.3;
    return [move.ends, move.ends + (move.photo ? HOLD_PHOTO : RUN_OUT)];
  }

  /** A runner goes out just past the fence, or at the end of its own turn. */
  takeOut(runner, pose, now) {
    if (!pose || runner.out) return;
    const { move, layout } = this, place = (time) => this.travel(now + time) - this.offset(runner.post - 1, now + time);
    let time = move.turns.find(({ post }) => post === runner.post)?.to - 200 || move.off + 200;
    if (move.jumpAt && pose === "fallen") for (time = move.off; time < 5000 && place(time) < this.travel(now + move.jumpAt) + layout.length * 0.5; ) time += 16;
    runner.out = { pose, when: now + time, at: place(time) };
    if (pose === "fallen") this.later(time, "fall");
  }

  /** Where a runner's nose is, and what it is doing. */
  poseOf(runner, now, travel) {
    const { length } = this.layout, { out, mount, post } = runner, time = now - this.began;
    if (out && now >= out.when) {
      const age = now - out.when, at = out.at + length * 2.4 * (1 - Math.exp(-age / 700));
      if (out.pose !== "fallen") return { at, gait: age < 500 ? "walk" : "stand", frame: Math.floor(age / 90) % FRAMES.walk };
      return age < FALL ? { at, gait: "leap", tilt: (age / FALL) * 0.6, rise: (-age / FALL) * length * 0.08 } : { at, gait: "down" };
    }
    const at = travel - this.offset(post - 1, now), pace = this.paces.findLast(([from]) => from <= time)?.[1] ?? 0;
    const racing = this.state.phase !== "parade" && this.state.phase !== "loaded" && time >= (this.move?.off ?? 0);
    if (!pace && (!racing || this.state.phase !== "running")) return { at, gait: "stand" };
    for (const fence of this.props.filter(({ kind }) => kind === "fence")) {
      const over = (at - length * 0.5 - fence.at) / (length * 1.15);
      if (Math.abs(over) < 1) return { at, gait: "leap", tilt: over * 0.33, rise: (1 - over * over) * length * 0.27 };
    }
    const gait = racing ? "gallop" : "walk", stride = length * (racing ? GALLOP * mount.stride : WALK * 1.1);
    return { at, gait, frame: Math.floor(((Math.abs(at) / stride + post * 0.377) % 1) * FRAMES[gait]) };
  }

  /** With `patient`, it paints every picture that it lacks, however long that takes. */
  draw(now, patient) {
    if (!this.layout) return;
    const { pen, layout, move, state } = this, { length, front, width } = layout, scale = length / 300;
    const travel = this.travel(now), time = now - this.began, budget = { left: patient ? Infinity : SPRITES_A_FRAME };
    const over = travel - this.stopsAt + front * 0.3, camera = over > 0 ? this.stopsAt - front * 0.3 * Math.exp(-over / (front * 0.3)) : travel;
    const screen = (at) => Math.round(front + at - camera);
    this.props = this.props.filter(({ at }) => screen(at) > -length * 3);
    const props = this.props.filter(({ at, from }) => screen(at) < width + length * 1.2 && !(from > now));
    this.scenery.draw(pen, this.scenery.behind, camera);
    for (const prop of props) PROPS[prop.kind].behind?.(pen, layout, screen(prop.at), prop);

    const poses = this.runners.map((runner) => this.poseOf(runner, now, travel));
    this.bodies = poses.map(({ at, gait, rise = 0 }, index) => {
      const nose = clamp(-length * 2, screen(at), width * 3), ground = layout.ground(index + 1), extra = gait === "leap" ? length * 0.14 : 0;
      return { post: index + 1, left: nose - length * (gait === "down" ? 1.05 : 0.97), right: nose, top: ground - length * 0.67 - rise - extra, bottom: ground };
    });
    const rolling = move && time < move.ends && move.line;
    const markOf = ({ post, out }) => ({ hidden: out && state.podium && !rolling, own: this.own.includes(post), out: Boolean(out) && now >= out.when, die: rolling || time < (move?.off ?? 0) ? "" : state.runners[post - 1].die });
    this.labels = this.names.place(this.bodies, markOf, now, budget);
    for (const { post, left, right, top, bottom } of this.labels) {
      const body = this.bodies[post - 1], [from, to] = left < body.left ? [right, body.left + length * 0.25] : [body.right - length * 0.25, left];
      if (body.right > 0) box(pen, "#ffffff70", from, Math.round((top + bottom) / 2), to - from, Math.ceil(layout.density));
    }
    poses.forEach(({ gait, frame = 0, tilt, rise = 0 }, index) => {
      const { post, mount } = this.runners[index], nose = this.bodies[index].right, ground = layout.ground(post);
      for (const prop of props) if (prop.kind === "hazard") this.drawHazard(prop, screen(prop.at), post, now);
      if (nose > -length * 0.1 && nose < width + length * 1.2) {
        const sprite = mount.sprite(gait, frame, budget), [left, top] = [(BOUNDS.left - 300) * scale, (BOUNDS.top - 198) * scale];
        if (tilt === undefined) pen.drawImage(sprite, Math.round(nose + left), Math.round(ground + top));
        else {
          pen.setTransform(new DOMMatrix().translate(nose - length / 2, ground - rise - length / 3).rotate((tilt * 180) / Math.PI));
          pen.drawImage(sprite, left + length / 2, top + length / 3);
          pen.resetTransform();
        }
      }
      for (const prop of props) if (prop.kind === "gate") PROPS.gate.inLane(pen, layout, screen(prop.at), prop, post, now);
    });
    this.scenery.draw(pen, this.scenery.before, camera);
    if (move?.photo && time >= move.ends - 20 && !this.print) this.takePhoto(screen(this.travel(this.began + move.ends)));
    for (const { picture, left, top } of this.labels) pen.drawImage(picture, left, top);
    this.drawMarks(time);
    // A parade has time to spare for the gallop's pictures.
    if (!patient && (state.phase === "parade" || state.phase === "loaded")) this.prepare(budget);
  }

  drawHazard(prop, x, post, now) {
    this.pen.globalAlpha = ease((now - prop.from) / 200);
    PROPS.hazard.inLane(this.pen, this.layout, x, prop, post);
    this.pen.globalAlpha = 1;
  }

  drawMarks(time) {
    const { pen, layout, move } = this, [from, to] = this.progress, size = layout.label * 0.5;
    for (const post of this.own.length <= 3 ? this.own : []) {
      const { right, top } = this.bodies[post - 1], x = right - layout.length * 0.36;
      for (const [colour, grow] of [["#231a04", size / 4], [BRASS, 0]]) polygon(pen, colour, [x - size - grow * 1.5, top - size * 1.3 - grow], [x + size + grow * 1.5, top - size * 1.3 - grow], [x, top + grow * 1.3]);
    }
    const leader = this.bodies.reduce((best, body) => (body.right > best.right ? body : best), this.bodies[0]);
    const share = move ? ease((time - move.off) / (move.ends - move.off)) : 1;
    drawMap(pen, layout, from + (to - from) * share, this.marks, (to && this.runners[leader?.post - 1]?.mount.values["--cloth"]) || BRASS);
    const left = move?.breaks ? move.off - time : 0;
    if (left > 0 && left <= 3 * COUNT) drawCount(pen, layout, Math.ceil(left / COUNT), COUNT - (left % COUNT));
    if (this.print && time - move.ends < HOLD_PHOTO) drawPhoto(pen, layout, this.print, time - move.ends);
  }

  takePhoto(line) {
    const { length, horizon, height, width } = this.layout, top = Math.max(horizon - length * 0.35, 0);
    const wide = Math.min(Math.max(length * 2.4, (height - top) * 0.7), width), left = clamp(0, line + length * 0.4 - wide, width - wide);
    this.print = sheet(wide, height - top, (pen) => {
      pen.drawImage(this.canvas, -left, -top);
      box(pen, "#ff3b30", line - left, 0, Math.ceil(length / 90), height);
    });
  }

  prepare(budget) {
    for (let frame = 0; frame < FRAMES.gallop && budget.left > 0; frame++) for (const { mount } of this.runners) if (budget.left > 0) mount.sprite("gallop", frame, budget);
  }

  /** Whether another frame would look the same. */
  atRest(now) {
    const time = now - this.began, { phase } = this.state;
    return phase !== "parade" && phase !== "running" && time > (this.move ? this.move.ends + 5000 : LOADING + 3000);
  }

  close() {
    this.timers.splice(0).forEach(clearTimeout);
  }
}
