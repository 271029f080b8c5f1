from collections.abc import Mapping

from smellsort.codebook.lineage import Resolution, State, carry, resolve
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import codebook_of, revisions_between


class Carrier:
    """Takes labels from one published version to a later one. Most turns have the same states, so it remembers."""

    def __init__(self, old: TaxonomyVersion, new: TaxonomyVersion) -> None:
        self.number = old.number or 0
        self._revisions = revisions_between(old, new)
        self._keys = [code.key for code in codebook_of(new).labels]
        self._carried: dict[tuple[tuple[str, State], ...], dict[str, State]] = {}
        self._resolved: dict[str, Resolution] = {}

    def carry(self, states: Mapping[str, State]) -> dict[str, State]:
        """The state of every label of the later version, in its order."""
        given = tuple(states.items())
        if given not in self._carried:
            carried = carry(states, self._revisions)
            self._carried[given] = {key: carried.get(key, State.NOT_ASSESSED) for key in self._keys}
        return self._carried[given]

    def resolve(self, key: str) -> Resolution:
        if key not in self._resolved:
            self._resolved[key] = resolve(key, self._revisions)
        return self._resolved[key]
