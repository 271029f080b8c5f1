import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(help_text="The source's id for it.")),
                ("original_key", models.TextField(blank=True, help_text="For `<id>~<text hash>`, the id.", null=True)),
                ("model", models.TextField(blank=True)),
                ("language", models.TextField(blank=True)),
                ("system", models.TextField(blank=True)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("opens_with_reply", models.BooleanField(default=False)),
                ("turn_count", models.PositiveIntegerField()),
                ("text_hash", models.CharField(max_length=64)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to="workspace.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("seed", models.BigIntegerField()),
                ("frame_size", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                (
                    "is_random",
                    models.BooleanField(default=True, help_text="Only a random sample may estimate prevalence."),
                ),
                (
                    "filters",
                    models.JSONField(
                        blank=True, default=dict, help_text="What narrowed the coding sessions to the frame."
                    ),
                ),
                ("frame", models.TextField(blank=True, help_text="The frame in words.")),
                (
                    "formula",
                    models.TextField(
                        blank=True, help_text="The calculation of its size; empty if someone chose the size."
                    ),
                ),
                ("stratify_by", models.CharField(blank=True, max_length=30)),
                (
                    "strata",
                    models.JSONField(blank=True, default=list, help_text="The name, frame and size of each stratum."),
                ),
                (
                    "reserves",
                    models.JSONField(
                        blank=True, default=list, help_text="The session id and stratum of the next draws."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="samples", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(help_text="Derived from the conversation's id and the turn numbers.")),
                ("turn_numbers", models.JSONField()),
                ("turn_count", models.PositiveIntegerField()),
                (
                    "programming_languages",
                    models.JSONField(blank=True, default=list, help_text="The most used comes first."),
                ),
                (
                    "is_current",
                    models.BooleanField(default=False, help_text="It is a coding session of the present split."),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sessions", to="ingest.conversation"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sessions", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SampledSession",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("stratum", models.TextField(blank=True)),
                ("inclusion_probability", models.FloatField(blank=True, null=True)),
                (
                    "sample",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="draws", to="ingest.sample"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="draws", to="ingest.session"
                    ),
                ),
            ],
            options={
                "ordering": ["sample_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="SessionAudit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("seed", models.BigIntegerField()),
                ("frame_size", models.PositiveIntegerField()),
                ("multi_turn_only", models.BooleanField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="session_audits",
                        to="workspace.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Auditor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, help_text="From then on their answers are locked.", null=True),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="auditors", to="ingest.sessionaudit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditedSession",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="audit_items", to="ingest.session"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="ingest.sessionaudit"
                    ),
                ),
            ],
            options={
                "ordering": ["audit_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                (
                    "format",
                    models.CharField(blank=True, help_text="The formats met, with commas between.", max_length=200),
                ),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("licence", models.CharField(blank=True, max_length=200)),
                (
                    "sharing",
                    models.CharField(
                        choices=[
                            ("internal", "Internal: its text stays out of public editions"),
                            ("public", "Public: its text may be passed on"),
                            ("forbidden", "Its licence forbids passing the text on"),
                        ],
                        default="internal",
                        max_length=10,
                    ),
                ),
                ("is_simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                (
                    "options",
                    models.JSONField(blank=True, default=dict, help_text="The format, columns and licence asked for."),
                ),
                (
                    "imported_at",
                    models.DateTimeField(blank=True, help_text="Empty until the import has finished.", null=True),
                ),
                ("imported", models.PositiveIntegerField(default=0)),
                ("extended", models.PositiveIntegerField(default=0)),
                ("duplicates", models.PositiveIntegerField(default=0)),
                ("skipped", models.PositiveIntegerField(default=0)),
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SkippedInput",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.TextField()),
                ("where", models.TextField()),
                ("reason", models.TextField()),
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
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="skips", to="ingest.source"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="conversation",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="conversations", to="ingest.source"
            ),
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("size", models.BigIntegerField()),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("upload", models.TextField(blank=True, help_text="Its name in the file storage, while it is there.")),
                ("path", models.TextField(blank=True, help_text="Where a command reads it in place, percent-encoded.")),
                (
                    "is_named",
                    models.BooleanField(default=True, help_text="The user chose it, and not just its folder."),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="ingest.source"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("prompt", models.TextField(blank=True)),
                ("reply", models.TextField(blank=True)),
                ("steps", models.JSONField(blank=True, default=list)),
                (
                    "added_by",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        help_text="The later export that brought it, if it did not come with its conversation.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="added_turns",
                        to="ingest.source",
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="ingest.conversation",
                    ),
                ),
            ],
            options={
                "ordering": ["conversation_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="AuditAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "finding",
                    models.CharField(
                        choices=[
                            ("right", "Right"),
                            ("not_coding", "Not about coding"),
                            ("mixed", "Has turns that do not belong"),
                            ("incomplete", "Lacks turns that belong"),
                        ],
                        max_length=12,
                    ),
                ),
                ("answered_at", models.DateTimeField(auto_now=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="ingest.auditedsession"
                    ),
                ),
                (
                    "auditor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="ingest.auditor"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("auditor", "item"), name="audit_answer_once")],
            },
        ),
        migrations.CreateModel(
            name="Split",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="split",
                        serialize=False,
                        to="ingest.conversation",
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("local", "the local method"),
                            ("llm", "a model"),
                            ("person", "a person"),
                            ("simulated", "the simulation"),
                        ],
                        max_length=10,
                    ),
                ),
                ("model", models.TextField(blank=True, help_text="The model that made it, if one did.")),
                ("needs_review", models.BooleanField(help_text="Nobody has confirmed all of it.")),
                ("confidence", models.FloatField()),
                (
                    "turn_count",
                    models.PositiveIntegerField(help_text="Fewer than the conversation's once that is extended."),
                ),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="splits",
                        to="workspace.project",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspace.member",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="sample",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="sample_name_once"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(("is_current", True)),
                fields=["project", "programming_languages", "turn_count", "conversation", "is_current"],
                name="session_facets",
            ),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(("is_current", True)),
                fields=["project", "conversation", "is_current"],
                name="session_conversations",
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="session_key_once"),
        ),
        migrations.AddConstraint(
            model_name="sampledsession",
            constraint=models.UniqueConstraint(fields=("sample", "session"), name="session_drawn_once"),
        ),
        migrations.AddConstraint(
            model_name="sessionaudit",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="session_audit_name_once"),
        ),
        migrations.AddConstraint(
            model_name="auditor",
            constraint=models.UniqueConstraint(fields=("audit", "member"), name="auditor_once"),
        ),
        migrations.AddConstraint(
            model_name="auditedsession",
            constraint=models.UniqueConstraint(fields=("audit", "position"), name="audit_position_once"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["source", "model", "language", "turn_count"], name="conversation_facets"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("original_key__isnull", False)),
                fields=["project", "original_key"],
                name="conversation_variants",
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="conversation_key_once"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("added_by__isnull", False)), fields=["added_by"], name="turn_added_by"
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(fields=("conversation", "number"), name="turn_number_once"),
        ),
        migrations.AddIndex(
            model_name="split",
            index=models.Index(fields=["project", "needs_review", "confidence", "conversation"], name="split_queue"),
        ),
    ]
