import secrets
from collections.abc import Sequence

from django.db import transaction
from django.db.models.functions import Now

from ingest.models import AuditAnswer, AuditedSession, Auditor, SessionAudit
from ingest.session_audits.queries import audit_frame, unanswered
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from smellsort.sampling import cochran_size, draw
from workspace.audit.actions import record
from workspace.models import Member, Project
from workspace.names import checked_name

MOST_SEED = 2**53 - 1
MOST_SESSIONS = 5000


@transaction.atomic
def create_audit(
    *,
    project: Project,
    actor: Member | None,
    name: str,
    auditors: Sequence[Member],
    size: int | None = None,
    seed: int | None = None,
    multi_turn_only: bool = False,
) -> SessionAudit:
    """Without a size, it draws enough sessions for 95% ± 5%."""
    name = checked_name(name, "audit")
    if project.session_audits.filter(name=name).exists():
        raise RefusedError(f"An audit named “{name}” exists already. Choose another name.")
    frame = dict(audit_frame(project, multi_turn_only=multi_turn_only).values_list("key", "pk"))
    if not frame:
        raise RefusedError("There are no such sessions to audit. Find the coding sessions first.")
    if size and size > len(frame):
        raise InputError(f"The project has only {counted(len(frame), 'such session')}, so {size:,} cannot be drawn.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    audit = project.session_audits.create(name=name, seed=seed, frame_size=len(frame), multi_turn_only=multi_turn_only)
    keys = draw(frame, size or cochran_size(len(frame)), seed)
    AuditedSession.objects.bulk_create(
        AuditedSession(audit=audit, session_id=frame[key], position=position) for position, key in enumerate(keys, 1)
    )
    Auditor.objects.bulk_create(Auditor(audit=audit, member=member) for member in dict.fromkeys(auditors))
    record(project=project, actor=actor, action="audit.created", summary=f"Started the audit “{name}” of the split")
    return audit


@transaction.atomic
def answer(*, auditor: Auditor, item: AuditedSession, finding: str) -> None:
    if finding not in AuditAnswer.Finding.values:
        raise InputError(f"The finding must be one of: {', '.join(AuditAnswer.Finding.values)}.")
    if Auditor.objects.select_for_update().get(pk=auditor.pk).finished_at:
        raise RefusedError("You have finished this audit, so your answers are locked.")
    AuditAnswer.objects.update_or_create(auditor=auditor, item=item, defaults={"finding": finding})


def finish(*, auditor: Auditor) -> None:
    """Locks the auditor's answers, and so ends their blindness."""
    if left := unanswered(auditor).count():
        raise RefusedError(f"Check every session before you finish. Still to do: {left:,}.")
    Auditor.objects.filter(pk=auditor.pk, finished_at=None).update(finished_at=Now())
