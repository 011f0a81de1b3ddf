"""What is said of each turn of a ride. It is made from the die and the move, never from the Strength."""

from typing import Any

from busting.rules.ride import THROWN, Ride
from live.engine.commentary import announce
from live.engine.systems import CommentaryInput

LINES: dict[str, tuple[str, ...]] = {
    "roll": (
        "{horse} goes down and rolls, with {rider} still aboard!",
        "Over goes {horse} in the dust, and {rider} comes up with it!",
    ),
    "sunfish": (
        "{horse} sunfishes: a twisting leap, belly to the sky!",
        "{rider} rides out a sunfish, a wild twist in mid-air!",
    ),
    "smash": ("{horse} smashes into the fence!", "{horse} tries to scrape {rider} off on the fence!"),
    "buck": (
        "{horse} bucks hard.",
        "Head down, back arched: {horse} bucks!",
        "{rider} stays on through a mighty buck.",
        "{horse} bucks across the pen.",
    ),
    "rear": (
        "{horse} rears up and paws the air.",
        "Up goes {horse}, on its hind legs!",
        "{rider} leans in as {horse} rears.",
    ),
    "kick": (
        "{horse} lashes out behind.",
        "A vicious kick from {horse}.",
        "{horse} kicks, and the onlookers step back.",
    ),
    "gallop": (
        "{horse} bolts round the corral at a gallop.",
        "{horse} is at full gallop, with {rider} aboard.",
    ),
    "trot": ("{horse} trots round the pen.", "{rider} has {horse} trotting."),
    "walk": ("{horse} goes round at a walk.", "{horse} is walking, ears flicking."),
    "stand": ("{horse} stands stock still.", "{horse} stands, and thinks it over."),
    "hangs on": (
        "{rider} is all but thrown, and hangs on!",
        "{horse} nearly has {rider} off, but not quite!",
        "{rider} bounces clean out of the seat, and somehow stays on!",
        "{rider} grabs a fistful of mane, and is still there!",
    ),
    "thrown": (
        "{rider} is thrown, and hits the dirt!",
        "{horse} wins this one: {rider} is off!",
        "Away sails {rider}, and {horse} runs free!",
    ),
    "broken": ("{horse} gives in. {rider} has tamed the horse!", "It's over: {rider} has tamed {horse}!"),
    "winded": ("Twenty turns! {horse} is out of breath, and {rider} has tamed the horse.",),
    "dismounted": ("{rider} gets off, unhurt.", "{rider} calls it a day, and steps down."),
}


def happened(ride: Ride) -> str:
    if ride.outcome or not ride.turns:
        return ride.outcome or "waiting"
    turn = ride.turns[-1]
    return "hangs on" if turn.check or turn.move == THROWN else turn.move


def pose(ride: Ride) -> str:
    """The artwork's name for what has just happened."""
    return happened(ride).replace(" ", "-")


def call(given: CommentaryInput) -> tuple[str, dict[str, Any]]:
    (bronc,) = given.setup.entries
    return announce(given, LINES, [(happened(given.after), {"horse": bronc.name, "rider": bronc.rider})])
