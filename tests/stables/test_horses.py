from importlib import import_module
from io import BytesIO

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from PIL import Image

from clubs.access import Actor
from dice.errors import Refused
from stables import pictures
from stables.forms import horses as forms
from stables.looks import SHAPES
from stables.models import Horse, Picture
from stables.pictures import shrink
from stables.selectors import pedigree
from stables.services import horses, stables
from tests.support.clubs import Guild, client_of, fresh, picture, record_of
from tests.support.sheets import attempt, bring


def edit(guild, horse, **values):
    return horses.save_horse(actor=Actor(guild.owner), horse=horse, values=values)


def test_a_horse_needs_only_a_name_and_is_asked_only_for_what_the_club_plays(db):
    guild = Guild(systems=["race-day"])
    client, url = client_of(guild.owner), guild.url("add-horse-or-rider", guild.stable.pk, "horse")
    form = client.get(url).context["form"]
    assert [field.name for field in form.figures] == ["opening_bonus"]
    assert "threat" in [field.name for field in form.horseplay]
    client.post(url, {"name": "Ember"})
    assert Horse.objects.get().equine


@pytest.mark.parametrize("kind", ["horse", "rider"])
def test_saving_the_same_name_again_does_not_double_it(guild, kind):
    client, url = client_of(guild.owner), guild.url("add-horse-or-rider", guild.stable.pk, kind)
    client.post(url, {"name": "Rascal's Caper"})
    assert f"already has a {kind} called" in client.post(url, {"name": "rascal’s  caper"}).text
    assert getattr(guild.stable, f"{kind}s").count() == 1


def test_a_new_stable_is_offered_a_jacket_that_no_other_wears(guild):
    guild.club.stable_set.update(silk="red")
    offered = {stables.free_silks(guild.club)["silk"] for _ in range(50)}
    assert "red" not in offered
    assert len(offered) > 1


def test_a_new_species_changes_whether_a_racer_is_equine(guild):
    assert not edit(guild, guild.horse(), species="Dire wolf").equine
    with pytest.raises(Refused, match="equine"):
        guild.horse(species="Kelpie")


@pytest.mark.parametrize(
    ("species", "shape"),
    [
        *[("Sabre-toothed tiger", "cat"), ("Goat", "ram"), ("llama", "camel"), ("War pig", "boar")],
        *[("Raptor", "lizard"), ("Fox", "wolf"), ("Sheep dog", "wolf"), ("cat", "cat")],
    ],
)
def test_a_species_gets_the_mount_that_looks_like_it(guild, species, shape):
    horse = guild.horse(species=species)
    assert (horse.look["shape"], horse.equine) == (shape, False)


def test_a_big_cat_has_the_coat_of_its_species_unless_one_is_chosen(guild):
    cats = [guild.horse(species=species) for species in ("Tiger", "Lion", "Panther")]
    cats.append(guild.horse(species="Tiger", coat="white"))
    assert [cat.look["coat"] for cat in cats] == ["orange", "tawny", "black", "white"]


@pytest.mark.parametrize("species", ["Bear", "Elk", "Deer", "Griffin", "Giant snail"])
def test_a_species_with_no_drawing_is_asked_about(guild, species):
    with pytest.raises(Refused, match=", ".join(SHAPES)):
        edit(guild, guild.horse(species="Wolf"), species=species)
    client, url = client_of(guild.owner), guild.url("add-horse-or-rider", guild.stable.pk, "horse")
    form = client.post(url, {"name": "Bruin", "species": species}).context["form"]
    assert "nearest kind" in form.errors["shape"][0]
    client.post(url, {"name": "Bruin", "species": species, "shape": "boar"})
    assert Horse.objects.get(name="Bruin").shape == "boar"


@pytest.mark.parametrize(
    ("key", "shape"), [("species:bear", "boar"), ("species:bear", "wolf"), ("species", "horse")]
)
def test_an_import_offers_every_mount_for_a_species_with_no_drawing(guild, key, shape):
    sheet = "name,species,kind\nBruin,Bear,\nRaja,Tiger,\nTine,Elk,ram\n"
    [(asked, _, options, answer)] = attempt(guild, "horses", sheet).preview["questions"]
    assert (asked, dict(options), answer) == ("species:bear", SHAPES, None)
    bring(guild, "horses", sheet, answers={key: shape})
    assert dict(Horse.objects.values_list("name", "shape")) == {"Bruin": shape, "Raja": "cat", "Tine": "ram"}


