import random
from collections.abc import Iterator, Mapping
from typing import Any

from dice.asks import Choice, Pick
from dice.errors import counted
from dice.rules import Stored
from dice.saves import needed, save_chance
from live.engine.state import Prompt
from live.engine.systems import Context, PublicGame, Question
from live.odds.chances import per_cent
from races.rules.hazard import FACES, INJURED, RULES, THROWN, Mount, Options, Order, Race, Turn, checkpoints
from races.systems import hazards
from races.systems.base import RacingSystem
from races.systems.board import Lane, Stretch, repeated
from races.systems.course_fields import TrackField

type PublicRace = PublicGame[Options, Mount, Order]

OUTCOMES = {
    "is slow away": "makes a slow start",
    "gets away": "makes a clean start",
    "unchallenged": "has nobody behind",
    "holds off": "holds off {rival}",
    "is passed": "is passed by {rival}",
    "slows": "slows, and drops behind {rival}",
    "pushes on": "pushes on, and stays ahead of {rival}",
    "is hurt": "pushes on, and takes a lesser injury",
    "checkpoint": "reaches checkpoint {reached}, and everyone with them",
    "leads": "has nobody ahead",
    "declines": "stays put",
    "cannot pass": "cannot get by {rival}",
    "passes": "goes past {rival}",
    INJURED: "takes one injury too many, and is out",
    THROWN: "spooks, and throws the rider",
}
BEFORE_A_SAVE = {
    "turn": "Your turn: the die says what happens. On 1 or 2 you defend your place, and on 4, 5 or 6 you may gain.",
    "track": "Something lies ahead on the track. The die says what.",
}
SAVES = {
    "Challenge": ("{rival} challenges you!", "to keep your place"),
    "Fatigue": ("You push on ahead of {rival}.", "to avoid an injury"),
    "Locality": ("{hazard}!", "to get past {rival}"),
    "Opportunity": ("A gap opens!", "to get past {rival}"),
    "Advantage": ("You make your move.", "to get past {rival}"),
    "Spook": ("Your horse spooks!", "to stay in the saddle"),
}
"""What is happening, and what the save is for."""

LENGTHS_A_PLACE = 0.6
HAPPENINGS = {"Expiration": "Checkpoint"}


def happening(race: Race, turn: Turn) -> str:
    if turn.row:
        return hazards.met(race, turn.row, turn.post, turn.reached).words
    name = FACES[turn.face][0] if turn.face else "Start"
    return HAPPENINGS.get(name, name)


def told(race: Race, turn: Turn) -> str:
    rival = race.name(turn.rival) if turn.rival else ""
    return OUTCOMES.get(turn.outcome, turn.outcome).format(rival=rival, reached=turn.reached)


def _awaited_line(view: PublicRace) -> str:
    """In mid-round the last round's call is old news."""
    if not (view.begun and view.standing.round and view.awaiting):
        return ""
    prompt = view.awaiting[0]
    words = {"fatigue": "is tiring: slow, or push?", "advantage": "sees an advantage: which horse to go for?"}
    return f"{view.setup.name(prompt.post)} {words.get(prompt.purpose, 'is to roll.')}"


def _turn_row(race: Race, turn: Turn) -> dict[str, str]:
    order, what = " ".join(map(str, turn.order)) if turn.face else "", happening(race, turn)
    drawn = f"{hazards.met(race, turn.row, turn.post, turn.reached).drawing}|{what}!" if turn.row else ""
    return {
        "cue": f"{turn.post}|{order}|{drawn}",  # For the scene to act it out.
        "post": str(turn.post),
        "told": f"{race.name(turn.post)} {told(race, turn)}.",
        "saves": " · ".join([what, *map(str, turn.saves)]),
    }


def _push(race: Race, now: Order, post: int) -> tuple[Mount, float, int]:
    """For a tiring horse: who is behind it, its chance of pushing on unhurt, and its free injury slots."""
    horse, chaser = race.entries[post - 1], race.entries[now.order[now.order.index(post) + 1] - 1]
    return (
        chaser,
        save_chance(horse.body, chaser.threat),
        horse.injury_slots - horse.injuries - now.hurt[post - 1],
    )


