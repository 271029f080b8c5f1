from django.db.models import Count, QuerySet

from ingest.models import AuditedSession, Auditor, Session, SessionAudit
from ingest.sessions.queries import current_sessions
from workspace.models import Member, Project


def audit_frame(project: Project, *, multi_turn_only: bool) -> QuerySet[Session]:
    return current_sessions(project).filter(
        turn_count__gte=2 if multi_turn_only else 1, conversation__source__is_simulated=False
    )


def audits(project: Project) -> QuerySet[SessionAudit]:
    return project.session_audits.annotate(size=Count("items")).order_by("-pk")


def own_parts(member: Member) -> QuerySet[Auditor]:
    return Auditor.objects.filter(member=member).select_related("audit")


def readable_items(audit: SessionAudit) -> QuerySet[AuditedSession]:
    """A session whose source has been withdrawn has no text left to check."""
    return audit.items.filter(session__conversation__source__withdrawn_at=None)


def unanswered(auditor: Auditor) -> QuerySet[AuditedSession]:
    return readable_items(auditor.audit).exclude(answers__auditor=auditor)


def is_blind(member: Member, audit: SessionAudit) -> bool:
    """Whoever still has sessions to check sees nothing of the others' answers, whatever their role."""
    return own_parts(member).filter(audit=audit, finished_at=None).exists()


def auditors(audit: SessionAudit) -> QuerySet[Auditor]:
    return audit.auditors.select_related("member").annotate(answered=Count("answers")).order_by("pk")


def own_finding(auditor: Auditor, item: AuditedSession) -> str | None:
    return auditor.answers.filter(item=item).values_list("finding", flat=True).first()
