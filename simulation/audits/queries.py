from django.db.models import QuerySet

from ingest.audits.kinds import AuditKind
from ingest.models import Turn
from simulation.models import AuditedVerdict, JudgeAudit, JudgeAuditor, Run
from workspace.models import Project

JUDGE_AUDITS = AuditKind(
    "Judge audit", "verdict", "judge-audit", "judge_audit", JudgeAudit.objects, JudgeAuditor.objects
)


def judged_runs(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(project=project, track="feedback").select_related("task_file").order_by("pk")


def checklist_of(item: AuditedVerdict) -> list[str]:
    return item.outcome.task.content["checklist"]


def turns_of(item: AuditedVerdict) -> QuerySet[Turn]:
    """What the judge saw. A later turn would give its verdict away."""
    return item.session.turns().filter(number__lte=item.turn)
