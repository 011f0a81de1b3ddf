"""Heats that feed a final."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from clubs.access import Actor
from clubs.services import accounts
from dice.errors import Refused
from live.selectors.rooms import evening
from live.services import play
from races.rules.championship import balanced, stablemates_apart
from races.services import entries, programme, qualifying, running
from races.services.heats import add_heats
from stables.bookkeeping.identity import move
from tests.support.championships import amend, champions, championship, feed, field, take_back
from tests.support.clubs import Guild, client_of, fresh

pytestmark = pytest.mark.django_db


@pytest.fixture
def guild():
    return Guild()


def heats_and_final(guild, *, size=4, first=2, **final):
    card, fields = guild.card(), [guild.horses(size), guild.horses(size)]
    heats = [guild.race(horses, card=card) for horses in fields]
    return *fields, heats, feed(guild, guild.race(card=card, **final), heats, first=first)


def test_a_final_fills_as_each_heat_ends_and_cannot_start_sooner(guild):
    one, two, heats, final = heats_and_final(guild)
    guild.finish(heats[0])
    assert field(final) == set(one[:2])
    with pytest.raises(Refused, match="not known until Race 2"):
        guild.start(final)
    guild.finish(heats[1], [4, 3, 2, 1])
    assert {entry["name"] for entry in guild.start(final).game.entries} == {
        h.name for h in [*one[:2], *two[2:]]
    }


def test_the_field_follows_an_undo_an_amendment_and_a_void_until_it_starts(guild):
    one, two, heats, final = heats_and_final(guild)
    guild.finish(heats[0])
    guild.hosted(heats[0]).undo()
    assert not field(final)
    guild.finish(heats[0], [4, 3, 2, 1])
    made = amend(guild, heats[0], 4)
    assert field(final) == set(one[1:3])
    guild.void(guild.finish(heats[1]))
    assert not field(final) & set(two)
    guild.start(final)
    take_back(guild, heats[0], made)
    assert field(final) == set(one[1:3])


def test_a_tie_at_the_cut_all_goes_through_where_there_is_room(guild):
    one, _, heats, final = heats_and_final(guild)
    guild.finish(heats[0], [1, 2, 2, 4])
    assert field(final) == set(one[:3])


def test_with_no_room_the_host_chooses_and_a_withdrawal_lets_the_other_in(guild):
    one, two, heats, final = heats_and_final(guild, first=3, race_class="equine")
    guild.finish(heats[0], [1, 2, 3, 3])
    guild.finish(heats[1])
    assert field(final) == {*one[:2], *two[:3]}
    with pytest.raises(Refused, match="A host must choose"):
        guild.start(final)
    qualifying.choose(actor=Actor(guild.host), race=final, horse=one[3])
    with pytest.raises(Refused, match="not waiting for a place"):
        qualifying.choose(actor=Actor(guild.host), race=final, horse=one[2])
    assert field(final) == {*one[:2], one[3], *two[:3]}
    entries.withdraw(actor=Actor(guild.owner), entry=final.entries.get(horse=one[0]))
    assert field(final) == {*one[1:], *two[:3]}


def test_a_scratched_horse_gives_way_and_takes_its_place_back_if_the_host_enters_it_again(guild):
    one, two, heats, final = heats_and_final(guild, first=3, race_class="equine")
    for heat in heats:
        guild.finish(heat)
    entries.scratch(actor=Actor(guild.host), entry=final.entries.get(horse=two[0]))
    assert field(final) == {*one[:3], *two[1:]}
    entries.enter(actor=Actor(guild.host), race=final, horse=two[0])
    assert field(final) == {*one[:3], *two[:3]}


def test_an_owner_cannot_enter_a_final_and_is_not_offered_it(guild):
    one, _, _, final = heats_and_final(guild)
    with pytest.raises(Refused, match="must qualify"):
        entries.enter(actor=Actor(guild.owner), race=final, horse=one[0])
    for page in (final.get_absolute_url(), final.card.follow_url, one[0].get_absolute_url()):
        assert guild.url("enter-horse", final.pk) not in client_of(guild.owner).get(page).text


def test_a_final_takes_the_top_of_the_standings_once_the_earlier_races_are_run(guild):
    a, b, c = guild.horses(3)
    card = guild.card()
    first, second, final = (
        guild.race([a, b, c], card=card),
        guild.race([c, a, b], card=card),
        guild.race(card=card),
    )
    series = championship(guild, [first, second], double=[final], complete=True)
    feed(guild, final, standings=series)
    guild.finish(first)
    assert not field(final)
    guild.finish(second)
    assert field(final) == {a, c}
    guild.finish(final)
    assert champions(series) == {final.entries.get(post=1).horse}


def test_deleting_the_heat_that_was_awaited_frees_its_room(guild):
    one, _, heats, final = heats_and_final(guild, first=3, race_class="equine")
    guild.finish(heats[0], [1, 2, 3, 3])
    programme.delete_race(actor=Actor(guild.host), race=heats[1])
    assert field(final) == set(one)


def test_a_race_cannot_be_fed_by_a_later_one_or_overfilled(guild):
    _, _, heats, final = heats_and_final(guild, race_class="equine")
    with pytest.raises(Refused, match="is not run before"):
        feed(guild, heats[0], [final])
    with pytest.raises(Refused, match=r"send 8 horses through.* room for 6"):
        feed(guild, final, heats, first=4)


def test_a_final_cannot_be_moved_ahead_of_its_heats(guild):
    heat, final = guild.race(), guild.race()
    feed(guild, final, [heat])
    with pytest.raises(Refused, match="must come after"):
        programme.save_card(
            actor=Actor(guild.host),
            club=guild.club,
            card=heat.card,
            values={"post_time": final.card.post_time + timedelta(days=1)},
        )
    with pytest.raises(Refused, match="must come after"):
        programme.move_race_up(actor=Actor(guild.host), race=heats_and_final(guild)[-1])


def test_a_final_that_is_started_afresh_takes_the_results_as_they_now_stand(guild):
    one, two, heats, final = heats_and_final(guild)
    for heat in heats:
        guild.finish(heat)
    hosted = guild.start(final)
    amend(guild, heats[0], 1)
    hosted.do(play.abandon)
    running.reopen(actor=Actor(guild.host), race=final)
    assert field(final) == {*one[1:3], *two[:2]}


def test_a_void_final_crowns_nobody(guild):
    _, _, heats, final = heats_and_final(guild)
    series = championship(guild, heats, double=[final], complete=True)
    guild.void([guild.finish(race) for race in (*heats, final)][-1])
    assert not champions(series)


def test_a_copied_card_keeps_its_final_fed(guild):
    *_, final = heats_and_final(guild)
    *heats, copied = programme.copy_card(actor=Actor(guild.host), card=final.card).races.all()
    assert list(copied.qualifying.heats.all()) == heats


def test_a_qualifier_with_no_rider_or_new_stats_holds_the_final_up_and_is_never_left_out(guild):
    stats = {"strength": 10, "intelligence": 10, "agility": 10}
    card, own, rivals = guild.card(), guild.rider(**stats), guild.rider(stable=guild.rival_stable, **stats)
    fields = [[guild.horse(), guild.horse(stable=guild.rival_stable)] for _ in range(2)]
    heats = [
        guild.race(horses, riders=[own, rivals], card=card, system="flat", sealed=True) for horses in fields
    ]
    final = feed(guild, guild.race(card=card, system="flat"), heats, first=1)
    for heat in heats:
        guild.start(heat).pull_up(2).finish()
    for page in (final, card):
        assert client_of(guild.host).get(page.get_absolute_url()).status_code == 200
    with pytest.raises(Refused, match="needs a rider"):
        guild.start(final)
    owner, entry = client_of(guild.owner), final.entries.get(rider=None)
    assert "needs a rider" in owner.get(entry.horse.get_absolute_url()).text
    second = guild.rider(**stats)
    with pytest.raises(Refused, match="Choose one on the race's page"):
        guild.start(final)
    assert "Put the rider up" in owner.get(final.get_absolute_url()).text
    owner.post(guild.url("enter-horse", final.pk), {"horse": entry.horse_id, "rider": second.pk})
    with pytest.raises(Refused, match="has qualified, but"):
        guild.start(final)
    entries.accept(actor=Actor(guild.host), race=final, seen={entry.pk: fresh(entry).fingerprint})
    assert len(guild.start(final).game.entries) == 2


def test_a_horse_that_changes_hands_in_the_evening_has_one_score(guild):
    card, (sold, other) = guild.card(), guild.horses(2)
    guild.finish(guild.race([sold, other], card=card))
    move(fresh(sold), guild.rival_stable)
    guild.finish(guild.race([fresh(sold), other], card=card))
    assert [(score.name, score.points) for score in evening(card.room_id).scores] == [
        (sold.name, "20"),
        (other.name, "12"),
    ]


def test_heats_are_dealt_to_and_fro():
    assert balanced(range(1, 9), 3) == [[1, 6, 7], [2, 5, 8], [3, 4]]


@given(st.lists(st.integers(0, 4), min_size=2, max_size=30), st.integers(1, 5))
def test_stablemates_are_kept_apart_whenever_their_riders_can_go_round(stables, heats):
    most = {stable: -(-count // heats) for stable, count in Counter(stables).items()}
    dealt = balanced(range(len(stables)), heats)
    fields = stablemates_apart(dealt, stables, most)
    assert sorted(horse for one in fields for horse in one) == list(range(len(stables)))
    assert list(map(len, fields)) == list(map(len, dealt))
    assert all(Counter(stables[horse] for horse in one) <= Counter(most) for one in fields)
    assert stablemates_apart(dealt, stables, Counter(stables)) == dealt


def draw(guild, horses, **more):
    card = guild.card()
    return add_heats(
        actor=Actor(guild.host),
        championship=championship(guild),
        horses=horses,
        **{"system": "race-day", "heats": 3, "first": 2, "card": card, "final_card": card, "values": {}}
        | more,
    )


def test_one_action_makes_balanced_heats_and_a_final_that_counts_double(guild):
    horses = [guild.horse(opening_bonus=bonus, by=guild.steward) for bonus in range(12)]
    final = draw(guild, horses, values={"purse": 900})
    *heats, last = final.card.races.all()
    assert [sum(horse.bonus for horse in field(heat)) for heat in heats] == [22, 22, 22]
    assert [(race.purse, race.legs.get().double) for race in [*heats, last]] == [(0, False)] * 3 + [
        (900, True)
    ]
    assert last.legs.get().championship.complete


def test_one_rider_can_ride_a_stables_horse_in_each_heat(guild):
    stables = [guild.stable, guild.rival_stable, guild.rival_stable, guild.stable]
    riders = {guild.rider(stable=one, strength=10, intelligence=10, agility=10) for one in stables[:2]}
    final = draw(guild, [guild.horse(stable=one) for one in stables], heats=2, first=1, system="flat")
    assert [{entry.rider for entry in heat.entries.all()} for heat in final.qualifying.heats.all()] == [
        riders
    ] * 2


def test_the_heats_of_a_copied_race_night_take_each_horse_once(guild):
    card = draw(guild, horses := guild.horses(6), heats=2).card
    one, two, _ = programme.copy_card(actor=Actor(guild.host), card=card).races.all()
    entries.enter(actor=Actor(guild.owner), race=one, horse=horses[0])
    with pytest.raises(Refused, match="a horse runs in one heat"):
        entries.enter(actor=Actor(guild.owner), race=two, horse=horses[0])


def test_rivals_fill_every_heat_of_a_copied_race_night(guild):
    card = programme.copy_card(actor=Actor(guild.host), card=draw(guild, guild.horses(6)).card)
    entries.fill_card(actor=Actor(guild.host), card=card)
    assert [len(field(race)) for race in card.races.all()] == [2, 2, 2, 0]


def test_only_a_host_adds_to_a_drawn_heat_and_no_horse_runs_in_two(guild):
    one, two, _ = draw(guild, guild.horses(6), heats=2).card.races.all()
    drawn, late = field(two).pop(), guild.horse()
    for horse in (drawn, late):
        with pytest.raises(Refused, match="Only a host"):
            entries.enter(actor=Actor(guild.owner), race=one, horse=horse)
    for page in (one.get_absolute_url(), one.card.follow_url, late.get_absolute_url()):
        assert f"{one.pk}/enter" not in client_of(guild.owner).get(page).text
    with pytest.raises(Refused, match="a horse runs in one heat"):
        entries.enter(actor=Actor(guild.host), race=one, horse=drawn)
    entries.scratch(actor=Actor(guild.host), entry=two.entries.get(horse=drawn))
    for horse in (drawn, late):
        entries.enter(actor=Actor(guild.host), race=one, horse=horse)
    assert len(field(one)) == 5


@pytest.mark.parametrize(
    ("count", "more", "cause"),
    [
        (5, {}, "5 horses in 3 heats makes a heat of 1"),
        (6, {"first": 3}, "only 2 horses"),
        (15, {"first": 1, "values": {"options": {"class": "equine"}}}, "needs at least 5"),
        (6, {"system": "flat"}, "needs a rider"),
    ],
)
def test_a_draw_that_cannot_work_makes_nothing(guild, count, more, cause):
    with pytest.raises(Refused, match=cause):
        draw(guild, guild.horses(count), **more)
    assert not guild.club.races.exists()


def test_the_form_takes_ticked_and_pasted_horses_together(guild):
    ticked, _ = guild.horses(2), [guild.horse("Émber Lane"), guild.horse("Moth")]
    card, url = guild.card(), guild.url("add-heats", championship(guild).pk, "race-day")
    form = {
        "horses": [horse.pk for horse in ticked],
        "heats": 2,
        "first": 1,
        "card": card.pk,
        "final_card": card.pk,
    }
    form |= {"class": "open", "ties": "dead-heat", "dice": "sealed"}
    assert "no horse called “Mothh”" in client_of(guild.host).post(url, form | {"names": "Mothh"}).text
    client_of(guild.host).post(url, form | {"names": f"ember lane\r\n\r\n MOTH \n{ticked[0]}"})
    assert "has heats already" in client_of(guild.host).post(url, form | {"names": "Moth\nEmber Lane"}).text
    assert [len(field(race)) for race in card.races.all()] == [2, 2, 0]


def test_a_program_makes_a_card_a_championship_and_heats_and_reads_who_won(guild):
    token = accounts.issue_token(user=guild.host, name="bot")

    def call(method, path, **body):
        send = getattr(client_of(None), method)
        extra = {"data": body, "content_type": "application/json"} if body else {}
        reply = send(
            f"/api/v1/clubs/{guild.club.slug}{path}", headers={"Authorization": f"Bearer {token}"}, **extra
        )
        assert reply.status_code < 300, reply.text
        return reply.json()

    horses = guild.horses(4)
    card = call("post", "/cards", name="Finals", post_time=(timezone.now() + timedelta(days=1)).isoformat())
    series = f"/championships/{call('post', '/championships', name='Cup', points=[3, 1])['id']}"
    final = call(
        "post",
        f"{series}/heats",
        horses=[horse.pk for horse in horses],
        heats=2,
        first=1,
        card=card["id"],
        final={"system": "race-day", "sealed": False},
    )
    assert len(call("get", f"/races/{final['id']}/qualifying")["awaited"]) == 2
    for race in guild.club.races.all():
        winner = guild.finish(fresh(race)).entries.get(post=1).horse
    assert call("get", series)["champions"] == [{"id": winner.pk, "name": winner.name}]
    assert [row["points"] for row in call("get", f"{series}/standings")["items"]] == [9, 5, 1, 1]
    assert call("delete", f"{series}/races/{final['id']}")["champions"][1:]
