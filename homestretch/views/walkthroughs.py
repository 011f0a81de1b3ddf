"""Help: the walk-throughs and the glossary."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from homestretch.views.manual import Section
from homestretch.views.rules import RULES

HELP = Section("help", ("at-the-table", "guild-night", "your-stable", "glossary"))


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "help/index.html", {"pages": HELP.pages(), "rules": RULES.pages()})


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "help/page.html", {"page": HELP.page(slug), "pages": HELP.pages()})
