"""Decides for each request whether it is on https, so that the local address works beside a public one."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponsePermanentRedirect

from clubs.links import is_local

PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto")


def https_by_request(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.PUBLIC_URL.startswith("https:") and not _is_direct(request):
            # Only a proxy's word makes it http. One that names no scheme would be redirected for ever.
            scheme = request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip()
            if scheme == "http" and settings.ALLAUTH_TRUSTED_PROXY_COUNT:
                return HttpResponsePermanentRedirect(settings.PUBLIC_URL + request.get_full_path())
            request.META[settings.SCHEME_KEY] = "https"
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = request.is_secure()
        return response

    return middleware


def _is_direct(request: HttpRequest) -> bool:
    """It is for this computer's own address, and no proxy has touched it. That earns plain http, and no powers."""
    host = request.get_host()
    return (
        is_local(f"//{host}")
        and host != urlsplit(settings.PUBLIC_URL).netloc
        and not any(name in request.headers for name in PROXY_HEADERS)
    )
