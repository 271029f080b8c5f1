import uuid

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
            name="Card",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(help_text="Counts from 1 within the deck.")),
                ("key", models.TextField(blank=True, help_text="What a table called it.")),
                ("fingerprint", models.CharField(help_text="Keeps a card from being added twice.", max_length=64)),
                ("first_iteration", models.PositiveIntegerField(default=1)),
                ("note", models.TextField(blank=True)),
                ("quote", models.TextField(blank=True)),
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
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="ingest.session",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="ingest.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["deck_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Code",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                ("key", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=200)),
                (
                    "codable",
                    models.BooleanField(
                        default=True, help_text="Raters can put it on a turn. Otherwise it is a category."
                    ),
                ),
                ("definition", models.TextField(blank=True)),
                ("use_when", models.TextField(blank=True)),
                ("avoid_when", models.TextField(blank=True)),
                (
                    "applies_to",
                    models.CharField(
                        choices=[("prompt", "Prompt"), ("reply", "Reply"), ("either", "Either")],
                        default="either",
                        max_length=10,
                    ),
                ),
                ("needs_earlier_turn", models.BooleanField(default=False)),
                (
                    "origins",
                    models.JSONField(
                        blank=True, default=dict, help_text="The earlier codes behind a merge or a split."
                    ),
                ),
                ("reworded", models.BooleanField(default=False, help_text="Its rules changed in wording only.")),
                ("cards", models.ManyToManyField(blank=True, related_name="+", to="taxonomy.card")),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="taxonomy.code",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="CodeExample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("why", models.TextField(blank=True)),
                ("counter", models.BooleanField(default=False)),
                ("model_written", models.BooleanField(default=False)),
                ("conversation_key", models.TextField(blank=True)),
                ("turn_number", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "code",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="examples", to="taxonomy.code"
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Deck",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("instructions", models.TextField(blank=True, help_text="Sorters see them on the board.")),
                (
                    "allows_alike",
                    models.BooleanField(default=False, help_text="Sorters may ask for cards like a given one."),
                ),
                (
                    "coded_sessions",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="[session id, iteration] in the order of coding, with or without cards.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="workspace.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decks", to="workspace.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="card",
            name="deck",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="cards", to="taxonomy.deck"
            ),
        ),
        migrations.CreateModel(
            name="Iteration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("open", "Open: sorters make and name the piles"),
                            ("closed", "Closed: the piles are a taxonomy's codes"),
                            ("hybrid", "Hybrid: a taxonomy's codes, and new piles"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "deck",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="iterations", to="taxonomy.deck"
                    ),
                ),
            ],
            options={
                "ordering": ["deck_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Board",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="Names its queue in the browser, and seeds its card order."
                    ),
                ),
                ("layout", models.JSONField()),
                ("revision", models.PositiveIntegerField(default=0)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "iteration",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="boards", to="taxonomy.iteration"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Operation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("revision", models.PositiveIntegerField(help_text="The board's, once this was applied.")),
                ("steps", models.JSONField()),
                ("touched", models.JSONField(help_text="The cards, and the parts of piles, that it changed.")),
                ("summary", models.TextField()),
                ("why", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="operations", to="taxonomy.board"
                    ),
                ),
            ],
            options={
                "ordering": ["board_id", "revision"],
            },
        ),
        migrations.CreateModel(
            name="Reconciliation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("clusters", models.PositiveIntegerField(help_text="The cut that it started from.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reconciliation", to="taxonomy.board"
                    ),
                ),
                (
                    "iteration",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reconciliations",
                        to="taxonomy.iteration",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="workspace.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DraftComment",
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
                    "card",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="taxonomy.card",
                    ),
                ),
                (
                    "reconciliation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="taxonomy.reconciliation",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Sort",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[("sorting", "Sorting"), ("submitted", "Submitted"), ("declined", "Declined")],
                        default="sorting",
                        max_length=10,
                    ),
                ),
                ("is_imported", models.BooleanField(default=False)),
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sort", to="taxonomy.board"
                    ),
                ),
                (
                    "iteration",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sorts", to="taxonomy.iteration"
                    ),
                ),
                (
                    "sorter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="sorts", to="workspace.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TaxonomyVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("guidance", models.TextField(blank=True, help_text="Rules that hold for all codes.")),
                ("number", models.PositiveIntegerField(blank=True, help_text="Given when it is published.", null=True)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("note", models.TextField(blank=True, help_text="Why this version was published.")),
                (
                    "based_on",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="taxonomy.taxonomyversion",
                    ),
                ),
                (
                    "deck",
                    models.ForeignKey(
                        blank=True,
                        help_text="Whose piles it came from.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="taxonomy.deck",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="taxonomy_versions",
                        to="workspace.project",
                    ),
                ),
                (
                    "published_by",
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
        migrations.AddField(
            model_name="reconciliation",
            name="version",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="taxonomy.taxonomyversion",
            ),
        ),
        migrations.AddField(
            model_name="iteration",
            name="version",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="taxonomy.taxonomyversion",
            ),
        ),
        migrations.AddField(
            model_name="code",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="codes", to="taxonomy.taxonomyversion"
            ),
        ),
        migrations.AddConstraint(
            model_name="deck",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="deck_name_once"),
        ),
        migrations.AddConstraint(
            model_name="card",
            constraint=models.UniqueConstraint(fields=("deck", "number"), name="card_number_once"),
        ),
        migrations.AddConstraint(
            model_name="card",
            constraint=models.UniqueConstraint(fields=("deck", "fingerprint"), name="card_added_once"),
        ),
        migrations.AddConstraint(
            model_name="operation",
            constraint=models.UniqueConstraint(fields=("board", "key"), name="operation_applied_once"),
        ),
        migrations.AddConstraint(
            model_name="operation",
            constraint=models.UniqueConstraint(fields=("board", "revision"), name="board_revision_once"),
        ),
        migrations.AddConstraint(
            model_name="sort",
            constraint=models.UniqueConstraint(fields=("iteration", "sorter"), name="one_sort_each"),
        ),
        migrations.AddConstraint(
            model_name="taxonomyversion",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="taxonomy_number_once"),
        ),
        migrations.AddConstraint(
            model_name="iteration",
            constraint=models.UniqueConstraint(fields=("deck", "number"), name="iteration_number_once"),
        ),
        migrations.AddConstraint(
            model_name="iteration",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "open"), ("version", None)),
                    models.Q(models.Q(("kind", "open"), _negated=True), models.Q(("version", None), _negated=True)),
                    _connector="OR",
                ),
                name="iteration_has_codes_unless_open",
            ),
        ),
        migrations.AddConstraint(
            model_name="code",
            constraint=models.UniqueConstraint(fields=("version", "key"), name="code_key_once"),
        ),
    ]
