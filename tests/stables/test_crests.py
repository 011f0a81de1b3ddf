from io import BytesIO

import pytest
from PIL import Image

from clubs.models import Club
from stables.models import Crest, Picture
from tests.support.clubs import client_of, fresh, new_user, picture


def save(guild, user=None, **data):
    return client_of(user or guild.steward).post(guild.url("edit-crest"), data)


@pytest.mark.parametrize(
    ("name", "initials"),
    [
        ("Willow Downs", "WD"),
        ("The Order of the Silver Spur and Saddle", "OSS"),
        ("rider’s rest", "RR"),
        ("The", "T"),
        ("Ærø 競馬", "Æ競"),
        ("🐎", "🐎"),
    ],
)
def test_a_clubs_initials(name, initials):
    assert Club(name=name).initials == initials


def test_a_crest_takes_the_place_of_the_initials_until_it_is_removed(guild):
    member = client_of(guild.owner)
    assert ">WD</text>" in member.get(guild.url("club")).text
    assert member.get(guild.url("crest")).status_code == 404

    save(guild, upload=picture((1440, 1000)))
    first = f"{guild.url('crest')}?{Crest.objects.get().picture_id}"
    assert all(first in member.get(page).text for page in (guild.url("club"), "/home/", "/lobby/"))
    served = Image.open(BytesIO(member.get(first).content))
    assert (served.format, served.size) == ("WEBP", (720, 500))

    save(guild, description="Words alone keep the crest.")
    assert first in member.get(guild.url("club")).text
    save(guild, upload=picture())
    assert first not in member.get(guild.url("club")).text
    assert Picture.objects.count() == 1
    save(guild, no_crest="on")
    assert not Picture.objects.exists()
    assert ">WD</text>" in member.get(guild.url("club")).text


def test_a_private_clubs_crest_is_for_its_members(guild):
    save(guild, upload=picture())
    visitors = [client_of(user) for user in (guild.owner, new_user(), None)]
    assert [client.get(guild.url("crest")).status_code for client in visitors] == [200, 403, 302]
    assert "private" in visitors[0].get(guild.url("crest"))["Cache-Control"]
    Club.objects.update(public=True)
    assert [client.get(guild.url("crest")).status_code for client in visitors] == [200, 200, 200]
    assert save(guild, guild.host, no_crest="on").status_code == 403


def test_a_description_stays_text_and_a_line_break_counts_once(guild):
    assert save(guild, description="<b>Hi</b>\r\n" + "x" * 590).status_code == 302
    assert "&lt;b&gt;Hi&lt;/b&gt;<br>xxx" in client_of(guild.owner).get(guild.url("club")).text
    assert "at most 600 characters" in save(guild, description="x" * 601).text


def test_a_file_that_is_no_picture_is_refused_and_changes_nothing(guild):
    upload = BytesIO(b"<svg></svg>")
    upload.name = "crest.png"
    refused = save(guild, upload=upload, description="Typed with care")
    assert refused.status_code == 422
    assert "not a JPEG, PNG, WebP or GIF" in refused.text
    assert "Typed with care" in refused.text
    assert (fresh(guild.club).description, Picture.objects.count()) == ("", 0)
