import logging
from datetime import timedelta

import httpx
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from chat.discord import _client, read_address
from chat.models import Message, Webhook
from chat.services import delivery, webhooks
from clubs.access import Actor
from dice.errors import Refused
from live.services import clock, play
from tests.chat.conftest import send_due
from tests.support.broncs import mount, new_bronc, new_buster
from tests.support.clubs import client_of
from tests.support.discord import new_address, until
from tests.support.games import Hosted

CALLS = ["out of the gate", "first turn", "straightaway", "final turn", "homestretch"]


def time_passes():
    Webhook.objects.update(due_at=timezone.now())


def wait_left():
    return (Webhook.objects.get().due_at - timezone.now()).total_seconds()


def start(guild):
    return guild.start(guild.race(guild.horses(3)))


def test_a_channel_gets_the_field_each_call_and_the_result(guild, channel, settings):
    settings.PUBLIC_URL = "https://races.example.org"
    race = guild.race([guild.horse("@everyone"), guild.horse("**Elm**"), guild.horse("Oak")])
    hosted = guild.start(race).advance(1, 2, 3).undo().pull_up(3)
    lines = [hosted.advance(9, 1).view.line for _ in range(6)]
    guild.void(race)
    assert not channel.requests
    send_due()
    assert channel.headings == [
        "the runners",
        CALLS[0],
        "undo",
        "taken out: Oak",
        *CALLS,
        "the result",
        "void",
    ]
    read = [text.replace("\\", "").replace("\u200b", "") for text in channel.texts]
    assert all(line in text for line, text in zip(lines, read[4:], strict=False))
    assert "1st #1 @everyone (54)\n2nd #2 **Elm** (6)\nout #3 Oak" in read[-2]
    assert all(read[at].endswith(f"<{settings.PUBLIC_URL}{hosted.view.url}>") for at in (0, -2))
    assert "A ringer ran." in read[-1]
    for post in channel.posts:
        assert (post["allowed_mentions"], post["query"]) == ({"parse": []}, {"wait": ["true"]})
        assert "@everyone" not in post["content"]


def test_a_ride_is_told_without_its_secrets(guild, channel):
    ride = mount(guild, new_bronc(guild, 23), new_buster(guild, "Calamity")).advance(20)
    ride.do(play.intervene, kind="dismount", post=1)
    send_due()
    assert channel.headings == ["the runners", "turn 1", "the result"]
    assert "dismounted" in channel.texts[-1]
    assert not any("23" in text or "total" in text for text in channel.texts)


def test_an_abandonment_is_told_and_a_change_of_settings_is_not(guild, channel):
    hosted = start(guild)
    clock.limit_choices(game_id=hosted.game.id, actor=hosted.actor, seconds=30)
    hosted.do(play.abandon)
    send_due()
    assert channel.headings == ["the runners", "abandoned"]


def test_the_hosts_own_lines_are_sent_and_copied(guild, channel, client):
    hosted = start(guild).advance(1, 2, 3)
    play.say(game_id=hosted.game.id, actor=hosted.actor, text="What a *start*")
    assert "The host: What a *start*" in client.get(hosted.view.url + "copy/text/").text
    hosted.advance(1, 2, 3)
    send_due()
    assert channel.headings == ["the runners", CALLS[0], "from the host", CALLS[1]]
    assert channel.texts[2].endswith("> What a \\*start\\*")


def test_a_change_that_is_rolled_back_sends_nothing(guild, channel):
    hosted = start(guild)
    with transaction.atomic():
        hosted.advance(1, 2, 3)
        transaction.set_rollback(True)
    send_due()
    assert channel.headings == ["the runners"]


def test_no_webhook_costs_a_club_one_query_and_a_quick_race_none(guild):
    for hosted, expected in ((start(guild), 1), (Hosted.new(sealed=False), 0)):
        with CaptureQueriesContext(connection) as queries:
            hosted.advance(1, 2, 3)
        assert (
            sum("live_webhook" in query["sql"] or "live_message" in query["sql"] for query in queries)
            == expected
        )


@pytest.mark.parametrize("json", [True, False])
def test_a_pause_is_obeyed_even_by_a_test(guild, channel, json):
    channel.pause(41.5) if json else channel.script.append((429, "<html>", {"Retry-After": 42}))
    start(guild).advance(1, 2, 3)
    send_due()
    webhooks.send_test(actor=Actor(guild.steward), club=guild.club)
    send_due()
    assert channel.requests == 1
    assert 39 < wait_left() <= 42
    time_passes()
    send_due()
    assert channel.headings == ["the runners", CALLS[0], "a test"]


def test_the_rate_limit_is_kept_without_being_hit(guild, channel):
    channel.limit, channel.window, channel.resets = 2, 0.3, 0
    guild.run(guild.horses(2))
    until(lambda: send_due() or len(channel.posts) == 7)
    assert 429 not in channel.statuses