def _passes(race: Race, now: Order, post: int) -> dict[int, tuple[Mount, int, float]]:
    """For each number of places that an advantage could gain: the horse to pass, the DV and the chance."""
    control, ahead = race.entries[post - 1].rider_control, now.order[: now.order.index(post)][::-1]
    horses = enumerate((race.entries[other - 1] for other in ahead), 1)
    return {
        places: (horse, horse.threat + places, save_chance(control, horse.threat + places))
        for places, horse in horses
    }


class HazardRace(RacingSystem[Options, Mount, Order]):
    rules = RULES
    blurb = "A scramble over rough country, with d20 saves, injuries and risks to take."
    seated = True
    typical = {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 3}
    player_stats = tuple(typical)
    option_fields = {"track": TrackField}
    course, course_noun = ("track",), "track"
    horse_figures = {name: name for name in ("body", "agility", "control", "threat", "injury_slots")}
    rider_figures = {"rider_control": "control"}

    def board(self, view: PublicRace) -> Context:
        return {
            **super().board(view),
            "turns": repeated("turn", (_turn_row(view.setup, turn) for turn in view.shown.turns)),
            "line": _awaited_line(view),
        }

    def lane(self, view: PublicRace, post: int) -> Lane:
        race, now = view.setup, view.shown
        horse, turn = (
            race.entries[post - 1],
            next((turn for turn in now.turns[::-1] if turn.post == post), None),
        )
        gap = now.order.index(post) * LENGTHS_A_PLACE if now.round and post in now.running else 0
        die, note = (str(turn.face or turn.saves[0].die), happening(race, turn)) if turn else ("", "")
        return Lane(
            gap, die, f"{horse.injuries + now.hurt[post - 1]}/{horse.injury_slots}", horse.threat, note
        )

    def headings(self, race: Race) -> tuple[str, str, str, str]:
        return "Die", "Hurt", "Threat", "This round"

    def progress(self, view: PublicRace) -> str:
        if not (number := self.round_shown(view)):
            return ""
        return f"{view.round_name(number)} · checkpoint {view.shown.reached} of {checkpoints(view.setup)}"

    def stretch(self, view: PublicRace) -> Stretch:
        reached, total = view.shown.reached, checkpoints(view.setup)
        mark = f"checkpoint {reached} of {total}" if reached else ""
        return Stretch(reached / max(total, 1), mark, per_place=LENGTHS_A_PLACE)

    def round_shown(self, view: PublicRace) -> int:
        return view.shown.round + (view.begun and view.shown.round > 0)

    def marks(self, race: Race) -> list[float]:
        total = checkpoints(race)
        return [number / total for number in range(1, total)] if total <= 12 else []

    def conditions(self, options: Stored) -> list[str]:
        length = [counted(options["checkpoints"], "checkpoint")] if options["checkpoints"] else []
        return length + ([] if options["spooking"] else ["no spooking"])

    def next_step(self, view: PublicRace) -> str:
        return f"Run round {view.standing.round + 1}" if view.standing.round else "Roll the start"

    def workings(self, race: Race, now: Order, post: int) -> list[str]:
        return [
            line
            for turn in now.turns
            if turn.post == post
            for line in (
                f"{f'{turn.face} (d6), ' if turn.face else ''}{happening(race, turn)}: {told(race, turn)}",
                *map(str, turn.saves),
            )
        ]

    def question(self, view: PublicRace, prompt: Prompt) -> Question:
        race, now, post = view.setup, view.shown, prompt.post
        horse = race.entries[post - 1]
        if prompt.purpose == "fatigue":
            chaser, holds, free = _push(race, now, post)
            then = (
                "which would take it out of the race"
                if free == 1
                else f"one of the {free} that would put it out"
            )
            if free > 1 and race.options.spooking:
                then += (
                    f", and then a {per_cent(1 - save_chance(horse.rider_control, 0))} chance of being thrown"
                )
            return Question(
                "the horse is tiring.",
                {
                    "slow": ("Slow", f"Drop behind {chaser.name}."),
                    "push": ("Push", f"Hold the place. {per_cent(1 - holds)} chance of an injury, {then}."),
                },
            )
        options: dict[Any, tuple[str, str]] = {}
        for places, (ahead, dv, chance) in _passes(race, now, post).items():
            roll = f"you need {needed(horse.rider_control, dv)}"
            stakes = f"{per_cent(chance)} to gain {counted(places, 'place')} ({roll})."
            options[places] = (f"Go for {ahead.name}", stakes)
        return Question(
            "an advantage. Which horse will you go for?",
            options | {0: ("Stay put", "No save, and no change.")},
        )

    def stakes(self, view: PublicRace, prompt: Prompt) -> str:
        race = view.setup
        if prompt.purpose == "start":
            agility = race.entries[prompt.post - 1].agility
            return f"The start: roll as high as you can without going over your AGILITY of {agility}."
        if not (target := prompt.target):
            return BEFORE_A_SAVE.get(prompt.purpose, "")
        face, *later = view.dice_of(prompt.post)
        hazard = (
            hazards.met(race, later[0], prompt.post, view.shown.reached).words
            if FACES[face][0] == "Locality"
            else ""
        )
        happening, stake = SAVES["Spook" if prompt.purpose == "spook" else FACES[face][0]]
        chance = save_chance(target.score, target.dv)
        need = (
            f"You need {needed(target.score, target.dv)} ({per_cent(chance)})"
            if chance
            else "No roll is enough"
        )
        words = {"rival": race.name(target.rival) if target.rival else "", "hazard": hazard}
        return f"{happening.format(**words)} {need} {stake.format(**words)}."

    def choice_told(self, entry: Mount, purpose: str, pick: Pick) -> str:
        if purpose == "fatigue":
            return f"to {pick}"
        return f"to go for {counted(int(pick), 'place')}" if pick else "to stay put"

    def rival_choice(self, race: Race, now: Order, choice: Choice, *, bold: bool) -> Pick:
        """Neither risks the injury that would pull it up. A bold rider takes longer chances for more."""
        if choice.purpose == "fatigue":
            _, holds, free = _push(race, now, choice.post)
            return "push" if free > 1 and holds >= (0.25 if bold else 0.75) else "slow"
        chances = {places: chance for places, (_, _, chance) in _passes(race, now, choice.post).items()}
        return max([0, *chances], key=lambda places: chances.get(places, 0) * (places if bold else 1))

    def rival_edge(self, race: Race, usual: Mapping[str, float]) -> dict[str, float]:
        return {"body": 2, "agility": 2, "control": 2, "rider_control": 2, "threat": 1}

    def roll_up(self, lot: random.Random) -> Stored:
        return {
            **{score: lot.randint(10, 17) for score in ("body", "agility", "control")},
            "rider_control": lot.randint(13, 18),
            "threat": lot.randint(1, 6),
        }

    def advice(self, race: Race) -> Context:
        warnings = []
        for rival in race.entries:
            blocked = [
                f"{horse.name} ({', '.join(hopeless)})"
                for horse in race.entries
                for scores in [
                    {
                        "BODY": horse.body,
                        "AGILITY": horse.agility,
                        "CONTROL": horse.control,
                        "Advantage": horse.rider_control - 1,
                    }
                ]
                if horse is not rival
                and (
                    hopeless := [
                        name for name, score in scores.items() if not save_chance(score, rival.threat)
                    ]
                )
            ]
            if blocked:
                others = f" and {len(blocked) - 4} more" if len(blocked) > 4 else ""
                warnings.append(
                    f"{rival.name}’s Threat of {rival.threat} makes saves impossible for {', '.join(blocked[:4])}{others}."
                )
        return {"warnings": warnings}

    def injuries(self, race: Race, now: Order) -> Iterator[tuple[int, str, str, str]]:
        for post, (hurt, why) in enumerate(zip(now.hurt, now.out, strict=True), 1):
            yield from [(post, "horse", "lesser", "pushed too hard")] * hurt
            if why == THROWN:
                yield post, "rider", "moderate", "thrown"
