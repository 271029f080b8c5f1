import re

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Max, Min


def record_arrivals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The turns that later exports added tell which sources brought a chat. Duplicates left no trace."""
    arrivals, turns = apps.get_model("ingest", "Arrival"), apps.get_model("ingest", "Turn").objects
    added = turns.filter(added_by__isnull=False).order_by()
    counts = {
        (chat, source): first - 1
        for chat, source, first in added.values_list("conversation", "conversation__source").annotate(Min("number"))
    }
    for chat, source, last in added.values_list("conversation", "added_by").annotate(Max("number")):
        counts[chat, source] = last
    arrivals.objects.bulk_create(
        (arrivals(conversation_id=chat, source_id=source, turn_count=n) for (chat, source), n in counts.items()),
        batch_size=500,
    )


def drop_search_indexes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """They lack the steps. The next search builds its project's index anew."""
    for table in schema_editor.connection.introspection.table_names():
        if re.fullmatch(r"search_\d+_\d+(?:_text)?", table):
            schema_editor.execute(f"DROP TABLE {table}")


class Migration(migrations.Migration):
    dependencies = [("ingest", "0002_readings_and_steps")]

    operations = [
        migrations.RunPython(record_arrivals, migrations.RunPython.noop),
        migrations.RunPython(drop_search_indexes, migrations.RunPython.noop),
    ]
