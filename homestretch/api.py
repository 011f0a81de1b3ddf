"""The HTTP API: its routers, its OpenAPI page, and how refusals become status codes."""

from django.core.exceptions import PermissionDenied
from django.core.exceptions import ValidationError as InvalidModel
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from busting.api import router as rides
from dice.errors import Refused
from homestretch.clubapi.racing import router as cards
from homestretch.clubapi.records import router as clubs
from live.api import router as races
from live.errors import Stale

# The OpenAPI page is Swagger UI, which draws with inline styles and data addresses.
DOCS_POLICY: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],
    "img-src": [CSP.SELF, "data:"],
}

api = NinjaAPI(
    title="Homestretch", version="1", urls_namespace="api", docs_decorator=csp_override(DOCS_POLICY)
)
api.add_router("/races", races)
api.add_router("", rides)
api.add_router("/clubs", clubs)
api.add_router("/clubs", cards)


def _about_clubs(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/v1/clubs")


def _answer(request: HttpRequest, status: int, cause: object) -> HttpResponse:
    return api.create_response(request, {"detail": str(cause)}, status=status)


@api.exception_handler(Refused)
def refused(request: HttpRequest, error: Refused) -> HttpResponse:
    return _answer(request, 409 if isinstance(error, Stale) else 422, error)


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
    return _answer(request, 404, "There is no race with that id.")
