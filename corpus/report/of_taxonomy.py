"""Where the taxonomy came from: its versions, and the card sorts behind them."""

from collections import Counter

from corpus.contents.public import Audience
from corpus.report.parts import Part, table
from smellsort.codebook import builtin_codebook
from smellsort.plurals import counted
from taxonomy.analysis.results import results_for
from taxonomy.models import Iteration, TaxonomyVersion
from taxonomy.versions.queries import changes_between, codebook_of, earlier_versions
from workspace.models import Member, Role


def history(version: TaxonomyVersion, audience: Audience) -> Part:
    versions = list(map(audience.view, [*earlier_versions(version).reverse(), version]))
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
    decks = {each.deck_id for each in versions if each.deck_id}
    iterations = Iteration.objects.filter(deck__in=decks, ended_at__isnull=False).select_related("deck")
    sorts = sum((_card_sort(each, audience) for each in iterations), Part())
    return part + (
        sorts
        if sorts.paragraphs
        else Part(["No card sort in this project led to it, so there is no evidence of saturation here."])
    )


def _version_row(version: TaxonomyVersion, previous: TaxonomyVersion | None) -> list[object]:
    kinds = Counter(change.kind for change in changes_between(previous, version))
    changes = ", ".join(f"{kind}: {count}" for kind, count in kinds.items())
    return [str(version), len(codebook_of(version).labels), changes, version.note]


def _card_sort(iteration: Iteration, audience: Audience) -> Part:
    # An iteration that has ended is open to any expert.
    results = results_for(Member(role=Role.EXPERT), iteration)
    if results.is_empty:
        return Part()
    curve, count = results.saturation(), len(results.layouts)
    sorters = counted(count, "model") if results.by_models else counted(count, "person", "people")
    title = f"“{iteration}”" if audience.view(iteration.deck).name else f"iteration {iteration.number} of a deck"
    text = (
        f"In {title} ({iteration.kind} sort), {sorters} sorted {counted(len(results.cards), 'card')} "
        "independently. Agreement was measured as Cohen's κ on whether two cards share a pile. Its mean over all pairs "
        f"of sorters was {results.analysis.pair_kappa.mean}. In all, {counted(curve.codes, 'code')} arose from "
        f"{counted(curve.sessions, 'coded session')}. The last new code appeared in session {curve.last_new:,}, and "
        f"{counted(curve.sessions_since, 'later session')} added none."
    )
    marks = sorted({max(curve.sessions * tenth // 10, 1) for tenth in range(1, 11)})
    rows = [[sessions, curve.codes_so_far[sessions - 1]] for sessions in marks]
    return Part([text], [table(f"Saturation in {title}", ["Sessions coded", "Codes so far"], rows)])
