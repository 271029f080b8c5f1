from django.db.models import Count, Max

from ingest.session_audits.queries import own_parts, unanswered
from workspace.models import Member
from workspace.web.navigation import project_url
from workspace.web.work import Work


def waiting_for(member: Member) -> list[Work]:
    parts = own_parts(member).filter(finished_at=None).annotate(done=Count("answers"), last=Max("answers__answered_at"))
    return [
        Work(
            kind="Session audit",
            title=part.audit.name,
            url=project_url("session-audit-continue", member.project, part.audit_id),
            done=part.done,
            total=part.done + unanswered(part).count(),
            unit="sessions",
            last_active=part.last,
        )
        for part in parts
    ]
