"""The pages' drawings for a picture. resvg has no CSS variables, so their values are written in."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders

STYLESHEETS = ("css/art.css", "css/corral.css")
VARIABLE = re.compile(r"var\(--([\w-]+)(?:, ?([^()]*))?\)")


def variables(*selectors: str) -> dict[str, str]:
    """What the stylesheets set for these selectors, each spelt as it is there. The last one wins."""
    return {name: value for selector in selectors for name, value in _table().get(selector, {}).items()}


def colours(look: Mapping[str, Any]) -> dict[str, str]:
    return variables(*(f".{part}-{look[part]}" for part in ("coat", "silk", "trim", "cap", "pattern")))


def filled_in(svg: str, values: Mapping[str, str]) -> str:
    """A variable with neither a value nor a fallback is `none`."""
    while VARIABLE.search(svg):
        svg = VARIABLE.sub(lambda use: values.get(use[1], use[2] or "none"), svg)
    return svg


@cache
def _table() -> dict[str, dict[str, str]]:
    """The variables that open each rule, in the light theme."""
    css = "".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLESHEETS)
    css = re.sub(r"var\(--light, (#\w+)\) var\(--dark, #\w+\)", r"\1", re.sub(r"(?s)/\*.*?\*/", "", css))
    table: dict[str, dict[str, str]] = {}
    for selectors, body in re.findall(r"(?<=[{};])([^{};]+)\{(?=([^{}]*))", css):
        for selector in selectors.split(","):
            table.setdefault(selector.strip(), {}).update(re.findall(r"--([\w-]+): ([^;]+);", body))
    return table
