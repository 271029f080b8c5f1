from ingest.audits.kinds import AuditKind
from ingest.models import AuditedSession, Auditor, SessionAudit

SESSION_AUDITS = AuditKind("Session audit", "session", "session-audit", "audit", SessionAudit.objects, Auditor.objects)


def own_finding(auditor: Auditor, item: AuditedSession) -> str | None:
    return auditor.answers.filter(item=item).values_list("finding", flat=True).first()
