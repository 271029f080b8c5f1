"""Everything that is reported about a set of sorts, each part computed when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from smellsort.cardsort.clusters import Cluster, ContestedCard, contested_cards, describe_clusters
from smellsort.cardsort.consensus import Cooccurrence, Dendrogram, average_linkage
from smellsort.cardsort.matched_kappa import Matched, MatchedKappa, matched_kappa
from smellsort.cardsort.pair_kappa import PairKappa, pair_kappa
from smellsort.cardsort.sorts import Sorts
from smellsort.cardsort.supplements import alpha_on_pairs
from smellsort.intervals import RESAMPLES, SEED, Estimate


@dataclass(frozen=True)
class Analysis:
    sorts: Sorts
    seed: int = SEED

    @cached_property
    def pair_kappa(self) -> PairKappa:
        return pair_kappa(self.sorts, seed=self.seed)

    @cached_property
    def depths(self) -> dict[int, Estimate]:
        """Mean pair kappa with the piles cut off below each level. The deepest is the headline figure."""
        deepest = max(self.sorts.depth, 1)
        upper = {depth: pair_kappa(self.sorts, depth=depth, seed=self.seed).mean for depth in range(1, deepest)}
        return upper | {deepest: self.pair_kappa.mean}

    @cached_property
    def matched_kappa(self) -> MatchedKappa:
        return matched_kappa(self.sorts, seed=self.seed)

    @cached_property
    def cooccurrence(self) -> Cooccurrence:
        return Cooccurrence.of(self.sorts)

    @cached_property
    def dendrogram(self) -> Dendrogram:
        return average_linkage(self.sorts, self.cooccurrence)

    @cached_property
    def contested(self) -> list[ContestedCard]:
        return contested_cards(self.sorts, self.cooccurrence)

    def clusters(self, count: int | None = None) -> list[Cluster]:
        """Without a count, the cut at which cards lie together for more than half of the sorters."""
        cut = self.dendrogram.cut_indexes(self.dendrogram.majority_cut if count is None else count)
        return describe_clusters(self.sorts, self.cooccurrence, cut)

    def as_json(self, count: int | None = None) -> dict[str, Any]:
        clusters, matched = self.clusters(count), self.matched_kappa
        return {
            "cards": len(self.sorts.cards),
            "sorters": len(self.sorts.sorters),
            "pair_kappa": self.pair_kappa.mean.as_json(),
            "clusters": [list(cluster.cards) for cluster in clusters],
            "cluster_names": [
                [{"name": name.name, "sorters": list(name.sorters)} for name in cluster.names] for cluster in clusters
            ],
            "cut_is_tied": self.dendrogram.is_tied(len(clusters)),
            "alpha_on_pairs": alpha_on_pairs(self.cooccurrence),
            "depths": [{"depth": depth, "pair_kappa": kappa.as_json()} for depth, kappa in self.depths.items()],
            "matched_kappa": _matched_json(matched.mean) | {"shuffles": matched.shuffles},
            "pairs": [
                {
                    "sorters": list(pair.sorters),
                    "cards": pair.cards,
                    "pair_kappa": pair.kappa.as_json(),
                    "matched_kappa": _matched_json(matched.pairs.get(pair.sorters)),
                }
                for pair in self.pair_kappa.pairs
            ],
            "contested": [{"card": each.card, "dispute": each.dispute} for each in self.contested],
            "resamples": RESAMPLES,
            "seed": self.seed,
        }


def _matched_json(matched: Matched | None) -> dict[str, Any]:
    if matched is None:
        return Estimate.undefined("It needs two sorters with cards in common, in more than one pile.").as_json()
    return {"value": matched.kappa, "chance": matched.chance}
