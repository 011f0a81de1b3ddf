"""What someone with no account may do, and how often: start quick games, join rooms, and guess at their codes."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from ipaddress import ip_address, ip_network

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from clubs.access import Actor
from live.access import require_lead
from live.engine import systems
from live.errors import TooMany, WrongCode
from live.models import Allowance, Game, Room
from live.services.rooms import read_code

JOINS_PER_HOUR = 1000
WRONG_CODES_PER_HOUR = 60


def require_open(request: HttpRequest) -> None:
    if not (settings.GUEST_GAMES or request.user.is_authenticated):
        raise PermissionDenied("This server is closed to guests' games. Sign in to start one.")


def _place(request: HttpRequest) -> str:
    address = ip_address(get_adapter().get_client_ip(request))
    address = getattr(address, "ipv4_mapped", None) or address
    # One home has a whole /64 of IPv6 addresses.
    return str(ip_network((address, min(address.max_prefixlen, 64)), strict=False))


def _use(who: str, most: int, what: str) -> QuerySet[Allowance]:
    now = timezone.now()
    hour = {
        "key": salted_hmac("allowance", who, algorithm="sha256").hexdigest()[:32],
        "hour": now.replace(minute=0, second=0, microsecond=0),
    }
    Allowance.objects.bulk_create([Allowance(**hour)], ignore_conflicts=True)
    if not Allowance.objects.filter(**hour, used__lt=most).update(used=F("used") + 1):
        raise TooMany(
            f"{most:,} {what} from here this hour, which is the most. Try again in {60 - now.minute} minutes."
        )
    return Allowance.objects.filter(**hour)


def admit(request: HttpRequest, actor: Actor) -> None:
    """Every way of starting a quick game calls this first."""
    if (user := actor.user or request.user).is_authenticated:
        who = f"user {user.pk}"
    else:
        require_open(request)
        who = _place(request)
    _use(who, settings.GAMES_PER_HOUR, "quick games have been started")


def admit_again(request: HttpRequest, game_id: str, actor: Actor) -> None:
    """Running a quick game again starts another. A club's games have no such limit."""
    if (game := Game.objects.filter(pk=game_id, club=None).first()) and game.is_on:
        require_lead(game, actor, rider_leads=systems.get(game.system).rider_leads)
        admit(request, actor)


@contextmanager
def _guessing(request: HttpRequest) -> Iterator[None]:
    """A guess is counted before it is tried, so that many at once gain nothing. One that is not wrong is given back."""
    allowance, wrong = (
        _use(f"codes {_place(request)}", WRONG_CODES_PER_HOUR, "wrong codes have been typed"),
        False,
    )
    try:
        yield
    except WrongCode:
        wrong = True
        raise
    finally:
        if not wrong:
            allowance.update(used=F("used") - 1)


@contextmanager
def joining(request: HttpRequest, code: str) -> Iterator[None]:
    """Every way of joining a room does so within this, outside any transaction."""
    _use(f"joins {_place(request)}", JOINS_PER_HOUR, "players have asked to join")
    with _guessing(request) if code else nullcontext():
        yield


def room_with_code(request: HttpRequest, typed: str) -> Room:
    with _guessing(request):
        room = Room.objects.exclude(code="").filter(code=read_code(typed)).first()
        if not (room and room.working_code):
            raise WrongCode(
                "No room has that code. It may have changed or lapsed, so check it with the host.",
                field="code",
            )
    return room


def forget_past_hours() -> None:
    Allowance.objects.filter(hour__lt=timezone.now().replace(minute=0, second=0, microsecond=0)).delete()
