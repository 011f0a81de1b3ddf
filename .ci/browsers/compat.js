// Finds what a stylesheet, script or template uses that the oldest browsers lack, by MDN's compatibility data.

import { createRequire } from "node:module";
import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import * as cssTree from "css-tree";
import { analyze } from "eslint-scope";

// iOS 16 is the last for the iPhone 8 and X. OBS 30 has Chromium 103.
const OLDEST = { safari: 16, safari_ios: 16, chrome: 103 };
const EDITION = 2022; // Of JavaScript. What those browsers lack of it is looked for below.
const SELECTING = ["querySelector", "querySelectorAll", "closest", "matches"];

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const child = (node, key) => (node && Object.hasOwn(node, key) ? node[key] : undefined);
const at = (path) => path.split(".").reduce(child, data);
const version = (text) => parseFloat(String(text).replace("≤", ""));

/** The oldest browsers that lack a feature. None, if the data does not know it. */
function lacking(path) {
  const support = at(path)?.__compat?.support;
  const has = (browser) => [support[browser]].flat().some((note) =>
    !note.flags && !note.prefix && !note.alternative_name && version(note.version_added) <= OLDEST[browser] && !(version(note.version_removed) <= OLDEST[browser]));
  return support ? Object.keys(OLDEST).filter((browser) => !has(browser)) : [];
}

/** For each name, the features under `root` that go by it, down to `depth`. */
function index(root, depth, found = new Map()) {
  for (const name of Object.keys(at(root)).filter((key) => key !== "__compat")) {
    found.set(name, [...(found.get(name) ?? []), `${root}.${name}`]);
    if (depth > 1) index(`${root}.${name}`, depth - 1, found);
  }
  return found;
}
const cssTypes = index("css.types", 3);
const members = index("api", 2, index("javascript.builtins", 2));
const ownerOf = (path) => path.slice(0, path.lastIndexOf("."));

/** A use is a line, and the features that it may mean. It is a fault if the browsers lack every one. */
function faults(uses) {
  return uses.flatMap(([line, ...meanings]) => {
    const known = meanings.filter(at);
    return known.length && known.every((path) => lacking(path).length) ? [{ line, feature: known[0], browsers: lacking(known[0]) }] : [];
  });
}

function unitFeatures(unit) {
  if (/^cq(w|h|i|b|min|max)$/.test(unit)) return ["css.types.length.container_query_length_units"];
  const viewport = { d: "dynamic", l: "large", s: "small" }[unit.match(/^([dls])v(w|h|i|b|min|max)$/)?.[1]];
  return [`css.types.length.${viewport ? `viewport_percentage_units_${viewport}` : unit}`];
}

function cssFeatures(node, { rule, atrule, declaration }) {
  const property = declaration && `css.properties.${declaration.property}`;
  switch (node.type) {
    case "Rule": return rule ? ["css.selectors.nesting"] : [];
    case "NestingSelector": return ["css.selectors.nesting"];
    case "Atrule": return [rule ? "css.selectors.nesting" : `css.at-rules.${node.name}`];
    case "Feature": return [`css.at-rules.${atrule.name}.${node.name}`];
    case "FeatureRange": return ["css.at-rules.media.range_syntax"];
    case "PseudoClassSelector": case "PseudoElementSelector": return node.name.startsWith("-") ? [] : [`css.selectors.${node.name}`];
    case "Nth": return node.selector ? ["css.selectors.nth-child.of_syntax"] : [];
    case "Declaration": return [`css.properties.${node.property}`];
    case "Identifier": return property ? [`${property}.${node.name}`] : [];
    case "Dimension": return unitFeatures(node.unit);
    case "Function":
      if (node.children.first?.name === "from") return ["css.types.color.rgb.relative_syntax"];
      return [`${property}.${node.name}`, ...(cssTypes.get(node.name) ?? [])];
    default: return [];
  }
}

export function inCss(text) {
  const uses = [];
  // Nesting with no & is among what the parser refuses.
  const onParseError = (error) => { throw error; };
  cssTree.walk(cssTree.parse(text, { positions: true, parseCustomProperty: true, onParseError }), function (node) {
    uses.push([node.loc?.start.line, ...cssFeatures(node, this)]);
  });
  return faults(uses);
}

function memberFeatures(owner, name, globals) {
  if (owner?.property?.name === "dataset") return [];
  if (globals.has(owner)) {
    const exact = [`api.${owner.name}.${name}_static`, `javascript.builtins.${owner.name}.${name}`, `api.${owner.name[0].toUpperCase()}${owner.name.slice(1)}.${name}`];
    if (exact.some(at)) return [exact.find(at)];
  }
  // Nothing says what type the owner has, so the name may mean a member of any type that the browsers have.
  return (members.get(name) ?? []).filter((path) => !lacking(ownerOf(path)).length);
}

export function inScript(text) {
  const tree = parse(text, { ecmaVersion: EDITION, sourceType: "module", locations: true, ranges: true });
  const globals = new Set(analyze(tree, { ecmaVersion: EDITION, sourceType: "module" }).globalScope.through.map(({ identifier }) => identifier));
  const uses = [...globals].map(({ name, loc }) => [loc.start.line, `api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`]);
  const own = new Set(), read = [];
  const use = (node, features) => uses.push([node.loc.start.line, ...features]);
  ancestor(tree, {
    StaticBlock: (node) => use(node, ["javascript.classes.static.initialization_blocks"]),
    Literal: (node) => /\(\?<[=!]/.test(node.regex?.pattern) && use(node, ["javascript.regular_expressions.lookbehind_assertion"]),
    Property: ({ key }) => own.add(key.name),
    MethodDefinition: ({ key }) => own.add(key.name),
    MemberExpression: (node) => node.computed || node.object.type === "ThisExpression" || read.push(node),
    CallExpression({ callee, arguments: [first] }) {
      if (!SELECTING.includes(callee.property?.name)) return;
      const selector = first?.quasis?.map(({ value }) => value.cooked).join("x") ?? String(first?.value ?? "");
      for (const [, name] of selector.matchAll(/:([a-z-]+)/g)) use(first, [`css.selectors.${name}`]);
    },
  });
  for (const node of read) if (globals.has(node.object) || !own.has(node.property.name)) use(node, memberFeatures(node.object, node.property.name, globals));
  return faults(uses);
}

export function inTemplate(text) {
  const uses = [], html = text.replace(/\{[%{#].*?[%}#]\}/g, " ");
  for (const { 1: tag, 2: rest, index: start } of html.matchAll(/<([a-z]+)\b([^>]*)>/g)) {
    const line = html.slice(0, start).split("\n").length;
    uses.push([line, `html.elements.${tag}`]);
    for (const [, name, value] of rest.matchAll(/([a-z-]+)(?:="([^"]*)")?/g)) {
      uses.push([line, `html.elements.${tag}.${name}`, `html.global_attributes.${name}`], [line, `html.elements.${tag}.${name}.${value}`, `html.elements.${tag}.${name}_${value}`]);
    }
  }
  return faults(uses);
}
