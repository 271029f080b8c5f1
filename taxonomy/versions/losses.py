"""The labels that have been given, and what publishing a draft would do to them."""

from typing import NamedTuple, cast

from django.core.paginator import Page
from django.dispatch import Signal

from smellsort.codebook.compare import retired
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import previous_version, revisions_between
from workspace.models import Member

# Sent with `version`. A receiver returns, for each of its codes, the names of the rounds whose labels count under it.
rounds_requested = Signal()


# Sent with `version`, `key`, `viewer` and `page`. Its one receiver returns a `CodeUse`.
code_use_requested = Signal()


class CodeUse(NamedTuple):
    """A page of the turns that have a code, and a sentence on the rounds that are hidden from the viewer."""

    turns: Page
    hidden: str


def code_use(version: TaxonomyVersion, key: str, viewer: Member | None, page: str = "") -> CodeUse:
    ((_, use),) = code_use_requested.send(TaxonomyVersion, version=version, key=key, viewer=viewer, page=page)
    return cast(CodeUse, use)


class Loss(NamedTuple):
    name: str
    fate: str
    rounds: list[str]
    key: str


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
    return [Loss(code.name, fates[code.key], rounds[code.key], code.key) for code in in_use]
