"""The pieces that a report is made of: paragraphs, tables and listings, which each format escapes in its own way."""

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
class Listing:
    """Text that is shown exactly as it is, such as a prompt."""

    caption: str
    text: str

    def markdown(self) -> str:
        return "".join(f"    {line}\n" for line in self.text.splitlines())


@dataclass(frozen=True)
class Part:
    paragraphs: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)

    def __add__(self, other: "Part") -> "Part":
        return Part(self.paragraphs + other.paragraphs, self.tables + other.tables, self.listings + other.listings)

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Part":
        listings = [Listing(**listing) for listing in document.get("listings", ())]
        return cls(document["paragraphs"], [Table(**table) for table in document["tables"]], listings)


def table(caption: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    return Table(caption, list(headers), [[f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows])
