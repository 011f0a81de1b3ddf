// One runner's pictures: each pose is painted once, at the size that it is shown.

import { blend, paint, partsOf } from "./art.js";
import { blob, SANS, sheet, write } from "./canvas.js";

/** A drawing is 300 by 200, and this much more is kept around it for dust, wings and a thrown rider. */
export const BOUNDS = { left: -50, top: -20, width: 372, height: 230 };
export const FRAMES = { gallop: 12, walk: 6 };
const STRIDE = 6, LEGS = { stand: 6, leap: 7, down: 8 }; // Frames of the strip.
const VARIABLES = "coat shade points far-points patch silk trim cap sleeve cloth numeral hoof limb paws horn stride bounce rock tail-rest tail-down".split(" ");

function turned(pen, x, y, degrees, draw) {
  pen.save();
  pen.translate(x, y);
  pen.rotate((degrees * Math.PI) / 180);
  pen.translate(-x, -y);
  draw();
  pen.restore();
}

export class Mount {
  /** `element` has the runner's classes from art.css. */
  constructor(element, whenLoaded) {
    const style = getComputedStyle(element.firstElementChild);
    this.values = Object.fromEntries(VARIABLES.map((name) => [`--${name}`, style.getPropertyValue(`--${name}`).trim()]));
    this.features = ["paws", "horn"].filter((name) => this.values[`--${name}`] === "inline");
    this.stride = parseFloat(this.values["--stride"]);
    this.look = element.dataset;
    this.sprites = new Map();
    if (!this.look.picture) return;
    const picture = Object.assign(new Image(), { src: this.look.picture });
    picture.onload = () => {
      this.picture = picture;
      this.sprites.clear();
      if (this.podium) this.standOn(this.podium);
      whenLoaded();
    };
  }

  resize(length, dust) {
    if (length !== this.length || dust !== this.dust) this.sprites.clear();
    Object.assign(this, { length, dust });
  }

  /** A frame that is not painted yet costs one of `budget.left`. With none left, one that is ready stands in. */
  sprite(gait, frame, budget) {
    const key = gait + frame;
    if (!this.sprites.has(key) && (budget.left > 0 || !this.latest)) {
      budget.left--;
      const scale = this.length / 300;
      this.sprites.set(key, sheet(BOUNDS.width * scale, BOUNDS.height * scale, (pen) => {
        pen.scale(scale, scale);
        pen.translate(-BOUNDS.left, -BOUNDS.top);
        this.draw(pen, gait, frame / (FRAMES[gait] ?? 1));
      }));
    }
    for (let back = 1; !this.sprites.has(key) && back < (FRAMES[gait] ?? 0); back++) {
      const earlier = this.sprites.get(gait + ((frame - back + FRAMES[gait]) % FRAMES[gait]));
      if (earlier) return earlier;
    }
    return (this.latest = this.sprites.get(key) ?? this.latest);
  }

  standOn(canvas) {
    const pen = (this.podium = canvas).getContext("2d"), scale = canvas.width / 300;
    pen.setTransform(scale, 0, 0, scale, this.picture ? -58 * scale : 0, 0);
    pen.clearRect(0, 0, 400, 200);
    this.draw(pen, "stand", 0);
  }

  legs(gait, phase) {
    const frame = (number) => partsOf(`${this.look.shape}-legs`, this.features, number);
    if (gait in LEGS) return frame(LEGS[gait]);
    const at = phase * STRIDE, striding = blend(frame(Math.floor(at)), frame((Math.floor(at) + 1) % STRIDE), at % 1);
    return gait === "walk" ? blend(frame(LEGS.stand), striding, 0.35) : striding;
  }

  draw(pen, gait, phase) {
    const { values, look } = this, number = (name) => Number(values[name]);
    const racing = gait === "gallop" || gait === "leap", beat = Math.cos(phase * 2 * Math.PI), lift = gait === "gallop" ? 1 : gait === "walk" ? 0.25 : 0;
    const flags = [...this.features, ...(racing ? ["crouch"] : ["sit", "tucked", gait === "down" ? "down" : "seated"])];
    const part = (id) => paint(pen, partsOf(id, flags), values);
    if (gait !== "leap") blob(pen, "#00000030", this.picture ? 208 : 150, 197, this.picture ? 70 : 112, 8);
    for (let puff = 0; gait === "gallop" && puff < 4; puff++) {
      const age = (phase + puff) / 4;
      pen.globalAlpha = 0.5 * (1 - age);
      blob(pen, this.dust, 70 - 95 * age, 192 - 24 * age, 6 + 17 * age);
    }
    pen.globalAlpha = 1;
    pen.translate(0, gait === "down" ? 56 : (-lift * number("--bounce") * (1 + beat)) / 2);
    if (this.picture) return this.drawPicture(pen, gait === "down" ? 70 : -lift * 5 * beat, gait === "down" ? 22 : -lift * 7 * (1 + beat));
    turned(pen, 150, 100, -lift * number("--rock") * beat, () => {
      turned(pen, 90, 86, racing ? 4.5 * (1 - beat) : number(gait === "down" ? "--tail-down" : "--tail-rest"), () => part(`${look.shape}-tail`));
      paint(pen, this.legs(gait, phase), values);
      turned(pen, 195, 100, racing ? 2 * (1 - beat) : gait === "down" ? 10 : -13 + 6 * lift * beat, () => part(`${look.shape}-head`));
      part(`${look.shape}-body`);
      write(pen, values["--numeral"], "700 42px Arial, sans-serif", look.post, 147, 106);
      if (gait === "down") pen.translate(-141, 64);
      part("jockey");
      pen.save();
      pen.clip(this.torso(pen, racing));
      part(`silk-${look.pattern}`);
      pen.restore();
      part("jockey-arm");
    });
  }

  /** Moves the pen to the jacket, and returns its outline. */
  torso(pen, crouching) {
    const [x, y, degrees, length] = crouching ? [203, 7, 81, 0.66] : [132, 18, 6, 0.6];
    pen.translate(x, y);
    pen.rotate((degrees * Math.PI) / 180);
    pen.scale(0.56, length);
    return partsOf("jockey-torso")[0].path;
  }

  /** Its owner's own picture, as a round token whose edge is the nose. */
  drawPicture(pen, degrees, drop) {
    const { picture, values } = this, side = Math.min(picture.width, picture.height);
    pen.translate(208, 104 + (drop > 0 ? drop - 56 : drop));
    pen.rotate((degrees * Math.PI) / 180);
    blob(pen, values["--cloth"], 0, 0, 92);
    pen.save();
    blob(pen, "#fff", 0, 0, 83);
    pen.clip();
    pen.drawImage(picture, (picture.width - side) / 2, (picture.height - side) / 2, side, side, -83, -83, 166, 166);
    pen.restore();
    blob(pen, values["--cloth"], -74, 58, 30);
    write(pen, values["--numeral"], `700 38px ${SANS}`, this.look.post, -74, 60);
  }
}
