"""A ride as a shared link shows it: a sentence, and the bronc in its corral."""

from busting.call import pose
from busting.rules.ride import BROKEN, DISMOUNTED, THROWN, TURNS, WINDED, Ride
from dice.errors import counted
from live.engine.systems import AnyPublicGame, Caption, Picture

ENDINGS = {
    BROKEN: "{rider} broke {horse} in {turns}.",
    WINDED: "{rider} broke {horse} by staying on for {turns}.",
    THROWN: "{horse} threw {rider} on turn {turn}.",
    DISMOUNTED: "{rider} got off {horse} after {turns}.",
}


def describe(view: AnyPublicGame) -> str:
    (bronc,) = view.setup.entries
    return _told(view, bronc.rider, bronc.name)


def picture(view: AnyPublicGame) -> Picture:
    now: Ride = view.standing
    context = {
        "look": view.runners[0].look,
        "tack": view.setup.options.tack,
        "pose": pose(now),
    }
    heading = now.outcome or (f"Turn {now.round} of {TURNS}" if now.round else "In the chute")
    plain = _told(view, "the rider", "the horse").capitalize()
    return Picture("busting/picture.svg", context, heading, [Caption(describe(view), plain)])


def _told(view: AnyPublicGame, rider: str, horse: str) -> str:
    now: Ride = view.standing
    so_far = "{rider} stayed on {horse} for {turns}." if view.over else "{rider} is on {horse} after {turns}."
    unfinished = so_far if now.round or view.over else "{rider} is about to ride {horse}."
    words = ENDINGS.get(now.outcome or "", unfinished)
    return words.format(rider=rider, horse=horse, turn=now.round, turns=counted(now.round, "turn"))
