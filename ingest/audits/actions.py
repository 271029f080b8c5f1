import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models.functions import Now

from ingest.audits.kinds import AuditKind, answer_count
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from smellsort.ranges import SEED, Range
from smellsort.sampling import cochran_size, draw
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import free_name

SIZE = Range("size", 1, 5000)


@transaction.atomic
def start_audit(
    *,
    kind: AuditKind,
    project: Project,
    actor: Member | None,
    name: str,
    frame: Mapping[str, dict[str, Any]],
    auditors: Sequence[Member],
    size: int | None = None,
    seed: int | None = None,
    **fields: object,
) -> Any:
    """`frame` has the fields of each possible item, by a stable key. With no size it draws enough for 95% ± 5%."""
    name = free_name(kind.audits.filter(project=project), name, "audit")
    if not auditors:
        raise InputError("Choose at least one auditor.")
    seed = secrets.randbelow(10**6) if seed is None else SEED.checked(seed)
    audit = kind.audits.create(project=project, name=name, seed=seed, frame_size=len(frame), **fields)
    drawn = enumerate(draw(frame, size or cochran_size(len(frame)), seed), 1)
    audit.items.bulk_create(audit.items.model(audit=audit, position=position, **frame[key]) for position, key in drawn)
    kind.auditors.bulk_create(kind.auditors.model(audit=audit, member=member) for member in dict.fromkeys(auditors))
    summary = f"Started the {kind.title.lower()} “{name}”"
    record(project=project, actor=actor, action=f"{kind.event}.created", summary=summary)
    return audit


@transaction.atomic
def save_answer(*, auditor: Any, item: Any, **answer: object) -> None:
    if type(auditor).objects.select_for_update().get(pk=auditor.pk).finished_at:
        raise RefusedError("You have finished this audit, so your answers are locked.")
    auditor.answers.update_or_create(item=item, defaults=answer)


def finish(*, auditor: Any) -> None:
    """Locks the auditor's answers, however many there are, and ends their blindness."""
    type(auditor).objects.filter(pk=auditor.pk, finished_at=None).update(finished_at=Now())


@transaction.atomic
def delete_audit(*, kind: AuditKind, actor: Member, audit: Any, answers: int = 0) -> None:
    """`answers` is how many answers the actor was told would go with it."""
    given = answer_count(audit)
    if given and not actor.is_owner:
        raise RefusedError("People have given answers in this audit, so only an owner can delete it.")
    if given > answers:
        raise RefusedError(f"This audit now holds {counted(given, 'answer')}. Confirm that number to delete them too.")
    audit.delete()
    summary = f"Deleted the {kind.title.lower()} “{audit.name}”, with {counted(given, 'answer')}"
    record(project=actor.project, actor=actor, action=f"{kind.event}.deleted", summary=summary)
