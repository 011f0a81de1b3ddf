"""The import service, which the browser and the command both call. A batch goes draft, preview, write."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from background import worker
from clubs.access import OPERATOR, Actor, lock, require, role_of
from clubs.models import Club, Role
from clubs.selectors import find_club
from clubs.services.clubs import found_club
from dice.errors import Refused, counted
from stables import access
from stables.access import needs_host_to_undo, require_author
from stables.bookkeeping import imported
from stables.models import Batch, Result, Stable, Upload
from stables.selectors.identity import stable_called
from stables.services.stables import save_stable
from stables.sheets import cells, files, undoing, writing
from stables.sheets.horses import plan_horses_or_riders
from stables.sheets.outcomes import outcomes
from stables.sheets.plan import Plan, Progress
from stables.sheets.results import plan_results
from stables.sheets.sheet import Choices, Sheet

State = Batch.State
MOST_DRAFTS = 5
SILENCE = timedelta(minutes=3)
"""A batch at work that has not reported for this long has lost its process."""


def begin(
    *, actor: Actor, stable: Stable, kind: str, name: str, data: bytes, choices: Choices | None = None
) -> Batch:
    access.require_keeper(actor, stable)
    files.check_size(len(data))
    clear_dead_batches()
    drafts = Batch.objects.filter(club_id=stable.club_id, by_id=actor.user_id, state=State.DRAFT).order_by(
        "-pk"
    )
    Batch.objects.filter(pk__in=list(drafts.values_list("pk", flat=True)[MOST_DRAFTS - 1 :])).delete()
    chosen = (choices or Choices()).model_dump()
    batch = Batch(
        club=stable.club,
        stable=stable,
        by_id=actor.user_id,
        kind=kind,
        name=name[:200],
        choices=chosen,
        operator=actor.operator,
    )
    with transaction.atomic():
        batch.save()
        Upload.objects.create(batch=batch, data=data)
    return batch


@contextmanager
def begun_by_operator(*, club: str, stable: str, **sheet: Any) -> Iterator[Batch]:
    """Into a club and a stable by name. What is made for it is unmade, last first, unless the import gets saved."""
    with ExitStack() as unmake:
        if not (home := find_club(club)):
            unmake.callback((home := found_club(actor=OPERATOR, name=club)).delete)
        if not (target := stable_called(home, stable)):
            unmake.callback(
                (target := save_stable(actor=OPERATOR, club=home, values={"name": stable})).delete
            )
        batch = begin(actor=OPERATOR, stable=target, **sheet)
        unmake.callback(Batch.objects.filter(pk=batch.pk).delete)
        yield batch
        if batch.state == State.DONE:
            unmake.pop_all()


def require_no_import(club: Club) -> None:
    """An import that is being saved has planned on the records as they are. Hold the club's lock."""
    if club.batches.filter(state=State.WRITING, touched_at__gte=timezone.now() - SILENCE).exists():
        raise Refused("An import is being saved in this club. Try again when it has finished.")


def claim(
    *, actor: Actor, batch: Batch, state: State, choices: Choices | None = None, kind: str = ""
) -> None:
    """Set a draft to be read for its preview, perhaps as another kind, or to be written. `work` then does it."""
    require_author(actor, batch)
    access.require_keeper(actor, batch.stable)
    clear_dead_batches()
    fields: dict[str, Any] = {"choices": choices.model_dump()} if choices else {}
    try:
        with transaction.atomic():
            lock(batch.club_id)
            claimed = Batch.objects.filter(pk=batch.pk, state=State.DRAFT).update(
                state=state,
                kind=kind or F("kind"),
                attempt=F("attempt") + 1,
                error="",
                progress={},
                touched_at=timezone.now(),
                **fields,
            )
    except IntegrityError as error:
        raise Refused(
            "Another import is being saved in this club. Try again when it has finished."
        ) from error
    if not claimed:
        raise Refused("That import is already under way, or done.")
    batch.refresh_from_db()


