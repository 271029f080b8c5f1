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
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Submitted"),
                            ("skipped", "Skipped"),
                            ("released", "Handed back"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "seen_discussed",
                    models.BooleanField(default=False, help_text="The rater had seen this session discussed."),
                ),
                (
                    "taken_at",
                    models.DateTimeField(blank=True, help_text="Until then it may go to another rater.", null=True),
                ),
                ("submitted_at", models.DateTimeField(blank=True, help_text="The first time.", null=True)),
                ("skip_reason", models.TextField(blank=True)),
                ("seconds", models.PositiveIntegerField(default=0, help_text="Active time in the reader.")),
                (
                    "draft",
                    models.JSONField(blank=True, help_text="An answer that is saved but not submitted.", null=True),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="Counts its writes, to tell a stale tab."),
                ),
                ("writer", models.CharField(blank=True, help_text="The tab that wrote last.", max_length=64)),
                ("writer_sequence", models.PositiveIntegerField(default=0)),
                ("saved_at", models.DateTimeField(blank=True, null=True)),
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
                ("note", models.TextField(blank=True, help_text="A remark on the turn that reports no fault.")),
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
                ("instructions", models.TextField(blank=True)),
                ("code_keys", models.JSONField(blank=True, default=list, help_text="The codes that it asks about.")),
                (
                    "was_discussed",
                    models.BooleanField(default=False, help_text="The earlier round's raters have discussed it."),
                ),
                (
                    "raters_per_session",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        default=2,
                        help_text="For the sessions in the overlap. Null means every rater.",
                        null=True,
                    ),
                ),
                (
                    "overlap_percent",
                    models.PositiveSmallIntegerField(default=100, help_text="The other sessions get one rater."),
                ),
                ("admits_anyone", models.BooleanField(default=False, help_text="Any member may join it as a rater.")),
                ("is_imported", models.BooleanField(default=False)),
                ("is_calibration", models.BooleanField(default=False)),
                ("shows_suggestions", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "earlier_round",
                    models.ForeignKey(
                        blank=True,
                        help_text="Whose sessions it took over.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="annotator.round",
                    ),
                ),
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
                    "could_see_labels",
                    models.BooleanField(default=False, help_text="Others' labels were in view before they began."),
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
                ("in_overlap", models.BooleanField(default=True)),
                ("raters_wanted", models.PositiveSmallIntegerField(default=2)),
                ("excluded_reason", models.TextField(blank=True)),
                (
                    "gold",
                    models.JSONField(
                        blank=True, default=list, help_text="A calibration round's answers, frozen at its start."
                    ),
                ),
                ("locked_at", models.DateTimeField(blank=True, help_text="When adjudication opened it.", null=True)),
                (
                    "replaces",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="replacement",
                        to="annotator.roundsession",
                    ),
                ),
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
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("answer", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="annotator.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("detector", models.CharField(max_length=200)),
                ("code_key", models.CharField(max_length=100)),
                ("reason", models.TextField(blank=True)),
                ("quote", models.TextField(blank=True)),
                ("quote_side", models.CharField(blank=True, max_length=10)),
                ("quote_start", models.PositiveIntegerField(blank=True, null=True)),
                ("quote_end", models.PositiveIntegerField(blank=True, null=True)),
                ("earlier_turn_number", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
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
            model_name="round",
            constraint=models.CheckConstraint(
                condition=models.Q(("overlap_percent__lte", 100)), name="overlap_is_a_percentage"
            ),
        ),
        migrations.AddConstraint(
            model_name="roundrater",
            constraint=models.UniqueConstraint(fields=("round", "rater"), name="round_rater_once"),
        ),
        migrations.AddConstraint(
            model_name="roundsession",
            constraint=models.UniqueConstraint(fields=("round", "session"), name="round_session_once"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["rater", "state", "item"], name="assignment_queue"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("item", "rater"), name="assignment_once"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("item", "turn", "code_key"), name="suggestion_once"),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)), fields=("item", "turn"), name="verdict_once"
            ),
        ),
    ]
