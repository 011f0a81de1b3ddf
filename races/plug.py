"""Makes each racing discipline a system that `live` can play, and a division that `stables` can rank."""

from collections.abc import Mapping
from typing import Any

from live import systems
from live.models import Game
from live.public import View
from races.call import commentary
from races.cards import running
from races.models import Race
from races.picture import describe, picture
from races.systems.board import report
from races.systems.discipline import Discipline
from stables import divisions
from stables.looks import look_for


def register(discipline: Discipline) -> None:
    def stage(view: View) -> Mapping[str, Any]:
        conditions = discipline.conditions(view.setup.options.model_dump())
        return {"marks": discipline.marks(view.setup), "conditions": conditions, "race": _race_of(view)}

    def dress(setup: Any) -> list[dict[str, Any]]:
        equine = discipline.race_class(setup.options.model_dump()) != "ne"
        return [look_for(entry.name, equine=equine) for entry in setup.entries]

    systems.register(
        systems.System(
            rules=discipline.rules,
            templates={
                "stage": "races/track.html",
                "board": "races/board.html",
                "controls": "races/controls.html",
            },
            dress=dress,
            stage=stage,
            board=discipline.board,
            controls=_controls,
            next_step=discipline.next_step,
            call=commentary.call,
            workings=discipline.workings,
            report=report,
            describe=describe,
            picture=picture,
            question=discipline.question,
            chances=discipline.chances,
            results={"Result chart": "chart/"},
            seated=discipline.seated,
            on_end=running.record,
            on_retract=running.retract,
        )
    )
    divisions.register(discipline.key, "", discipline.rules.name)
    for race_class, label in discipline.classes.items():
        divisions.register(discipline.key, race_class, f"{discipline.rules.name}: {label}")


def _race_of(view: View) -> Race | None:
    return (
        Race.objects.select_related("club", "card__club").filter(game_id=view.id).first()
        if view.club_id
        else None
    )


def _controls(game: Game, view: View, host: bool) -> Mapping[str, Any]:
    race = _race_of(view) if host and view.over else None
    return {
        "running": [view.runners[post - 1] for post in view.standing.running],
        "may_end": len(view.standing.running) == 1 or getattr(view.standing, "at_wire", False),
        **({"race": race, "next_race": running.next_race(race.card)} if race else {}),
    }
