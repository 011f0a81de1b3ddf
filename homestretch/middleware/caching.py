from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control

type Respond = Callable[[HttpRequest], HttpResponseBase]


def private_by_default(get_response: Respond) -> Respond:
    """No shared cache may keep an answer that does not say it is public. Some would, by its address's ending."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if "public" not in response.get("Cache-Control", ""):
            patch_cache_control(response, private=True)
        return response

    return middleware
