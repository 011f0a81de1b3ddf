"""One race on a card: its conditions, its field and its result."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from clubs import stale_forms
from clubs.models import Role
from clubs.pages import PAGE_SIZE, ClubRequest, club_page, form_page, page_of, sent, whole_number
from dice.errors import Refused
from live.engine.public import view_of
from live.views.hosting import moved
from live.views.void import void_page
from races.forms.cards import PostsForm, RaceForm, seen_entries
from races.models import Entry, Race
from races.selectors import cards, fields
from races.selectors.qualifying import field_for
from races.services import entries, programme, running
from races.systems import RACING_SYSTEMS
from stables.models import Horse, Rider
from stables.selectors import records


def _race(request: ClubRequest, pk: int) -> Race:
    return get_object_or_404(
        Race.objects.select_related("club", "card__club", "game"), club=request.club, pk=pk
    )


@require_safe
@club_page()
def show(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    system, field = RACING_SYSTEMS[race.system], fields.field_of(race)
    context: dict[str, Any] = {
        "race": race,
        "system": system,
        "conditions": system.conditions(race.options),
        "house_rules": system.house_rules(race),
        "size": system.field_size(race.options),
        "abandoned": race.abandoned.only("id"),
        "following_race": cards.following(race),
        "legs": race.legs.select_related("championship__club"),
        "left_out": [entry.horse for entry in field if entry.status == "requested"],
    }
    if race.name:
        context["roll"] = page_of(request, cards.runnings_of(race))
        context["winners"] = cards.with_winners(context["roll"].rows)
    if race.game_id:
        context["starters"] = cards.starters(race, field)
        context |= _amendments(race)
    else:
        context |= _field_context(race, field) | _candidates(request, race) | {"qualified": field_for(race)}
    return render(request, "races/race.html", context)


def _amendments(race: Race) -> dict[str, Any]:
    if not (race.game and race.game.over and (made := list(race.game.amendments.all()))):
        return {}
    view = view_of(race.game)
    by_the_dice = zip(view.standing.positions, (runner.name for runner in view.runners), strict=True)
    return {"amendments": made, "by_the_dice": sorted(row for row in by_the_dice if row[0])}


def _field_context(race: Race, field: list[Entry]) -> dict[str, Any]:
    system = RACING_SYSTEMS[race.system]
    tallies = records.with_records(entry.horse for entry in field)
    objections = {entry.pk: fields.objection(race, entry, entry.injuries) for entry in field}  # type: ignore[attr-defined]
    runners = fields.runners(field)
    fit = [entry for entry in runners if not objections[entry.pk]]
    figures = fields.entry_figures(race, field)
    riderless = [entry for entry in field if fields.lacks_rider(race, entry)]
    free = cards.free_riders(race, [entry.horse for entry in riderless])
    return {
        "rows": [
            {
                "entry": entry,
                "record": tally,
                "objection": objections[entry.pk],
                "riders": free[entry.horse.stable_id] if entry in riderless else [],
                "figures": system.figures_line(own),
            }
            for entry, (_, tally), own in zip(field, tallies, figures, strict=True)
        ],
        "pending": [entry for entry in field if entry.status in ("requested", "changed")],
        "runners": runners,
        "short": max(system.field_size(race.options)[0] - len(runners), 0),
        "posts": (posts := PostsForm(race, runners)),
        "seen": stale_forms.merge(posts),
        **system.advice_on(race.options, fields.entry_figures(race, fit)),
    }


def _candidates(request: ClubRequest, race: Race) -> dict[str, Any]:
    hosting, words = request.role >= Role.HOST, request.GET.get("q", "").strip()
    if not (hosting or (request.role and race.card.entries_open and not fields.closed_to_owners(race))):
        return {}
    found = cards.candidates(race, owner_id=request.user.pk, hosting=hosting, words=words, most=PAGE_SIZE + 1)
    riders = cards.free_riders(race, found[:PAGE_SIZE])

    def objection(horse: Any) -> str | None:
        choices: Sequence[Rider | None] = riders[horse.stable_id] or [None]
        causes = [fields.objection(race, Entry(horse=horse, rider=rider), horse.hurt) for rider in choices]
        return causes[0] if all(causes) else None

    rows = [(horse, riders[horse.stable_id], objection(horse)) for horse in found[:PAGE_SIZE]]
    return {"can_enter": True, "candidates": rows, "more_candidates": len(found) > PAGE_SIZE, "words": words}


@require_safe
@club_page(Role.OWNER)
def candidates(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    context = {"race": race, "system": RACING_SYSTEMS[race.system], **_candidates(request, race)}
    return render(request, "races/race.html#candidates", context)


@club_page(Role.HOST)
def add(request: ClubRequest, pk: int, system: str) -> HttpResponse:
    if system not in RACING_SYSTEMS:
        raise Http404
    card = get_object_or_404(request.club.cards, pk=pk)
    kept = cards.conditions_like(card, whole_number(request.GET.get("like")), system)
    return _race_form(request, Race(club=request.club, card=card, system=system, **kept))


@club_page(Role.HOST)
def edit(request: ClubRequest, pk: int) -> HttpResponse:
    return _race_form(request, _race(request, pk))


def _race_form(request: ClubRequest, race: Race) -> HttpResponse:
    form, new = RaceForm(race, **sent(request)), race.pk is None

    def save() -> Any:
        saved = programme.save_race(actor=request.actor, race=race, values=form.values)
        if new and "another" in request.POST:
            messages.success(request, f"{saved} is added. The next starts from the same settings.")
            return f"{request.path}?like={saved.pk}"
        return saved.card if new else saved

    return form_page(
        request,
        form,
        save,
        "races/race_form.html",
        editing=not new,
        race=race,
        system=form.system,
        new=new,
    )


@require_POST
@club_page(Role.OWNER)
def enter(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    horse = get_object_or_404(Horse, club=request.club, pk=whole_number(request.POST.get("horse")))
    rider_id = whole_number(request.POST.get("rider"))
    rider = get_object_or_404(Rider, club=request.club, pk=rider_id) if rider_id else None
    entries.enter(actor=request.actor, race=race, horse=horse, rider=rider)
    return _back(request, race)


def _back(request: ClubRequest, race: Race) -> HttpResponse:
    """Only a card's room sends these by htmx."""
    return moved(request, race.card.room_id) if "HX-Request" in request.headers else redirect(race)


