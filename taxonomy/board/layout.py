"""Piles and the places of cards. It is stored as JSON, and the browser holds the same."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from smellsort.codebook import Codebook
from smellsort.errors import RefusedError

UNSORTED = "unsorted"
ASIDE = "aside"
DISCARDED = "discarded"
TRAYS = {UNSORTED: "Unsorted", ASIDE: "Put aside", DISCARDED: "Discarded"}


@dataclass
class Pile:
    """A removed pile stays on record, so that a move to it from a second tab can bring it back."""

    id: str
    name: str
    description: str = ""
    parent: str = ""
    code: str = ""
    """The key of the taxonomy's code that it stands for."""
    heading: bool = False
    """It stands for a category, and takes no cards."""
    removed: bool = False
    merged_into: str = ""
    split_from: str = ""
    """On a draft, the pile that its first cards came from."""


@dataclass
class Layout:
    piles: dict[str, Pile] = field(default_factory=dict)
    places: dict[int, str] = field(default_factory=dict)
    """The pile or tray of each card, by its number. An unsorted card has no entry."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        piles = {pile["id"]: Pile(**pile) for pile in stored["piles"]}
        return cls(piles, {int(card): place for card, place in stored["places"].items()})

    @classmethod
    def of_codebook(cls, book: Codebook) -> Self:
        ids = {"": ""} | {code.key: f"code-{number}" for number, code in enumerate(book.codes, 1)}
        piles = [
            Pile(ids[code.key], code.name, code.definition, ids[code.parent], code.key, heading=not code.codable)
            for code in book.codes
        ]
        return cls({pile.id: pile for pile in piles})

    def as_json(self) -> dict[str, Any]:
        places = {str(card): place for card, place in self.places.items()}
        piles = [
            {name: value for name, value in asdict(pile).items() if value or name != "split_from"}
            for pile in self.piles.values()
        ]
        return {"piles": piles, "places": places}

    @property
    def standing(self) -> list[Pile]:
        return [pile for pile in self.piles.values() if not pile.removed]

    def pile(self, pile_id: str) -> Pile:
        if pile_id not in self.piles:
            raise RefusedError("That pile is not on this board.")
        return self.piles[pile_id]

    def add(self, name: str, parent: str = "", description: str = "") -> Pile:
        pile = Pile(f"pile-{len(self.piles) + 1}", name, description, parent)
        self.piles[pile.id] = pile
        return pile

    def place_of(self, card: int) -> str:
        return self.places.get(card, UNSORTED)

    def cards_in(self, place: str) -> list[int]:
        return sorted(card for card, where in self.places.items() if where == place)

    def children_of(self, pile_id: str) -> list[Pile]:
        return [pile for pile in self.standing if pile.parent == pile_id]

    def is_category(self, pile_id: str) -> bool:
        pile = self.pile(pile_id)
        return pile.heading or (not pile.code and bool(self.children_of(pile_id)) and not self.cards_in(pile_id))

    def in_tree_order(self, parent: str = "") -> list[Pile]:
        return [pile for child in self.children_of(parent) for pile in (child, *self.in_tree_order(child.id))]

    def lineage(self, pile_id: str) -> list[Pile]:
        """A pile after those that it lies in."""
        pile = self.piles.get(pile_id)
        return [*self.lineage(pile.parent), pile] if pile else []

    def name_of(self, place: str) -> str:
        return TRAYS.get(place) or " › ".join(pile.name for pile in self.lineage(place))

    def paths(self) -> dict[str, tuple[str, ...]]:
        """Each pile's names from the top down. Two tabs can make namesakes, which are numbered to keep them apart."""
        paths: dict[str, tuple[str, ...]] = {"": ()}
        taken: Counter[tuple[str, ...]] = Counter()
        for pile in self.in_tree_order():
            path = wanted = (*paths[pile.parent], pile.name)
            while taken[path]:
                taken[wanted] += 1
                path = (*wanted[:-1], f"{pile.name} ({taken[wanted]})")
            taken[path] += 1
            paths[pile.id] = path
        del paths[""]
        return paths
