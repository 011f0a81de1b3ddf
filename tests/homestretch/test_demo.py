import pytest
from django.utils import timezone

from busting.models import Attempt
from clubs.models import User
from dice.errors import Refused
from homestretch.services import demo
from races.selectors import cards
from stables.bookkeeping import bonuses
from stables.models import Horse, Result
from stables.selectors import pedigree
from tests.support.clubs import record_of


@pytest.mark.django_db
def test_the_demo_is_a_true_season(client):
    club = demo.build()
    races = list(cards.finished(club))[::-1]
    assert len(races) >= 30
    assert {race.system for race in races} == {"race-day", "flat", "hazard"}
    assert {race.options.get("class") for race in races} >= {"equine", "ne", "stakes"}
    assert [race.pk for race in races] == sorted(race.pk for race in races)
    assert all(
        race.card.post_time < race.finished_at == race.game.ended_at < timezone.now() for race in races
    )

    # Each race started on the bonuses that the ledger, in its dated order, says it did.
    bonuses.recompute(club, Horse.objects.values_list("pk", flat=True))
    for race in races:
        if race.system == "race-day":
            ledger = {
                line.horse.name: line.bonus_before for line in Result.objects.filter(game_id=race.game_id)
            }
            assert ledger == {entry["name"]: entry["bonus"] for entry in race.game.entries}

    horse = Horse.objects.get(name="Ember Lane")
    assert record_of(horse).startswith(f"{horse.results.count()}:")
    assert all(pedigree.generations(horse)[1])
    assert Attempt.objects.get().outcome
    assert club.cards.get(post_time__gt=timezone.now(), entries_open=True).races.first().entries.exists()
    assert not User.objects.exists()
    for page in (club, horse, races[-1], races[-1].game):
        assert client.get(page.get_absolute_url()).status_code == 200
    with pytest.raises(Refused, match="already here"):
        demo.build()
