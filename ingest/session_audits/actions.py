from typing import Any

from ingest.audits.actions import save_answer, start_audit
from ingest.models import AuditAnswer, AuditedSession, Auditor, SessionAudit
from ingest.session_audits.queries import SESSION_AUDITS
from ingest.sessions.queries import current_sessions
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from workspace.models import Project


def create_audit(
    *, project: Project, size: int | None = None, multi_turn_only: bool = False, **design: Any
) -> SessionAudit:
    """Draws from the coding sessions of real chats. `design` is as for `start_audit`."""
    sessions = current_sessions(project).filter(conversation__source__is_simulated=False)
    rows = sessions.filter(turn_count__gte=2 if multi_turn_only else 1).values_list("key", "pk")
    frame = {key: {"session_id": pk} for key, pk in rows}
    if not frame:
        raise RefusedError("There are no such sessions to audit. Find the coding sessions first.")
    if size and size > len(frame):
        raise InputError(f"The project has only {counted(len(frame), 'such session')}, so {size:,} cannot be drawn.")
    return start_audit(
        kind=SESSION_AUDITS, project=project, frame=frame, size=size, multi_turn_only=multi_turn_only, **design
    )


def answer(*, auditor: Auditor, item: AuditedSession, finding: str) -> None:
    if finding not in AuditAnswer.Finding.values:
        raise InputError(f"The finding must be one of: {', '.join(AuditAnswer.Finding.values)}.")
    save_answer(auditor=auditor, item=item, finding=finding)
