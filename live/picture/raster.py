"""SVG to PNG. It needs no Django, so that a worker process can run it."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import ImageFont
from resvg_py import svg_to_bytes


def to_png(svg: str) -> bytes:
    """Text is set in the built-in font, and in the machine's own where it names one or needs one."""
    with TemporaryDirectory() as folder:
        (file := Path(folder, "font.ttf")).write_bytes(built_in_font().font_bytes)
        return svg_to_bytes(svg, font_files=[str(file)], font_family=built_in_font().getname()[0])


@cache
def built_in_font(size: int = 10) -> Any:
    """Pillow carries this one, so the machine needs none. It has little more than ASCII."""
    return ImageFont.load_default(size)
