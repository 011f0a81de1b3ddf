"""The walk-throughs and the glossary, as the site shows them."""

import re

import pytest

from homestretch.assets import files
from homestretch.views.walkthroughs import HELP
from tests.support.manual import ROOT


def test_help_is_one_tap_from_any_page_and_leads_to_every_page_and_the_rules(client):
    assert 'href="/help/"' in client.get("/rules/").text
    index = client.get("/help/").text
    for folder in ("help", "rules"):
        for page in (ROOT / "docs" / folder).glob("*.md"):
            assert f'href="/{folder}/{page.stem}/"' in index
    assert client.get("/help/racing/").status_code == 404


@pytest.mark.parametrize("slug", HELP.slugs)
def test_a_page_links_only_to_what_the_site_has(client, slug):
    for path, anchor in re.findall(r'href="([^"#]*)#?([^"]*)"', HELP.page(slug).body):
        assert path.startswith(("/help/", "/rules/"))
        assert (target := client.get(path)).status_code == 200
        assert not anchor or f'id="{anchor}"' in target.text


def test_every_picture_is_shown_described_and_small(client):
    pages = "".join(client.get(page.url).text for page in HELP.pages())
    shown = re.findall(r'<img src="/static/(help/[a-z-]+\.webp)\?v=\w+" alt="[^"]+"', pages)
    assert sorted(shown) == sorted(f"help/{path.name}" for path in (ROOT / "static/help").iterdir())
    assert len(shown) == pages.count(".webp") > 0
    assert max(len(files.content(name)) for name in shown) < 60_000
