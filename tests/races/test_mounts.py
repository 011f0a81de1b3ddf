"""The mounts keep to a small part of SVG, so that a script can draw them and blend one frame into the next."""

import re
from functools import cache
from xml.etree.ElementTree import fromstring

import pytest
from django.template.loader import render_to_string

from live.picture import artwork
from live.picture.raster import to_png
from races.systems.picture import _runner
from stables.looks import BEASTS, COATS, SHAPES, look_for

PARTS = ("body", "head", "tail", "legs")
ATTRIBUTES = {
    *("id", "href", "x", "d", "cx", "cy", "r", "transform"),
    *("fill", "stroke", "stroke-width", "color", "opacity", "class"),
}
CLASSES = {"if-crouch", "if-sit", "if-horn", "if-paws", "tucked"}
COLOUR = r"#[0-9a-f]{3,8}|none|currentColor|var\(--(coat|shade|points|far-points|patch|cloth|hoof)\)"
TRANSFORM = r"((translate|rotate|scale)\([-\d. ]+\) ?)*"
WIDEST_TURN = 126
OWN_GAITS = ("horse", "cat", "ram", "camel", "boar", "lizard")
each_shape = pytest.mark.parametrize("shape", SHAPES)


@cache
def drawings():
    named = fromstring(render_to_string("art/defs.html")).findall(".//*[@id]")
    found = {f"#{element.get('id')}": element for element in named}
    assert len(found) == len(named)
    return found


def target(use):
    assert use.tag == "use"
    return drawings()[use.get("href")]


def reached(element):
    for inner in element.iter():
        yield inner
        if inner.tag == "use":
            yield from reached(target(inner))


def strip(shape):
    legs = drawings()[f"#{shape}-legs"]
    return target(legs[0]) if len(legs) == 1 else legs


def segments(side, frame):
    return [segment for use in side if int(use.get("x")) // 400 == frame for segment in target(use)]


def angle(segment):
    return sum(map(float, re.findall(r"rotate\(([-\d.]+)\)", segment.get("transform", ""))))


def style(shape):
    return artwork.variables(".racer", f".racer .as-{shape}")


@each_shape
@pytest.mark.parametrize("part", PARTS)
def test_each_part_is_a_symbol_of_plain_shapes_and_colours(shape, part):
    symbol = drawings()[f"#{shape}-{part}"]
    assert symbol.tag == "symbol"
    for element in reached(symbol):
        assert element.tag in ("symbol", "g", "use", "path", "circle")
        allowed = {"id", "viewBox", "overflow"} if element.tag == "symbol" else ATTRIBUTES
        assert set(element.attrib) <= allowed
        assert set(element.get("class", "").split()) <= CLASSES
        assert re.fullmatch(TRANSFORM, element.get("transform", ""))
        assert all(re.fullmatch(COLOUR, element.get(paint, "none")) for paint in ("fill", "stroke", "color"))


@each_shape
def test_legs_are_nine_frames_of_poses_made_of_segments(shape):
    far, near = strip(shape)
    assert (far.tag, near.tag) == ("g", "g")
    assert {int(use.get("x")) // 400 for use in near} == set(range(9))
    for use in (*far, *near):
        assert (set(use.attrib), target(use).tag) == ({"href", "x"}, "g")
        assert all(part.tag == "use" and set(part.attrib) <= {"href", "transform"} for part in target(use))


@each_shape
def test_each_frame_of_the_stride_blends_into_the_next(shape):
    for side in strip(shape):
        for frame in range(6):
            assert segments(side, frame)
            for before, after in zip(segments(side, frame), segments(side, (frame + 1) % 6), strict=True):
                assert before.get("href") == after.get("href")
                assert abs(angle(before) - angle(after)) <= WIDEST_TURN


@each_shape
def test_a_gait_is_given_in_plain_numbers(shape):
    assert re.fullmatch(r"[\d.]+s", style(shape)["stride"])
    for name in ("bounce", "rock", "tail-rest", "tail-down"):
        assert re.fullmatch(r"-?[\d.]+", style(shape)[name])


def test_mounts_of_a_different_build_have_their_own_legs_and_gait():
    assert len({strip(shape) for shape in OWN_GAITS}) == len(OWN_GAITS)
    assert len({style(shape)["stride"] for shape in OWN_GAITS}) == len(OWN_GAITS)


def test_every_usual_coat_can_be_chosen():
    assert {coat for coats in BEASTS.values() for coat in coats} <= set(COATS)


@each_shape
@pytest.mark.parametrize("pose", ["standing", "running", "fallen"])
def test_a_link_picture_shows_every_part(shape, pose):
    page = '<svg xmlns="http://www.w3.org/2000/svg" width="150" height="100" viewBox="0 0 300 200">{}</svg>'
    whole = page.format(_runner(1, look_for("Ember", shape=shape), pose))
    without = [whole.replace(f'href="#post1-{shape}-{part}"', "") for part in PARTS]
    assert len({to_png(svg) for svg in (whole, *without)}) == 1 + len(PARTS)
