from django.db import models

from workspace.models import Project


class TaskFile(models.Model):
    """A frozen set of tasks. Runs on the same one can be compared task by task."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="task_files")
    name = models.TextField()
    digest = models.CharField(max_length=64, help_text="Of the tasks as they were read.")
    is_starter = models.BooleanField(default=False)
    not_coding = models.PositiveIntegerField(default=0, help_text="WildBench tasks that were left out for their tags.")
    skipped = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="task_file_once")]


class StoredTask(models.Model):
    file = models.ForeignKey(TaskFile, models.CASCADE, related_name="tasks")
    key = models.TextField()
    domain = models.TextField()
    content = models.JSONField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["file", "key"], name="task_key_once")]
