"""The pages of horses, riders and stables."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from clubs.pages import ClubRequest, club_page, page_of, whole_number
from stables import access
from stables.models import Horse, Picture, Result, Stable
from stables.selectors import charts, identity, pedigree, records
from stables.selectors.head_to_head import compare

RIVALS_OFFERED = 8


@require_safe
@club_page()
def subject(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    try:
        shown = records.subject_or_404(request.club, kind, pk)
    except Http404:
        if kind == "horse" and (heir := identity.merged_into(request.club, pk)):
            return redirect(heir)
        raise
    recent = list(Result.objects.standing().filter(**{kind: shown})[: charts.RECENT])
    context = {
        "subject": shown,
        "record": records.with_records([shown])[0][1],
        "charts": charts.charts(recent, with_bonus=kind == "horse"),
        **_performances(request, shown),
        "keeper": access.keeps(request.actor, shown if isinstance(shown, Stable) else shown.stable),
    }
    if isinstance(shown, Stable):
        context["rosters"] = [_roster(request, shown, "horse"), _roster(request, shown, "rider")]
        context["leaders"] = records.leading_horses(shown)
    else:
        context["injuries"] = list(shown.injuries.order_by("healed_at", "-at").filter(healed_at=None))
        context["healed"] = list(shown.injuries.exclude(healed_at=None).order_by("-at")[:5])
        context["offered_to_me"] = shown.offered_to and access.keeps(request.actor, shown.offered_to)
    if isinstance(shown, Horse):
        context["pedigree"] = pedigree.generations(shown)
        context["unfit"] = shown.unfit(len(context["injuries"]))
    return render(request, f"stables/{kind}.html", context)


@require_safe
@club_page()
def performances(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    shown = records.subject_or_404(request.club, kind, pk)
    return render(
        request, "stables/parts.html#performances", {"subject": shown, **_performances(request, shown)}
    )


def _performances(request: ClubRequest, shown: Any) -> dict[str, Any]:
    """With the stables whose imported results the viewer may change, on the page of a horse that is theirs to."""
    page, amendable, earlier_stables = page_of(request, records.lines_of(shown)), set(), set()
    if isinstance(shown, Horse) and request.role and not shown.ancestor:
        earlier_stables = set(shown.earlier_records.values_list("stable", flat=True))
        concerned = {shown.stable_id, *earlier_stables, *(line.stable_id for line in page.rows)}
        open_to = access.stables_open_to(request.actor, shown.club_id).filter(pk__in=concerned)
        amendable = set(open_to.values_list("pk", flat=True))
        amendable = amendable if shown.stable_id in amendable else set()
    return {
        "page": page,
        "amendable": amendable,
        "earlier_amendable": earlier_stables <= amendable,
        "earlier": records.earlier_record(shown),
        "with_bonus": isinstance(shown, Horse) and any(line.bonus_after is not None for line in page.rows),
    }


def _roster(request: ClubRequest, stable: Stable, kind: str) -> dict[str, Any]:
    horses_or_riders = (
        records.subjects(request.club, kind).filter(stable=stable).order_by("retired", "name_key")
    )
    page = page_of(request, horses_or_riders.filter(ancestor=False) if kind == "horse" else horses_or_riders)
    return {"kind": kind, "page": page, "rows": records.with_records(page.rows)}


@require_safe
@club_page()
def roster(request: ClubRequest, pk: int, kind: str) -> HttpResponse:
    stable = records.subject_or_404(request.club, "stable", pk)
    return render(
        request, "stables/parts.html#roster", {"subject": stable, "roster": _roster(request, stable, kind)}
    )


@require_safe
@club_page()
def head_to_head(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    shown = records.subject_or_404(request.club, kind, pk)
    context: dict[str, Any] = {"subject": shown}
    if rival_id := whole_number(request.GET.get("rival")):
        context["rival"] = rival = records.subject_or_404(request.club, kind, rival_id)
        context |= compare(shown, rival)
    elif words := request.GET.get("q", "").strip():
        found = records.named(request.club, kind, words).exclude(pk=pk).order_by("name_key")
        context |= {
            "searched": True,
            "rivals": (found if kind == "stable" else found.select_related("stable"))[:RIVALS_OFFERED],
        }
    return render(request, "stables/parts.html#head_to_head", context)


@require_safe
@club_page()
def picture(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    stored = records.subject_or_404(request.club, kind, pk).picture
    if stored is None:
        raise Http404
    return picture_response(stored)


def picture_response(stored: Picture) -> HttpResponse:
    response = HttpResponse(bytes(stored.webp), content_type="image/webp")
    patch_cache_control(response, private=True, max_age=86400)  # A new picture gets a new address.
    return response
