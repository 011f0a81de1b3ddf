from django import template
from django.http import HttpRequest
from django.urls import reverse

from clubs.links import link_to
from live.engine.systems import AnyPublicGame
from live.picture.drawing import HEIGHT, WIDTH

register = template.Library()


@register.simple_tag
def preview_of(request: HttpRequest, view: AnyPublicGame) -> dict[str, object]:
    ending = "Declared void. " if view.void_reason else "Abandoned. " if view.status == "abandoned" else ""
    return {
        "url": link_to(request, view.url).url,
        "description": ending + view.system.describe(view),
        # Chats keep a picture by its address, so each version has its own.
        "picture": link_to(request, f"{reverse('picture', args=[view.id])}?v={view.version}").url,
        "width": WIDTH,
        "height": HEIGHT,
    }
