"""The picture that a shared link unfurls with: the system's scene above a caption."""

from django.template.loader import render_to_string

from background.worker import Worker
from live.engine.systems import AnyPublicGame
from live.picture import artwork, lettering
from live.picture.raster import to_png

WIDTH, HEIGHT = 1200, 630
CLOTH_WIDTH = 58
CAPTION = range(36, WIDTH - 24)

_worker = Worker()


def png(view: AnyPublicGame) -> bytes:
    """The server keeps it: see `homestretch.server.shared_pages`."""
    return _worker.call(to_png, svg(view))


def svg(view: AnyPublicGame) -> str:
    picture = view.system.picture(view)
    heading = "Void" if view.void_reason else "Abandoned" if view.status == "abandoned" else picture.heading
    wordings = [
        (caption.words, caption.plain, CLOTH_WIDTH if caption.post else 0) for caption in picture.captions
    ]
    placed = _worker.call(lettering.side_by_side, wordings, CAPTION)
    context = {
        **picture.context,
        "scene": picture.template,
        "heading": f"{view.system.rules.name}  /  {heading}".upper(),
        "captions": [
            {**artwork.variables(f".cloth-{caption.post}"), "post": caption.post, "left": left, "runs": runs}
            for caption, (left, runs) in zip(picture.captions, placed, strict=True)
        ],
        "name_size": lettering.SIZE,
    }
    return render_to_string("live/picture.svg", context)