def test_an_upgrade_moves_a_stored_horse_to_its_own_mount(guild):
    moves = [
        *[("Snow-Tiger", "wolf", "cat"), ("pig", "wolf", "boar"), ("Raptor", "dragon", "lizard")],
        *[("Bear", "wolf", "wolf"), ("Sheep dog", "wolf", "wolf"), ("Lion dragon", "dragon", "dragon")],
        *[("Camel", "horse", "horse"), ("Tiger", "dragon", "dragon"), ("", "wolf", "wolf")],
    ]
    stored = [guild.horse(species=species, shape=shape) for species, shape, _ in moves]
    import_module("stables.migrations.0005_move_to_own_mounts").move(apps, None)
    assert [fresh(horse).shape for horse in stored] == [shape for *_, shape in moves]


def test_a_pedigree_shows_three_generations(guild):
    guild.horse("Grandsire", sire="Great")
    guild.horse("Sire", sire="Grandsire")
    rows = pedigree.generations(guild.horse(sire="sire", dam="Unraced"))
    assert [[str(horse) for horse in row if horse] for row in rows] == [
        ["Sire", "Unraced"],
        ["Grandsire"],
        ["Great"],
    ]


@pytest.mark.parametrize("parent", ["Old", "Middle", "Young"])
def test_a_horse_cannot_be_its_own_ancestor(guild, parent):
    old = guild.horse("Old")
    guild.horse("Middle", dam="Old")
    guild.horse("Young", sire="Middle")
    with pytest.raises(Refused, match="own ancestor"):
        edit(guild, old, sire=parent)
    assert fresh(old).sire is None


def test_a_picture_is_shrunk_and_loses_its_metadata(guild):
    horse, exif = guild.horse(), Image.Exif()
    exif[0x010F] = "A camera"
    for _ in range(2):
        horses.set_picture(
            actor=Actor(guild.owner),
            horse_or_rider=horse,
            webp=shrink(picture((1440, 720), "JPEG", exif=exif)),
        )
    served = Image.open(BytesIO(client_of(guild.owner).get(guild.url("picture", "horse", horse.pk)).content))
    assert (served.format, served.size, dict(served.getexif())) == ("WEBP", (720, 360), {})
    assert Picture.objects.count() == 1


@pytest.mark.parametrize("cause", ["damaged", "million pixels", "at most"])
def test_a_bad_picture_is_refused_and_nothing_else_is_saved(guild, monkeypatch, cause):
    upload = picture()
    if cause == "damaged":
        upload.truncate(50)
    else:
        monkeypatch.setattr(
            *((forms, "LARGEST_PICTURE") if cause == "at most" else (pictures, "MOST_PIXELS")), 10
        )
    url = guild.url("add-horse-or-rider", guild.stable.pk, "horse")
    response = client_of(guild.owner).post(url, {"name": "Ember", "upload": upload})
    assert cause in response.context["form"].errors["upload"][0]
    assert not Horse.objects.exists()


def test_a_transfer_waits_for_the_new_owner_and_results_keep_their_day(guild):
    horse, rider = guild.horse(), guild.rider()
    guild.run([horse, guild.horse()], riders=[rider])
    horses.offer(actor=Actor(guild.owner), horse_or_rider=horse, to=guild.rival_stable)
    with pytest.raises(PermissionDenied):
        horses.answer_offer(actor=Actor(guild.owner), horse_or_rider=horse, accept=True)
    assert fresh(horse).stable == guild.stable
    horses.answer_offer(actor=Actor(guild.rival), horse_or_rider=horse, accept=True)
    assert fresh(horse).stable == guild.rival_stable
    assert (horse.results.get().stable, horse.results.get().rider) == (guild.stable, rider)
    assert [record_of(horse), record_of(guild.rival_stable)] == ["1: 1-0-0", "0: 0-0-0"]


def test_a_declined_offer_is_over(guild):
    rider = guild.rider()
    horses.offer(actor=Actor(guild.owner), horse_or_rider=rider, to=guild.rival_stable)
    horses.answer_offer(actor=Actor(guild.rival), horse_or_rider=rider, accept=False)
    with pytest.raises(Refused, match="not on offer"):
        horses.answer_offer(actor=Actor(guild.rival), horse_or_rider=rider, accept=True)
    assert fresh(rider).stable == guild.stable


def test_a_horse_with_history_is_retired_and_never_deleted(guild):
    raced, other, unraced = guild.horses(3)
    guild.run([raced, other])
    with pytest.raises(Refused, match="retired but not deleted"):
        horses.delete(actor=Actor(guild.owner), horse_or_rider=raced)
    horses.retire(actor=Actor(guild.owner), horse_or_rider=raced)
    horses.delete(actor=Actor(guild.owner), horse_or_rider=unraced)
    assert record_of(edit(guild, raced, name="Renamed")) == "1: 1-0-0"
    assert Horse.objects.count() == 2
