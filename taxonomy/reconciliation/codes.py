"""The draft's piles as the codes of a taxonomy."""

from dataclasses import dataclass, replace

from smellsort.codebook import Code, Codebook, make_key
from smellsort.codebook.lineage import Share
from taxonomy.board.layout import Layout, Pile
from taxonomy.models import Iteration
from taxonomy.versions.queries import codebook_of, current_version, published_versions


@dataclass(frozen=True)
class Proposal:
    book: Codebook
    cards: dict[str, list[int]]
    """The numbers of the cards behind each code."""
    origins: dict[str, dict[str, Share]]
    """The earlier codes behind each code that others were merged into."""


def propose(iteration: Iteration, layout: Layout, name: str) -> Proposal:
    """A pile that holds other piles and no cards becomes a category."""
    given = codebook_of(iteration.version) if iteration.version else Codebook(name, ())
    piles = layout.in_tree_order()
    keys = _keys(iteration, piles)
    codes = []
    for pile in piles:
        is_category = bool(layout.children_of(pile.id)) and not layout.cards_in(pile.id)
        code = given[pile.code] if pile.code else Code(keys[pile.id], pile.name, codable=not is_category)
        codes.append(replace(code, name=pile.name, parent=keys.get(pile.parent, ""), definition=pile.description))
    origins: dict[str, dict[str, Share]] = {}
    for pile in layout.piles.values():
        if pile.code and pile.merged_into and not pile.heading and (heir := _heir(layout, pile)):
            origins.setdefault(keys[heir.id], {keys[heir.id]: "whole"})[pile.code] = "whole"
    cards = {keys[pile.id]: layout.cards_in(pile.id) for pile in piles}
    return Proposal(Codebook(name, tuple(codes), given.guidance), cards, origins)


def _keys(iteration: Iteration, piles: list[Pile]) -> dict[str, str]:
    """A new pile continues the current taxonomy's code of the same name. It takes no other key that labels may have."""
    project = iteration.deck.project
    current = current_version(project)
    namesakes = {code.name.casefold(): code.key for code in current.codes.all()} if current else {}
    published = set(published_versions(project).values_list("codes__key", flat=True))
    keys = {pile.id: pile.code for pile in piles if pile.code}
    for pile in (pile for pile in piles if not pile.code):
        namesake = namesakes.get(pile.name.casefold())
        used = set(keys.values())
        keys[pile.id] = namesake if namesake and namesake not in used else make_key(pile.name, published | used)
    return keys


def _heir(layout: Layout, pile: Pile) -> Pile | None:
    """The standing pile that has this one's cards after any merges."""
    while pile.merged_into:
        pile = layout.piles[pile.merged_into]
    return None if pile.removed else pile
