"""An analysis as tables and figures, by the names under which they are downloaded or written."""

from collections.abc import Callable, Sequence

from smellsort.cardsort import plots
from smellsort.cardsort.analysis import Analysis
from smellsort.cardsort.exchange import kardsort_table, long_table, pile_text
from smellsort.cardsort.matched_kappa import Matched
from smellsort.cardsort.saturation import Saturation
from smellsort.cardsort.supplements import adjusted_mutual_information
from smellsort.intervals import Estimate
from smellsort.tables import csv_bytes

_KAPPA = ("pair_kappa", "low", "high", "remark")


def _estimate(kappa: Estimate) -> Sequence[object]:
    return *kappa.cells, kappa.reason


def _matched(matched: Matched | None) -> Sequence[object]:
    return (matched.kappa, matched.chance) if matched else (None, None)


def _agreement(analysis: Analysis, count: int | None) -> bytes:
    kappa, matched = analysis.pair_kappa, analysis.matched_kappa
    numbers = dict(zip(analysis.sorts.sorters, analysis.sorts.pile_numbers(), strict=True))
    rows = [("mean", "", len(analysis.sorts.cards), *_estimate(kappa.mean), *_matched(matched.mean), None)]
    for pair in kappa.pairs:
        mutual = adjusted_mutual_information(*(numbers[sorter] for sorter in pair.sorters))
        rows.append(
            (*pair.sorters, pair.cards, *_estimate(pair.kappa), *_matched(matched.pairs.get(pair.sorters)), mutual)
        )
    others = ("matched_kappa", "matched_kappa_by_chance", "adjusted_mutual_information")
    return csv_bytes(("sorter", "other_sorter", "cards", *_KAPPA, *others), rows)


def _depths(analysis: Analysis, count: int | None) -> bytes:
    return csv_bytes(("depth", *_KAPPA), [(depth, *_estimate(kappa)) for depth, kappa in analysis.depths.items()])


def _clusters(analysis: Analysis, count: int | None) -> bytes:
    rows = [
        (number, cluster.name, card, cluster.cohesion)
        for number, cluster in enumerate(analysis.clusters(count), 1)
        for card in cluster.cards
    ]
    return csv_bytes(("cluster", "name", "card", "cluster_cohesion"), rows)


def _names(analysis: Analysis, count: int | None) -> bytes:
    rows = [
        (number, name.name, len(name.sorters), "; ".join(name.sorters))
        for number, cluster in enumerate(analysis.clusters(count), 1)
        for name in cluster.names
    ]
    return csv_bytes(("cluster", "name", "count", "sorters"), rows)


def _contested(analysis: Analysis, count: int | None) -> bytes:
    placed = [analysis.sorts.piles[sorter] for sorter in analysis.sorts.sorters]
    rows = [
        (each.card, each.dispute, *(pile_text(piles[each.card]) if each.card in piles else "" for piles in placed))
        for each in analysis.contested
    ]
    return csv_bytes(("card", "dispute", *analysis.sorts.sorters), rows)


def _cooccurrence(analysis: Analysis, count: int | None) -> bytes:
    order, share = analysis.dendrogram.order, analysis.cooccurrence.share.round(4)
    cards = [analysis.sorts.cards[index] for index in order]
    rows = ((card, *share[index, order].tolist()) for card, index in zip(cards, order, strict=True))
    return csv_bytes(("card", *cards), rows)


def saturation_table(curve: Saturation) -> bytes:
    return csv_bytes(("session", "codes_so_far"), enumerate(curve.codes_so_far, 1))


TABLES: dict[str, Callable[[Analysis, int | None], bytes]] = {
    "agreement": _agreement,
    "depths": _depths,
    "clusters": _clusters,
    "names": _names,
    "contested": _contested,
    "cooccurrence": _cooccurrence,
    "sorts": lambda analysis, count: long_table(analysis.sorts),
    "kardsort": lambda analysis, count: kardsort_table(analysis.sorts),
}
FIGURES = {"heat-map": plots.heat_map, "dendrogram": plots.dendrogram}
