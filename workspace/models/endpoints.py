from django.db import models

from workspace.models.jobs import Job
from workspace.models.projects import Project


class Sending(models.Model):
    """What a job was allowed to send, to where, and up to which cap."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="sending")
    what = models.TextField()
    destinations = models.JSONField()
    source_ids = models.JSONField(default=list, blank=True, help_text="The sources whose text it sends.")
    max_calls = models.PositiveBigIntegerField(null=True, blank=True)
    max_tokens = models.PositiveBigIntegerField(null=True, blank=True)
    settings_sent = models.JSONField(
        default=list, blank=True, help_text="Each set of settings that a server took, in the replies that the job used."
    )


class StoredReply(models.Model):
    """One paid call. `request` is the body as it was sent, after masking."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    sending = models.ForeignKey(Sending, models.CASCADE, related_name="replies")
    key = models.CharField(max_length=64)
    is_retired = models.BooleanField(default=False, help_text="It stays on record but is not served again.")
    endpoint = models.TextField()
    purpose = models.TextField(blank=True)
    model = models.TextField(help_text="As the server named it.")
    finish_reason = models.TextField()
    prompt_tokens = models.BigIntegerField()
    completion_tokens = models.BigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    request = models.JSONField()
    text = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["project", "key"], name="stored_reply_by_key")]
