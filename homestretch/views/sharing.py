"""The share box of whoever started the server, and what an open page needs to keep its links true."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from clubs.links import link_to
from dice.errors import Refused
from homestretch.sharing import cloudflared, control, owner

LONGEST_PATH = 300
NOT_THE_OWNER = (
    "This is only for whoever started Homestretch. If that is you, open the private link in its window. "
    "There is a new one each time that it starts."
)


def _owned(request: HttpRequest) -> control.Sharing:
    if not (control.current and owner.owns_server(request)):
        raise PermissionDenied(NOT_THE_OWNER)
    return control.current


@require_safe
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    """The private link becomes a cookie, so that the address on screen holds no secret."""
    if owner.is_key(key := request.GET.get("key", "")):
        response = redirect("sharing")
        response.set_cookie(owner.COOKIE, key, max_age=30 * 24 * 3600, httponly=True, samesite="Lax")
        return response
    _owned(request)
    return render(request, "sharing/page.html", {"link": link_to(request, "/")})


@require_http_methods(["GET", "POST"])
@never_cache
def box(request: HttpRequest) -> HttpResponse:
    sharing, missing = _owned(request), None
    if request.method == "POST":
        try:
            _switch(sharing, request.POST.get("do", ""), request.POST.get("address", ""))
        except cloudflared.NotInstalled as error:
            missing = error
    elif request.GET.get("seen") == str(sharing.version):
        return HttpResponse(status=204)
    context = {
        "version": sharing.version,  # Read first, so that a change meanwhile is fetched again.
        "sharing": sharing,
        "others": [address for address in sharing.wifi_choices() if address != sharing.wifi]
        if sharing.wifi
        else [],
        "missing": missing,
        "most": cloudflared.MOST_AT_ONCE,
    }
    return render(request, "sharing/box.html", context)


def _switch(sharing: control.Sharing, action: str, address: str) -> None:
    match action:
        case "wifi":
            sharing.share_on_wifi(address)
        case "stop-wifi":
            sharing.stop_wifi()
        case "online":
            sharing.share_online()
        case "stop-online":
            sharing.stop_online()
        case _:
            raise Refused("That is not a way to share. Reload the page, and try again.")


@require_safe
@never_cache
def address(request: HttpRequest) -> HttpResponse:
    site = link_to(request, "")
    moved = owner.owns_server(request) and _owned(request).moved
    return JsonResponse({"site": site.url, "only_here": site.only_here, "moved": moved})


@require_safe
@never_cache
def qr(request: HttpRequest) -> HttpResponse:
    path = request.GET.get("path", "/")
    if not (path.startswith("/") and path.isascii() and len(path) <= LONGEST_PATH):
        raise BadRequest("That is not a path on this site.")
    return HttpResponse(link_to(request, path).qr)
