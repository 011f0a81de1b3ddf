"""Where the pages of an import lead."""

from stables.models import Batch
from tests.support.clubs import client_of, fresh
from tests.support.sheets import bring


def test_the_upload_expects_horses_until_the_stable_has_some(guild):
    def expected():
        return client_of(guild.owner).get(guild.url("imports")).context["form"]["kind"].value()

    assert expected() == "horses"
    guild.horse()
    assert expected() == "results"


def test_a_sheet_of_another_kind_is_read_again_with_no_second_upload(guild):
    client = client_of(guild.owner)
    sheet = {"kind": "results", "stable": guild.stable.pk, "pasted": "Name,Colour\nAsh,bay"}
    assert "Read it as horses" in client.post(guild.url("imports"), sheet, follow=True).text
    page = Batch.objects.get().get_absolute_url()
    assert "Import it" in client.post(page, {"kind": "horses"}, follow=True).text
    assert not guild.stable.horses.exists()
    client.post(page, {"confirm": ""})
    assert guild.stable.horses.get().name == "Ash"


def test_a_saved_import_keeps_its_kind(guild):
    batch = bring(guild, "horses", "name\nAsh")
    client_of(guild.steward).post(batch.get_absolute_url(), {"kind": "riders"})
    assert (fresh(batch).kind, fresh(batch).state) == ("horses", "done")


def test_saved_results_show_the_winners_with_the_most_wins_first(guild):
    batch = bring(guild, "results", "race,horse,position\nA,Ash,1\nB,Yew,1\nC,Yew,1\nC,Elm,2")
    leaders = client_of(guild.steward).get(batch.get_absolute_url()).context["leaders"]
    assert [(horse.name, record.wins) for horse, record in leaders] == [("Yew", 2), ("Ash", 1)]
