from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404

from ingest.models import Turn
from simulation.models import AuditedVerdict, JudgeAudit, JudgeAuditor, Run
from workspace.models import Member, Project


def judge_audits(project: Project) -> QuerySet[JudgeAudit]:
    return JudgeAudit.objects.filter(project=project).annotate(size=Count("items")).order_by("pk")


def judged_runs(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(project=project, track="feedback").select_related("task_file").order_by("pk")


def auditor_or_404(member: Member, audit_id: int) -> JudgeAuditor:
    return get_object_or_404(JudgeAuditor.objects.select_related("audit"), member=member, audit_id=audit_id)


def auditors_of(audit: JudgeAudit) -> QuerySet[JudgeAuditor]:
    return audit.auditors.select_related("member").annotate(done=Count("answers")).order_by("member__name")


def has_answers(audit: JudgeAudit) -> bool:
    return audit.items.filter(answers__isnull=False).exists()


def is_blind(member: Member, audit: JudgeAudit) -> bool:
    return audit.auditors.filter(member=member, finished_at=None).exists()


def next_position(auditor: JudgeAuditor) -> int | None:
    return auditor.audit.items.exclude(answers__auditor=auditor).values_list("position", flat=True).first()


def checklist_of(item: AuditedVerdict) -> list[str]:
    return item.outcome.task.content["checklist"]


def turns_of(item: AuditedVerdict) -> QuerySet[Turn]:
    """What the judge saw. A later turn would give its verdict away."""
    return item.session.turns().filter(number__lte=item.turn)
