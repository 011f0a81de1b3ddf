"""Tells whoever pressed the button why nothing happened, so that one-step views need no handler."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from dice.errors import Refused
from live.errors import outage, status_of

PLAIN = "text/plain; charset=utf-8"


def unavailable(request: HttpRequest, cause: str) -> HttpResponse:
    htmx = "HX-Request" in request.headers
    # Rendered without the request, whose user is in the database.
    page = cause if htmx else render_to_string("503.html", {"cause": cause})
    return HttpResponse(page, content_type=PLAIN if htmx else None, status=503, headers={"Retry-After": "5"})


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if cause := outage(error):
            return unavailable(request, cause)
        if not isinstance(error, Refused | ValidationError):
            return None
        cause, status = (
            (" ".join(error.messages), 422)
            if isinstance(error, ValidationError)
            else (str(error), status_of(error))
        )
        if "HX-Request" in request.headers:
            return HttpResponse(cause, content_type=PLAIN, status=status)
        back = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(back, {request.get_host()}):
            messages.error(request, cause)
            return redirect(back)
        return render(request, "422.html", {"cause": cause}, status=status)
