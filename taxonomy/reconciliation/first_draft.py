"""A cut of the dendrogram as piles."""

from collections import Counter

from smellsort.cardsort.clusters import Cluster
from smellsort.codebook.tree import MAX_NAME_LENGTH
from smellsort.errors import InputError
from taxonomy.analysis.results import Results
from taxonomy.board.actions import first_layout
from taxonomy.board.layout import DISCARDED, Layout, Pile


def layout_of_cut(results: Results, clusters: int, *, categories: int | None, keep_singles: bool) -> Layout:
    """Each cluster is a pile under its best name. `categories` is a coarser cut, for a level above them."""
    if categories and categories >= clusters:
        raise InputError("There must be fewer categories than clusters.")
    layout = first_layout(results.iteration)
    groups = results.analysis.clusters(categories) if categories else []
    group_of = {card: group for group in groups for card in group.cards}
    parents: dict[Cluster, str] = {}
    for cluster in sorted(results.analysis.clusters(clusters), key=lambda cluster: -len(cluster.cards)):
        liked = _best_pile(results, cluster)
        if results.is_discarded(cluster) or liked is None:
            place = DISCARDED
        elif liked.code:
            place = liked.id
        elif len(cluster.cards) > 1 or keep_singles:
            group = group_of.get(cluster.cards[0])
            if group and group.cards != cluster.cards and group not in parents:
                parents[group] = _add(layout, _category_name(results, group)).id
            place = _add(layout, liked.name, parents.get(group, "") if group else "", liked.description).id
        else:
            continue
        layout.places |= {card.number: place for card in results.cards_of(cluster)}
    return layout


def _best_pile(results: Results, cluster: Cluster) -> Pile | None:
    """Of the sorters' piles that gave the cluster its name, the one that is best described."""
    if not cluster.names:
        return None
    best = cluster.names[0]
    piles = [
        layout.piles[pile_id]
        for layout in map(results.layouts.__getitem__, best.sorters)
        for pile_id, path in layout.paths().items()
        if path[-1].casefold() == best.name.casefold() and layout.cards_in(pile_id)
    ]
    return min(piles, key=lambda pile: (not pile.code, -len(pile.description), pile.name))


def _category_name(results: Results, group: Cluster) -> str:
    """What sorters who nested their piles called the outer one."""
    piles = (placed.get(card, ()) for placed in results.analysis.sorts.piles.values() for card in group.cards)
    outer = Counter(pile[0] for pile in piles if len(pile) > 1)
    return outer.most_common(1)[0][0] if outer else f"{group.name} and related"


def _add(layout: Layout, name: str, parent: str = "", description: str = "") -> Pile:
    taken = {pile.name.casefold() for pile in layout.standing}
    names = (name[:MAX_NAME_LENGTH], *(f"{name[: MAX_NAME_LENGTH - 8]} ({n})" for n in range(2, len(taken) + 2)))
    return layout.add(next(free for free in names if free.casefold() not in taken), parent, description)
