"""A race as a shared link shows it: a sentence or two, and the field seen from the stands."""

import random
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from dice.errors import counted
from live.engine.systems import AnyPublicGame, Caption, Picture, Runner
from live.picture import artwork
from races.rules.field import RaceStanding
from races.systems.board import finishing_order, pose_when_out
from races.systems.podium import Step
from stables.looks import COLOURS
from stables.models import Picture as StoredPicture

FAR_LANE, NEAR_LANE = 236, 508
FRONT = 1050
MOST_NAMED = 6
# Frames of the strip of legs in art/defs.html. Neighbours are caught at different points of the stride.
STRIDES, STANDING, DOWN = (3, 0, 2, 5), 6, 8


def describe(view: AnyPublicGame) -> str:
    now: RaceStanding = view.shown
    field = f"{view.system.rules.name}, {counted(len(view.runners), 'runner')}"
    if view.short:
        return f"{view.system.rules.name}, waiting for runners."
    if view.status == "finished" and not view.void_reason:
        return f"{_result(view, now)} {field}."
    if now.round and not view.over:
        verb = "leads" if len(now.leaders) == 1 else "share the lead"
        return f"{capfirst(view.round_name(now.round))}: {_names(view, now.leaders)} {verb}. {field}."
    return f"{field}: {_names(view, range(1, len(view.runners) + 1))}."


def _result(view: AnyPublicGame, now: RaceStanding) -> str:
    if not now.leaders:
        return "No runner finished."
    placed = [post for post in finishing_order(now) if now.positions[post - 1] in (2, 3)]
    won = "Won by" if len(now.leaders) == 1 else "A dead heat between"
    return f"{won} {_names(view, now.leaders)}" + (f", from {_names(view, placed)}." if placed else ".")


def _names(view: AnyPublicGame, posts: Sequence[int]) -> str:
    names = [view.setup.name(post) for post in posts]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def picture(view: AnyPublicGame, podium: Sequence[Step]) -> Picture:
    """The podium, once there is one."""
    now: RaceStanding = view.shown
    width = 300 if podium else round(min(330, 96 + 760 / max(len(view.runners), 1)) / 3) * 3
    height = width * 2 // 3
    places = [(step.runner, step.middle + 140, step.top + 2, "standing") for step in podium] or _field(
        view, width
    )
    mounts = [
        {
            "drawing": _runner(runner.post, runner.look, pose),
            "left": nose - width,
            "middle": nose - width // 2,
            "top": ground - height,
            "ground": ground - 2,
        }
        for runner, nose, ground, pose in places
    ]
    context = {"mounts": mounts, "width": width, "height": height, "crowd": _crowd(), "podium": podium}
    return Picture("races/picture.svg", context, _heading(view, now), _captions(view, now, podium))


def _field(view: AnyPublicGame, width: int) -> list[tuple[Runner, int, int, str]]:
    """Each runner, where its nose and its feet are, and its pose."""
    now, size = view.shown, len(view.runners)
    lane = min((NEAR_LANE - FAR_LANE) / max(size - 1, 1), width * 0.4)
    nearest = NEAR_LANE - (NEAR_LANE - FAR_LANE - lane * (size - 1)) / 3
    return [
        (
            runner,
            nose,
            round(nearest - lane * (size - runner.post)),
            pose_when_out(why) if why else "running" if now.round else "standing",
        )
        for runner, nose, why in zip(view.runners, noses(now, width), now.out, strict=True)
    ]


def own_picture(look: Mapping[str, Any]) -> bytes | None:
    """Of a club's runner that races as its own picture, unless its owner has since changed or removed that."""
    stored = StoredPicture.objects.filter(pk=look["picture"]).first() if "picture" in look else None
    return bytes(stored.webp) if stored else None


def _runner(post: int, look: Mapping[str, Any], pose: str) -> SafeString:
    frame = {"running": STRIDES[post % 4], "fallen": DOWN}.get(pose, STANDING)
    context = {"post": post, "look": look, "pose": pose, "frame_left": frame * 400}
    if webp := own_picture(look):
        context["own_picture"] = b64encode(webp).decode()
    svg: str = render_to_string("races/picture.svg#runner", context)
    # Each runner has the shapes in its own colours, and so under its own ids.
    svg = re.sub(r' id="|href="#|url\(#', rf"\g<0>post{post}-", svg)
    values = artwork.variables(".racer", f".racer .as-{look['shape']}", f".cloth-{post}")
    return SafeString(artwork.filled_in(svg, values | artwork.colours(look)))


def noses(now: RaceStanding, width: int) -> list[int]:
    """Where each post's nose is. The gaps keep their proportions, and close up until the last runner fits."""
    if not now.round:
        # The post parade: at the gate itself, each would hide the next.
        apart = min(width * 1.1, (1120 - width) / max(len(now.out) - 1, 1))
        return [round(600 + width / 2 + apart * ((len(now.out) - 1) / 2 - at)) for at in range(len(now.out))]
    gaps = {post: _gap(now, post) for post in now.running}
    front, back = FRONT, round(width * 1.3) + 10
    room = front - back - (width * 1.1 if any(now.out) else 0)
    step = min(width * 0.45, room / max([1, *gaps.values()]))
    return [
        round(front - step * gaps[post] if post in gaps else back + post % 2 * width * 0.45)
        for post in range(1, len(now.out) + 1)
    ]


def _gap(now: RaceStanding, post: int) -> float:
    places = (now.positions[post - 1] or 1) - 1
    if now.scores is None:
        return places
    # Those beaten in a run-off are level on score, and still behind.
    return now.scores[now.leaders[0] - 1] - now.scores[post - 1] or min(places, 1) / 2


def _heading(view: AnyPublicGame, now: RaceStanding) -> str:
    if now.finished:
        return {0: "No finisher", 1: "The finish"}.get(len(now.leaders), "Dead heat")
    return view.round_name(now.round) if now.round else "At the gate"


def _captions(view: AnyPublicGame, now: RaceStanding, podium: Sequence[Step]) -> list[Caption]:
    if placed := {step.runner.post: step.position for step in podium}:  # The stewards may have changed these.
        positions = [placed.get(runner.post) for runner in view.runners]
        return [Caption(view.setup.name(post), _place(positions, post), post) for post in placed]
    if now.round and now.running and view.status != "abandoned" and not view.void_reason:
        first = [post for post in finishing_order(now) if post in now.running][:3]
        return [Caption(view.setup.name(post), _place(now.positions, post), post) for post in first]
    return [Caption(view.title, counted(len(view.runners), "runner"))]


def _place(positions: Sequence[int | None], post: int) -> str:
    position = positions[post - 1] or 0
    place = ("first", "second", "third")[position - 1]
    return (f"joint {place}" if positions.count(position) > 1 else place).capitalize()


def _crowd() -> list[dict[str, Any]]:
    lot = random.Random(0)
    coats = [artwork.variables(f".silk-{colour}")["silk"] for colour in COLOURS]
    return [
        {"x": x + lot.randint(-2, 2), "y": y + lot.randint(-1, 1), "colour": lot.choice(coats)}
        for y in range(70, 115, 11)
        for x in range(302, 702, 11)
    ]
