"""What there is to tell of a game, made from its public view alone. No markup yet: every word is plain text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dice.errors import counted
from dice.runner import whose
from live.engine.state import Correction
from live.engine.systems import AnyPublicGame, Runner

EVENTS = {"pull-up": "taken out"}


class Bulletin(NamedTuple):
    heading: str
    call: str = ""
    lines: Sequence[str] = ()
    links_seal: bool = False
    """It is the first news since the dice were sealed, so it links to the page that shows the seal."""


def current(view: AnyPublicGame) -> Bulletin:
    """The game as of its last whole round."""
    if view.void_reason:
        return _about(view, "void", f"Voided by a steward: {view.void_reason}")
    if view.status == "abandoned":
        return _about(view, "abandoned", f"The {view.system.noun} has been abandoned, and has no result.")
    if view.status == "finished":
        return _about(view, "the result", _call(view), [*_standings(view), *_biggest_win(view)])
    if view.standing.round or view.line:
        # With betting there was no seal yet when the field was told.
        just_sealed = bool(view.betting and view.seal and view.standing.round == 1)
        return _about(view, _stage(view), _call(view), _standings(view))._replace(links_seal=just_sealed)
    return field(view)


def field(view: AnyPublicGame) -> Bulletin:
    dice = "dice rolled by Homestretch" if view.seal else "dice typed by hand"
    if view.bets_open:
        dice = "and betting is open"
    told = _about(view, "the runners", f"{view.system.rules.name}, {dice}", [*map(_entry, view.runners)])
    return told._replace(links_seal=bool(view.seal))


def story(views: Sequence[AnyPublicGame]) -> list[Bulletin]:
    """From a game's views, first to last: the field, all that was called, and how it stands or ended."""
    told = [Bulletin("The runners", field(views[0]).call, field(views[0]).lines)]
    for before, view in pairwise(views):
        if view.standing != before.standing:
            heading = _stage(view) if view.standing.round > before.standing.round else "between rounds"
            told.append(Bulletin(heading[0].upper() + heading[1:], _call(view)))
    last = views[-1]
    if last.void_reason or last.status == "abandoned":
        return [*told, Bulletin("No result", current(last).call)]
    return (
        [*told, Bulletin("The result" if last.over else "As it stands", "", _standings(last))]
        if views[1:]
        else told
    )


def event(view: AnyPublicGame, kind: str, post: int) -> Bulletin:
    """Something done between rounds, such as a pull-up."""
    if view.over:
        return current(view)
    return _about(
        view, f"{EVENTS.get(kind, kind)}: {view.runners[post - 1].name}", view.line, _standings(view)
    )


def undo(view: AnyPublicGame) -> Bulletin:
    where = f"after {_stage(view)}" if view.standing.round else "at the start"
    said = f"The host has taken a step back ({counted(view.undos, 'undo', 'undos')} so far). As it stands {where}:"
    return _about(
        view, "undo", said, _standings(view) if view.standing.round or view.line else field(view).lines
    )


def correction(view: AnyPublicGame, made: Correction) -> Bulletin:
    number, post, _ = whose(made.slot)
    said = f"The d{made.faces} of {view.setup.name(post)} ({view.round_name(number)}) was {made.now}, not {made.was}."
    now = current(view)
    return _about(view, "a correction", f"{said} {now.call if view.over else 'As it stands:'}", now.lines)


def amendment(view: AnyPublicGame, said: str) -> Bulletin:
    return _about(view, "from the stewards", said)


def aside(view: AnyPublicGame) -> Bulletin:
    return _about(view, "from the host", view.aside)


def _about(view: AnyPublicGame, what: str, call: str, lines: Sequence[str] = ()) -> Bulletin:
    return Bulletin(f"{view.title} · {what}", call, lines)


def _call(view: AnyPublicGame) -> str:
    return f"{view.line} The host: {view.aside}" if view.aside else view.line


def _stage(view: AnyPublicGame) -> str:
    return view.round_name(view.standing.round) if view.standing.round else "before the start"


def _standings(view: AnyPublicGame) -> Sequence[str]:
    return view.system.report(view.setup, view.standing)


def _biggest_win(view: AnyPublicGame) -> list[str]:
    if not (view.betting and view.betting.biggest_win):
        return []
    name, gain = view.betting.biggest_win
    return [f"Biggest winner in the betting: {name}, up {gain:,} {view.betting.currency}"]


def _entry(runner: Runner) -> str:
    connections = ", ".join(filter(None, (runner.look.get("rider"), runner.look.get("stable"), runner.rival)))
    return f"#{runner.post} {runner.name}" + (f" ({connections})" if connections else "")
