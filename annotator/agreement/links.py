"""A report's rows, each with the address of the turns behind it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.http import urlencode

from annotator.agreement.figures import RoundAgreement
from smellsort.agreement import NO_LABEL, LabelAgreement, Pair, QuestionAgreement
from workspace.web.navigation import project_url

CONFUSIONS_SHOWN = 12


class Linked(NamedTuple):
    name: str
    url: str
    row: Any


@dataclass(frozen=True)
class Links:
    figures: RoundAgreement

    def query(self, **more: Any) -> str:
        chosen: dict[str, Any] = {
            "round": [round.pk for round in self.figures.rounds],
            "basis": self.figures.basis.value,
        }
        return urlencode(chosen | {name: value for name, value in more.items() if value}, doseq=True)

    def turns(self, **narrowed: Any) -> str:
        return f"{project_url('agreement-turns', self.figures.version.project)}?{self.query(**narrowed)}"

    def codes(self, rows: Mapping[str, LabelAgreement | Pair], **narrowed: Any) -> list[Linked]:
        return [Linked(self.figures.book[key].name, self.turns(code=key, **narrowed), row) for key, row in rows.items()]

    def pairs(self, pairs: Iterable[Pair], **narrowed: Any) -> list[Linked]:
        return [
            Linked(" and ".join(pair.annotators), self.turns(rater=pair.annotators, **narrowed), pair) for pair in pairs
        ]

    def confusions(self, code: str = "") -> list[Linked]:
        book, report = self.figures.book, self.figures.report
        return [
            Linked(
                f"{book[swap.label].name} ↔ {book[swap.other].name if swap.other else 'nothing in its place'}",
                self.turns(code=swap.label, instead=swap.other or NO_LABEL),
                swap,
            )
            for swap in report.confusions
            if code in ("", swap.label, swap.other)
        ][:CONFUSIONS_SHOWN]

    def questions(self) -> list[tuple[QuestionAgreement, list[Linked]]]:
        """Each with the rows of its confusion table, which hold a cell an answer."""
        return [(row, self._confusion_rows(row)) for row in self.figures.questions.values()]

    def _confusion_rows(self, row: QuestionAgreement) -> list[Linked]:
        keys, book = row.question.codes, self.figures.book

        def cell(key: str, other: str, count: int) -> Linked:
            narrowed = {"outcome": "agreed"} if key == other else {"instead": other}
            return Linked(book[other].name, self.turns(code=key, **narrowed), count)

        return [
            Linked(book[key].name, self.turns(code=key), [cell(key, *each) for each in zip(keys, counts, strict=True)])
            for key, counts in zip(keys, row.confusion, strict=True)
        ]

    def trend(self) -> list[Linked]:
        """A row a code, which holds a cell a round."""
        return [
            Linked(
                self.figures.book[key].name,
                self.turns(code=key),
                [Linked(r.name, self.turns(code=key, round=r.pk), part.labels[key]) for r, part in self.figures.trend],
            )
            for key in self.figures.code_keys
        ]
