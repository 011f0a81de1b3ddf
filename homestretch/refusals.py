"""Shows a service's refusal to whoever pressed the button, so that one-step views need no handler."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from dice.errors import Refused


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused | ValidationError):
            return None
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        if "HX-Request" in request.headers:
            return HttpResponse(cause, content_type="text/plain; charset=utf-8", status=422)
        back = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(back, {request.get_host()}):
            messages.error(request, cause)
            return redirect(back)
        return render(request, "422.html", {"cause": cause}, status=422)
