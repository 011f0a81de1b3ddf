"""The picture that a shared link unfurls with: the system's scene above a caption."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from django.core.cache import cache as store
from django.template.loader import render_to_string
from PIL import ImageFont
from resvg_py import svg_to_bytes

from live.engine.systems import AnyPublicGame, Picture
from live.flatten import flatten

WIDTH, HEIGHT = 1200, 630
STYLESHEETS = ("css/art.css", "css/corral.css", "css/picture.css")
KEPT_SECONDS = 24 * 60 * 60
NAME_SIZE = 34
CAPTION = range(36, WIDTH - 24)
TYPEWRITTEN = str.maketrans("‘’“”–—", "''\"\"--")


def png(view: AnyPublicGame) -> bytes:
    return cast(
        bytes, store.get_or_set(f"picture:{view.id}:{view.version}", lambda: _drawn(view), KEPT_SECONDS)
    )


def svg(view: AnyPublicGame) -> str:
    picture = view.system.picture(view)
    heading = "Void" if view.void_reason else "Abandoned" if view.status == "abandoned" else picture.heading
    context = {
        **picture.context,
        "scene": picture.template,
        "heading": f"{view.system.rules.name}  /  {heading}".upper(),
        "captions": list(_captions(picture)),
    }
    return flatten(render_to_string("live/picture.svg", context), STYLESHEETS)


def _drawn(view: AnyPublicGame) -> bytes:
    with TemporaryDirectory() as folder:
        (font := Path(folder, "font.ttf")).write_bytes(_font().font_bytes)
        return svg_to_bytes(
            svg(view), skip_system_fonts=True, font_files=[str(font)], font_family=_font().getname()[0]
        )


@cache
def _font() -> Any:
    """Pillow carries this one, so the machine needs none. It has little more than ASCII."""
    return ImageFont.load_default(NAME_SIZE)


def _captions(picture: Picture) -> Iterator[dict[str, Any]]:
    """Side by side. Words that the font cannot spell give way to the plain ones."""
    left = float(CAPTION.start)
    for number, caption in enumerate(picture.captions):
        words = caption.words.translate(TYPEWRITTEN)
        words = words if words.isascii() else caption.plain
        indent = 58 if caption.post else 0
        room = (CAPTION.stop - left) / (len(picture.captions) - number) - indent - 30
        while _font().getlength(words) > room:
            words = words.removesuffix("...")[:-1].rstrip() + "..."
        yield {"post": caption.post, "words": words, "left": round(left), "indent": indent}
        left += indent + _font().getlength(words) + 40
