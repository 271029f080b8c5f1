import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ingest", "0001_initial"),
        ("workspace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredTask",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("domain", models.TextField()),
                ("content", models.JSONField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="JudgeAudit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("seed", models.BigIntegerField()),
                ("frame_size", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="judge_audits", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JudgeAuditor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "finished_at",
                    models.DateTimeField(
                        blank=True, help_text="Locks their answers and ends their blindness.", null=True
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="auditors", to="simulation.judgeaudit"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("level", models.CharField(blank=True, max_length=20)),
                (
                    "state",
                    models.CharField(
                        choices=[("solved", "Solved"), ("failed", "Failed"), ("unscored", "Unscored")], max_length=10
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("tries", models.PositiveIntegerField(default=1, help_text="An unscored task can be tried again.")),
                (
                    "given_turns",
                    models.PositiveIntegerField(help_text="The task's own turns, which the model did not write."),
                ),
                ("turns", models.PositiveIntegerField()),
                ("tokens", models.JSONField(help_text="By role.")),
                ("tests", models.JSONField(blank=True, default=list)),
                ("experience", models.JSONField(blank=True, default=dict)),
                (
                    "smells",
                    models.JSONField(
                        blank=True, default=dict, help_text="By code: turns found, and turns judged, by `rules`."
                    ),
                ),
                ("counts", models.JSONField(blank=True, default=dict, help_text="Replies cut off, and what InCE did.")),
                (
                    "steps",
                    models.JSONField(blank=True, default=list, help_text="The verdict, pool and repairs of each turn."),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ingest.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditedVerdict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("turn", models.PositiveIntegerField()),
                ("met", models.JSONField(help_text="The judge's answer for each item of the checklist.")),
                ("success", models.BooleanField()),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="ingest.session"
                    ),
                ),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="simulation.judgeaudit"
                    ),
                ),
                (
                    "outcome",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="audited", to="simulation.outcome"
                    ),
                ),
            ],
            options={
                "ordering": ["audit_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("track", models.CharField(max_length=20)),
                ("model", models.TextField()),
                ("ince", models.BooleanField()),
                ("settings", models.JSONField()),
                ("provenance", models.JSONField(help_text="Its endpoints, prompts, sandbox and Smellsort's version.")),
                (
                    "token",
                    models.CharField(
                        help_text="Random. It keeps this run's replies and ids apart from others'.", max_length=16
                    ),
                ),
                (
                    "command_digest",
                    models.CharField(blank=True, help_text="By this a repeated command finds it.", max_length=64),
                ),
                ("planned", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("jobs", models.ManyToManyField(related_name="+", to="workspace.job")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="simulation_runs",
                        to="workspace.project",
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="simulation_run", to="ingest.source"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="outcome",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="simulation.run"
            ),
        ),
        migrations.AddField(
            model_name="outcome",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="simulation.storedtask"
            ),
        ),
        migrations.CreateModel(
            name="TaskFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("digest", models.CharField(help_text="Of the tasks as they were read.", max_length=64)),
                ("is_starter", models.BooleanField(default=False)),
                (
                    "not_coding",
                    models.PositiveIntegerField(
                        default=0, help_text="WildBench tasks that were left out for their tags."
                    ),
                ),
                ("skipped", models.JSONField(blank=True, default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="task_files", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="storedtask",
            name="file",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="simulation.taskfile"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="task_file",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="runs", to="simulation.taskfile"
            ),
        ),
        migrations.CreateModel(
            name="VerdictAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("met", models.JSONField()),
                (
                    "is_acceptable",
                    models.BooleanField(help_text="The user could take it as it is, which is a score of 9 or 10."),
                ),
                ("answered_at", models.DateTimeField(auto_now=True)),
                (
                    "auditor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="simulation.judgeauditor",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="simulation.auditedverdict",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="judgeaudit",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="judge_audit_name_once"),
        ),
        migrations.AddConstraint(
            model_name="judgeauditor",
            constraint=models.UniqueConstraint(fields=("audit", "member"), name="judge_auditor_once"),
        ),
        migrations.AddConstraint(
            model_name="auditedverdict",
            constraint=models.UniqueConstraint(fields=("audit", "position"), name="audited_verdict_once"),
        ),
        migrations.AddConstraint(
            model_name="outcome",
            constraint=models.UniqueConstraint(fields=("run", "task", "level"), name="outcome_once"),
        ),
        migrations.AddConstraint(
            model_name="taskfile",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="task_file_once"),
        ),
        migrations.AddConstraint(
            model_name="storedtask",
            constraint=models.UniqueConstraint(fields=("file", "key"), name="task_key_once"),
        ),
        migrations.AddConstraint(
            model_name="verdictanswer",
            constraint=models.UniqueConstraint(fields=("auditor", "item"), name="verdict_answer_once"),
        ),
    ]
