"""The agreement of one or more rounds, for pages, the command and the methods report."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
from django.db.models import TextChoices

from annotator.agreement.pool import Pool
from annotator.labels.blindness import Viewer, sighted_raters
from annotator.labels.carrying import Carrier
from annotator.labels.table import RoundTable
from annotator.models import Round
from smellsort.agreement import (
    Agreement,
    LabelAgreement,
    QuestionAgreement,
    measure,
    measure_question,
)
from smellsort.agreement.measure import measure_labels
from smellsort.agreement.ratings import Flags
from smellsort.agreement.report import as_json
from smellsort.errors import InputError, RefusedError
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of
from workspace.caching import cached
from workspace.models import Member

UNIT = "conversation"
Figure = TypeVar("Figure")


class Basis(TextChoices):
    """Kinds of work that never share a figure."""

    INDEPENDENT = "independent", "Independent work"
    SUGGESTED = "suggested", "With suggestions"
    DISCUSSED = "discussed", "Seen discussed"
    MODELS = "models", "With model raters"


_CAVEATS = {
    Basis.SUGGESTED: "These labels were made with a detector's suggestions in view, which raises agreement.",
    Basis.DISCUSSED: "A rater had already seen each of these sessions discussed, so this is not independent work.",
    Basis.MODELS: "These figures count model raters too. Read them by pair, and not as the people's agreement.",
}


def _kept(compute: Callable[["RoundAgreement"], Figure]) -> cached_property[Figure]:
    """A figure of large rounds is kept until their answers change."""

    @wraps(compute)
    def figure(self: "RoundAgreement") -> Figure:
        return cached(self.stamp and (compute.__name__, self.basis, self.stamp), lambda: compute(self))

    return cached_property(figure)


class RoundAgreement:
    """Pooled rounds are read in the newest of their taxonomies. Each figure is worked out when it is first used."""

    def __init__(self, rounds: Sequence[Round], viewer: Viewer, basis: Basis | None = None) -> None:
        if not rounds:
            raise InputError("Choose at least one labelling round.")
        self.rounds, self.viewer = list(rounds), viewer
        self.version = max(map(_version, rounds), key=lambda version: version.number or 0)
        self.book = codebook_of(self.version)
        self._carriers = {round.pk: Carrier(_version(round), self.version) for round in rounds}
        self._tables = [RoundTable(round, viewer) for round in rounds]
        self._model_rounds = [table.round.pk for table in self._tables if table.is_model_only]
        self.is_model_only = len(self._model_rounds) == len(rounds)
        is_suggested = all(round.shows_suggestions for round in rounds)
        self.basis = basis or (Basis.SUGGESTED if is_suggested else Basis.INDEPENDENT)

    @cached_property
    def code_keys(self) -> list[str]:
        asked = [self._carriers[round.pk].answer(frozenset(), frozenset(round.code_keys))[1] for round in self.rounds]
        return [code.key for code in self.book.labels if any(code.key in keys for keys in asked)]

    @cached_property
    def category_codes(self) -> dict[str, list[str]]:
        """The codes under each category, except one that always has an answer."""
        groups = {
            category.key: [key for key in self.code_keys if category in self.book.path(key)]
            for category in self.book.codes
            if not category.codable and not any(self.book[key].choice != "any" for key in self._family(category.key))
        }
        return {key: codes for key, codes in groups.items() if codes}

    @cached_property
    def stamp(self) -> object:
        stamps = [table.stamp for table in self._tables]
        return (stamps, self._names) if all(stamps) else None

    @cached_property
    def pool(self) -> Pool:
        return Pool(self._tables, self._carriers, self._names)

    @cached_property
    def counted(self) -> Flags:
        """Which of the pool's ratings these figures count."""
        return self._counted(self.basis)

    @_kept
    def report(self) -> Agreement:
        return measure(self.pool.ratings(self.counted), labels=self.code_keys, unit=UNIT)

    @_kept
    def categories(self) -> dict[str, LabelAgreement]:
        """A category is marked when any of its codes is."""
        ratings = self.pool.ratings(self.counted, lambda answer: answer.grouped(self.category_codes))
        return measure_labels(ratings, list(self.category_codes), unit=UNIT)

    @_kept
    def questions(self) -> dict[str, QuestionAgreement]:
        """Those that take one answer."""
        asked = [each for each in self.book.questions if each.is_exclusive and set(each.codes) <= set(self.code_keys)]
        ratings = self.pool.ratings(self.counted).rows if asked else []
        return {question.key: measure_question(ratings, question, unit=UNIT) for question in asked}

    @_kept
    def without_first_turns(self) -> dict[str, LabelAgreement]:
        """For the codes that need an earlier turn, on which raters cannot differ in a session's first turn."""
        keys = [key for key in self.code_keys if self.book[key].needs_earlier_turn]
        return measure_labels(self.pool.ratings(self.counted & ~self.pool.is_first), keys, unit=UNIT)

    @property
    def trend(self) -> list[tuple[Round, Agreement]]:
        """Each round alone, in the order given."""
        return list(zip(self.rounds, self._by_round, strict=True))

    @_kept
    def _by_round(self) -> list[Agreement]:
        parts = (self.pool.ratings(self.counted & (self.pool.round == round.pk)) for round in self.rounds)
        return [measure(ratings, labels=self.code_keys, unit=UNIT) for ratings in parts]

    @_kept
    def other_bases(self) -> list[Basis]:
        """The kinds of work in these rounds that this figure leaves apart."""
        return [basis for basis in Basis if basis != self.basis and self._counted(basis).any()]

    @cached_property
    def apart(self) -> list["RoundAgreement"]:
        return [RoundAgreement(self.rounds, self.viewer, basis) for basis in self.other_bases]

    @property
    def warnings(self) -> list[str]:
        return [*self.caveats(), *self.report.warnings]

    def caveats(self) -> Iterator[str]:
        if self.is_model_only:
            yield "Every rater here is a model. These figures say nothing about how well people agree."
        if self.basis in _CAVEATS:
            yield _CAVEATS[self.basis]
        if names := ", ".join(f"“{round}”" for round in self.rounds if sighted_raters(round)):
            yield f"An expert who rated in {names} could read others' labels on the same turns before beginning."
        if self.other_bases:
            yield f"Reported apart: {'; '.join(basis.label.lower() for basis in self.other_bases)}."
        if any(round.version_id != self.version.pk for round in self.rounds):
            yield f"Labels are read as codes of {self.version}. A code since split or redefined omits older rounds."

    def as_json(self) -> dict[str, Any]:
        """The figures, with those of each other kind of work under `apart`."""
        return self._document() | {"apart": {other.basis.value: other._document() for other in self.apart}}

    def _document(self) -> dict[str, Any]:
        trend = self.trend if len(self.rounds) > 1 else []
        return self.report.as_json() | {
            "rounds": [round.name for round in self.rounds],
            "taxonomy": str(self.version),
            "basis": self.basis.value,
            "model_raters_only": self.is_model_only,
            "categories": as_json(self.categories),
            "questions": {key: row.as_json() for key, row in self.questions.items()},
            "without_first_turns": as_json(self.without_first_turns),
            "trend": [{"round": round.name, **report.as_json()} for round, report in trend],
            "warnings": self.warnings,
        }

    @cached_property
    def _names(self) -> dict[int, str]:
        return dict(Member.objects.filter(project=self.version.project_id).order_by("pk").values_list("pk", "name"))

    def _family(self, key: str) -> list[str]:
        """A category, and those under it."""
        return [code.key for code in self.book.codes if self.book[key] in self.book.path(code.key)]

    def _counted(self, basis: Basis) -> Flags:
        pool = self.pool
        of_models = np.isin(pool.round, [] if self.is_model_only else self._model_rounds)
        if basis == Basis.MODELS:
            return of_models | pool.on_turns_with(pool.is_set_aside)
        counts = ~of_models & ~pool.is_set_aside
        if basis == Basis.DISCUSSED:
            return counts & pool.on_turns_with(counts & pool.seen_discussed)
        wanted = [round.pk for round in self.rounds if round.shows_suggestions == (basis == Basis.SUGGESTED)]
        return counts & ~pool.seen_discussed & np.isin(pool.round, wanted)


def _version(round: Round) -> TaxonomyVersion:
    if round.version is None:
        raise RefusedError(f"“{round.name}” is open coding, which has no codes to agree on.")
    if round.is_calibration:
        raise RefusedError(
            f"“{round.name}” is a calibration round. Its raters saw the answers, so it has no agreement."
        )
    return round.version
