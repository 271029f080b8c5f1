"""The agreement of one or more rounds, for pages, the command and the methods report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import TextChoices

from annotator.labels.blindness import Viewer, sighted_raters
from annotator.labels.carrying import Carrier
from annotator.labels.queries import is_model_only, turn_states
from annotator.labels.states import Answer, TurnState
from annotator.models import Round
from smellsort.agreement import (
    Agreement,
    LabelAgreement,
    QuestionAgreement,
    Rating,
    Ratings,
    measure,
    measure_label,
    measure_question,
)
from smellsort.agreement.report import as_json
from smellsort.errors import InputError, RefusedError
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of

UNIT = "conversation"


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


@dataclass(frozen=True, slots=True)
class RatedTurn:
    """A turn with the answers that a figure counts, and the same answers in the newest taxonomy's codes."""

    state: TurnState
    answers: Sequence[Answer]
    ratings: Sequence[Rating]

    @property
    def is_first(self) -> bool:
        return self.state.number == min(self.state.item.session.turn_numbers)


class RoundAgreement:
    """Pooled rounds are read in the newest of their taxonomies. Each figure is worked out when it is first used."""

    def __init__(self, rounds: Sequence[Round], viewer: Viewer, basis: Basis | None = None) -> None:
        if not rounds:
            raise InputError("Choose at least one labelling round.")
        self.rounds, self.viewer = list(rounds), viewer
        self.version = max(map(_version, rounds), key=lambda version: version.number or 0)
        self.book = codebook_of(self.version)
        self._carriers = {round.pk: Carrier(_version(round), self.version) for round in rounds}
        self._model_rounds = {round.pk for round in rounds if is_model_only(round)}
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
    def turns(self) -> list[RatedTurn]:
        return [self._rated(state, answers) for state in self._states if (answers := self._counted(state, self.basis))]

    @cached_property
    def report(self) -> Agreement:
        return measure(self._ratings(self.turns), labels=self.code_keys, unit=UNIT)

    @cached_property
    def categories(self) -> dict[str, LabelAgreement]:
        """A category is marked when any of its codes is."""
        ratings = Ratings(rating.grouped(self.category_codes) for turn in self.turns for rating in turn.ratings)
        return {key: measure_label(ratings, key, unit=UNIT) for key in self.category_codes}

    @cached_property
    def questions(self) -> dict[str, QuestionAgreement]:
        """Those that take one answer."""
        ratings = [rating for turn in self.turns for rating in turn.ratings]
        asked = (each for each in self.book.questions if each.is_exclusive and set(each.codes) <= set(self.code_keys))
        return {question.key: measure_question(ratings, question, unit=UNIT) for question in asked}

    @cached_property
    def without_first_turns(self) -> dict[str, LabelAgreement]:
        """For the codes that need an earlier turn, on which raters cannot differ in a session's first turn."""
        ratings = self._ratings([turn for turn in self.turns if not turn.is_first])
        keys = [key for key in self.code_keys if self.book[key].needs_earlier_turn]
        return {key: measure_label(ratings, key, unit=UNIT) for key in keys}

    @cached_property
    def trend(self) -> list[tuple[Round, Agreement]]:
        """Each round alone, in the order given."""
        parts = [(round, [t for t in self.turns if t.state.item.round_id == round.pk]) for round in self.rounds]
        return [(round, measure(self._ratings(turns), labels=self.code_keys, unit=UNIT)) for round, turns in parts]

    @cached_property
    def other_bases(self) -> list[Basis]:
        """The kinds of work in these rounds that this figure leaves apart."""
        others = (basis for basis in Basis if basis != self.basis)
        return [basis for basis in others if any(self._counted(state, basis) for state in self._states)]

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
    def _states(self) -> list[TurnState]:
        return [state for round in self.rounds for state in turn_states(round, self.viewer)]

    def _family(self, key: str) -> list[str]:
        """A category, and those under it."""
        return [code.key for code in self.book.codes if self.book[key] in self.book.path(code.key)]

    def _counted(self, state: TurnState, basis: Basis) -> Sequence[Answer]:
        round = state.item.round
        if round.pk in self._model_rounds and not self.is_model_only:
            return state.answers if basis == Basis.MODELS else ()
        if basis == Basis.MODELS:
            return [*state.answers, *state.set_aside] if state.set_aside else ()
        if basis == Basis.DISCUSSED:
            return state.answers if any(answer.seen_discussed for answer in state.answers) else ()
        is_wanted = round.shows_suggestions == (basis == Basis.SUGGESTED)
        return [answer for answer in state.answers if is_wanted and not answer.seen_discussed]

    def _rated(self, state: TurnState, answers: Sequence[Answer]) -> RatedTurn:
        item, ratings = state.item, []
        for answer in answers:
            labels, covered = self._carriers[item.round_id].answer(answer.labels, answer.covered)
            ratings.append(
                Rating((item.pk, state.number), answer.rater.name, labels, item.session.conversation_id, covered)
            )
        return RatedTurn(state, answers, ratings)

    def _ratings(self, turns: Sequence[RatedTurn]) -> Ratings:
        return Ratings(rating for turn in turns for rating in turn.ratings)


def _version(round: Round) -> TaxonomyVersion:
    if round.version is None:
        raise RefusedError(f"“{round.name}” is open coding, which has no codes to agree on.")
    if round.is_calibration:
        raise RefusedError(
            f"“{round.name}” is a calibration round. Its raters saw the answers, so it has no agreement."
        )
    return round.version
