"""Downloading a club's records, and the templates of sheets."""

from typing import Any

from django.db.models import Sum
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from background import worker
from clubs.models import Role
from clubs.pages import ClubRequest, club_page, whole_number
from stables import tallies
from stables.divisions import divisions
from stables.models import Stable, Tally
from stables.selectors.records import MODELS
from stables.sheets import exporting
from stables.sheets.columns import COLUMNS

SMALL_EXPORT = 2000
TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(content: Any, name: str, file_format: str) -> HttpResponseBase:
    respond = HttpResponse if isinstance(content, bytes) else StreamingHttpResponse
    disposition = content_disposition_header(True, f"{name}.{file_format}") or ""
    return respond(content, content_type=TYPES[file_format], headers={"Content-Disposition": disposition})


@require_safe
@club_page(Role.OWNER)
def template(request: ClubRequest, kind: str, file_format: str) -> HttpResponseBase:
    if kind not in COLUMNS or file_format not in TYPES:
        raise Http404
    return download(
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
    ranked = asked["kind"] if asked.get("kind") in MODELS else "horse"
    division = asked["division"] if asked.get("division") in divisions(club) else ""
    scope = tallies.scope(whole_number(asked.get("season")), *division.split(":"))
    name = f"{club.slug}-{kind}"

    records = Tally.objects.filter(
        club=club, kind="stable", scope=tallies.RECORD, **({"subject_id": stable.pk} if stable else {})
    )
    starts = records.aggregate(all=Sum("starts"))["all"] or 0 if kind == "results" else 0
    subjects = MODELS[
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
        return download(worker.command_output("export", kind, *arguments), name, file_format)
    rows = exporting.rows_of(kind, club, stable, ranked=ranked, scope=scope)
    return download(b"".join(exporting.as_file(rows, kind, file_format)), name, file_format)
