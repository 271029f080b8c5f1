"""The steps that change a layout. static/js/board/layout.js does the same in the browser."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from smellsort.codebook.tree import MAX_DEPTH
from smellsort.errors import InputError, RefusedError
from taxonomy.board.layout import TRAYS, UNSORTED, Layout, Pile

Step = Mapping[str, Any]

# What each step needs beside `do`. Settling is a move that also ticks a contested card off.
STEP_FIELDS = {
    "move": ("cards", "to"),
    "settle": ("cards", "to"),
    "create": ("pile", "name"),
    "rename": ("pile", "name"),
    "describe": ("pile", "description"),
    "nest": ("pile", "parent"),
    "merge": ("pile", "to"),
    "remove": ("pile",),
}
MOST_PILES = 5000
_CARDS_NAMED = 8


@dataclass(frozen=True)
class Rules:
    can_create: bool = True
    can_edit_codes: bool = False
    needs_reasons: bool = False


def relies_on(step: Step) -> set[str]:
    """What the step would overwrite, or be pointless after, if somebody else had changed it. See `Change.touched`."""
    pile, target = step.get("pile"), step.get("to") or step.get("parent")
    parts = {"rename": ["name"], "describe": ["description"], "nest": ["parent"]}
    everything = ["name", "description", "parent", "contents"]
    own = {f"{part}:{pile}" for part in [*parts.get(step["do"], everything), "existence"]} if pile else set()
    return own | {f"card:{card}" for card in step.get("cards", ())} | ({f"existence:{target}"} if target else set())


@dataclass
class Change:
    """Applies steps to a layout, and notes what they touched and a sentence about each for the log."""

    layout: Layout
    rules: Rules
    cards: Collection[int]
    touched: set[str] = field(default_factory=set)
    sentences: list[str] = field(default_factory=list)
    created: set[str] = field(default_factory=set)

    def apply(self, step: Step) -> None:
        self.sentences.append(getattr(self, f"_{step['do']}")(step))

    def _move(self, step: Step) -> str:
        cards, to = sorted(set(step["cards"])), step["to"]
        if unknown := [card for card in cards if card not in self.cards]:
            raise InputError(f"This deck has no card {unknown[0]} to sort.")
        origins = {self.layout.place_of(card) for card in cards}
        self._place(cards, to)
        if self.rules.can_edit_codes and to in self.created and len(origins) == 1:
            self._note_split(self.layout.pile(to), next(iter(origins)))
        named = ", ".join(f"#{card}" for card in cards) if len(cards) <= _CARDS_NAMED else f"{len(cards):,} cards"
        if origins == {to}:
            return f"Kept {named} in “{self.layout.name_of(to)}”."
        origin = f"“{self.layout.name_of(origins.pop())}”" if len(origins) == 1 else "several piles"
        return f"Moved {named} from {origin} to “{self.layout.name_of(to)}”."

    def _note_split(self, part: Pile, whole: str) -> None:
        self.created.remove(part.id)
        if whole not in (*TRAYS, part.id, *self.created):
            part.split_from = whole

    def _settle(self, step: Step) -> str:
        if step["to"] not in TRAYS and self.layout.is_category(step["to"]):
            raise RefusedError(f"“{self.layout.name_of(step['to'])}” is a category. Choose one of its codes.")
        self.touched |= {f"settled:{card}" for card in step["cards"]}
        return self._move(step)

    def _create(self, step: Step) -> str:
        if not self.rules.can_create:
            raise RefusedError("This is a closed sort: its piles are given.")
        if step["pile"] in TRAYS or len(self.layout.piles) >= MOST_PILES:
            raise InputError(f"A board has at most {MOST_PILES:,} piles, and none with the id of a tray.")
        self.created |= {step["pile"]} - self.layout.piles.keys()
        self.layout.piles.setdefault(step["pile"], Pile(step["pile"], step["name"]))
        pile = self._editable(step["pile"])
        pile.name, pile.description = step["name"], step.get("description", "")
        self._put_inside(pile, step.get("parent", ""))
        self.touched |= {f"{part}:{pile.id}" for part in ("name", "description", "parent")}
        return f"Made “{self.layout.name_of(pile.id)}”."

    def _rename(self, step: Step) -> str:
        pile = self._editable(step["pile"])
        before, pile.name = pile.name, step["name"]
        self.touched.add(f"name:{pile.id}")
        return f"Renamed “{before}” to “{pile.name}”."

    def _describe(self, step: Step) -> str:
        pile = self._editable(step["pile"])
        pile.description = step["description"]
        self.touched.add(f"description:{pile.id}")
        return f"Described “{pile.name}” as “{pile.description}”."

    def _nest(self, step: Step) -> str:
        pile = self._editable(step["pile"])
        self._put_inside(pile, step["parent"])
        where = f"inside “{self.layout.name_of(pile.parent)}”" if pile.parent else "at the top level"
        return f"Put “{pile.name}” {where}."

    def _merge(self, step: Step) -> str:
        pile, target = self._editable(step["pile"]), self.layout.pile(step["to"])
        if pile in self.layout.lineage(target.id):
            raise RefusedError(f"“{pile.name}” cannot be merged into itself or into a pile inside it.")
        self._dissolve(pile, cards_to=target.id, piles_to=target.id)
        pile.merged_into = target.id
        return f"Merged “{pile.name}” into “{target.name}”."

    def _remove(self, step: Step) -> str:
        pile = self._editable(step["pile"])
        self._dissolve(pile, cards_to=UNSORTED, piles_to=pile.parent)
        return f"Removed “{pile.name}”."

    def _dissolve(self, pile: Pile, *, cards_to: str, piles_to: str) -> None:
        self._place(self.layout.cards_in(pile.id), cards_to)
        for child in self.layout.children_of(pile.id):
            self._put_inside(child, piles_to)
        pile.removed = True
        self.touched.add(f"existence:{pile.id}")

    def _place(self, cards: list[int], to: str) -> None:
        if to not in TRAYS and self.layout.pile(to).heading:
            raise RefusedError(f"“{self.layout.name_of(to)}” is a category. Choose one of its codes.")
        self._revive(to)
        self.touched |= {f"contents:{to}", *(f"card:{card}" for card in cards)}
        self.layout.places |= dict.fromkeys(cards, to)
        if to == UNSORTED:
            for card in cards:
                del self.layout.places[card]

    def _put_inside(self, pile: Pile, parent: str) -> None:
        if parent and pile in self.layout.lineage(self.layout.pile(parent).id):
            raise RefusedError(f"“{pile.name}” cannot be put inside itself.")
        pile.parent = parent
        if any(len(self.layout.lineage(each)) > MAX_DEPTH for each in self.layout.piles):
            raise RefusedError(f"Piles nest at most {MAX_DEPTH} levels deep.")
        self._revive(pile.id)
        self.touched |= {f"parent:{pile.id}", f"contents:{parent}"}

    def _editable(self, pile_id: str) -> Pile:
        pile = self.layout.pile(pile_id)
        if pile.code and not self.rules.can_edit_codes:
            raise RefusedError(f"“{pile.name}” is a code of the taxonomy, and stays as it is.")
        self._revive(pile_id)
        return pile

    def _revive(self, place: str) -> None:
        for pile in self.layout.lineage(place):
            pile.removed, pile.merged_into = False, ""
