"""Every sort that reaches a page, the API or a file is fetched here, which is what keeps sorters blind."""

from hashlib import sha256
from typing import Any

from django.db.models import QuerySet

from smellsort.errors import RefusedError
from taxonomy.board.steps import Rules
from taxonomy.models import Board, Card, Iteration, Sort
from workspace.models import Member


def own_sorts(member: Member) -> QuerySet[Sort]:
    sorts = member.sorts.exclude(state=Sort.State.DECLINED)
    return sorts.select_related("board", "iteration__deck")


def own_state(member: Member, iteration: Iteration) -> str:
    """Empty if they have neither begun nor declined."""
    return iteration.sorts.filter(sorter=member).values_list("state", flat=True).first() or ""


def is_blind(member: Member, iteration: Iteration) -> bool:
    """An expert is blind for as long as they could still make or change a sort of their own."""
    if not member.is_expert:
        return True
    return not iteration.ended_at and own_state(member, iteration) in ("", Sort.State.SORTING)


def submitted_sorts(member: Member, iteration: Iteration) -> QuerySet[Sort]:
    """The sorts that count. Models' count only where no person has submitted one."""
    if is_blind(member, iteration):
        raise RefusedError("Submit your own sort first, or say on the results page that you will not make one.")
    sorts = iteration.sorts.filter(state=Sort.State.SUBMITTED).select_related("board", "sorter")
    by_people = sorts.filter(sorter__kind=Member.Kind.PERSON)
    return (by_people if by_people.exists() else sorts).order_by("sorter__name")


def models_beside(member: Member, iteration: Iteration) -> QuerySet[Sort]:
    """Models' sorts where people's count."""
    sorts = iteration.sorts.filter(state=Sort.State.SUBMITTED).exclude(pk__in=submitted_sorts(member, iteration))
    return sorts.select_related("board", "sorter").order_by("sorter__name")


def progress(iteration: Iteration) -> list[dict[str, Any]]:
    """Who is how far, which says nothing of anybody's piles."""
    return [
        {
            "sorter": sort.sorter.name,
            "kind": sort.sorter.kind,
            "state": sort.state,
            "placed": len(sort.board.layout["places"]),
            "is_imported": sort.is_imported,
            "changed_at": sort.board.changed_at,
        }
        for sort in iteration.sorts.select_related("board", "sorter").order_by("sorter__name")
    ]


def unfinished_sorters(iteration: Iteration) -> list[str]:
    """Those whom ending the iteration would interrupt."""
    sorting = iteration.sorts.filter(state=Sort.State.SORTING, iteration__ended_at=None)
    return sorted(sorting.values_list("sorter__name", flat=True))


def sort_rules(iteration: Iteration) -> Rules:
    return Rules(can_create=iteration.kind != Iteration.Kind.CLOSED)


def why_sort_is_locked(sort: Sort) -> str:
    if sort.state != Sort.State.SORTING:
        return "You have submitted this sort, so it can no longer change."
    return "The sorting has ended, so this sort can no longer change." if sort.iteration.ended_at else ""


def shuffled_cards(board: Board) -> list[Card]:
    """An order of this board's own, which cards that come later do not disturb."""
    return sorted(board.iteration.cards(), key=lambda card: sha256(f"{board.key}:{card.number}".encode()).digest())


def board_state(board: Board, locked: str, *, known: int | None = None) -> dict[str, Any]:
    """What the browser needs to draw a board. The layout is left out if it has that revision already."""
    return {
        "revision": board.revision,
        "layout": None if known == board.revision else board.layout,
        "cards": board.iteration.cards().count(),
        "locked": locked,
    }
