import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ingest", "0001_initial"),
        ("taxonomy", "0001_initial"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("submitted", "Submitted"), ("skipped", "Skipped")],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "seen_discussed",
                    models.BooleanField(default=False, help_text="The rater had seen this session discussed."),
                ),
                ("submitted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "covered_keys",
                    models.JSONField(blank=True, default=list, help_text="The codes that the rater judged."),
                ),
                ("in_doubt", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ratings", to="annotator.assignment"
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="ingest.turn"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code_key", models.CharField(blank=True, max_length=100)),
                ("note", models.TextField(blank=True)),
                ("quote", models.TextField(blank=True)),
                (
                    "quote_side",
                    models.CharField(blank=True, choices=[("prompt", "Prompt"), ("reply", "Reply")], max_length=10),
                ),
                ("quote_start", models.PositiveIntegerField(blank=True, null=True)),
                ("quote_end", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "earlier_turn",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="ingest.turn",
                    ),
                ),
                (
                    "rating",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="annotator.rating"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("code_keys", models.JSONField(blank=True, default=list, help_text="The codes that it asks about.")),
                ("is_imported", models.BooleanField(default=False)),
                ("is_calibration", models.BooleanField(default=False)),
                ("shows_suggestions", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="workspace.project"
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="ingest.sample",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="taxonomy.taxonomyversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RoundRater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, help_text="Locks their work and ends their blindness.", null=True),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="raters", to="annotator.round"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RoundSession",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("raters_wanted", models.PositiveSmallIntegerField(default=2)),
                ("excluded_reason", models.TextField(blank=True)),
                ("locked_at", models.DateTimeField(blank=True, help_text="When adjudication opened it.", null=True)),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="annotator.round"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="ingest.session"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="assignments", to="annotator.roundsession"
            ),
        ),
        migrations.CreateModel(
            name="TurnComment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="comments",
                        to="annotator.roundsession",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="ingest.turn"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "by_majority",
                    models.BooleanField(default=False, help_text="The expert chose to let the raters' votes decide."),
                ),
                ("code_keys", models.JSONField(blank=True, default=list, help_text="The codes that are present.")),
                ("covered_keys", models.JSONField(blank=True, default=list, help_text="The codes that it decides.")),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "withdrawn_at",
                    models.DateTimeField(blank=True, help_text="When it was taken back or replaced.", null=True),
                ),
                (
                    "expert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="verdicts",
                        to="annotator.roundsession",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="ingest.turn"),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("assignment", "turn"), name="rating_once"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="round_name_once"),
        ),
        migrations.AddConstraint(
            model_name="roundrater",
            constraint=models.UniqueConstraint(fields=("round", "rater"), name="round_rater_once"),
        ),
        migrations.AddConstraint(
            model_name="roundsession",
            constraint=models.UniqueConstraint(fields=("round", "session"), name="round_session_once"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("item", "rater"), name="assignment_once"),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)), fields=("item", "turn"), name="verdict_once"
            ),
        ),
    ]
