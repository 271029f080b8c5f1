"""Where the taxonomy came from: its versions, and the card sorts behind them."""

from collections import Counter

from corpus.report.parts import Part, table
from smellsort.codebook import builtin_codebook
from taxonomy.models import TaxonomyVersion
from taxonomy.versions.queries import changes_between, codebook_of, earlier_versions


def history(version: TaxonomyVersion) -> Part:
    versions = [*earlier_versions(version).reverse(), version]
    rows = [_version_row(new, old) for old, new in zip([None, *versions], versions, strict=False)]
    part = Part([], [table("Taxonomy versions", ["Version", "Codes", "Changes", "Why"], rows)])
    if codebook_of(versions[0]) == builtin_codebook():
        part += Part(
            [
                "Version 1 is the built-in taxonomy. Its nine smells are those of “An Empirical Study of Interaction "
                "Smells in Multi-Turn Human-LLM Collaborative Code Generation” (arXiv 2603.09701). Its decision rules "
                "and examples are model-written."
            ]
        )
    return part


def _version_row(version: TaxonomyVersion, previous: TaxonomyVersion | None) -> list[object]:
    kinds = Counter(change.kind for change in changes_between(previous, version))
    changes = ", ".join(f"{kind}: {count}" for kind, count in kinds.items())
    return [str(version), len(codebook_of(version).labels), changes, version.note]
