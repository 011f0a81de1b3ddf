"""Turns the site's drawings, which stylesheets colour and pose, into plain SVG that a rasteriser can read.

This is the corner of CSS that the artwork uses, and no more: nested rules, variables, boxes that are
sized in percentages, and transforms. Animations and media queries are left out, which gives the still
picture that a viewer with reduced motion sees, in the light theme.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import cssselect2
import tinycss2
from django.contrib.staticfiles import finders

type Style = Mapping[str, str]

PAINT = ("fill", "color", "opacity", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin")
TYPE = ("font-size", "letter-spacing", "text-anchor")
VARIABLE = re.compile(r"var\((--[\w-]+)(?:,([^()]*))?\)")
FIRST_OR_LAST = re.compile(r"light-dark\(([^,()]+),[^()]+\)|clamp\([^()]*,([^,()]+)\)")
DARKENED = re.compile(r"color-mix\(in srgb, #(\w{6}) (\d+)%, black\)")
FRACTION = re.compile(r"calc\((\d+) \* (-?\d+)% / (\d+)\)")


class Box(NamedTuple):
    width: float
    height: float


def flatten(markup: str, stylesheets: tuple[str, ...]) -> str:
    """`markup` is an SVG document, in which each `foreignObject` holds a drawing as a page would."""
    root = fromstring(markup)
    drawing = _Drawing(root, _rules(stylesheets))
    plain = Element("svg", root.attrib, xmlns="http://www.w3.org/2000/svg")
    SubElement(plain, "defs").extend([*root.iter("clipPath"), *root.iter("linearGradient")])
    for child in root:
        drawing.copy(child, plain, {}, Box(0, 0))
    return tostring(plain, encoding="unicode")


class _Drawing:
    def __init__(self, root: Element, rules: Any) -> None:
        self.parts = {part.get("id"): part for part in root.iter()}
        self.styles: dict[Element, Style] = {
            node.etree_element: {name: value for *_, rule in rules.match(node) for name, value in rule}
            for node in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        }

    def copy(self, source: Element, parent: Element, inherited: Style, box: Box, boxed: bool = False) -> None:
        """`boxed` says that the element is laid out as HTML is, within `box`."""
        declared = self.styles[source]
        variables = _variables(declared, inherited)
        style = {name: _resolved(value, variables) for name, value in declared.items() if name[0] != "-"}
        if style.get("display") == "none" or source.tag in ("defs", "clipPath", "linearGradient"):
            return
        given = {name: _resolved(value, variables) for name, value in source.items()}
        paint = {name: style[name] for name in (*PAINT, *TYPE) if name in style}
        children: Iterable[Element] = source
        if boxed:
            copy, box = _laid_out(SubElement(parent, "g", paint), style, box)
            if source.tag == "svg":
                copy, box = _viewport(copy, given, box)
        elif source.tag == "foreignObject":
            copy = SubElement(parent, "g", paint, transform=_moved(given))
            box = Box(float(given["width"]), float(given["height"]))
        elif source.tag == "symbol":
            copy, box = _viewport(parent, given, box)
        else:
            kept = {name: value for name, value in given.items() if name not in ("id", "class", "href")}
            copy = SubElement(parent, source.tag, kept | paint)
            copy.text = source.text
            if "transform" in style:
                copy.set("transform", _transform(style, box, origin="0 0"))
            if source.tag == "use":
                # Each use gets its own copy, since a part takes its colours from where it is used.
                copy.tag, children = "g", [self.parts[given["href"][1:]]]
                copy.set("transform", f"{copy.get('transform', '')} {_moved(given)}")
        for child in children:
            self.copy(child, copy, variables, box, source.tag in ("foreignObject", "div", "span"))


@cache
def _rules(stylesheets: tuple[str, ...]) -> Any:
    matcher = cssselect2.Matcher()

    def add(rule: Any, within: str = "") -> None:
        selector = tinycss2.serialize(rule.prelude).replace("&", f":is({within})")
        inside = tinycss2.parse_blocks_contents(rule.content, skip_comments=True, skip_whitespace=True)
        declarations = [
            (each.name, tinycss2.serialize(each.value).strip())
            for each in inside
            if each.type == "declaration"
        ]
        for compiled in cssselect2.compile_selector_list(selector):
            matcher.add_selector(compiled, declarations)
        for each in inside:
            if each.type == "qualified-rule":
                add(each, selector)

    for name in stylesheets:
        for rule in tinycss2.parse_stylesheet(Path(str(finders.find(name))).read_text("utf-8")):
            if rule.type == "qualified-rule":
                add(rule)
    return matcher


def _variables(declared: Style, inherited: Style) -> Style:
    own = {name: value for name, value in declared.items() if name.startswith("--")}
    if not own:
        return inherited
    # One may be made from another of the same element, as a coat's shade is.
    known = {**inherited, **own}
    return {**inherited, **{name: _resolved(value, known) for name, value in own.items()}}


def _resolved(value: str, variables: Style) -> str:
    if "(" not in value:
        return value
    while VARIABLE.search(value):
        value = VARIABLE.sub(lambda use: variables.get(use[1], use[2] or "").strip(), value)
    value = FIRST_OR_LAST.sub(lambda choice: (choice[1] or choice[2]).strip(), value)
    value = FRACTION.sub(lambda part: f"{int(part[1]) * int(part[2]) / int(part[3])}%", value)
    return DARKENED.sub(
        lambda mix: "#" + bytes(level * int(mix[2]) // 100 for level in bytes.fromhex(mix[1])).hex(), value
    )


def _length(value: str, whole: float) -> float:
    value = value.strip()
    return float(value[:-1]) * whole / 100 if value.endswith("%") else float(value.removesuffix("px"))


def _moved(given: Style) -> str:
    return f"translate({given.get('x', 0)} {given.get('y', 0)})"


def _laid_out(group: Element, style: Style, parent: Box) -> tuple[Element, Box]:
    height = _length(style.get("height", "100%"), parent.height)
    if "width" not in style and "aspect-ratio" in style:
        across, down = map(float, style["aspect-ratio"].split("/"))
        box = Box(height * across / down, height)
    else:
        box = Box(_length(style.get("width", "100%"), parent.width), height)
    left = _length(style.get("left", "0"), parent.width)
    top = parent.height - height - _length(style["bottom"], parent.height) if "bottom" in style else 0
    group.set("transform", f"translate({left} {top}) {_transform(style, box, origin='50% 50%')}")
    if style.get("overflow") == "hidden":
        group = SubElement(group, "svg", width=str(box.width), height=str(box.height))
    return group, box


def _viewport(parent: Element, given: Style, box: Box) -> tuple[Element, Box]:
    if "viewBox" not in given:
        return parent, box
    fitting = {name: given[name] for name in ("viewBox", "preserveAspectRatio") if name in given}
    view = SubElement(
        parent, "svg", fitting, width=str(box.width), height=str(box.height), overflow="visible"
    )
    return view, Box(*map(float, given["viewBox"].split()[2:]))


def _transform(style: Style, box: Box, origin: str) -> str:
    steps = []
    for name, listed in re.findall(r"(\w+)\(([^()]+)\)", style.get("transform", "")):
        values = listed.replace("deg", "").split(",")
        if name[-1] in "XY":
            unchanged = "1" if name.startswith("scale") else "0"
            name, values = name[:-1], [*values, unchanged] if name[-1] == "X" else [unchanged, *values]
        if name == "translate":
            values = [str(_length(value, whole)) for value, whole in zip(values, box, strict=False)]
        steps.append(f"{name}({' '.join(values)})")
    x, y = map(_length, style.get("transform-origin", origin).split(), box)
    return f"translate({x} {y}) {' '.join(steps)} translate({-x} {-y})"
