// Reads the page's SVG drawings (templates/art/) as lists of paths that a canvas can paint.

const FRAME = 400, MARGIN = 50; // Of a strip of legs.
const PAINTS = ["fill", "stroke", "stroke-width", "color"];
const TUCKED = new DOMMatrix().translate(256, 58).rotate(20).translate(-256, -58);
const paths = new WeakMap(), lists = new Map();

function pathOf(element) {
  if (!paths.has(element)) {
    const path = new Path2D(element.getAttribute("d") ?? "");
    if (element.tagName === "circle") path.arc(element.cx.baseVal.value, element.cy.baseVal.value, element.r.baseVal.value, 0, 7);
    paths.set(element, path);
  }
  return paths.get(element);
}

function gather(element, inherited, wanted, parts) {
  const condition = element.getAttribute("class");
  if (condition?.startsWith("if-") && !wanted.flags.includes(condition.slice(3))) return parts;
  const own = { ...inherited, alpha: inherited.alpha * (element.getAttribute("opacity") ?? 1) };
  for (const name of PAINTS) own[name] = element.getAttribute(name) ?? own[name];
  for (const { matrix } of element.transform?.baseVal ?? []) own.matrix = own.matrix.multiply(matrix);
  if (condition === "tucked" && wanted.flags.includes("tucked")) own.matrix = own.matrix.multiply(TUCKED);
  if (element.tagName === "use") {
    if (element.hasAttribute("x")) {
      const x = element.x.baseVal.value;
      if (Math.floor(x / FRAME) !== wanted.frame) return parts;
      own.matrix = own.matrix.translate((x % FRAME) - MARGIN, 0);
    }
    return gather(document.getElementById(element.getAttribute("href").slice(1)), own, wanted, parts);
  }
  if (element.matches("path, circle")) parts.push({ ...own, path: pathOf(element) });
  for (const child of element.children) gather(child, own, wanted, parts);
  return parts;
}

/** `flags` name the optional parts to show, such as "crouch" for class="if-crouch". `frame` is one of a strip's. */
export function partsOf(id, flags = [], frame = 0) {
  const key = [id, flags, frame].join();
  const start = { matrix: new DOMMatrix(), alpha: 1, fill: "#000", stroke: "none", "stroke-width": "1" };
  if (!lists.has(key)) lists.set(key, gather(document.getElementById(id), start, { flags, frame }, []));
  return lists.get(key);
}

function between(one, other, share) {
  const mix = (from, to) => from + (to - from) * share;
  const angle = Math.atan2(one.b, one.a), turn = Math.atan2(other.b, other.a) - angle;
  const degrees = ((angle + Math.atan2(Math.sin(turn), Math.cos(turn)) * share) * 180) / Math.PI;
  const size = (x, y) => mix(Math.hypot(one[x], one[y]), Math.hypot(other[x], other[y]));
  return new DOMMatrix().translate(mix(one.e, other.e), mix(one.f, other.f)).rotate(degrees).scale(size("a", "b"), size("c", "d"));
}

/** A pose part of the way from one to another, if both are made of the same parts. */
export function blend(from, to, share) {
  if (from.length !== to.length || from.some(({ path }, at) => path !== to[at].path)) return to;
  return from.map((part, at) => ({ ...part, matrix: between(part.matrix, to[at].matrix, share) }));
}

/** `values` has the CSS variables that the drawings use. */
export function paint(pen, parts, values) {
  const value = (text) => (text.startsWith("var(") ? (text.match(/[\w-]+(?=[,)])/g).map((name) => values[name]).find(Boolean) ?? "none") : text);
  const base = pen.getTransform();
  pen.lineCap = pen.lineJoin = "round";
  for (const part of parts) {
    const [fill, stroke] = [part.fill, part.stroke].map((colour) => value(colour === "currentColor" ? part.color : colour));
    const width = Number(value(part["stroke-width"]));
    pen.setTransform(base.multiply(part.matrix));
    pen.globalAlpha = part.alpha;
    if (fill !== "none") (pen.fillStyle = fill), pen.fill(part.path);
    if (stroke !== "none" && width) (pen.strokeStyle = stroke), (pen.lineWidth = width), pen.stroke(part.path);
  }
  pen.setTransform(base);
  pen.globalAlpha = 1;
}
