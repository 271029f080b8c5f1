"""What publishing a draft would do to labels that have been given."""

from typing import NamedTuple, cast

from django.dispatch import Signal

from smellsort.codebook.compare import retired
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import previous_version, revisions_between

# Sent with `version`. A receiver returns, for each of its codes, the names of the rounds whose labels count under it.
rounds_requested = Signal()


class Loss(NamedTuple):
    name: str
    fate: str
    rounds: list[str]


def losses(draft: TaxonomyVersion) -> list[Loss]:
    """The codes in use whose labels would count no longer, or only after a review."""
    old = previous_version(draft)
    if old is None:
        return []
    (revision,) = revisions_between(old, draft)
    fates = {}
    for code in revision.new.labels:
        for key, share in revision.sources(code.key).items():
            if share == "part" or revision.redefined(code.key):
                fates[key] = "split" if share == "part" else "redefined"
    fates |= {code.key: "retired" for code in retired(revision)}
    rounds: dict[str, list[str]] = {}
    for _, answer in rounds_requested.send(TaxonomyVersion, version=old):
        rounds |= cast(dict[str, list[str]], answer)
    in_use = (code for code in revision.old.labels if code.key in fates and code.key in rounds)
    return [Loss(code.name, fates[code.key], rounds[code.key]) for code in in_use]
