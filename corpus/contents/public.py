"""What people typed that the public edition may hold. Whatever is not listed here stays in the internal one."""

import copy
from dataclasses import dataclass
from typing import TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)

PUBLIC_FIELDS = {
    "annotator.Round": {"name", "code_keys", "instructions"},  # Instructions go out only where models rated.
    "ingest.Sample": {"name", "formula", "stratify_by"},
    "taxonomy.TaxonomyVersion": {"name", "guidance"},
}
# The filters and strata whose values the released tables show anyway.
PUBLIC_FILTERS = {"model", "language", "programming_language", "min_turns", "max_turns", "simulated"}
PUBLIC_FILTERS |= {"has_edit", "has_failure", "has_rejection"}
PUBLIC_STRATA = {"model", "language", "programming_language", "turns"}
# A release that was frozen with no public report has only these parts of it in that edition.
PUBLIC_REPORT_PARTS = {"rating", "verdicts", "agreement"}


@dataclass(frozen=True)
class Audience:
    is_public: bool

    def view(self, row: Row) -> Row:
        """For the public, a copy in which each text that is not listed is empty."""
        if not self.is_public:
            return row
        shown = copy.copy(row)
        for field in row._meta.concrete_fields:
            is_text = isinstance(field, models.CharField | models.TextField | models.JSONField) and not field.choices
            if is_text and field.name not in PUBLIC_FIELDS.get(row._meta.label, ()):
                setattr(shown, field.name, type(getattr(row, field.name) or "")())
        return shown
