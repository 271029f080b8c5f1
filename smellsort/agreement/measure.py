"""From ratings to a report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from smellsort.agreement import cautions
from smellsort.agreement.cohen import MOST_PAIRS, PairKappa, cohen_kappas
from smellsort.agreement.confusion import confusions
from smellsort.agreement.distances import Distance, Scale
from smellsort.agreement.panel import Panel
from smellsort.agreement.ratings import Ints, Ratings
from smellsort.agreement.report import Agreement, LabelAgreement, Overall, Pair
from smellsort.agreement.tally import Resampling
from smellsort.errors import InputError
from smellsort.intervals import RESAMPLES, SEED, Estimate, forget_draws

MOST_RESAMPLES = 100_000
MOST_LABELS = 200
_THREADS_FROM_RATINGS = 10_000
_STRANGERS = Estimate.undefined("These two raters have no item in common.")


def measure(
    ratings: Ratings,
    *,
    labels: Sequence[str] | None = None,
    weights: Distance | None = None,
    distance: Distance | None = None,
    order: Sequence[str] | None = None,
    unit: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Agreement:
    """Agreement on whole answers, for each pair of raters, and for each of `labels` (by default those in use).

    `weights` adds weighted kappas. `distance` is alpha's: by default MASI for label sets and otherwise nominal.
    `order` lists ordered labels from lowest to highest. `unit` is what the warnings call a cluster.
    """
    if resamples < 0:
        raise InputError("The number of resamples cannot be negative.")
    if resamples > MOST_RESAMPLES:
        raise InputError(f"The number of resamples can be at most {MOST_RESAMPLES:,}.")
    resampling = Resampling(resamples, seed)
    unit = unit or ("cluster" if ratings.is_clustered else "item")
    distance = distance or ("masi" if ratings.is_multi_label else "nominal")
    chosen = (order or _commonest_labels(ratings)) if labels is None else labels
    with _threads(ratings) as threads:
        whole = threads.submit(_whole_answers, ratings, weights, distance, order, resampling)
        rows = threads.map(partial(measure_label, ratings, unit=unit, resamples=resamples, seed=seed), chosen)
        (overall, pairs), by_label = whole.result(), dict(zip(chosen, rows, strict=True))
    shared = ratings.layout.panel > 1
    report = Agreement(
        items=len(ratings.items),
        items_compared=_distinct(ratings.layout.item[shared]),
        clusters=_distinct(ratings.layout.cluster[shared]),
        ratings=len(ratings.layout.item),
        annotators=tuple(ratings.raters),
        multi_label=ratings.is_multi_label,
        distance=_name(distance),
        weights=_name(weights) if weights else None,
        resamples=resamples,
        seed=seed,
        overall=overall,
        pairs=pairs,
        labels=by_label,
        confusions=tuple(confusions(ratings)),
    )
    commonest_share = np.bincount(ratings.comparable[1]).max(initial=0) / max(report.ratings, 1)
    warnings = list(cautions.about_table(report, unit=unit, commonest_share=commonest_share))
    if labels is None and len(chosen) < len(ratings.labels):
        warnings.append(f"Of {len(ratings.labels):,} labels, only the {MOST_LABELS} commonest are scored one by one.")
    return replace(report, warnings=tuple(warnings))


def measure_labels(
    ratings: Ratings, labels: Sequence[str], *, unit: str = "item", resamples: int = RESAMPLES, seed: int = SEED
) -> dict[str, LabelAgreement]:
    with _threads(ratings) as threads:
        rows = threads.map(partial(measure_label, ratings, unit=unit, resamples=resamples, seed=seed), labels)
        return dict(zip(labels, rows, strict=True))


@contextmanager
def _threads(ratings: Ratings) -> Iterator[Executor]:
    """On a large table most of the time goes to drawing resamples, which NumPy does outside Python's lock."""
    threads = ThreadPoolExecutor(2 if len(ratings.layout.item) >= _THREADS_FROM_RATINGS else 1)
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)
        forget_draws()


