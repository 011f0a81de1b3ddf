"""The picture that a shared link unfurls with: the system's scene above a caption."""

from collections.abc import Iterator
from typing import Any, cast

from django.core.cache import cache as store
from django.template.loader import render_to_string

from live import artwork, lettering
from live.public import View
from live.raster import to_png
from live.systems import Picture

WIDTH, HEIGHT = 1200, 630
KEPT_SECONDS = 24 * 60 * 60
CAPTION = range(36, WIDTH - 24)


def png(view: View) -> bytes:
    key = f"picture:{view.id}:{view.version}"
    return cast(bytes, store.get_or_set(key, lambda: to_png(svg(view)), KEPT_SECONDS))


def svg(view: View) -> str:
    picture = view.system.picture(view)
    heading = "Void" if view.void_reason else "Abandoned" if view.status == "abandoned" else picture.heading
    context = {
        **picture.context,
        "scene": picture.template,
        "heading": f"{view.system.rules.name}  /  {heading}".upper(),
        "captions": list(_captions(picture)),
        "name_size": lettering.SIZE,
    }
    return render_to_string("live/picture.svg", context)


def _captions(picture: Picture) -> Iterator[dict[str, Any]]:
    """Side by side. Words that no font can spell give way to the plain ones."""
    left = float(CAPTION.start)
    for number, caption in enumerate(picture.captions):
        words = caption.words if lettering.can_spell(caption.words) else caption.plain
        indent = 58 if caption.post else 0
        room = (CAPTION.stop - left) / (len(picture.captions) - number) - indent - 30
        runs, across = [], float(indent)
        for run in lettering.runs(lettering.shortened(words, room)):
            runs.append((round(across), run))
            across += lettering.width(run)
        cloth = artwork.variables(f".cloth-{caption.post}")
        yield {**cloth, "post": caption.post, "left": round(left), "runs": runs}
        left += across + 40
