"""Each round's agreement, on exactly the ratings that are released, so that anyone can recompute it."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from annotator.models import Round
from corpus.contents.gathering import version_of
from corpus.contents.records import Record
from corpus.report.parts import Part, Table, table
from smellsort.agreement import LabelAgreement, Rating, Ratings, measure, measure_question
from smellsort.agreement.measure import measure_labels
from smellsort.agreement.report import as_json
from smellsort.agreement.summary import confusion_table, label_table, overall_figures, pair_table, question_table
from smellsort.intervals import RESAMPLES, SEED
from smellsort.plurals import counted
from taxonomy.versions.queries import codebook_of

_UNIT = "conversation"
METHOD = (
    "Agreement was measured on each rater's own labels, before any verdict. Each code on each turn is one yes-or-no "
    "decision. With more than two raters, Cohen's κ is the mean over all pairs of raters. The 95% intervals come from "
    f"{RESAMPLES:,} bootstrap resamples of whole conversations, with the seed {SEED}. Two kinds of rating were left "
    "out: those of models that rated beside people, and those of raters who had already seen the session discussed. "
    "The script recompute_kappa.py recomputes each code's κ from the released ratings."
)


@lru_cache(maxsize=1024)
def _shared_set(keys: tuple[str, ...]) -> frozenset[str]:
    """Most ratings have the same few sets, which would otherwise fill the memory."""
    return frozenset(keys)


class ReleasedAgreement:
    """`records` has pseudonyms in place of names."""

    def __init__(self, round: Round, records: Iterable[Record]) -> None:
        self.round, self.book = round, codebook_of(version_of(round))
        rows = list(self._ratings(records))
        ratings = Ratings(rating for rating, _ in rows)
        self.report = measure(ratings, labels=round.code_keys, unit=_UNIT)
        exclusive = (question for question in round.questions if question.is_exclusive)
        self.questions = [measure_question(ratings.rows, question, unit=_UNIT) for question in exclusive]
        later = Ratings(rating for rating, is_first in rows if not is_first)
        keys = [key for key in round.code_keys if self.book[key].needs_earlier_turn]
        self.without_first_turns = measure_labels(later, keys, unit=_UNIT)

    def as_json(self) -> dict[str, Any]:
        return self.report.as_json() | {
            "without_first_turns": as_json(self.without_first_turns),
            "questions": {row.question.key: row.as_json() for row in self.questions},
        }

    def as_part(self, models: Collection[str]) -> Part:
        report, round = self.report, self.round
        if not report.items_compared:
            return Part([f"In “{round}” no turn has two independent ratings, so agreement is undefined."])
        sentences = [
            f"In “{round}”, {counted(report.items_compared, 'turn')} from {counted(report.clusters, 'conversation')} "
            "had two or more raters."
        ]
        if set(report.annotators) <= set(models):
            sentences.append("All its raters are models.")
        if round.shows_suggestions:
            sentences.append("Its raters saw a detector's suggestions, which raises agreement.")
        cautions = [
            f"{self.book[key].name}: {' '.join(row.warnings)}" for key, row in report.labels.items() if row.warnings
        ]
        tables = [
            table(f"Agreement on the questions of “{round}”", *question_table(self.questions)),
            *(
                table(f"{row.question.name}, in “{round}”. {row.confusion_note}", *confusion_table(row, self.book))
                for row in self.questions
            ),
            self._by_code(f"Agreement in “{round}”", report.labels),
            self._by_code(
                f"“{round}” without first turns, for codes that need an earlier turn", self.without_first_turns
            ),
            table(f"“{round}”, on whole label sets", ["Coefficient", "Value"], overall_figures(report)),
            table(f"“{round}”, on whole label sets, by pair of raters", *pair_table(report.pairs)),
        ]
        return Part([" ".join([*sentences, *report.warnings]), *cautions], [each for each in tables if each.rows])

    def _by_code(self, caption: str, rows: Mapping[str, LabelAgreement]) -> Table:
        return table(caption, *label_table(((self.book[key].name, row) for key, row in rows.items()), heading="Code"))

    def _ratings(self, records: Iterable[Record]) -> Iterator[tuple[Rating, bool]]:
        """Each with whether it is on its session's first turn."""
        for record in records:
            firsts = {session["id"]: min(session["turns"]) for session in record["sessions"]}
            for row in record["ratings"]:
                if row["round"] == self.round.name and row["in_agreement"]:
                    labels, covered = _shared_set(tuple(row["labels"])), _shared_set(tuple(row["covered"]))
                    item, rater = (sys.intern(row["session_id"]), row["turn"]), sys.intern(row["rater"])
                    rating = Rating(item, rater, labels, record["conversation_id"], covered)
                    yield rating, row["turn"] == firsts[row["session_id"]]
