"""What bronc busting and horseplay add to a horse's or a rider's page."""

from typing import Any

from django import template

from busting import selectors
from busting.models import Bronc
from busting.rules.ride import THROWN, quality
from clubs.pages import PAGE_SIZE, Page
from stables.models import Horse, Rider

register = template.Library()


@register.simple_tag
def bronc_record(horse: Horse, referee: bool) -> dict[str, Any] | None:
    """A bronc as this viewer may see it. The Strength goes no further than here unless they may."""
    bronc = Bronc.objects.filter(horse=horse).first()
    if bronc is None:
        return None
    attempts = list(bronc.attempts.ridden().select_related("bronc__horse", "rider")[: PAGE_SIZE + 1])
    public = bronc.revealed or not horse.unbroken
    return {
        "price": bronc.price,
        "public": public,
        "strength": f"{bronc.strength}, {quality(bronc.strength)[0]}" if public or referee else None,
        "threw": bronc.attempts.filter(outcome=THROWN).order_by().values("rider").distinct().count(),
        "attempts": Page(attempts[:PAGE_SIZE], 1, len(attempts) > PAGE_SIZE),
        "voidable": next(
            (last for last in attempts[:1] if last.outcome not in ("", "void", "abandoned")), None
        ),
    }


@register.simple_tag
def rider_record(rider: Rider) -> dict[str, Any]:
    condition = selectors.condition_of_rider(rider)
    return {
        "condition": condition,
        "wounds": condition.wounds.all()[:10] if condition.pk else [],
        "attempts": rider.attempts.ridden().select_related("bronc__horse", "rider")[:10],
    }


@register.filter
def per_cent(chance: float) -> str:
    return f"{chance:.1%}"
