"""The other columns and keys of a log, which are stored only if someone names them, since they may hold addresses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from smellsort.readers.turns import labels
from smellsort.tables.columns import folded
from smellsort.tables.rows import tidy

_MAX_OFFERED = 100


@dataclass
class Keeper:
    """Picks the values of the names in `keep`. For a preview, `offered` gathers every name with an example."""

    keep: tuple[str, ...] = ()
    is_preview: bool = False
    offered: dict[str, str] = field(default_factory=dict)

    @property
    def is_idle(self) -> bool:
        return not (self.keep or self.is_preview)

    def of_record(self, record: Mapping[str, object]) -> dict[str, str]:
        """Of its top-level keys, and of those in its `metadata`."""
        nested = record.get("metadata")
        return {} if self.is_idle else self.of_cells({**nested, **record} if isinstance(nested, dict) else record)

    def of_cells(self, cells: Mapping[str, object], used: Iterable[str] = ()) -> dict[str, str]:
        """The names in `used` are read for another purpose, and so are not offered."""
        texts = labels(
            {name: tidy(str(value)) if isinstance(value, float | date) else value for name, value in cells.items()}
        )
        if self.is_preview and len(self.offered) < _MAX_OFFERED:
            self.offered = {name: text for name, text in texts.items() if name and name not in used} | self.offered
        by_spelling = {folded(name): text for name, text in texts.items()} if self.keep else {}
        kept = {name: texts.get(name, "") if name in cells else by_spelling.get(folded(name)) for name in self.keep}
        return {name: text for name, text in kept.items() if text}
