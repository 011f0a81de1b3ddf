"""Putting a horse's record right by hand: an imported result, its earlier record, or a twin."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent, whole_number
from dice.errors import Refused
from stables import access, tallies
from stables.forms.records import EarlierRecordForm, ResultForm
from stables.models import Batch, Result
from stables.selectors import records
from stables.services import amendments, merging

TWINS_OFFERED = 12
NO_RECORD = [0] * len(tallies.COUNTS)


def _tell(request: ClubRequest, change: Batch) -> None:
    waits = "" if change.approved else " It reaches the rankings when a host approves it."
    messages.success(request, f"{change}.{waits}")


@club_page(Role.OWNER)
def result(request: ClubRequest, pk: int, result_id: int | None = None) -> HttpResponse:
    horse = records.subject_or_404(request.club, "horse", pk)
    line = get_object_or_404(Result, horse=horse, pk=result_id, batch__isnull=False) if result_id else None
    access.require_amender(request.actor, horse, line.stable if line else None)
    if line and "delete" in request.POST:
        _tell(request, amendments.delete_result(actor=request.actor, result=line))
        return redirect(horse)
    form = ResultForm(request.actor, horse, line, **sent(request))

    def save() -> Any:
        if not line or form.has_changed():
            _tell(
                request,
                amendments.save_result(actor=request.actor, horse=horse, result=line, values=form.values),
            )
        return horse

    title = f"A result of {horse}" if line else f"Add a past result for {horse}"
    return form_page(request, form, save, title=title, deletes="this result" if line else "")


@club_page(Role.OWNER)
def earlier_record(request: ClubRequest, pk: int) -> HttpResponse:
    horse = records.subject_or_404(request.club, "horse", pk)
    held = horse.earlier_records.filter(scope=tallies.RECORD).first()
    access.require_amender(request.actor, horse, held.stable if held else None)
    form = EarlierRecordForm(
        initial=dict(zip(tallies.COUNTS, held.counts, strict=True)) if held else {}, **sent(request)
    )

    def save(counts: list[int]) -> Any:
        if counts != (held.counts if held else NO_RECORD):
            _tell(request, amendments.set_earlier_record(actor=request.actor, horse=horse, counts=counts))
        return horse

    if "delete" in request.POST:
        return redirect(save(NO_RECORD))
    return form_page(
        request,
        form,
        lambda: save([form.cleaned_data[name] or 0 for name in tallies.COUNTS]),
        editing=True,
        title=f"The earlier record of {horse}",
        intro="The races that are not listed on its page. They add to its record.",
        deletes="the earlier record" if held else "",
    )


@club_page(Role.STEWARD)
def merge(request: ClubRequest, pk: int) -> HttpResponse:
    keep, asked = records.subject_or_404(request.club, "horse", pk), request.POST or request.GET
    context: dict[str, Any] = {"keep": keep, "undated": "apart" not in asked}
    if twin_id := whole_number(asked.get("twin")):
        twin = records.subject_or_404(request.club, "horse", twin_id)
        if request.method == "POST":
            merging.merge(actor=request.actor, keep=keep, twin=twin, undated=context["undated"])
            messages.success(request, f"{twin} of {twin.stable} has been merged into this record.")
            return redirect(keep)
        context |= {"twin": twin, "both": records.with_records([keep, twin])}
        try:
            context["merged"] = merging.preview(
                actor=request.actor, keep=keep, twin=twin, undated=context["undated"]
            )
        except Refused as refusal:
            context["refusal"] = refusal
    else:
        context["words"] = words = asked.get("q", keep.name).strip()
        found = records.named(request.club, "horse", words).exclude(pk=pk).select_related("stable", "club")
        context["found"] = records.with_records(found.order_by("name_key")[:TWINS_OFFERED])
    return render(request, "stables/merge.html", context)
