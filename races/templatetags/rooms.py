"""What racing adds to a room's page and to an invitation's, which belong to apps that know nothing of it."""

from typing import Any

from django import template
from django.db.models import Q

from clubs.access import Actor, role_of
from clubs.models import Club
from live.models import Room
from races.forms.newcomer import FirstHorseForm
from races.models import Card
from races.selectors import cards, entering
from races.views.joining import runner_form

register = template.Library()


@register.simple_tag
def coming_up(card: Card) -> dict[str, Any]:
    if not (race := card.next_race()):
        return {}
    runners = race.entries.filter(scratched=False, approved__isnull=False).values_list(
        "horse__name", flat=True
    )
    return {"race": race, "runners": runners, "due": cards.due_at(card) if card.automatic else None}


@register.simple_tag(takes_context=True)
def joining_form(context: template.RequestContext, room: Room) -> dict[str, Any]:
    return runner_form(context.request, room, context["on"], context["player"])


@register.simple_tag(takes_context=True)
def own_entries(context: template.RequestContext, card: Card) -> dict[str, Any]:
    """Nothing, for an outsider."""
    actor = Actor.of(context.request)
    if not (actor.user_id and role_of(actor, card.club_id)):
        return {}
    openings = entering.openings(card, actor.user_id)
    return {
        "openings": openings,
        "takes_entries": card.entries_open and not all(one.closed for one in openings),
    }


@register.simple_tag(takes_context=True)
def first_horse_form(context: template.RequestContext, club: Club) -> dict[str, Any]:
    """For the club's next card that takes entries, if it has one."""
    for card in cards.upcoming(Q(club=club)).filter(entries_open=True)[:3]:
        if races := entering.open_races(card):
            return {"card": card, "form": FirstHorseForm(races, str(context.request.user))}
    return {}
