"""The pages of the manual that the site shows too, made from the Markdown in docs/."""

import re
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.http import Http404
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt

RULING = re.compile(r"\*\*(Our ruling (\d+))\.\*\*")
LINK = re.compile(r'href="(?:\.\./(rules|help)/)?([a-z-]+)\.md')
PICTURE = re.compile(r'src="\.\./\.\./static/([^"]+)"')


class Page(NamedTuple):
    slug: str
    url: str
    title: str
    summary: str
    body: SafeString


class Section(NamedTuple):
    """A folder of docs/. Its pages have the route named `FOLDER-page`."""

    folder: str
    slugs: tuple[str, ...]

    def source(self, slug: str) -> str:
        return str((settings.ASSETS / "docs" / self.folder / f"{slug}.md").read_text(encoding="utf-8"))

    def page(self, slug: str) -> Page:
        if slug not in self.slugs:
            raise Http404
        return _rendered(self, slug)

    def pages(self) -> list[Page]:
        return [self.page(slug) for slug in self.slugs]


def _url(folder: str, slug: str) -> str:
    return reverse(f"{folder}-page", args=[slug])


@cache
def _rendered(section: Section, slug: str) -> Page:
    """A page's source is its title, a one-line summary, and then the rest."""
    title, summary, rest = section.source(slug).split("\n\n", 2)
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
    html = LINK.sub(lambda link: f'href="{_url(link[1] or section.folder, link[2])}', html)
    html = PICTURE.sub(lambda picture: f'src="{static(picture[1])}"', html)
    return Page(slug, _url(section.folder, slug), title.removeprefix("# "), summary, mark_safe(html))
