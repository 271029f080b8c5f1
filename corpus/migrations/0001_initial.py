import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotator", "0001_initial"),
        ("ingest", "0001_initial"),
        ("taxonomy", "0001_initial"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(help_text="Of its labels, splits, codebook and options.", max_length=64)),
                ("manifest_json", models.TextField()),
                ("source_ids", models.JSONField(help_text="Of the manifest's sources, in their order.")),
                (
                    "frozen_at",
                    models.DateTimeField(blank=True, help_text="Empty while its job is storing it.", null=True),
                ),
                (
                    "withdrawn_at",
                    models.DateTimeField(blank=True, help_text="When a source's text was last erased.", null=True),
                ),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workspace.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="releases", to="workspace.project"
                    ),
                ),
                ("rounds", models.ManyToManyField(related_name="+", to="annotator.round")),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="taxonomy.taxonomyversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReleaseArchive",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("edition", models.CharField(choices=[("internal", "Internal"), ("public", "Public")], max_length=10)),
                ("file", models.FileField(upload_to="releases")),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="archives", to="corpus.release"
                    ),
                ),
            ],
            options={
                "ordering": ["edition"],
            },
        ),
        migrations.CreateModel(
            name="ReleasedConversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                (
                    "split",
                    models.CharField(blank=True, help_text="Empty if it duplicates chats on two sides.", max_length=10),
                ),
                ("fingerprints", models.JSONField(help_text="They keep its duplicates on its side in later releases.")),
                ("record_json", models.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="ingest.conversation"
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="conversations", to="corpus.release"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                condition=models.Q(("frozen_at__isnull", False)), fields=("project", "name"), name="release_name_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="releasearchive",
            constraint=models.UniqueConstraint(fields=("release", "edition"), name="archive_edition_once"),
        ),
        migrations.AddConstraint(
            model_name="releasedconversation",
            constraint=models.UniqueConstraint(fields=("release", "position"), name="released_position_once"),
        ),
    ]
