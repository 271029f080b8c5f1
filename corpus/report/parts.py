"""The pieces that a report is made of: plain paragraphs and tables, which each format escapes in its own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from smellsort.tables import latex_table, markdown_table


@dataclass(frozen=True)
class Table:
    caption: str
    headers: Sequence[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        return markdown_table(self.headers, self.rows)

    def latex(self, label: str) -> str:
        return latex_table(self.headers, self.rows, caption=self.caption, label=label)


@dataclass(frozen=True)
class Part:
    paragraphs: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def __add__(self, other: "Part") -> "Part":
        return Part(self.paragraphs + other.paragraphs, self.tables + other.tables)

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Part":
        return cls(document["paragraphs"], [Table(**table) for table in document["tables"]])


def table(caption: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    return Table(caption, list(headers), [[f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows])