@require_POST
@club_page(Role.OWNER)
def withdraw(request: ClubRequest, pk: int, entry_id: int) -> HttpResponse:
    race = _race(request, pk)
    entries.withdraw(actor=request.actor, entry=get_object_or_404(race.entries, pk=entry_id))
    return _back(request, race)


@require_POST
@club_page(Role.HOST)
def scratch(request: ClubRequest, pk: int, entry_id: int) -> HttpResponse:
    race = _race(request, pk)
    entries.scratch(actor=request.actor, entry=get_object_or_404(race.entries, pk=entry_id))
    return redirect(race)


@require_POST
@club_page(Role.HOST)
def accept(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    entries.accept(actor=request.actor, race=race, seen=seen_entries(request.POST.get("seen", "")))
    return redirect(race)


@require_POST
@club_page(Role.HOST)
def posts(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    form = PostsForm(race, fields.runners(fields.field_of(race)), data=request.POST)
    stale_forms.merge(form)
    if form.errors:
        raise Refused(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    modifiers = {pk: number or 0 for pk, number in form.numbers("modifier").items()}
    entries.set_posts(actor=request.actor, race=race, posts=form.numbers("post"), modifiers=modifiers)
    return redirect(race)


def _button(service: Any, *, to_card: bool = False) -> Any:
    """A view of a service that needs nothing but the race."""

    @require_POST
    @club_page(Role.HOST)
    def view(request: ClubRequest, pk: int) -> HttpResponse:
        race = _race(request, pk)
        service(actor=request.actor, race=race)
        return redirect(race.card if to_card else race)

    return view


draw = _button(entries.draw_posts)
fill = _button(entries.fill)
reopen = _button(running.reopen)
move_up = _button(programme.move_race_up, to_card=True)
delete = _button(programme.delete_race, to_card=True)


@require_POST
@club_page(Role.HOST)
def start(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    try:
        return redirect(race.game or running.start(actor=request.actor, race=race))
    except Refused as refusal:
        # The race's own page is where the host can put it right.
        messages.error(request, str(refusal))
        return redirect(race)


@club_page(Role.STEWARD)
def void(request: ClubRequest, pk: int) -> HttpResponse:
    race = _race(request, pk)
    if race.game_id is None:
        raise Refused("Only a finished race can be voided.")
    effect = "Its results leave the records and rankings, and bonuses are worked out again without it."
    return void_page(request, race.game_id, title=str(race), effect=effect, back_to=race)
