"""On what terms a text may be passed on."""

from collections.abc import Iterable

from ingest.models import Source

WITHDRAWN = "withdrawn"
_STRICTEST_FIRST = (
    WITHDRAWN,
    Source.Sharing.FORBIDDEN.value,
    Source.Sharing.INTERNAL.value,
    Source.Sharing.PUBLIC.value,
)


def terms_of(source: Source) -> str:
    return WITHDRAWN if source.withdrawn_at else str(source.sharing)


def strictest(terms: Iterable[str]) -> str:
    """A text of unknown origin is taken as internal."""
    return min(terms, key=_STRICTEST_FIRST.index, default=Source.Sharing.INTERNAL.value)
