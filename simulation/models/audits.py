from django.db import models

from ingest.models import Session
from simulation.models.runs import Outcome
from workspace.models import Member, Project


class JudgeAudit(models.Model):
    """A seeded draw of the judge's verdicts, for people to give their own."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judge_audits")
    name = models.CharField(max_length=100)
    seed = models.BigIntegerField()
    frame_size = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="judge_audit_name_once")]


class AuditedVerdict(models.Model):
    audit = models.ForeignKey(JudgeAudit, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    outcome = models.ForeignKey(Outcome, models.RESTRICT, related_name="audited")
    session = models.ForeignKey(Session, models.RESTRICT, related_name="+")
    turn = models.PositiveIntegerField()
    met = models.JSONField(help_text="The judge's answer for each item of the checklist.")
    success = models.BooleanField()

    class Meta:
        ordering = ["audit_id", "position"]
        constraints = [models.UniqueConstraint(fields=["audit", "position"], name="audited_verdict_once")]


class JudgeAuditor(models.Model):
    audit = models.ForeignKey(JudgeAudit, models.CASCADE, related_name="auditors")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    finished_at = models.DateTimeField(null=True, blank=True, help_text="Locks their answers and ends their blindness.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "member"], name="judge_auditor_once")]


class VerdictAnswer(models.Model):
    auditor = models.ForeignKey(JudgeAuditor, models.CASCADE, related_name="answers")
    item = models.ForeignKey(AuditedVerdict, models.CASCADE, related_name="answers")
    met = models.JSONField()
    is_acceptable = models.BooleanField(help_text="The user could take it as it is, which is a score of 9 or 10.")
    answered_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["auditor", "item"], name="verdict_answer_once")]

    def __str__(self) -> str:
        return "Solved" if self.success else "Not solved"

    @property
    def success(self) -> bool:
        """By the same rule as the judge's."""
        return self.is_acceptable or all(self.met)