def start_work(batch: Batch) -> Batch:
    """Do what a batch has been claimed for: here if its file is small, and otherwise in another process."""
    short = (
        Upload.objects.annotate(size=Length("data")).filter(batch=batch, size__lte=files.SMALL_BYTES).first()
    )
    if short and files.is_small(bytes(short.data)):
        work(batch)
    else:
        worker.run_command("workbatch", str(batch.pk))
    return batch


def work(batch: Batch, report: Progress = lambda stage, done, total: None) -> None:
    """Do what a batch was claimed for. If it cannot be done, the batch is a draft again and says why."""

    def progress(stage: str, done: int, total: int) -> None:
        if not done % 5000 and total > 5000:
            batch.if_still_claimed().update(
                progress={"stage": stage, "done": done, "total": total}, touched_at=timezone.now()
            )
        report(stage, done, total)

    writes, batch.preview = batch.state == State.WRITING, {}
    try:
        plan = _plan(batch, progress)
        if writes:
            _refuse_if_unready(plan.sheet)
            batch.approved = plan.stables.hosting or not plan.touches_records
            writing.write(batch, plan, progress)
    except Refused as refusal:
        _back_to_draft(batch, str(refusal), refusal.field or "")
    except IntegrityError:
        _back_to_draft(
            batch, "The club's records changed during the import, and nothing was saved. Try again."
        )
    except BaseException:
        _back_to_draft(batch, "The import stopped part-way, and nothing was saved. Try again.")
        raise
    else:
        if not writes:
            _back_to_draft(batch, "")
    batch.refresh_from_db()


def _plan(batch: Batch, progress: Progress) -> Plan:
    author = Actor(batch.by, operator=batch.operator)
    if not access.keeps(author, batch.stable):
        raise Refused(f"Whoever began this import no longer keeps {batch.stable}.")
    upload = Upload.objects.filter(batch=batch).values_list("data", flat=True)
    sheet = Sheet(bytes(upload.get()), batch.kind, Choices(**batch.choices))
    samples = [
        [cells.text(row[place])[:30] for _, row in sheet.rows[:3] if place < len(row)]
        for place in range(len(sheet.headings))
    ]
    batch.preview = {
        "columns": list(zip(sheet.headings, sheet.mapping, samples, strict=True)),
        "rows": len(sheet.rows),
    }
    sheet.check_columns()
    plan = Plan(author, batch.stable, sheet, progress)
    (plan_results if batch.kind == "results" else plan_horses_or_riders)(plan)
    batch.preview |= {
        "counts": plan.counts(),
        "unused": sheet.unused,
        "corrections": sorted(plan.corrections),
        "outcomes": outcomes(plan),
        "problems": sorted(sheet.problems),
        "notes": sorted(sheet.notes),
        "questions": [
            (key, text, list(options.items()), answer)
            for key, (text, options, answer) in sheet.questions.items()
        ],
    }
    return plan


def _refuse_if_unready(sheet: Sheet) -> None:
    if sheet.unanswered:
        raise Refused(
            f"Nothing was saved: {counted(len(sheet.unanswered), 'question')} must be answered first.",
            field="questions",
        )
    if sheet.problem_count and not sheet.choices.skip_problems:
        raise Refused(
            f"Nothing was saved: the sheet has {counted(sheet.problem_count, 'problem')}.", field="problems"
        )


def _back_to_draft(batch: Batch, error: str, cause: str = "") -> None:
    if batch.state != State.READING:
        # Taken over first, so that a writer that is only slow can neither add to nor publish what is swept away.
        if not batch.if_still_claimed().update(
            state=State.FAILED, attempt=batch.attempt + 1, touched_at=timezone.now()
        ):
            return
        batch.state, batch.attempt = State.FAILED, batch.attempt + 1
        undoing.delete_rows(batch)
    batch.if_still_claimed().update(
        state=State.DRAFT,
        error=error[:600],
        preview=batch.preview | {"cause": cause},
        touched_at=timezone.now(),
    )


