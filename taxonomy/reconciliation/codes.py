"""The draft's piles as the codes of a taxonomy."""

from collections import defaultdict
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
    """The earlier codes behind each code that was merged or split."""


def propose(iteration: Iteration, layout: Layout, name: str) -> Proposal:
    """A pile that holds other piles and no cards becomes a category."""
    earlier = iteration.version or current_version(iteration.deck.project)
    given = codebook_of(earlier) if earlier else Codebook(name, ())
    piles = layout.in_tree_order()
    keys = _keys(iteration, piles)
    codes = []
    for pile in piles:
        code = given[keys[pile.id]] if keys[pile.id] in given else Code(keys[pile.id], pile.name)
        if not pile.code:
            code = replace(code, codable=not layout.is_category(pile.id))
        if code.codable:
            code = replace(code, choice="any", unit="turn")
        definition = pile.description if pile.code else pile.description or code.definition
        codes.append(replace(code, name=pile.name, parent=keys.get(pile.parent, ""), definition=definition))
    cards = {keys[pile.id]: layout.cards_in(pile.id) for pile in piles}
    return Proposal(Codebook(name, tuple(codes), given.guidance), cards, _origins(layout, keys, given))


def _origins(layout: Layout, keys: dict[str, str], given: Codebook) -> dict[str, dict[str, Share]]:
    """Follows each earlier code through the splits and merges of its pile."""
    by_name = {code.name.casefold(): code.key for code in given.labels if code.key not in keys.values()}
    heirs = defaultdict(set)
    for pile in layout.piles.values():
        root = pile
        while root.split_from:
            root = layout.piles[root.split_from]
        earlier = root.code or keys.get(root.id) or by_name.get(root.name.casefold(), "")
        if earlier in given and (heir := _heir(layout, pile)):
            heirs[earlier].add(keys[heir.id])
    origins: dict[str, dict[str, Share]] = defaultdict(dict)
    for earlier, found in heirs.items():
        for key in found:
            origins[key][earlier] = "category" if not given[earlier].codable else "part" if len(found) > 1 else "whole"
    for key, shares in origins.items():
        if key not in given and "whole" in shares.values():
            shares[key] = "whole"  # Nobody has looked for the new pile's own smell.
    return {key: shares for key, shares in origins.items() if shares.keys() != {key} or shares[key] == "part"}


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
