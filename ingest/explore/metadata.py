"""Conversations' metadata in queries."""

from collections import Counter
from typing import Any

from django.db.models import Count, F, Func, TextField, Value

from smellsort.errors import InputError
from workspace.models import Project

PREFIX = "metadata:"
_VALUES_OFFERED = 100


class MetadataValue(Func):
    """The text under one name. Django's own key lookups take a name such as `2024` for a place in a list."""

    template = "(%(expressions)s)"
    arg_joiner = " ->> "

    def __init__(self, name: str, path: str = "metadata") -> None:
        super().__init__(F(path), Value(name), output_field=TextField())

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        template = "(SELECT value FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") WHERE json_each.key = ")


def metadata_names(project: Project) -> list[str]:
    listed = project.sources.filter(withdrawn_at=None).values_list("metadata_names", flat=True)
    return sorted({name for names in listed for name in names})


def checked_metadata_name(project: Project, name: str) -> str:
    if name not in (names := metadata_names(project)):
        known = f"They have: {', '.join(names)}." if names else "They have none."
        raise InputError(
            f"The conversations have no metadata “{name[:80]}”. {known} Import with --keep NAME to add it."
        )
    return name


def commonest_values(project: Project, name: str) -> Counter[str]:
    rows = project.conversations.latest_readings().annotate(text=MetadataValue(name)).filter(text__isnull=False)
    return Counter(dict(rows.values_list("text").annotate(n=Count("*")).order_by("-n", "text")[:_VALUES_OFFERED]))
