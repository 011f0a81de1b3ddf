"""A ride as a shared link shows it: a sentence, and the bronc in its corral."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from busting.call import pose
from busting.rules.ride import BROKEN, DISMOUNTED, THROWN, TURNS, WINDED, Ride
from dice.errors import counted
from live.engine.systems import AnyPublicGame, Caption, Picture
from live.picture import artwork

ENDINGS = {
    BROKEN: "{rider} broke {horse} in {turns}.",
    WINDED: "{rider} broke {horse} by staying on for {turns}.",
    THROWN: "{horse} threw {rider} on turn {turn}.",
    DISMOUNTED: "{rider} got off {horse} after {turns}.",
}
# The poses in corral.css, respelt as SVG's transforms on the grid of 300 by 200.
SVG_TRANSFORMS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"translateX\((.+?)\)": r"translate(\1, 0%)",
    r"translateY\((.+?)\)": r"translate(0%, \1)",
    r"translate\((.+?)%, (.+?)%\)": lambda by: f"translate({float(by[1]) * 3} {float(by[2]) * 2})",
    r"scaleX\((.+?)\)": r"scale(\1 1)",
    r"scaleY\((.+?)\)": r"scale(1 \1)",
    "deg": "",
}


def describe(view: AnyPublicGame) -> str:
    (bronc,) = view.setup.entries
    return _told(view, bronc.rider, bronc.name)


def picture(view: AnyPublicGame) -> Picture:
    now: Ride = view.standing
    context = {"corral": corral(view.runners[0].look, pose(now), tack=view.setup.options.tack)}
    heading = now.outcome or (f"Turn {now.round} of {TURNS}" if now.round else "In the chute")
    plain = _told(view, "the rider", "the horse").capitalize()
    return Picture("busting/picture.svg", context, heading, [Caption(describe(view), plain)])


def corral(look: Mapping[str, Any], pose_name: str, *, tack: bool) -> SafeString:
    svg: str = render_to_string("busting/picture.svg#corral", {"pose": pose_name, "tack": tack})
    # A page hinges the bronc on HTML boxes, which a browser can move without repainting.
    svg = re.sub(r"(</?)div\b", r"\1g", svg)
    posed = artwork.variables(f'.corral[data-pose="{pose_name}"]')
    values = artwork.variables(".corral", ".bronc") | artwork.colours(look)
    return SafeString(artwork.filled_in(svg, values | {name: _in_svg(css) for name, css in posed.items()}))


def _in_svg(css: str) -> str:
    for pattern, replacement in SVG_TRANSFORMS.items():
        css = re.sub(pattern, replacement, css)
    return css


def _told(view: AnyPublicGame, rider: str, horse: str) -> str:
    now: Ride = view.standing
    so_far = "{rider} stayed on {horse} for {turns}." if view.over else "{rider} is on {horse} after {turns}."
    unfinished = so_far if now.round or view.over else "{rider} is about to ride {horse}."
    words = ENDINGS.get(now.outcome or "", unfinished)
    return words.format(rider=rider, horse=horse, turn=now.round, turns=counted(now.round, "turn"))
