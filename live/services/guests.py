"""Who may start a quick game, and how many. Every way of starting one calls `admit` first."""

from ipaddress import ip_address, ip_network

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from clubs.access import Actor
from live.access import require_lead
from live.engine import systems
from live.errors import TooMany
from live.models import Allowance, Game


def require_open(request: HttpRequest) -> None:
    if not (settings.GUEST_GAMES or request.user.is_authenticated):
        raise PermissionDenied("This server is closed to guests' games. Sign in to start one.")


def admit(request: HttpRequest, actor: Actor) -> None:
    if (user := actor.user or request.user).is_authenticated:
        who = f"user {user.pk}"
    else:
        require_open(request)
        address = ip_address(get_adapter().get_client_ip(request))
        address = getattr(address, "ipv4_mapped", None) or address
        # One home has a whole /64 of IPv6 addresses.
        who = str(ip_network((address, min(address.max_prefixlen, 64)), strict=False))
    now = timezone.now()
    hour = {
        "key": salted_hmac("allowance", who, algorithm="sha256").hexdigest()[:32],
        "hour": now.replace(minute=0, second=0, microsecond=0),
    }
    Allowance.objects.bulk_create([Allowance(**hour)], ignore_conflicts=True)
    if not Allowance.objects.filter(**hour, used__lt=settings.GAMES_PER_HOUR).update(used=F("used") + 1):
        raise TooMany(
            f"{settings.GAMES_PER_HOUR:,} quick games have been started from here this hour, which is the most. "
            f"Try again in {60 - now.minute} minutes."
        )


def forget_past_hours() -> None:
    Allowance.objects.filter(hour__lt=timezone.now().replace(minute=0, second=0, microsecond=0)).delete()


def admit_again(request: HttpRequest, game_id: str, actor: Actor) -> None:
    """Running a quick game again starts another. A club's games have no such limit."""
    if game := Game.objects.filter(pk=game_id, club=None, next_game=None).first():
        require_lead(game, actor, rider_leads=systems.get(game.system).rider_leads)
        admit(request, actor)
