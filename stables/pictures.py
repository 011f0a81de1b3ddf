from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

from background.worker import Worker
from dice.errors import Refused

LARGEST_SIDE = 720
MOST_PIXELS = 60_000_000


_worker = Worker()


def shrink(upload: IO[bytes]) -> bytes:
    """In another process, since a small file can unpack to a gigabyte. Call it outside any transaction."""
    try:
        return _worker.call(_redrawn, upload.read(), MOST_PIXELS)
    except (TimeoutError, ChildProcessError) as error:
        raise Refused(
            "The server could not shrink that picture. Try a smaller one.", field="upload"
        ) from error


def _redrawn(upload: bytes, most_pixels: int) -> bytes:
    """Redraw an upload as a small WebP, which also drops its metadata, such as where it was taken."""
    try:
        with Image.open(BytesIO(upload), formats=["JPEG", "PNG", "WEBP", "GIF"]) as image:
            if image.width * image.height > most_pixels:
                raise Image.DecompressionBombError
            image.thumbnail((LARGEST_SIDE, LARGEST_SIDE))
            ImageOps.exif_transpose(image).convert("RGBA").save(webp := BytesIO(), "WEBP", quality=82)
    except Image.DecompressionBombError as error:
        raise Refused(
            f"That picture has more than {most_pixels // 10**6} million pixels.", field="upload"
        ) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Refused(
            "That is not a JPEG, PNG, WebP or GIF picture, or it is damaged.", field="upload"
        ) from error
    return webp.getvalue()
