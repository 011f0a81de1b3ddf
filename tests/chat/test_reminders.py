from datetime import timedelta

import pytest
from django.utils import timezone

from chat.models import Message, Reminder, Webhook
from clubs.access import Actor
from homestretch.services import reminders
from races.services import programme
from tests.chat.conftest import send_due
from tests.support.discord import until
from tests.support.server import Server, scratch_database

OPEN, SOON = "entries are open", "starting soon"


@pytest.fixture
def wait(monkeypatch):
    """Lets minutes pass, and then has the server do what is due, twice over."""
    real, passed = timezone.now, []
    monkeypatch.setattr(timezone, "now", lambda: real() + timedelta(minutes=sum(passed)))

    def let_pass(minutes, *, sending=True):
        passed.append(minutes)
        for _ in range(2):
            reminders.queue_due()
            if sending:
                send_due()

    return let_pass


def change(guild, card, **values):
    return programme.save_card(actor=Actor(guild.host), club=guild.club, card=card, values=values)


def stamp(card):
    return f"<t:{int(card.post_time.timestamp())}:F>"


def test_a_channel_hears_once_that_entries_are_open_and_once_before_the_start(guild, channel, wait, settings):
    settings.PUBLIC_URL = "https://races.example.org"
    card = guild.card(name="@everyone **night**")
    guild.race(guild.horses(2), card=card, name="<t:0:F> Cup")
    wait(2)
    assert channel.headings == [OPEN]
    change(guild, card, entries_open=False)
    wait(2)
    change(guild, card, entries_open=True)
    wait(45)
    assert channel.headings == [OPEN]
    wait(1)
    wait(5)
    wait(60)
    assert channel.headings == [OPEN, SOON]
    assert "Cup: 2 runners" in channel.texts[1]
    for text in channel.texts:
        assert stamp(card) in text
        assert text.endswith(f"<https://races.example.org{card.follow_url}>")
        assert not any(live in text for live in ("@everyone", "**night", "<t:0"))


def test_nothing_is_said_while_the_host_is_still_making_it_up(guild, channel, wait):
    card = guild.card()
    wait(5)
    for name in ("First", "Second"):
        guild.race(card=card, name=name)
        wait(0.7)
    assert not channel.texts
    wait(0.5)
    assert "First: Race Day\nSecond: Race Day" in channel.texts[0]


def test_a_night_with_no_races_is_never_mentioned(guild, channel, wait):
    guild.card()
    wait(55)
    assert not channel.texts


def test_a_night_made_at_the_last_minute_gets_one_message(guild, channel, wait):
    guild.race(card=guild.card(post_time=timezone.now() + timedelta(minutes=8)))
    wait(0)
    assert not channel.texts
    wait(2)
    assert channel.headings == [SOON]
    assert "still time to enter" in channel.texts[0]


def test_the_reminder_follows_the_start_time(guild, channel, wait):
    card = guild.race(card=guild.card(entries_open=False)).card
    card = change(guild, card, post_time=card.post_time + timedelta(hours=1))
    wait(55)
    assert not channel.texts
    wait(60)
    later = change(guild, card, post_time=card.post_time + timedelta(hours=1))
    wait(50)
    assert channel.headings == [SOON]
    wait(10)
    assert channel.headings == [SOON, SOON]
    assert (stamp(card) in channel.texts[0], stamp(later) in channel.texts[1]) == (True, True)


def test_none_comes_after_the_start_time_or_an_early_start(guild, channel, wait):
    guild.race(guild.horses(2))
    guild.start(
        guild.race(guild.horses(2), card=guild.card(post_time=timezone.now() + timedelta(minutes=66)))
    )
    wait(61)
    assert channel.headings == ["the runners"]


def test_one_that_discord_held_up_past_the_start_is_given_up(guild, channel, wait):
    guild.race()
    wait(55, sending=False)
    wait(6)
    assert not channel.texts
    assert Message.objects.get().trouble == "Not sent, since the start time had passed."


def test_one_that_is_held_up_follows_a_change_or_goes_with_its_night(guild, channel, wait):
    moved, closed, deleted = (guild.race().card for _ in range(3))
    wait(2, sending=False)
    assert Message.objects.count() == 3
    moved = change(guild, moved, post_time=moved.post_time + timedelta(days=1))
    change(guild, closed, entries_open=False)
    programme.delete_card(actor=Actor(guild.host), card=deleted)
    wait(2)
    assert [stamp(moved) in text for text in channel.texts] == [True]


def test_a_club_whose_channel_has_gone_stores_nothing(guild, channel, wait):
    Webhook.objects.update(stopped=True)
    guild.race()
    wait(55)
    assert not Reminder.objects.exists()


SCHEDULE = """
from datetime import timedelta
from django.utils import timezone
from chat.services import webhooks
from clubs.access import Actor
from tests.support.clubs import Guild
guild = Guild()
card = guild.card(name="First", post_time=timezone.now() + timedelta(minutes=9))
guild.race(guild.horses(2), card=card)
webhooks.connect(actor=Actor(guild.steward), club=guild.club, address={address!r})
"""
ANOTHER = """
from races.models import Card
from races.services import programme
from clubs.access import OPERATOR
from races.services import entries
card = Card.objects.get()
copy = programme.copy_card(actor=OPERATOR, card=card)
entries.fill_card(actor=OPERATOR, card=copy)
programme.save_card(actor=OPERATOR, club=card.club, card=copy, values=dict(name="Second", post_time=card.post_time))
"""


@pytest.mark.slow
def test_a_restarted_server_repeats_none_and_sends_what_fell_due_meanwhile(tmp_path, discord):
    channel, settings = discord.channel(), {"DJANGO_SETTINGS_MODULE": "tests.support.server_settings"}
    with scratch_database() as url, Server(tmp_path, DATABASE_URL=url, **settings) as server:
        made = server.run("shell", "-v0", "-c", SCHEDULE.format(address=channel.address))
        assert made.returncode == 0, made.stderr
        until(lambda: len(channel.texts) == 2)
        server.stop()
        made = server.run("shell", "-v0", "-c", ANOTHER)
        assert made.returncode == 0, made.stderr
        server.start()
        until(lambda: "Second" in channel.texts[-1])
    assert channel.headings == ["a test", SOON, SOON]
