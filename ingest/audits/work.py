from django.db.models import Count, Max

from ingest.audits.kinds import AuditKind, unanswered
from workspace.models import Member
from workspace.web.navigation import project_url
from workspace.web.work import Work


def waiting_audits(kind: AuditKind, member: Member) -> list[Work]:
    unfinished = kind.auditors.filter(member=member, finished_at=None).select_related("audit")
    return [
        Work(
            kind=kind.title,
            title=auditor.audit.name,
            url=project_url(f"{kind.route}-continue", member.project, auditor.audit_id),
            done=auditor.done,
            total=auditor.done + unanswered(auditor).count(),
            unit=f"{kind.unit}s",
            last_active=auditor.last_active,
        )
        for auditor in unfinished.annotate(done=Count("answers"), last_active=Max("answers__answered_at"))
    ]
