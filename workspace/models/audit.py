from django.db import models

from workspace.models.projects import Member, Project


class Event(models.Model):
    """One line of the audit trail. With no actor, it was done from the command line."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    actor = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=60)
    summary = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
