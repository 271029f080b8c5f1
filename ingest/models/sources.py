from django.db import models

from workspace.models import Job, Project


class Source(models.Model):
    """One import: where conversations came from, and on what terms their text may be passed on."""

    class Sharing(models.TextChoices):
        INTERNAL = "internal", "Internal: its text stays out of public editions"
        PUBLIC = "public", "Public: its text may be passed on"
        FORBIDDEN = "forbidden", "Its licence forbids passing the text on"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.TextField()
    format = models.CharField(max_length=200, blank=True, help_text="The formats met, with commas between.")
    sha256 = models.CharField(max_length=64, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    sharing = models.CharField(max_length=10, choices=Sharing, default=Sharing.INTERNAL)
    is_simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    options = models.JSONField(default=dict, blank=True, help_text="The format, columns and licence asked for.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    imported_at = models.DateTimeField(null=True, blank=True, help_text="Empty until the import has finished.")
    # The import's report, written once when it finishes.
    imported = models.PositiveIntegerField(default=0)
    extended = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    renamed = models.PositiveIntegerField(default=0, help_text="Imported as `<id>~<hash>`: another chat had the id.")
    left_out = models.JSONField(default=dict, blank=True, help_text="Counts of what the readers left out, by kind.")

    metadata_names = models.JSONField(default=list, blank=True, help_text="Those that its chats came with.")

    def __str__(self) -> str:
        return self.name

    @property
    def names_not_found(self) -> list[str]:
        """Those that were to be kept, but that no chat had a value for."""
        return [name for name in self.options.get("keep", ()) if name not in self.metadata_names]

    @property
    def records_read(self) -> int:
        return self.imported + self.extended + self.duplicates + self.skipped


class SourceFile(models.Model):
    """An upload is removed from the storage after its import, since it holds fields that are never to be kept."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="files")
    name = models.TextField()
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64, blank=True)
    upload = models.TextField(blank=True, help_text="Its name in the file storage, while it is there.")
    path = models.TextField(blank=True, help_text="Where a command reads it in place, percent-encoded.")
    is_named = models.BooleanField(default=True, help_text="The user chose it, and not just its folder.")

    class Meta:
        ordering = ["pk"]


class SkippedInput(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="skips")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    file = models.TextField()
    where = models.TextField()
    reason = models.TextField()

    class Meta:
        ordering = ["pk"]