def test_errors_are_backed_off_from_and_redirects_are_not_followed(guild, channel, discord):
    other = discord.channel()
    elsewhere = {"Location": f"{discord.api}/v10/webhooks/{other.id}/{other.token}"}
    channel.script += [(500, "", {}), (502, "<html>", {}), (307, "", elsewhere)]
    start(guild).advance(1, 2, 3)
    for wait in (2, 4, 8):
        send_due()
        assert wait - 1.5 < wait_left() <= wait
        time_passes()
    assert "error (307). 2 messages are waiting" in client_of(guild.steward).get(guild.url("discord")).text
    send_due()
    assert (channel.headings, other.requests) == (["the runners", CALLS[0]], 0)
    assert Webhook.objects.get().trouble == ""


def test_silence_is_a_failure_and_day_old_news_is_given_up(guild, channel, settings, monkeypatch):
    monkeypatch.setattr(_client(settings.DISCORD_API), "timeout", httpx.Timeout(0.2))
    hosted = start(guild)
    Message.objects.update(created_at=timezone.now() - timedelta(hours=25))
    hosted.advance(1, 2, 3)
    channel.open.clear()
    send_due()
    channel.open.set()
    assert list(Message.objects.values_list("state", "trouble")) == [
        ("failed", "Given up after a day. Discord took too long to answer."),
        ("waiting", ""),
    ]


def test_a_refused_message_does_not_hold_up_the_next(guild, channel):
    channel.script.append((400, {"code": 50035}, {}))
    start(guild).advance(1, 2, 3)
    send_due()
    assert channel.headings == [CALLS[0]]
    assert "refused this message (400)" in client_of(guild.steward).get(guild.url("discord")).text


@pytest.mark.parametrize("status", [401, 404])
def test_a_dead_webhook_stops_for_good_and_its_token_shows_nowhere(guild, channel, discord, caplog, status):
    caplog.set_level(logging.DEBUG)
    channel.script.append((status, {"message": channel.address}, {}))
    hosted = start(guild).advance(1, 2, 3)
    send_due()
    hosted.advance(1, 2, 3)
    time_passes()
    send_due()
    assert channel.requests == 1
    assert [message.state for message in Message.objects.all()] == ["failed", "failed"]
    for name in ("discord", "club-settings"):
        page = client_of(guild.steward).get(guild.url(name)).text
        assert f"no longer knows this webhook ({status})" in page
        assert channel.token not in page + caplog.text
    with pytest.raises(Refused):
        webhooks.send_test(actor=Actor(guild.steward), club=guild.club)
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=(new := discord.channel()).address)
    send_due()
    assert new.headings == ["a test"]


def test_one_process_holds_the_lease_and_another_takes_over_when_it_lapses(guild, channel):
    start(guild)
    assert len(list(delivery.claim_due())) == 1  # And then that process dies.
    send_due()
    assert not channel.requests
    time_passes()
    send_due()
    assert channel.headings == ["the runners"]


def test_a_replaced_webhooks_failure_does_not_stop_its_successor(guild, channel, discord):
    start(guild)
    (old,) = delivery.claim_due()
    channel.script.append((404, {}, {}))
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=(new := discord.channel()).address)
    delivery.deliver(old)
    send_due()
    assert new.headings == ["the runners", "a test"]


def test_removing_the_webhook_drops_what_was_waiting(guild, channel):
    hosted = start(guild)
    webhooks.remove(actor=Actor(guild.steward), club=guild.club)
    hosted.advance(1, 2, 3)
    assert not Message.objects.exists()


def test_old_rows_are_pruned_unless_they_are_still_to_be_sent(guild, channel):
    hosted = start(guild)
    Message.objects.update(created_at=timezone.now() - timedelta(days=8))
    delivery.prune()
    hosted.advance(1, 2, 3)
    send_due()
    delivery.prune()
    assert channel.headings == ["the runners", CALLS[0]]
    assert Message.objects.get().subject.endswith(CALLS[0])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https:", "http:"),
        ("discord.com", "discord.com.example.org"),
        ("discord.com", "discord.com@example.org"),
        ("discord.com", "notdiscord.com"),
        ("discord.com", "discord.com:8443"),
        ("/webhooks/", "/webhooks/../"),
        ("/webhooks/1", "/webhooks/١"),
        ("$", "/github"),
        ("$", "?thread_id=1"),
        ("$", "\nx"),
    ],
)
def test_only_discords_addresses_are_taken_and_a_refusal_does_not_repeat_one(guild, old, new):
    address = new_address()
    typed = address + new if old == "$" else address.replace(old, new)
    response = client_of(guild.steward).post(guild.url("discord"), {"address": typed})
    assert response.status_code == 422
    assert address[-30:] not in response.text
    assert not Webhook.objects.exists()


@pytest.mark.parametrize("site", ["discordapp.com/api", "canary.discord.com/api", "discord.com/api/v10"])
def test_discords_other_spellings_are_taken(site):
    address = new_address()
    assert read_address(f" {address.replace('discord.com/api', site)}\n") == tuple(address.split("/")[-2:])
