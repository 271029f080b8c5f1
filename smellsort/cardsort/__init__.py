"""Agreement and consensus of card sorts.

analysis = Analysis(read_sorts(["sorts.csv"]).sorts)
print(analysis.pair_kappa.mean, [cluster.name for cluster in analysis.clusters()])
"""

from smellsort.cardsort.analysis import Analysis
from smellsort.cardsort.exchange import kardsort_table, long_table, read_sorts
from smellsort.cardsort.sorts import DISCARDED, Pile, Sorts

__all__ = ["DISCARDED", "Analysis", "Pile", "Sorts", "kardsort_table", "long_table", "read_sorts"]