def clear_dead_batches() -> None:
    """Clear up after imports whose process died, and drop old drafts."""
    now = timezone.now()
    for batch in Batch.objects.filter(
        state__in=[State.READING, State.WRITING, State.FAILED], touched_at__lt=now - SILENCE
    ):
        _back_to_draft(batch, "The import was interrupted, and nothing was saved. Try again.")
    half_undone = Batch.objects.filter(
        Exists(Result.objects.filter(batch=OuterRef("pk"))), state=State.UNDONE
    )
    for batch in half_undone.filter(touched_at__lt=now - SILENCE):
        _clear_up(batch)
    Batch.objects.filter(state=State.DRAFT, touched_at__lt=now - timedelta(days=7)).delete()


def approve(*, actor: Actor, batch: Batch) -> None:
    """Let a batch's results into the club's rankings."""
    require(actor, batch.club_id, Role.HOST)
    with transaction.atomic():
        lock(batch.club_id)
        with imported.changing_batch(batch):
            if not Batch.objects.filter(pk=batch.pk, state=State.DONE, approved=False).update(approved=True):
                raise Refused("That import is not waiting for approval.")


def throw_away(*, actor: Actor, batch: Batch) -> None:
    require_author(actor, batch)
    if not Batch.objects.filter(pk=batch.pk, state=State.DRAFT).delete()[0]:
        raise Refused("This sheet is no longer a preview, so nothing was thrown away. Look at it again.")


def undo(*, actor: Actor, batch: Batch) -> None:
    """Take a batch out of the records in one step. `batch.undone` then says what went."""
    require_author(actor, batch)
    with transaction.atomic():
        require_no_import(lock(batch.club_id))
        batch.refresh_from_db()
        if batch.state != State.DONE:
            raise Refused("Only an import that has been saved can be undone.")
        if needs_host_to_undo(batch) and role_of(actor, batch.club_id) < Role.HOST:
            raise PermissionDenied("A host has approved this import, so only a host can undo it.")
        with imported.changing_batch(batch):
            batch.state, batch.touched_at = State.UNDONE, timezone.now()
            batch.save(update_fields=["state", "touched_at"])
        undoing.revert_changes(batch, _within(actor, batch))
    _clear_up(batch)
    # What an earlier undo had to keep, it may have kept for this import alone.
    for earlier in (
        batch.club.batches.filter(state=State.UNDONE).exclude(pk=batch.pk).order_by("-pk").defer("preview")
    ):
        if earlier.undone.get("kept", True):
            _finish(actor, earlier)
    if batch.undone["kept"]:
        _clear_up(batch)


def finish_undoing(*, actor: Actor, batch: Batch) -> None:
    """Remove what an undone import had to keep, as far as nothing needs it any longer."""
    require_author(actor, batch)
    if batch.state != State.UNDONE:
        raise Refused("That import has not been undone.")
    _finish(actor, batch)


def _finish(actor: Actor, batch: Batch) -> None:
    with transaction.atomic():
        require_no_import(lock(batch.club_id))
        batch.refresh_from_db()
        if batch.undone:  # Version 0.1.0 left no note of what it had put back already.
            undoing.revert_changes(batch, _within(Actor(batch.by) if batch.by else actor, batch))
        else:
            batch.changes = {}
            batch.save(update_fields=["changes"])
    _clear_up(batch)


def _within(actor: Actor, batch: Batch) -> QuerySet[Stable] | None:
    return None if role_of(actor, batch.club_id) >= Role.HOST else access.kept_by(actor, batch.club_id)


def _clear_up(batch: Batch) -> None:
    removed = Counter(batch.undone.get("removed", {})) + undoing.delete_rows(batch)
    batch.undone = {"removed": dict(removed), "kept": undoing.kept(batch)}
    Batch.objects.filter(pk=batch.pk).update(undone=batch.undone)
