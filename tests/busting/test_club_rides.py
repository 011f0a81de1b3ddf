"""Who may ride a club's bronc, on which figures, and where it goes."""

from datetime import timedelta

import pytest
from django.utils import timezone

from busting import trials
from busting.models import Attempt
from busting.services import horseplay, rides
from clubs.access import Actor
from dice.errors import Refused
from live.services import games, play
from stables.models import Injury
from stables.services import horses
from tests.support.broncs import LIGHT_FALL, mount, new_bronc, new_buster, remount, tame
from tests.support.clubs import client_of, fresh
from tests.support.forms import form_at
from tests.support.games import Hosted


def alone(guild, ride):
    """The rider's owner remounts."""
    return remount(Hosted(ride.game, Actor(guild.owner)))


@pytest.mark.parametrize("how", ["closed", "abandoned", "an hour later"])
def test_a_rider_remounts_only_while_the_referee_keeps_the_ride_open(guild, how):
    ride = alone(guild, mount(guild, new_bronc(guild), new_buster(guild)).advance(*LIGHT_FALL))
    ride = Hosted(ride.game, Actor(guild.host))
    ride.do(play.abandon) if how == "abandoned" else ride.advance(*LIGHT_FALL)
    if how == "closed":
        rides.close(game_id=ride.game.id, actor=ride.actor)
    elif how == "an hour later":
        Attempt.objects.update(open_until=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Refused, match="referee has closed"):
        alone(guild, ride)
    assert "Remount" not in client_of(guild.owner).get(f"{ride.game.get_absolute_url()}panel/").text
    assert remount(ride).game.attempt.is_open


def test_a_ride_is_on_the_figures_that_the_referee_saw(guild):
    bronc, rider, client = new_bronc(guild), new_buster(guild), client_of(guild.host)
    ride = mount(guild, bronc, rider).advance(*LIGHT_FALL)
    form = form_at(client, guild.url("mount", bronc.horse_id), "rider")
    horses.save_rider(actor=Actor(guild.owner), rider=rider, values={"riding": 20})
    for again in (lambda: alone(guild, ride), lambda: remount(ride)):
        with pytest.raises(Refused, match="have changed"):
            again()
    refused = form.send(client, rider=rider.pk)
    assert "have just changed" in refused.text
    assert "Riding 20" in refused.text
    assert (
        form.send(client, rider=rider.pk, shown=refused.context["form"]["shown"].value()).status_code == 302
    )


@pytest.mark.parametrize("offered", [False, True])
def test_an_owned_horse_goes_to_whoever_breaks_it_only_if_its_owner_offered_it(guild, offered):
    horse = (bronc := new_bronc(guild)).horse
    horses.offer(actor=Actor(guild.host), horse_or_rider=horse, to=guild.rival_stable)
    assert "offers you" in client_of(guild.rival).get("/home/").text
    horses.answer_offer(actor=Actor(guild.rival), horse_or_rider=horse, accept=True)
    if offered:
        horses.offer(actor=Actor(guild.rival), horse_or_rider=horse, to=guild.stable)
    ride = tame(mount(guild, bronc, new_buster(guild)))
    assert (fresh(horse).unbroken, fresh(horse).stable) == (
        False,
        guild.stable if offered else guild.rival_stable,
    )
    ride.undo()
    assert (fresh(horse).unbroken, fresh(horse).stable) == (True, guild.rival_stable)
    assert fresh(horse).offered_to == (guild.stable if offered else None)


def test_undoing_a_taming_takes_no_horse_from_a_later_buyer(guild):
    ride = tame(mount(guild, bronc := new_bronc(guild), new_buster(guild)))
    guild.transfer(bronc.horse, guild.rival_stable)
    with pytest.raises(Refused, match="has gone to"):
        ride.undo()
    assert fresh(bronc.horse).stable == guild.rival_stable


def test_a_void_ride_does_not_say_that_the_horse_is_broken(guild):
    ride = tame(mount(guild, new_bronc(guild), new_buster(guild)))
    games.void(game_id=ride.game.id, actor=Actor(guild.steward), reason="The wrong horse")
    page = client_of(None).get(ride.game.get_absolute_url()).text
    assert "The ride is void" in page
    assert "has broken" not in page


def test_horseplay_waits_for_a_ride_to_end_and_claims_no_injury_that_it_cannot_record(guild):
    mount(guild, bronc := new_bronc(guild), new_buster(guild))
    with pytest.raises(Refused, match="must end first"):
        horseplay.resolve(
            actor=Actor(guild.host),
            trial=trials.Trial(kind="spook", score=1, dv=0, horse=bronc.horse),
            die=20,
        )
    victim = guild.horse(injury_slots=1)
    Injury.objects.create(horse=victim, severity="lesser", cause="a nail")
    trample = trials.Trial(kind="trample", score=1, dv=0, horse=guild.horse(), other=victim)
    with pytest.raises(Refused, match="every injury slot"):
        horseplay.resolve(actor=Actor(guild.host), trial=trample, die=20)
