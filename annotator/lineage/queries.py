"""How a round's labels read under the current taxonomy."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from annotator.labels.blindness import readable_rounds
from annotator.labels.carrying import Carrier
from annotator.labels.queries import turn_states
from annotator.models import Rating, Round
from smellsort.codebook import Code
from smellsort.codebook.lineage import State, with_one_answer
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of, current_version
from workspace.models import Member


@dataclass(frozen=True)
class Fate:
    """An old code with its labels. They count under `certain`, need another look under `possible`, or are retired."""

    code: Code
    turns: int
    certain: list[Code]
    possible: list[Code]


@dataclass(frozen=True)
class Review:
    """A turn that had a code which has since been split or redefined."""

    conversation: int
    conversation_id: str
    turn: int
    had: list[Code]
    candidates: list[Code]


def outdated_rounds(member: Member) -> QuerySet[Round]:
    """Labelling rounds on an earlier version, in which the member is not blind."""
    current = current_version(member.project)
    rounds = readable_rounds(member.project, member).filter(is_calibration=False).select_related("version")
    return rounds.filter(version__number__lt=current.number).order_by("pk") if current else rounds.none()


class RoundLineage:
    def __init__(self, round: Round, viewer: Member) -> None:
        current = current_version(round.project)
        assert round.version and current, "Only outdated rounds have a lineage."
        self.round, self.version = round, current
        self._old, self._new = codebook_of(round.version), codebook_of(current)
        self._carrier = Carrier(round.version, current)
        self._turns = Counter[str]()
        self._reviews = list(self._read(viewer))

    @property
    def fates(self) -> list[Fate]:
        resolutions = {key: self._carrier.resolve(key) for key in self.round.code_keys}
        return [
            Fate(self._old[key], self._turns[key], self._codes(fate.certain), self._codes(fate.possible))
            for key, fate in resolutions.items()
        ]

    @cached_property
    def not_assessed(self) -> list[Code]:
        """The current codes about which even a clean turn of the round says nothing."""
        carried = self._carrier.carry(dict.fromkeys(self.round.code_keys, State.ABSENT))
        return [self._new[key] for key, state in carried.items() if state is State.NOT_ASSESSED]

    @property
    def to_ask(self) -> list[str]:
        """The keys that a new round on the same sessions would have to ask about."""
        open_codes = {*self.not_assessed, *(code for review in self.reviews for code in review.candidates)}
        return [code.key for code in self._new.labels if code in open_codes]

    @cached_property
    def reviews(self) -> list[Review]:
        """Without the turns that someone has rated on those codes since, under a version that still holds."""
        looked_at = _looked_at(self._carrier.number, self.version)
        return [
            review
            for turn_id, review in self._reviews
            if not all((turn_id, code.key) in looked_at for code in review.candidates)
        ]

    def _read(self, viewer: Member) -> Iterator[tuple[int, Review]]:
        for turn in turn_states(self.round, viewer):
            had = [key for key, state in turn.states.items() if state in (State.PRESENT, State.UNRESOLVED)]
            self._turns.update(had)
            carried = with_one_answer(self._carrier.carry(turn.states), self._new.questions)
            if doubtful := [key for key, state in carried.items() if state is State.REVIEW]:
                conversation = turn.item.session.conversation
                changed = [self._old[key] for key in had if self._carrier.resolve(key).possible or key in doubtful]
                yield (
                    turn.turn_id,
                    Review(conversation.pk, conversation.key, turn.number, changed, self._codes(doubtful)),
                )

    def _codes(self, keys: Iterable[str]) -> list[Code]:
        return [self._new[key] for key in keys]


def _looked_at(after: int, current: TaxonomyVersion) -> set[tuple[int, str]]:
    """The turns and current codes that people have rated in rounds on a version numbered above `after`."""
    found: set[tuple[int, str]] = set()
    later = current.project.rounds.filter(is_calibration=False, version__number__gt=after)
    for version in TaxonomyVersion.objects.filter(pk__in=later.values("version")):
        carrier = Carrier(version, current)
        ratings = Rating.objects.filter(assignment__item__round__in=later.filter(version=version))
        by_people = ratings.filter(assignment__rater__kind=Member.Kind.PERSON, assignment__item__excluded_reason="")
        for turn_id, covered in by_people.values_list("turn", "covered_keys").iterator():
            carried = carrier.carry(dict.fromkeys(covered, State.PRESENT))
            found.update((turn_id, key) for key, state in carried.items() if state is State.PRESENT)
    return found
