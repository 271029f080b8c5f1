"""Sorts that were made elsewhere: on paper, in a spreadsheet or in kardSort."""

from collections import Counter
from collections.abc import Mapping
from typing import IO, NamedTuple

from django.db import transaction

from smellsort import cardsort
from smellsort.codebook.tree import MAX_DEPTH, MAX_NAME_LENGTH
from smellsort.errors import InputError, RefusedError
from smellsort.plurals import counted
from taxonomy.board.actions import first_layout, new_sort
from taxonomy.board.layout import ASIDE, DISCARDED, Layout
from taxonomy.board.queries import sort_rules
from taxonomy.decks.actions import NewCard, add_cards, hold
from taxonomy.models import Board, Iteration, Sort
from workspace.audit.actions import record
from workspace.models import Member
from workspace.projects.actions import check_rater_names, forget_raters, rater_named


class SortImport(NamedTuple):
    sorts: list[Sort]
    cards: int
    warnings: list[str]


@transaction.atomic
def import_file(
    *,
    actor: Member,
    iteration: Iteration,
    file: IO[bytes],
    nested: bool,
    kind: Member.Kind,
    mapping: Mapping[str, str],
    as_members: bool = False,
    preview: bool = False,
) -> SortImport:
    """A file with a row that cannot be used is refused whole. `as_members` lets a sorter be the member of that name."""
    read = cardsort.read_sorts([file], nested=nested, mapping=mapping)
    if read.skipped:
        raise InputError("Nothing was imported. {file}, {where}: {reason}".format(**read.skipped[0]))
    check_rater_names(actor.project, read.sorts.sorters, "sorter")
    members = actor.project.members.filter(name__in=read.sorts.sorters, user__isnull=False)
    namesake = members.exclude(sorts__iteration=iteration).first()
    if namesake and not as_members:
        raise InputError(
            f"“{namesake.name}” is a member, who could then no longer sort. If the sort is theirs, tick “Sorters "
            "are the members of the same name” (as_members). Otherwise rename the sorter."
        )
    sorts = import_sorts(actor=actor, iteration=iteration, sorts=read.sorts, kind=kind)
    transaction.set_rollback(preview)
    return SortImport(sorts, len(read.sorts.cards), list(read.warnings))


@transaction.atomic
def delete_imported_sorts(*, actor: Member, iteration: Iteration) -> None:
    """Their cards stay. A deck that nobody has sorted can then be deleted too."""
    hold(iteration)
    if iteration.reconciliations.exists():
        raise RefusedError("A reconciliation rests on these sorts, so they cannot be deleted.")
    sorts = list(iteration.sorts.filter(is_imported=True).select_related("sorter"))
    Board.objects.filter(sort__in=sorts).delete()
    forget_raters(sort.sorter for sort in sorts)
    summary = f"Deleted {counted(len(sorts), 'imported sort')} of “{iteration}”"
    record(project=actor.project, actor=actor, action="sort.deleted", summary=summary)


@transaction.atomic
def import_sorts(*, actor: Member, iteration: Iteration, sorts: cardsort.Sorts, kind: Member.Kind) -> list[Sort]:
    """An empty deck takes its cards from the file. Sorters need no account."""
    if not hold(iteration).cards().exists():
        add_cards(actor=actor, deck=iteration.deck, cards=[NewCard(note=card, key=card) for card in sorts.cards])
    numbers = _card_numbers(iteration, sorts.cards)
    imported = [
        import_sort(
            actor=actor,
            iteration=iteration,
            sorter=rater_named(project=actor.project, name=name, kind=kind),
            piles={numbers[card]: pile for card, pile in sorts.piles[name].items()},
        )
        for name in sorts.sorters
    ]
    summary = f"Imported {counted(len(imported), 'sort')} of “{iteration}”"
    record(project=actor.project, actor=actor, action="sort.imported", summary=summary)
    return imported


@transaction.atomic
def import_sort(
    *, actor: Member | None, iteration: Iteration, sorter: Member, piles: Mapping[int, cardsort.Pile]
) -> Sort:
    """A submitted sort, from the pile of each card number. Cards that it leaves out are put aside."""
    if hold(iteration).ended_at:
        raise RefusedError("The sorting has ended, and its results stay as they are. Start another iteration.")
    if iteration.sorts.filter(sorter=sorter).exists():
        raise RefusedError(f"{sorter.name} has a sort in this iteration already. Nothing was imported.")
    layout = first_layout(iteration)
    can_create = sort_rules(iteration).can_create
    places = {path: _place(layout, path, can_create) for path in dict.fromkeys(piles.values())}
    numbers = iteration.cards().values_list("number", flat=True)
    layout.places = {number: places[piles[number]] if number in piles else ASIDE for number in numbers}
    return new_sort(iteration, sorter, layout, Sort.State.SUBMITTED, is_imported=actor != sorter)


def _card_numbers(iteration: Iteration, names: tuple[str, ...]) -> dict[str, int]:
    """A file may call a card as our own files do or, where that is unique, by its note."""
    cards = list(iteration.cards())
    notes = Counter(card.note.strip() for card in cards)
    numbers = {card.note.strip(): card.number for card in cards if notes[card.note.strip()] == 1}
    numbers |= {card.name: card.number for card in cards}
    if unknown := [name for name in names if name not in numbers]:
        raise InputError(
            f"This iteration lacks {len(unknown):,} of the file's cards, such as “{unknown[0][:80]}”. "
            "Add them to the deck first, or import the file into an empty deck."
        )
    return numbers


def _place(layout: Layout, path: cardsort.Pile, can_create: bool) -> str:
    if path == cardsort.DISCARDED:
        return DISCARDED
    wanted = " / ".join(path).casefold()
    codes = [pile for pile in layout.standing if pile.code and not pile.heading]
    paths = {code.id: " / ".join(pile.name for pile in layout.lineage(code.id)) for code in codes}
    named = [code for code in codes if wanted == code.name.casefold()]
    found = named if len(named) > 1 else []
    found = found or [code for code in codes if wanted in (code.code.casefold(), paths[code.id].casefold())] or named
    if len(found) > 1:
        choices = " or ".join(f"“{paths[code.id]}”" for code in found)
        raise InputError(f"Several codes are called “{path[-1]}”. Write {choices}.")
    if found:
        return found[0].id
    if not can_create:
        raise InputError(f"This is a closed sort, and “{' / '.join(path)}” is none of its codes.")
    if len(path) > MAX_DEPTH or max(map(len, path)) > MAX_NAME_LENGTH:
        raise InputError(
            f"The pile “{path[0][:40]}” has a name of over {MAX_NAME_LENGTH} characters, or over {MAX_DEPTH} levels."
        )
    place = ""
    for name in path:
        known = [pile for pile in layout.children_of(place) if pile.name == name and not pile.code]
        place = (known[0] if known else layout.add(name, place)).id
    return place
