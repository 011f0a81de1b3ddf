"""What every racing system shares, and the gaps that each fills: on the track, in forms and on a club's card."""

import random
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django import forms

from dice.points import points_for, points_shown
from dice.rules import NUDGE, Entry, Setup, Stored, StrictModel, parse
from live.engine.systems import CommentaryInput, Context, GameSystem, Picture, PublicGame
from live.models import Game
from races.call import commentary
from races.models import Amendment, Race
from races.rivals import DIFFICULTIES, TEMPERAMENTS
from races.rules.field import RaceStanding
from races.rules.purse import payouts
from races.rules.race_day import bonus_change
from races.systems import board, differences, picture
from races.systems.board import Lane, Stretch
from races.systems.podium import Step, steps
from stables.limits import within
from stables.looks import look_for


class RacingSystem[Options: StrictModel, Entrant: Entry, State: RaceStanding](
    GameSystem[Options, Entrant, State]
):
    templates = {"stage": "races/track.html", "board": "races/board.html", "controls": "races/controls.html"}
    result_links = {"Result chart": "chart/"}
    blurb = ""
    """What it is like to play, in a line for the front page."""

    # On the track

    @abstractmethod
    def lane(self, view: PublicGame[Options, Entrant, State], post: int) -> Lane: ...

    def headings(self, setup: Setup[Options, Entrant]) -> tuple[str, str, str, str]:
        """Over a lane's `die`, `score`, `detail` and `note`."""
        return "Roll", "Total", "Behind", "Notes"

    def progress(self, view: PublicGame[Options, Entrant, State]) -> str:
        return view.round_name(view.shown.round) if view.shown.round else ""

    def stretch(self, view: PublicGame[Options, Entrant, State]) -> Stretch:
        """Unless a system knows its length, the field gets ever nearer to the line."""
        return Stretch(1 if view.shown.finished else view.shown.round / (view.shown.round + 3))

    def round_shown(self, view: PublicGame[Options, Entrant, State]) -> int:
        return view.shown.round

    def exact_placings(self, setup: Setup[Options, Entrant], places: int) -> Sequence[float] | None:
        """Before the start, each post's chance of a position from 1 to `places`, where that is cheap."""
        return self.exact_chances(setup, self.rules.start(setup)) if places == 1 else None

    def marks(self, setup: Setup[Options, Entrant]) -> Sequence[float]:
        """How far round the course each fence or checkpoint is, for the map."""
        return ()

    def conditions(self, options: Stored) -> Sequence[str]:
        """A race's options in a few words."""
        return ()

    def differences(self, options: Options) -> Sequence[str]:
        """Where its `house_options` are not those of the game as written, in words."""
        return ()

    # In forms

    typical: Stored = {}
    """Figures for a runner that was entered by name alone."""
    player_stats: Sequence[str] = ()
    """The figures that a player who joins gives their own runner. `roll_up` has each of them."""
    sample: Stored = {}
    """Options that show the system off in a sample race."""
    option_fields: Mapping[str, Callable[[], forms.Field]] = {}
    """Form fields for the options that are more than a number, a switch or a choice."""
    course: Sequence[str] = ()
    """The options that a host designs, and may keep for later."""
    course_noun = ""
    house_options: Sequence[str] = ()
    """The options that are house rules. A club has its own, and a host may keep a set for later."""

    def roll_up(self, lot: random.Random) -> Stored:
        """Random figures for one runner."""
        return {}

    def rival_edge(self, setup: Setup[Options, Entrant], usual: Mapping[str, float]) -> Mapping[str, float]:
        """What a hard rival adds to the field's usual figures, and an easy one takes away."""
        return {}

    def advice(self, setup: Setup[Options, Entrant]) -> Context:
        """What a host should know of a field before the start: `warnings`, and a table of `chances`."""
        return {}

    # On a card

    horse_figures: Mapping[str, str] = {}
    """For each key of an entry that comes from the horse, the horse's field."""
    rider_figures: Mapping[str, str] = {}
    classes: Mapping[str, str] = {}
    has_bonus = False

    def race_class(self, options: Stored) -> str:
        return ""

    def field_size(self, options: Stored) -> tuple[int, int]:
        return self.rules.field_size

    def counts(self, race: Race, starters: int) -> bool:
        return True

    def injuries(self, setup: Setup[Options, Entrant], end: State) -> Iterable[tuple[int, str, str, str]]:
        """Post, `horse` or `rider`, severity and cause of each injury in a finished race."""
        return ()

    # The same in every race

    def stage(self, view: PublicGame[Options, Entrant, State]) -> Context:
        conditions = self.conditions(view.setup.options.model_dump())
        race = _on_card(view.id, view.club_id)
        return {
            "marks": self.marks(view.setup),
            "conditions": conditions,
            "house_rules": self.house_rules(race) if race else self.differences(view.setup.options),
            "race": race,
        }

    def house_rules(self, race: Race) -> list[str]:
        """All the ways in which a club's race differs from the game as written."""
        moves_bonus = self.has_bonus and (race.counted or not race.game_id)
        ceiling = race.bonus_ceiling if race.game_id else race.club.bonus_ceiling
        return [
            *self.differences(self.rules.options.model_validate(race.options)),
            *(differences.of_bonus(race.rewards, ceiling) if moves_bonus else ()),
            *(differences.of_purse(race.rewards) if race.purse else ()),
        ]

    def earnings(self, race: Race, positions: Sequence[int | None]) -> list[int]:
        return payouts(race.purse, positions, race.rewards.purse_shares)

    def bonus_changes(self, race: Race, positions: Sequence[int | None]) -> list[int | None]:
        changes, counted = race.rewards.bonus_changes, self.has_bonus and race.counted
        return [bonus_change(position, changes) if counted else None for position in positions]

    def board(self, view: PublicGame[Options, Entrant, State]) -> Context:
        standings = board.standings(view, lambda post: self.lane(view, post))
        return {
            "progress": self.progress(view),
            "headings": self.headings(view.setup),
            "scene": board.scene(view, self.stretch(view), self.round_shown(view)),
            "podium": self.podium(view),
            "amendments": Amendment.objects.in_force(view.id) if view.club_id and view.over else (),
            **standings,
        }

    def podium(self, view: PublicGame[Options, Entrant, State]) -> list[Step]:
        if view.status != "finished" or view.void_reason:
            return []
        race, by_the_dice = _on_card(view.id, view.club_id), view.shown.positions
        positions = Amendment.objects.positions(view.id, by_the_dice) if race else by_the_dice
        return steps(view, positions, self.prizes(race, positions, view.setup.entries))

    def prizes(
        self, race: Race | None, positions: Sequence[int | None], field: Sequence[Entrant]
    ) -> list[str]:
        """What each post won: its share of a purse and its bonus, or else its points for the evening."""
        purse = bonuses = [0] * len(positions)
        if race:
            purse, limits = self.earnings(race, positions), (race.rewards.bonus_floor, race.bonus_ceiling)
            ran_on = [getattr(entry, "bonus", 0) for entry in field]
            bonuses = [
                within(before + (change or 0), *limits) - before if change else 0
                for before, change in zip(ran_on, self.bonus_changes(race, positions), strict=True)
            ]
        return [
            ", ".join(filter(None, [f"wins {paid:,}" if paid else "", f"bonus {bonus:+}" if bonus else ""]))
            or f"{points_shown(points_for(position, positions.count(position)))} evening points"
            for position, paid, bonus in zip(positions, purse, bonuses, strict=True)
        ]

    def controls(self, game: Game, view: PublicGame[Options, Entrant, State], *, host: bool) -> Context:
        race = _on_card(view.id, view.club_id) if host and view.over else None
        return {
            "running": [view.runners[post - 1] for post in view.standing.running],
            "may_nudge": NUDGE in self.rules.events
            and not (view.club_id or view.betting or getattr(view.standing, "at_wire", False)),
            "nudge_amounts": [amount for amount in range(20, -21, -1) if amount],
            "rival_kinds": {
                "difficulties": DIFFICULTIES,
                "temperaments": TEMPERAMENTS if self.seated else (),
            },
            "has_house_rules": bool(self.house_options),
            "limited": bool(self.player_stats),
            "may_end": len(view.standing.running) == 1 or getattr(view.standing, "at_wire", False),
            **({"race": race, "next_race": race.card.next_race()} if race else {}),
        }

    def looks(self, setup: Setup[Options, Entrant], chosen: Sequence[Stored]) -> list[dict[str, Any]]:
        equine = self.race_class(setup.options.model_dump()) != "ne"
        return [
            look_for(entry.name, equine=equine, shape=own.get("shape", "")) | own
            for entry, own in zip(setup.entries, chosen, strict=True)
        ]

    def call(self, given: CommentaryInput) -> tuple[str, dict[str, Any]]:
        return commentary.call(given)

    def report(self, setup: Setup[Options, Entrant], now: State) -> Sequence[str]:
        return board.report(setup, now)

    def situation(self, view: PublicGame[Options, Entrant, State], post: int) -> str:
        return board.situation(view, post)

    def describe(self, view: PublicGame[Options, Entrant, State]) -> str:
        return picture.describe(view)

    def picture(self, view: PublicGame[Options, Entrant, State]) -> Picture:
        return picture.picture(view, self.podium(view))

    def figures_line(self, entry: Mapping[str, Any]) -> str:
        """An entry's figures in one line, leaving out those that are at their defaults."""
        fields = {info.alias or name: info for name, info in self.rules.entry.model_fields.items()}
        return " · ".join(
            f"{fields[key].title}" + ("" if value is True else f" {value}")
            for key, value in entry.items()
            if key != "name" and value not in (None, fields[key].default)
        )

    def advice_on(self, options: Stored, entries: Sequence[Mapping[str, Any]]) -> Context:
        """For a field that may still be short."""
        field = [
            parse(self.rules.entry, entry, f"Entry {post}", post) for post, entry in enumerate(entries, 1)
        ]
        return self.advice(Setup(parse(self.rules.options, options, "Options"), field)) if field else {}


type AnyRacingSystem = RacingSystem[Any, Any, Any]


def _on_card(game_id: str, club_id: int | None) -> Race | None:
    return (
        Race.objects.select_related("club", "card__club").filter(game_id=game_id).first() if club_id else None
    )
