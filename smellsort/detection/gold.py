"""Labelled sessions, as training and evaluation need them."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from smellsort.chat import Session
from smellsort.errors import RefusedError

# A turn's number and a code's key.
Cell = tuple[int, str]


@dataclass(frozen=True, slots=True)
class GoldSession:
    """`labels` has an entry only where the raters settled the question: a cell that is absent is not clean.

    `is_headline` says that the session was drawn at random and labelled without suggestions. `evidence` holds the
    earlier turn and quote that a rater gave for a smell.
    """

    session: Session
    labels: Mapping[Cell, bool]
    split: str = "train"
    is_headline: bool = True
    evidence: Mapping[Cell, tuple[int | None, str]] = field(default_factory=dict)

    @property
    def family(self) -> str:
        return family_of(self.session.conversation_id)


def family_of(conversation_id: str) -> str:
    """A later export of a conversation is stored as `<id>~<hash>`, and is still that conversation."""
    return conversation_id.rpartition("~")[0] or conversation_id


def refuse_if_trained_on(name: str, trained_on: frozenset[str], gold: Iterable[GoldSession]) -> None:
    seen = {each.family for each in gold} & {family_of(conversation_id) for conversation_id in trained_on}
    if seen:
        raise RefusedError(
            f"{name} was trained on {len(seen)} of these conversations, such as “{min(seen)}”, so its score on them "
            "would flatter it. Score it on the test split of the release that it was trained on, or cross-validate."
        )


def grouped_folds(gold: Sequence[GoldSession], folds: int, seed: int) -> dict[str, int]:
    """A fold for each conversation. They are dealt by their rarest smell, so that each fold gets its share of it."""
    smells: dict[str, set[str]] = {}
    for each in gold:
        smells.setdefault(each.family, set()).update(code for (_, code), present in each.labels.items() if present)
    frequency = Counter(code for codes in smells.values() for code in codes)
    families = sorted(smells)
    random.Random(seed).shuffle(families)
    families.sort(
        key=lambda name: min(((frequency[code], code) for code in smells[name]), default=(len(smells) + 1, ""))
    )
    return {family: place % folds for place, family in enumerate(families)}
