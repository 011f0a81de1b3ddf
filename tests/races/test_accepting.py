"""Which entries wait for a host, in a club that does not approve every one."""

import pytest

from clubs.access import Actor
from clubs.models import Club
from races.services import entries
from stables.services.horses import save_rider
from tests.support.clubs import Guild, fresh

STATS = {"strength": 10, "intelligence": 10, "agility": 10, "horsemanship": 1, "level": 1, "control": 12}


@pytest.fixture
def guild(db):
    return Guild(approves_entries=False)


def entered(guild, system, horse, rider=None):
    return fresh(
        entries.enter(actor=Actor(guild.owner), race=guild.race(system=system), horse=horse, rider=rider)
    )


def test_race_day_reads_no_stats_so_its_entries_are_accepted_at_once_unless_the_club_says(guild):
    assert not Club().approves_entries
    assert entered(guild, "race-day", guild.horse()).status == "accepted"
    Club.objects.update(approves_entries=True)
    assert entered(guild, "race-day", guild.horse()).status == "requested"


def test_stats_wait_for_a_host_once_and_again_when_they_change(guild):
    horse, rider = guild.horse(body=12, agility=12, control=12, threat=2), guild.rider(**STATS)
    entered(guild, "race-day", horse, rider)
    first = entered(guild, "flat", horse, rider)
    assert first.status == entered(guild, "flat", horse, rider).status == "requested"

    entries.accept(actor=Actor(guild.host), race=first.race, seen={first.pk: first.fingerprint})
    assert entered(guild, "flat", horse, rider).status == "accepted"
    assert entered(guild, "hazard", horse, rider).status == "requested", (
        "the host saw only what a flat race reads"
    )
    assert entered(guild, "flat", horse, guild.rider(**STATS | {"strength": 99})).status == "requested"
    save_rider(actor=Actor(guild.owner), rider=rider, values={"strength": 999})
    assert entered(guild, "flat", horse, rider).status == "requested"


def test_stats_that_a_host_has_scratched_wait_again(guild):
    horse, rider = guild.horse(), guild.rider(**STATS)
    entries.scratch(
        actor=Actor(guild.host), entry=guild.race([horse], riders=[rider], system="flat").entries.get()
    )
    assert entered(guild, "flat", horse, rider).status == "requested"


def test_a_stat_that_race_day_does_not_read_can_change_but_a_transfer_waits(guild):
    horse, rider = guild.horse(), guild.rider(**STATS)
    entry = entered(guild, "race-day", horse, rider)
    save_rider(actor=Actor(guild.owner), rider=rider, values={"strength": 11})
    assert fresh(entry).status == "accepted"
    guild.transfer(horse, guild.rival_stable)
    assert (fresh(entry).status, fresh(entry).changes) == ("changed", ["a new stable"])
