from django.db import models

from ingest.models.sessions import Session
from workspace.models import Member, Project


class SessionAudit(models.Model):
    """A seeded draw of sessions, which people check independently to measure the split."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="session_audits")
    name = models.CharField(max_length=100)
    seed = models.BigIntegerField()
    frame_size = models.PositiveIntegerField()
    multi_turn_only = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="session_audit_name_once")]


class AuditedSession(models.Model):
    audit = models.ForeignKey(SessionAudit, models.CASCADE, related_name="items")
    session = models.ForeignKey(Session, models.RESTRICT, related_name="audit_items")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["audit_id", "position"]
        constraints = [models.UniqueConstraint(fields=["audit", "position"], name="audit_position_once")]


class Auditor(models.Model):
    audit = models.ForeignKey(SessionAudit, models.CASCADE, related_name="auditors")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    finished_at = models.DateTimeField(null=True, blank=True, help_text="From then on their answers are locked.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "member"], name="auditor_once")]


class AuditAnswer(models.Model):
    class Finding(models.TextChoices):
        RIGHT = "right", "Right"
        NOT_CODING = "not_coding", "Not about coding"
        MIXED = "mixed", "Has turns that do not belong"
        INCOMPLETE = "incomplete", "Lacks turns that belong"

    auditor = models.ForeignKey(Auditor, models.CASCADE, related_name="answers")
    item = models.ForeignKey(AuditedSession, models.CASCADE, related_name="answers")
    finding = models.CharField(max_length=12, choices=Finding)
    answered_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["auditor", "item"], name="audit_answer_once")]

    def __str__(self) -> str:
        return self.get_finding_display()
