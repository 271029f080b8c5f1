"""Many whole numbers from the database as NumPy arrays. They travel as one text, which is far quicker than rows."""

from typing import Any

import numpy as np
from django.db.models import Aggregate, BooleanField, QuerySet, TextField
from numpy.typing import NDArray


class Joined(Aggregate):
    """A column's numbers or flags, with commas between. Those of one query list the rows in the same order."""

    template = "group_concat(%(expressions)s)"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        is_flag = isinstance(self.get_source_fields()[0], BooleanField)
        template = f"string_agg((%(expressions)s){'::int' if is_flag else ''}::text, ',')"
        return self.as_sql(compiler, connection, template=template, **context)


def numbers_in(joined: str | None) -> NDArray[np.int64]:
    return np.fromstring(joined or "", np.int64, sep=",")


def columns(rows: QuerySet[Any], *fields: str) -> NDArray[np.int64]:
    """A row for each field, in no particular order of the query's rows. No field may hold a null."""
    joined = rows.aggregate(**{f"column_{place}": Joined(field) for place, field in enumerate(fields)})
    return np.array([numbers_in(text) for text in joined.values()])
