"""The rules pages, made from the same Markdown as the docs."""

import re
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

SLUGS = ("racing", "race-day", "flat", "hazard", "horseplay", "busting", "betting", "championships")
RULING = re.compile(r"\*\*(Our ruling (\d+))\.\*\*")
SIBLING = re.compile(r'href="([a-z-]+)\.md')


class Page(NamedTuple):
    slug: str
    title: str
    summary: str
    body: SafeString


def source(slug: str) -> str:
    return str((settings.ASSETS / "docs" / "rules" / f"{slug}.md").read_text(encoding="utf-8"))


@cache
def _page(slug: str) -> Page:
    """A page's source is its title, a one-line summary, and then the rest."""
    title, summary, rest = source(slug).split("\n\n", 2)
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(rest)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", slugify(tokens[at + 1].content))
        elif token.type == "blockquote_open" and (ruling := RULING.match(tokens[at + 2].content)):
            token.attrs = {"class": "ruling", "id": f"ruling-{ruling[2]}"}
            tokens[at + 2].children = markdown.parseInline(
                RULING.sub(r"[\1](#ruling-\2)", tokens[at + 2].content)
            )[0].children
    html = markdown.renderer.render(tokens, markdown.options, {})
    html = SIBLING.sub(lambda link: f'href="{reverse("rules-page", args=[link[1]])}', html)
    return Page(slug, title.removeprefix("# "), summary, mark_safe(html))


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "rules/index.html", {"pages": [_page(slug) for slug in SLUGS]})


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in SLUGS:
        raise Http404
    return render(request, "rules/page.html", {"page": _page(slug), "pages": [_page(slug) for slug in SLUGS]})
