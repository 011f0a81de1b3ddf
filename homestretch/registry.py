"""Where the apps are joined: the game systems, and who handles the engine's events."""

from django.contrib.auth.signals import user_logged_in

from betting.services import opening, settling
from busting.services import results as ride_results
from busting.services import rides
from busting.system import BroncBusting
from chat.services import outbox
from homestretch.services import standings_news
from live.engine import events, systems
from live.realtime import broadcast
from live.services import rooms
from races.services import courses, joining, standings
from races.services import results as race_results
from races.systems import RACING_SYSTEMS
from stables import divisions
from stables.signals import horses_merged, unbroken_imported


def connect() -> None:
    for system in RACING_SYSTEMS.values():
        systems.register(system)
        divisions.register(system.key, system.rules.name, system.classes)
    systems.register(BroncBusting())

    events.subscribe(events.Creating, opening.open_by_itself)
    events.subscribe(events.FieldChanged, opening.price_afresh)
    events.subscribe(events.BetsClosed, opening.close)
    events.subscribe(events.Created, outbox.tell_field, broadcast.after_commit, joining.seat_players)
    events.subscribe(events.Finished, race_results.record, ride_results.record, settling.settle)
    events.subscribe(events.Abandoned, race_results.forget_injuries, ride_results.record, settling.abandon)
    events.subscribe(events.Retracted, race_results.retract, ride_results.retract, settling.retract)
    events.subscribe(events.Voided, race_results.void, ride_results.retract, settling.void)
    events.subscribe(events.Amended, race_results.rewrite)
    events.subscribe(
        events.Changed,
        outbox.tell_change,
        standings.follow_result,
        rooms.follow_endings,
        broadcast.after_commit,
    )
    standings.moved.connect(standings_news.tell)
    horses_merged.connect(standings.follow_merge)
    unbroken_imported.connect(rides.roll_strengths)
    user_logged_in.connect(courses.adopt)
