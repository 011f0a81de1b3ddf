"""The HTTP API: its routers, its OpenAPI page, and how refusals become status codes."""

import re
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.exceptions import ValidationError as InvalidModel
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.operation import Operation
from ninja.parser import Parser
from pydantic_core import from_json

from api.bets import router as bets
from api.cards import router as cards
from api.championships import router as championships
from api.clubs import router as clubs
from api.games import router as races
from api.rides import router as rides
from api.rooms import router as rooms
from dice.errors import Refused
from live.errors import outage, status_of

NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")

# The OpenAPI page is Swagger UI, which draws with inline styles and data addresses.
DOCS_POLICY: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}


class Json(Parser):
    """Refuses what Python's own parser would choke on or let through: deep nesting, and text that no database holds."""

    def parse_body(self, request: HttpRequest) -> Any:
        if NUL.search(request.body):
            raise ValueError("text cannot hold a NUL character")
        return from_json(request.body, allow_inf_nan=False)


class Api(NinjaAPI):
    # Generated clients name their methods by an operation's id, so ids stay as they were first published.
    ID_PREFIXES = {
        "api.games": "live_api",
        "api.rides": "busting_api",
        "api.cards": "homestretch_clubapi_racing",
        "api.clubs": "homestretch_clubapi_records",
    }

    def get_openapi_operation_id(self, operation: Operation) -> str:
        module = operation.view_func.__module__
        return f"{self.ID_PREFIXES.get(module, module.replace('.', '_'))}_{operation.view_func.__name__}"


api = Api(
    title="Homestretch",
    version="1",
    urls_namespace="api",
    parser=Json(),
    docs_decorator=csp_override(DOCS_POLICY),
)
api.add_router("/races", races)
api.add_router("", rides)
api.add_router("/rooms", rooms)
api.add_router("", bets)
api.add_router("/clubs", clubs)
api.add_router("/clubs", cards)
api.add_router("/clubs", championships)


def _about_clubs(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/v1/clubs")


def _answer(request: HttpRequest, status: int, cause: object) -> HttpResponse:
    return api.create_response(request, {"detail": str(cause)}, status=status)


@api.exception_handler(Refused)
def refused(request: HttpRequest, error: Refused) -> HttpResponse:
    return _answer(request, status_of(error), error)


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    if error.status_code == 400 and error.__cause__:
        return _answer(request, 422, f"The body is not JSON that can be used: {error.__cause__}.")
    return _answer(request, error.status_code, error)


def unavailable(request: HttpRequest, error: Any) -> HttpResponse:
    return _answer(request, 503, outage(error))


api.add_exception_handler(OperationalError, unavailable)
api.add_exception_handler(InterfaceError, unavailable)


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problem = error.errors[0]
    where = " ".join(str(part) for part in problem["loc"][2:] or problem["loc"][:1])
    return _answer(request, 422, f"{where}: {problem['msg']}.")


@api.exception_handler(InvalidModel)
def invalid(request: HttpRequest, error: InvalidModel) -> HttpResponse:
    if not hasattr(error, "error_dict"):
        return _answer(request, 422, error.messages[0])
    name, causes = next(iter(error.message_dict.items()))
    return _answer(request, 422, f"{name}: {causes[0]}")


@api.exception_handler(AuthenticationError)
def no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    token = "a personal token" if _about_clubs(request) else "the host token"
    return _answer(request, 401, f"Send {token} in the header “Authorization: Bearer TOKEN”.")


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return _answer(request, 403, error)


@api.exception_handler(Http404)
def missing(request: HttpRequest, error: Http404) -> HttpResponse:
    if _about_clubs(request):
        return _answer(request, 404, "There is no such club, or nothing in it with that id.")
    what = "room" if request.path_info.startswith("/api/v1/rooms") else "race"
    return _answer(request, 404, f"There is no {what} with that id.")
