"""Importing and exporting in the browser."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Sum
from django.db.models.functions import Length
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, page_of, sent, whole_number
from stables import keeping, selectors, tallies
from stables.divisions import divisions
from stables.models import Batch, Stable, Tally
from stables.sheets import elsewhere, exporting, files, importing
from stables.sheets.columns import COLUMNS
from stables.sheets.sheet import Choices

SMALL_FILE = 60_000
SMALL_EXPORT = 2000
TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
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


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label="The sheet lists",
        choices=[(kind, kind.capitalize()) for kind in COLUMNS],
        initial="results",
        widget=forms.RadioSelect,
    )
    stable = forms.ModelChoiceField(Stable.objects.none(), label="Into the stable", empty_label=None)
    file = forms.FileField(label="A CSV, TSV or xlsx file", required=False, allow_empty_file=True)
    pasted = forms.CharField(
        label="Or paste the cells, with their headings",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4}),
    )

    def clean(self) -> dict[str, Any]:
        if bool(self.cleaned_data.get("file")) == bool(self.cleaned_data.get("pasted", "").strip()):
            raise forms.ValidationError("Choose a file or paste some cells, but not both.")
        return self.cleaned_data


def _set_to_work(
    request: ClubRequest, batch: Batch, state: Batch.State, choices: Choices | None = None
) -> Batch:
    importing.claim(by=request.user, batch=batch, state=state, choices=choices)
    if Batch.objects.annotate(size=Length("upload__data")).filter(pk=batch.pk, size__lte=SMALL_FILE).exists():
        importing.work(batch)
    else:
        elsewhere.run("workbatch", str(batch.pk))
    return batch


@club_page(Role.OWNER)
def imports(request: ClubRequest) -> HttpResponse:
    kept = keeping.kept_by(request.user, request.club.pk).order_by("name_key")
    own = (
        kept.filter(pk=whole_number(request.GET.get("stable"))).first()
        or kept.filter(owner=request.user.pk).first()
    )
    form: Any = UploadForm(
        initial={"stable": own, "kind": request.GET.get("kind", "results")}, **sent(request)
    )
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
            by=request.user, stable=typed["stable"], kind=typed["kind"], choices=choices, **source
        )
        return _set_to_work(request, batch, Batch.State.READING)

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
    importing.require_author(request.user, batch)
    return batch


@club_page(Role.OWNER)
def batch(request: ClubRequest, pk: int) -> HttpResponse:
    shown = _batch(request, pk)
    if request.method == "POST":
        typed, earlier = request.POST, Choices(**shown.choices)
        mapping = [typed.get(f"column-{place}", "") for place in range(len(shown.preview.get("columns", [])))]
        mapping = [column if column in COLUMNS[shown.kind] else "" for column in mapping]
        recognised = [column for _, column, _ in shown.preview.get("columns", [])]
        choices = Choices(
            columns=earlier.columns if mapping == recognised or "column-0" not in typed else mapping,
            encoding=typed.get("encoding", "") if typed.get("encoding") in ENCODINGS else earlier.encoding,
            answers=earlier.answers
            | {
                key: typed[f"answer-{key}"]
                for key, _, options, _ in shown.preview.get("questions", [])
                if typed.get(f"answer-{key}") in dict(options)
            },
            skip_problems="skip_problems" in typed,
        )
        # What is saved is what was previewed: any other change of choices leads to a new preview.
        same = choices.model_dump(exclude={"skip_problems"}) == earlier.model_dump(exclude={"skip_problems"})
        return redirect(
            _set_to_work(
                request,
                shown,
                Batch.State.WRITING if "confirm" in typed and same else Batch.State.READING,
                choices,
            )
        )
    if shown.at_work:
        importing.tidy()
    if "HX-Request" in request.headers:
        return (
            render(request, "stables/batch.html#progress", {"batch": shown})
            if shown.at_work
            else HttpResponseClientRefresh()
        )
    counts = shown.preview.get("counts", {})
    context = {
        "batch": shown,
        "preview": shown.preview,
        "counts": counts,
        "columns": [(column, column.replace("_", " ")) for column in COLUMNS[shown.kind]],
        "encodings": ENCODINGS,
        "unanswered": any(answer is None for *_, answer in shown.preview.get("questions", [])),
        "adds": any(counts.get(name) for name in ("results", "horses", "riders", "ancestors", "changed")),
    }
    return render(request, "stables/batch.html", context)


@require_POST
@club_page(Role.HOST)
def approve(request: ClubRequest, pk: int) -> HttpResponse:
    importing.approve(by=request.user, batch=(shown := _batch(request, pk)))
    return redirect(shown)


@require_POST
@club_page(Role.OWNER)
def undo(request: ClubRequest, pk: int) -> HttpResponse:
    importing.undo(by=request.user, batch=(shown := _batch(request, pk)))
    messages.success(request, f"“{shown}” has been taken back.")
    return redirect("imports", request.club.slug)


def _download(content: Any, name: str, file_format: str) -> HttpResponseBase:
    respond = HttpResponse if isinstance(content, bytes) else StreamingHttpResponse
    disposition = content_disposition_header(True, f"{name}.{file_format}") or ""
    return respond(content, content_type=TYPES[file_format], headers={"Content-Disposition": disposition})


@require_safe
@club_page(Role.OWNER)
def template(request: ClubRequest, kind: str, file_format: str) -> HttpResponseBase:
    if kind not in COLUMNS or file_format not in TYPES:
        raise Http404
    return _download(
        b"".join(exporting.as_file(exporting.template(kind), kind, file_format)),
        f"{kind}-template",
        file_format,
    )


@require_safe
@club_page()
def export(request: ClubRequest, kind: str, file_format: str) -> HttpResponseBase:
    if kind not in exporting.KINDS or file_format not in TYPES:
        raise Http404
    club, asked = request.club, request.GET
    stable = (
        get_object_or_404(Stable, club=club, pk=whole_number(asked["stable"])) if "stable" in asked else None
    )
    ranked = asked["kind"] if asked.get("kind") in selectors.MODELS else "horse"
    division = asked["division"] if asked.get("division") in divisions(club) else ""
    scope = tallies.scope(whole_number(asked.get("season")), *division.split(":"))
    name = f"{club.slug}-{kind}"

    records = Tally.objects.filter(
        club=club, kind="stable", scope=tallies.RECORD, **({"subject_id": stable.pk} if stable else {})
    )
    starts = records.aggregate(all=Sum("starts"))["all"] or 0 if kind == "results" else 0
    subjects = selectors.MODELS[
        ranked if kind == "rankings" else "rider" if kind == "riders" else "horse"
    ].objects.filter(club=club)
    if starts > SMALL_EXPORT or (kind != "results" and subjects[SMALL_EXPORT:].exists()):
        arguments = [
            f"--club=/c/{club.slug}",
            f"--format={file_format}",
            f"--of={ranked}",
            f"--scope={scope}",
            *([f"--stable={stable.name}"] if stable else []),
        ]
        return _download(elsewhere.output_of("export", kind, *arguments), name, file_format)
    rows = exporting.rows_of(kind, club, stable, ranked=ranked, scope=scope)
    return _download(b"".join(exporting.as_file(rows, kind, file_format)), name, file_format)
