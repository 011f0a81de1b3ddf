import assert from "node:assert/strict";
import { test } from "node:test";
import { inCss, inScript, inTemplate } from "./compat.js";

const PLANTED = [
  [inCss, "a { color: light-dark(#fff, #000); }", "css.types.color.light-dark"],
  [inCss, ":root { --ink: light-dark(#fff, #000); }", "css.types.color.light-dark"],
  [inCss, "a { --shade: color-mix(in srgb, red 70%, black); }", "css.types.color.color-mix"],
  [inCss, "a { & b { color: red; } }", "css.selectors.nesting"],
  [inCss, "a { @media print { color: red; } }", "css.selectors.nesting"],
  [inCss, "a:not(:has(b)) { color: red; }", "css.selectors.has"],
  [inCss, "@media (width >= 40rem) { a { color: red; } }", "css.at-rules.media.range_syntax"],
  [inCss, "a { grid-template-columns: subgrid; }", "css.properties.grid-template-columns.subgrid"],
  [inCss, "a { translate: 0 1px; }", "css.properties.translate"],
  [inCss, "a { width: 2cqw; }", "css.types.length.container_query_length_units"],
  [inCss, "a { height: 100dvh; }", "css.types.length.viewport_percentage_units_dynamic"],
  [inScript, "AbortSignal.any([]);", "api.AbortSignal.any_static"],
  [inScript, "new OffscreenCanvas(1, 1);", "api.OffscreenCanvas"],
  [inScript, "Object.groupBy([], String);", "javascript.builtins.Object.groupBy"],
  [inScript, "(list) => list.toSorted();", "javascript.builtins.Array.toSorted"],
  [inScript, "(part) => part.checkVisibility();", "api.Element.checkVisibility"],
  [inScript, "/(?<=a)b/;", "javascript.regular_expressions.lookbehind_assertion"],
  [inScript, "class A { static {} }", "javascript.classes.static.initialization_blocks"],
  [inScript, "(id) => document.querySelector(`#${id}:has(b)`);", "css.selectors.has"],
  [inTemplate, '<div {% if a > b %}popover{% endif %}>', "html.global_attributes.popover"],
];

for (const [read, text, feature] of PLANTED) {
  test(`finds ${text}`, () => assert.deepEqual([...new Set(read(text).map((fault) => fault.feature))], [feature]));
}

test("refuses nesting with no &, and newer syntax", () => {
  assert.throws(() => inCss("a { b { color: red; } }"), { name: "SyntaxError" });
  assert.throws(() => inScript("/[a--b]/v;"), { name: "SyntaxError" });
});

test("passes what the oldest browsers have", () => {
  assert.deepEqual(inCss("a:is(.b, .c) { inset: 0; width: min(1rem, 2vw); }"), []);
  assert.deepEqual(inScript("(pen) => pen.roundRect(AbortSignal.timeout(1), [].at(-1));"), []);
});
