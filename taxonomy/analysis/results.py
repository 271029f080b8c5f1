"""The submitted sorts of an iteration, joined with its cards, for somebody who may see them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from statistics import median_low

from smellsort import cardsort
from smellsort.agreement import Rating, Ratings, measure
from smellsort.cardsort.clusters import Cluster, stray_cards
from smellsort.cardsort.pair_kappa import PairOfSorters, pair_kappa
from smellsort.cardsort.saturation import Saturation, saturation
from smellsort.errors import RefusedError
from smellsort.intervals import Estimate
from taxonomy.board.layout import ASIDE, DISCARDED, TRAYS, Layout
from taxonomy.board.queries import models_beside, submitted_sorts
from taxonomy.models import Card, Iteration
from workspace.models import Member

WORTH_DECIDING = 0.5
Placements = tuple[tuple[str, tuple[tuple[str, cardsort.Pile], ...]], ...]


@dataclass(frozen=True)
class Placement:
    """Where one sorter put one card."""

    sorter: str
    pile: str
    description: str
    companions: list[Card]


@dataclass(frozen=True)
class Results:
    iteration: Iteration
    cards: dict[int, Card]
    layouts: dict[str, Layout]
    by_models: bool
    beside: dict[str, Layout] = field(default_factory=dict)  # Models' sorts, where people's count.

    @cached_property
    def named(self) -> dict[str, Card]:
        return {card.name: card for card in self.cards.values()}

    @cached_property
    def analysis(self) -> cardsort.Analysis:
        return _analysis(tuple((sorter, self._placed(layout)) for sorter, layout in self.layouts.items()))

    def _placed(self, layout: Layout) -> tuple[tuple[str, cardsort.Pile], ...]:
        paths = layout.paths() | {DISCARDED: cardsort.DISCARDED}
        placed = ((self.cards[card].name, paths[place]) for card, place in layout.places.items() if place != ASIDE)
        return tuple(sorted(placed))

    def models_against_people(self) -> list[PairOfSorters]:
        """Each model with each person, as a pair of their own."""
        placed = {name: dict(self._placed(layout)) for name, layout in (self.layouts | self.beside).items()}
        return [
            replace(pair, sorters=(model, person))
            for model in self.beside
            for person in self.layouts
            for pair in pair_kappa(cardsort.Sorts.of({name: placed[name] for name in (model, person)})).pairs
        ]

    @property
    def is_empty(self) -> bool:
        return not self.analysis.sorts.cards

    @property
    def usual_piles(self) -> int:
        """How many piles the middle sorter filled."""
        filled = (len(set(layout.places.values()) - TRAYS.keys()) for layout in self.layouts.values())
        return max(median_low(filled), 1)

    def cards_of(self, cluster: Cluster) -> list[Card]:
        return [self.named[name] for name in cluster.cards]

    def contested(self) -> list[tuple[Card, float]]:
        return [(self.named[each.card], each.dispute) for each in self.analysis.contested]

    def to_decide(self, count: int) -> list[tuple[Card, float]]:
        """A card that wanders makes all its neighbours somewhat contested, and those need no decision."""
        strays = stray_cards(self.analysis.sorts, self.analysis.clusters(count))
        return [
            (card, dispute) for card, dispute in self.contested() if card.name in strays and dispute >= WORTH_DECIDING
        ]

    def placements(self, card: Card) -> list[Placement]:
        found = []
        for sorter, layout in self.layouts.items():
            place = layout.place_of(card.number)
            pile = layout.piles.get(place)
            others = [self.cards[number] for number in layout.cards_in(place) if number != card.number] if pile else []
            found.append(Placement(sorter, layout.name_of(place), pile.description if pile else "", others))
        return found

    def kappa_on_codes(self) -> Estimate:
        """Where the piles are given, they can be compared as labels. All piles of a sorter's own count as one."""
        ratings = []
        for sorter, layout in self.layouts.items():
            for card, place in layout.places.items():
                if place != ASIDE:
                    code = next((pile.code for pile in layout.lineage(place)[::-1] if pile.code), "(none)")
                    ratings.append(Rating(str(card), sorter, frozenset([code])))
        return measure(Ratings(ratings)).overall.cohen_kappa

    def saturation(self, count: int | None = None) -> Saturation:
        """The codes are the piles of the latest draft or, with a `count` or with no draft, the clusters of a cut."""
        draft = self.iteration.reconciliations.last() if count is None else None
        if draft:
            places = Layout.from_json(draft.board.layout).places
            codes: dict[int, object] = {card: place for card, place in places.items() if place not in TRAYS}
        else:
            clusters = (cluster for cluster in self.analysis.clusters(count) if not self.is_discarded(cluster))
            codes = {card.number: cluster.cards for cluster in clusters for card in self.cards_of(cluster)}
        coded = self.iteration.deck.coded_sessions
        found: dict[object, list[object]] = defaultdict(list)
        found |= {session: [] for session, since in coded if since <= self.iteration.number}
        for number, card in self.cards.items():
            # A card from a table has no session, and stands for one.
            found[card.session_id or f"card {number}"] += [codes[number]] if number in codes else []
        return saturation(found.values())

    def is_discarded(self, cluster: Cluster) -> bool:
        """Whether it is one card, which most of those who judged it discarded."""
        judged = [piles[cluster.cards[0]] for piles in self.analysis.sorts.piles.values() if cluster.cards[0] in piles]
        return len(cluster.cards) == 1 and judged.count(cardsort.DISCARDED) > len(judged) / 2


def results_for(member: Member, iteration: Iteration) -> Results:
    """Refuses a member who is blind."""
    sorts = list(submitted_sorts(member, iteration))
    return Results(
        iteration,
        cards={card.number: card for card in iteration.cards()},
        layouts={sort.sorter.name: Layout.from_json(sort.board.layout) for sort in sorts},
        by_models=any(sort.sorter.kind == Member.Kind.MODEL for sort in sorts),
        beside={sort.sorter.name: Layout.from_json(sort.board.layout) for sort in models_beside(member, iteration)},
    )


def sorted_results(member: Member, iteration: Iteration) -> Results:
    """As `results_for`, where there must be something to analyse."""
    results = results_for(member, iteration)
    if results.is_empty:
        raise RefusedError("No sort with a card in a pile has been submitted yet.")
    return results


@lru_cache(maxsize=3)
def _analysis(placements: Placements) -> cardsort.Analysis:
    """Keyed by everything that it depends on, so it cannot go stale while an expert moves the cut."""
    return cardsort.Analysis(cardsort.Sorts.of({sorter: dict(placed) for sorter, placed in placements}))
