from django.db import models

from workspace.models.projects import Member, Project


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    actor = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    part = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=60)
    title = models.TextField()
    page = models.TextField(blank=True, help_text="The path of the page that shows its outcome.")
    params = models.JSONField(default=dict)
    in_foreground = models.BooleanField(default=False, help_text="A command runs it, so no worker takes it.")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True, blank=True)
    message = models.TextField(blank=True)
    checkpoint = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    lease = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0, help_text="Starts since it last made progress.")
    cancel_requested = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["parent", "kind", "part"], name="job_part_once")]

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def has_gaps(self) -> bool:
        return self.state == self.State.DONE and bool(self.result.get("failed"))

    @property
    def is_complete(self) -> bool:
        return self.state == self.State.DONE and not self.has_gaps

    @property
    def state_label(self) -> str:
        if self.is_active and self.cancel_requested:
            return "stopping"
        return "incomplete" if self.has_gaps else self.state

    @property
    def can_resume(self) -> bool:
        return not (self.is_active or self.is_complete or self.in_foreground)


class Worker(models.Model):
    """The heartbeat of a process that runs jobs."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
