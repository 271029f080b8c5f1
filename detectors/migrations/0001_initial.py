import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("ingest", "0001_initial"),
        ("taxonomy", "0001_initial"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("detector", models.CharField(default="rules", max_length=100)),
                ("live", models.BooleanField(default=False, help_text="Judge each turn without the later ones.")),
                (
                    "model",
                    models.CharField(blank=True, help_text="The judge, as model or model@endpoint.", max_length=200),
                ),
                ("profile", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "split",
                    models.CharField(
                        choices=[
                            ("test", "The test split"),
                            ("validation", "The validation split"),
                            ("all", "The whole release"),
                        ],
                        default="test",
                        max_length=10,
                    ),
                ),
                (
                    "folds",
                    models.PositiveSmallIntegerField(blank=True, help_text="Set for a cross-validation.", null=True),
                ),
                ("seed", models.PositiveIntegerField(default=1)),
                ("file_name", models.CharField(blank=True, help_text="Set for a file of predictions.", max_length=200)),
                ("result", models.JSONField(blank=True, default=dict)),
                (
                    "answers",
                    models.JSONField(
                        blank=True, default=dict, help_text="What was judged and found, without any text."
                    ),
                ),
                (
                    "examples_from",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="corpus.release",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspace.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="evaluations", to="workspace.project"
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="corpus.release"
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
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Mistake",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=100)),
                ("kind", models.CharField(choices=[("false_alarm", "False alarm"), ("miss", "Miss")], max_length=20)),
                ("is_headline", models.BooleanField()),
                ("earlier_turn", models.PositiveIntegerField(blank=True, null=True)),
                ("quote", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                (
                    "evaluation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mistakes", to="detectors.evaluation"
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.turn"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("live", models.BooleanField(default=False, help_text="It never looks at later turns.")),
                ("seed", models.PositiveIntegerField(default=1)),
                ("content", models.TextField(blank=True, help_text="The saved model, which holds no chat text.")),
                (
                    "codes",
                    models.JSONField(
                        blank=True, default=list, help_text="What was learned of each code; empty until then."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("trained_at", models.DateTimeField(blank=True, null=True)),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspace.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trained_models",
                        to="workspace.project",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="corpus.release"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("detector", models.CharField(default="rules", max_length=100)),
                ("live", models.BooleanField(default=False, help_text="Judge each turn without the later ones.")),
                (
                    "model",
                    models.CharField(blank=True, help_text="The judge, as model or model@endpoint.", max_length=200),
                ),
                ("profile", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "examples_from",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="corpus.release",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspace.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="detector_runs",
                        to="workspace.project",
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
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ingest.source",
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
                (
                    "trained_model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="detectors.trainedmodel",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="evaluation",
            name="trained_model",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="detectors.trainedmodel",
            ),
        ),
        migrations.CreateModel(
            name="JudgedSession",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "unjudged",
                    models.JSONField(
                        blank=True, default=dict, help_text="By turn, the run's codes that went unscored."
                    ),
                ),
                ("dropped", models.PositiveIntegerField(default=0, help_text="Findings whose evidence did not hold.")),
                (
                    "shortened",
                    models.PositiveIntegerField(default=0, help_text="Turns judged without all that came before."),
                ),
                ("failed", models.PositiveIntegerField(default=0, help_text="Turns that a failed call left unscored.")),
                ("failure", models.TextField(blank=True)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.session"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sessions",
                        to="detectors.run",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "session"), name="session_judged_once")],
            },
        ),
        migrations.CreateModel(
            name="StoredFinding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=100)),
                ("score", models.FloatField()),
                (
                    "is_doubt",
                    models.BooleanField(
                        default=False, help_text="Too weak to count, but a lead for a targeted sample."
                    ),
                ),
                ("earlier_turn", models.PositiveIntegerField(blank=True, null=True)),
                ("quote", models.TextField(blank=True)),
                ("side", models.CharField(max_length=10)),
                ("reason", models.TextField(blank=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="detectors.run",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.session"
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ingest.turn"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "code", "session", "turn"), name="finding_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="trained_model_name_once"),
        ),
    ]
