from django.db.models import Count, Max

from simulation.audits.queries import next_position
from simulation.models import JudgeAuditor
from workspace.models import Member
from workspace.web.navigation import project_url
from workspace.web.work import Work


def waiting_for(member: Member) -> list[Work]:
    unfinished = JudgeAuditor.objects.filter(member=member, finished_at=None).select_related("audit")
    return [
        Work(
            kind="Judge audit",
            title=auditor.audit.name,
            url=project_url("judge-audit-item", member.project, auditor.audit_id, next_position(auditor) or 1),
            done=auditor.done,
            total=auditor.audit.items.count(),
            unit="replies",
            last_active=auditor.last_active,
        )
        for auditor in unfinished.annotate(done=Count("answers"), last_active=Max("answers__answered_at"))
    ]
