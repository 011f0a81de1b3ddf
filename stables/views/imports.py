"""Importing in the browser: the upload, its preview, and what became of it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, page_of, sent, whole_number
from stables import access
from stables.forms.records import UploadForm
from stables.models import Batch
from stables.selectors import records
from stables.selectors.imports import removed
from stables.services import importing
from stables.sheets import files
from stables.sheets.columns import COLUMNS, likeliest_kind
from stables.sheets.sheet import Choices

NEWS = ("results", "corrected", "totals", "horses", "riders", "ancestors", "changed")
ENCODINGS = {
    "": "Work it out",
    "utf-8": "UTF-8",
    "cp1252": "Windows, western",
    "cp1250": "Windows, central European",
    "cp1251": "Windows, Cyrillic",
    "mac-roman": "Old Mac",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}


@club_page(Role.OWNER)
def imports(request: ClubRequest) -> HttpResponse:
    kept = access.kept_by(request.actor, request.club.pk).order_by("name_key")
    own = (
        kept.filter(pk=whole_number(request.GET.get("stable"))).first()
        or kept.filter(owner=request.user.pk).first()
    )
    first = "horses" if own and not own.horses.exists() else "results"
    form: Any = UploadForm(initial={"stable": own, "kind": request.GET.get("kind", first)}, **sent(request))
    form.fields["stable"].queryset = kept

    def save() -> Any:
        typed, upload = form.cleaned_data, form.cleaned_data["file"]
        files.check_size(upload.size if upload else 0)
        source = (
            {"name": upload.name, "data": upload.read()}
            if upload
            else {"name": "Pasted cells", "data": typed["pasted"].encode()}
        )
        choices = Choices(encoding="" if upload else "utf-8")
        batch = importing.begin(
            actor=request.actor, stable=typed["stable"], kind=typed["kind"], choices=choices, **source
        )
        importing.claim(actor=request.actor, batch=batch, state=Batch.State.READING)
        return importing.start_work(batch)

    batches = (
        request.club.batches.defer("preview", "changes")
        .select_related("club", "stable", "by")
        .order_by("-pk")
    )
    page = page_of(request, batches if request.role >= Role.HOST else batches.filter(by=request.user.pk))
    return form_page(
        request, form, save, "stables/imports.html", page=page, has_stable=kept.exists(), kinds=list(COLUMNS)
    )


def _batch(request: ClubRequest, pk: int) -> Batch:
    batch = get_object_or_404(request.club.batches.defer("changes"), pk=pk)
    access.require_author(request.actor, batch)
    return batch


def _choices(batch: Batch, typed: QueryDict) -> Choices:
    """The batch's choices, as its preview's form has changed them."""
    earlier = Choices(**batch.choices)
    recognised = [column for _, column, _ in batch.preview.get("columns", [])]
    mapping = [typed.get(f"column-{place}", "") for place in range(len(recognised))]
    mapping = [column if column in COLUMNS[batch.kind] else "" for column in mapping]
    return Choices(
        columns=earlier.columns if mapping == recognised or "column-0" not in typed else mapping,
        encoding=typed.get("encoding", "") if typed.get("encoding") in ENCODINGS else earlier.encoding,
        answers=earlier.answers
        | {
            key: typed[f"answer-{key}"]
            for key, _, options, _ in batch.preview.get("questions", [])
            if typed.get(f"answer-{key}") in dict(options)
        },
        skip_problems="skip_problems" in typed,
    )


def _claim(request: ClubRequest, batch: Batch) -> None:
    """Claim a draft for what its form asks: a reading as another kind of sheet, a new preview, or saving."""
    earlier = Choices(**batch.choices)
    if (kind := request.POST.get("kind", "")) in COLUMNS:
        afresh = Choices(encoding=earlier.encoding)
        importing.claim(
            actor=request.actor, batch=batch, state=Batch.State.READING, choices=afresh, kind=kind
        )
        return
    choices = _choices(batch, request.POST)
    # What is saved is what was previewed: any other change of choices leads to a new preview.
    same = choices.model_dump(exclude={"skip_problems"}) == earlier.model_dump(exclude={"skip_problems"})
    state = Batch.State.WRITING if "confirm" in request.POST and same else Batch.State.READING
    importing.claim(actor=request.actor, batch=batch, state=state, choices=choices)


@club_page(Role.OWNER)
def batch(request: ClubRequest, pk: int) -> HttpResponse:
    shown = _batch(request, pk)
    if request.method == "POST":
        _claim(request, shown)
        return redirect(importing.start_work(shown))
    if shown.at_work:
        importing.clear_dead_batches()
    if "HX-Request" in request.headers:
        return (
            render(request, "stables/batch.html#progress", {"batch": shown})
            if shown.at_work
            else HttpResponseClientRefresh()
        )
    counts = shown.preview.get("counts", {})
    headings = [heading for heading, *_ in shown.preview.get("columns", [])]
    context = {
        "batch": shown,
        "likeliest": likeliest_kind(headings, shown.kind),
        "leaders": records.leading_horses(shown.stable)
        if shown.kind == "results" and shown.state == Batch.State.DONE and not shown.by_hand
        else [],
        "preview": shown.preview,
        "counts": counts,
        "columns": [(column, column.replace("_", " ")) for column in COLUMNS[shown.kind]],
        "encodings": ENCODINGS,
        "unanswered": any(answer is None for *_, answer in shown.preview.get("questions", [])),
        "adds": any(counts.get(name) for name in NEWS),
        "may_undo": request.role >= Role.HOST or not access.needs_host_to_undo(shown),
        "removed": removed(shown),
    }
    return render(request, "stables/batch.html", context)


@require_POST
@club_page(Role.HOST)
def approve(request: ClubRequest, pk: int) -> HttpResponse:
    importing.approve(actor=request.actor, batch=(shown := _batch(request, pk)))
    return redirect(shown)


@require_POST
@club_page(Role.OWNER)
def undo(request: ClubRequest, pk: int) -> HttpResponse:
    shown = _batch(request, pk)
    if "throw_away" not in request.POST:
        undoing = importing.finish_undoing if "finish" in request.POST else importing.undo
        undoing(actor=request.actor, batch=shown)
        return redirect(shown)
    importing.throw_away(actor=request.actor, batch=shown)
    messages.success(request, f"“{shown}” has been thrown away.")
    return redirect("imports", request.club.slug)
