"""Which turns of a conversation are about coding, and which of them work on one task."""

from smellsort.disentangle.local import split_locally
from smellsort.disentangle.result import UNSURE_BELOW, CodingSession, Split, carried_over, split_as_given

__all__ = ["UNSURE_BELOW", "CodingSession", "Split", "carried_over", "split_as_given", "split_locally"]
