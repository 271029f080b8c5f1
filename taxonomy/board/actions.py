from collections.abc import Sequence

from django.db import transaction

from smellsort.errors import InputError, RefusedError, StaleError
from taxonomy.board.layout import Layout
from taxonomy.board.queries import sort_rules, why_sort_is_locked
from taxonomy.board.steps import Change, Rules, Step, relies_on
from taxonomy.decks.actions import hold
from taxonomy.models import Board, Iteration, Operation, Sort
from taxonomy.versions.queries import codebook_of
from workspace.audit.actions import record
from workspace.models import Member


def first_layout(iteration: Iteration) -> Layout:
    return Layout.of_codebook(codebook_of(iteration.version)) if iteration.version else Layout()


def new_sort(iteration: Iteration, sorter: Member, layout: Layout, state: str, *, is_imported: bool = False) -> Sort:
    board = Board.objects.create(iteration=iteration, layout=layout.as_json())
    return Sort.objects.create(iteration=iteration, sorter=sorter, board=board, state=state, is_imported=is_imported)


def earlier_sort(member: Member, iteration: Iteration) -> Sort | None:
    """Their own last sort of the deck, if its piles could serve in this iteration."""
    same = {
        "iteration__deck": iteration.deck,
        "iteration__kind": iteration.kind,
        "iteration__version": iteration.version,
    }
    earlier = member.sorts.filter(iteration__number__lt=iteration.number, **same).exclude(state=Sort.State.DECLINED)
    return earlier.order_by("iteration__number").last()


@transaction.atomic
def start_sort(*, actor: Member, iteration: Iteration, carry_over: bool = False) -> Sort:
    """Gives the sort that they have, if they have one. `carry_over` starts from their piles of the last iteration."""
    hold(iteration)
    if sort := iteration.sorts.filter(sorter=actor).first():
        if sort.state == Sort.State.DECLINED:
            raise RefusedError("You chose to see the others' sorts, so yours would not be independent.")
        return sort
    if iteration.ended_at:
        raise RefusedError("The sorting has ended. An expert can start another iteration.")
    if not iteration.cards().exists():
        raise RefusedError("This deck has no cards yet.")
    earlier = earlier_sort(actor, iteration) if carry_over else None
    layout = Layout.from_json(earlier.board.layout) if earlier else first_layout(iteration)
    return new_sort(iteration, actor, layout, Sort.State.SORTING)


@transaction.atomic
def decline_to_sort(*, actor: Member, iteration: Iteration) -> None:
    """Lets an expert see the results. A sort that they had begun is kept, and counts in nothing."""
    hold(iteration)
    sort = iteration.sorts.filter(sorter=actor).first() or new_sort(iteration, actor, Layout(), Sort.State.SORTING)
    if sort.state == Sort.State.SORTING:
        sort.state = Sort.State.DECLINED
        sort.save(update_fields=["state"])
        summary = f"Chose to see the results of “{iteration}” and not to sort"
        record(project=actor.project, actor=actor, action="sort.declined", summary=summary)


@transaction.atomic
def submit_sort(*, actor: Member, sort: Sort, revision: int | None = None) -> None:
    """`revision` is the one that the sorter saw, if they say."""
    hold(sort.iteration)
    sort.refresh_from_db(fields=["state"])
    sort.board.refresh_from_db()
    if sort.state == Sort.State.SUBMITTED:
        return
    if locked := why_sort_is_locked(sort):
        raise RefusedError(locked)
    if revision not in (None, sort.board.revision):
        raise StaleError("Your sort has just changed in another tab. Look it over, and submit it again.")
    if unsorted := sort.iteration.cards().count() - len(sort.board.layout["places"]):
        raise RefusedError(f"Still unsorted: {unsorted:,}. Put each card in a pile, put it aside or discard it.")
    sort.state = Sort.State.SUBMITTED
    sort.save(update_fields=["state"])
    record(
        project=actor.project, actor=actor, action="sort.submitted", summary=f"Submitted a sort of “{sort.iteration}”"
    )


@transaction.atomic
def change_sort(*, actor: Member, sort: Sort, key: str, steps: Sequence[Step]) -> None:
    hold(sort.iteration)
    sort.refresh_from_db(fields=["state"])
    change_board(actor, sort.board, sort_rules(sort.iteration), why_sort_is_locked(sort), key=key, steps=steps)


def change_board(
    actor: Member,
    board: Board,
    rules: Rules,
    locked: str,
    *,
    key: str,
    steps: Sequence[Step],
    why: str = "",
    base: int = 0,
) -> None:
    """Applies all of the steps or none, and each key once. The caller holds the iteration.

    `base` is the revision that the actor saw: the steps may not overwrite what somebody else has done since.
    """
    board.refresh_from_db()
    if board.operations.filter(key=key).exists():
        return
    if locked:
        raise RefusedError(locked)
    if rules.needs_reasons and not why.strip() and any(step["do"] not in ("create", "describe") for step in steps):
        raise InputError("Say why, for the log.")
    _refuse_overwriting(actor, board, steps, base)
    numbers = set(board.iteration.cards().values_list("number", flat=True))
    change = Change(Layout.from_json(board.layout), rules, numbers)
    for step in steps:
        change.apply(step)
    board.layout, board.revision = change.layout.as_json(), board.revision + 1
    board.save()
    Operation.objects.create(
        board=board,
        key=key,
        revision=board.revision,
        actor=actor,
        steps=steps,
        touched=sorted(change.touched),
        summary=" ".join(change.sentences),
        why=why.strip(),
    )


def _refuse_overwriting(actor: Member, board: Board, steps: Sequence[Step], base: int) -> None:
    relied_on = set().union(*map(relies_on, steps))
    for since in board.operations.filter(revision__gt=base).exclude(actor=actor).reverse():
        if relied_on.intersection(since.touched):
            why = f" Their reason: “{since.why}”" if since.why else ""
            raise StaleError(f"{since.actor.name} changed this first: {since.summary}{why}")
