from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from homestretch.views.manual import Section

SLUGS = ("racing", "race-day", "flat", "hazard", "horseplay", "busting", "betting", "championships")
RULES = Section("rules", SLUGS)


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "rules/index.html", {"pages": RULES.pages()})


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "rules/page.html", {"page": RULES.page(slug), "pages": RULES.pages()})
