from collections.abc import Mapping

from smellsort.codebook.lineage import Resolution, State, carry, resolve
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of, revisions_between

Keys = frozenset[str]


class Carrier:
    """Takes labels from one published version to a later one. Most turns have the same states, so it remembers."""

    def __init__(self, old: TaxonomyVersion, new: TaxonomyVersion) -> None:
        self.number = old.number or 0
        self._revisions = revisions_between(old, new)
        self._keys = [code.key for code in codebook_of(new).labels]
        self._carried: dict[tuple[tuple[str, State], ...], dict[str, State]] = {}
        self._resolved: dict[str, Resolution] = {}
        self._answers: dict[tuple[Keys, Keys], tuple[Keys, Keys]] = {}

    def carry(self, states: Mapping[str, State]) -> dict[str, State]:
        """The state of every label of the later version, in its order."""
        given = tuple(states.items())
        if given not in self._carried:
            carried = carry(states, self._revisions)
            self._carried[given] = {key: carried.get(key, State.NOT_ASSESSED) for key in self._keys}
        return self._carried[given]

    def answer(self, labels: Keys, covered: Keys) -> tuple[Keys, Keys]:
        """A rater's labels, and the codes that they judged, in the later version."""
        if (labels, covered) not in self._answers:
            # A split code keeps its noes and loses its yeses. Counting the noes alone would bias every figure.
            whole = self._having(State.PRESENT, covered, covered) & self._having(State.ABSENT, frozenset(), covered)
            self._answers[labels, covered] = self._having(State.PRESENT, labels, covered) & whole, whole
        return self._answers[labels, covered]

    def resolve(self, key: str) -> Resolution:
        if key not in self._resolved:
            self._resolved[key] = resolve(key, self._revisions)
        return self._resolved[key]

    def _having(self, state: State, labels: Keys, covered: Keys) -> Keys:
        states = self.carry({key: State.PRESENT if key in labels else State.ABSENT for key in sorted(covered)})
        return frozenset(key for key, found in states.items() if found is state)