def measure_label(
    ratings: Ratings, label: str, *, unit: str = "item", resamples: int = RESAMPLES, seed: int = SEED
) -> LabelAgreement:
    """Agreement on one yes-or-no decision, over the ratings that cover it."""
    resampling = Resampling(resamples, seed)
    layout, given = ratings.decisions(label)
    condensed = layout.condensed(given)
    panel = Panel(2).score(*condensed, resampling)
    kappa, pairs = cohen_kappas(*condensed, answers=2, resampling=resampling)
    raters, votes = np.bincount(layout.item), np.bincount(layout.item, weights=given)
    shared, rated = raters > 1, raters > 0
    row = LabelAgreement(
        items=int(shared.sum()),
        agreed=int((shared & (votes == raters)).sum()),
        disputed=int(((votes > 0) & (votes < raters)).sum()),
        positive_clusters=_distinct(layout.cluster[(given == 1) & (layout.panel > 1)]),
        prevalence=float(np.mean(votes[rated] / raters[rated])) if rated.any() else None,
        observed=panel.observed.value,
        positive_agreement=panel.positive_agreement,
        cohen_kappa=kappa,
        fleiss_kappa=panel.fleiss_kappa,
        alpha=panel.alpha,
        ac1=panel.ac1,
        pairs=tuple(_named(ratings.raters, pairs)) if len(pairs) <= MOST_PAIRS else (),
    )
    if row.items and not row.positive_clusters:
        unused = Estimate.undefined("Nobody gave this label to an item that two raters rated.")
        row = replace(row, positive_agreement=unused, cohen_kappa=unused, fleiss_kappa=unused, alpha=unused, ac1=unused)
    return replace(row, warnings=tuple(cautions.about_label(row, unit=unit, resamples=resamples)))


def _whole_answers(
    ratings: Ratings, weights: Distance | None, distance: Distance, order: Sequence[str] | None, resampling: Resampling
) -> tuple[Overall, tuple[Pair, ...]]:
    used, answer = ratings.comparable
    layout, answer = ratings.layout.condensed(answer)
    scale = Scale(used, order)
    answers = len(scale.answers)
    positions = scale.positions() if distance == "ordinal" else None
    panel = Panel(answers, scale.distances(distance), positions).score(layout, answer, resampling)
    kappa, kappas = cohen_kappas(layout, answer, answers=answers, resampling=resampling)
    overall = Overall(panel.observed.value, kappa, panel.fleiss_kappa, panel.alpha, panel.ac1)
    pairs = list(_named(ratings.raters, kappas))
    if weights:
        matrix = scale.weights(weights)
        panel = Panel(answers, weights=matrix).score(layout, answer, resampling)
        kappa, kappas = cohen_kappas(layout, answer, answers=answers, weights=matrix, resampling=resampling)
        overall = replace(overall, weighted_kappa=kappa, weighted_fleiss_kappa=panel.fleiss_kappa, ac2=panel.ac1)
        weighted = _named(ratings.raters, kappas)
        pairs = [replace(pair, weighted_kappa=other.cohen_kappa) for pair, other in zip(pairs, weighted, strict=True)]
    return overall, tuple(pairs)


def _named(raters: Sequence[str], kappas: Sequence[PairKappa]) -> Iterator[Pair]:
    """Every pair of raters; in a crowd, only those who share an item."""
    found = {pair.raters: pair for pair in kappas}
    is_crowd = len(raters) * (len(raters) - 1) // 2 > MOST_PAIRS
    for first, second in found if is_crowd else combinations(range(len(raters)), 2):
        names, pair = (raters[first], raters[second]), found.get((first, second))
        yield Pair(names, pair.items, pair.observed, pair.kappa) if pair else Pair(names, 0, None, _STRANGERS)


def _commonest_labels(ratings: Ratings) -> list[str]:
    if len(ratings.labels) <= MOST_LABELS:
        return ratings.labels
    uses = Counter(label for row in ratings.rows for label in row.labels)
    return sorted(ratings.labels, key=lambda label: -uses[label])[:MOST_LABELS]


def _distinct(numbers: Ints) -> int:
    return int(np.count_nonzero(np.bincount(numbers)))


def _name(distance: Distance) -> str:
    return "custom" if callable(distance) else distance
