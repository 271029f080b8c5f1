from taxonomy.decks.queries import iterations
from taxonomy.models import Iteration, Sort
from workspace.models import Member
from workspace.web.navigation import project_url
from workspace.web.work import Work


def waiting_for(member: Member) -> list[Work]:
    """Every member may sort a deck that is open, so it waits for each of them."""
    sorts = {sort.iteration_id: sort for sort in member.sorts.select_related("board")}
    work = []
    for iteration in iterations(member.project).filter(ended_at=None):
        sort, total = sorts.get(iteration.pk), iteration.cards().count()
        if sort and sort.state == Sort.State.SORTING:
            url, placed = project_url("sort", member.project, sort.pk), len(sort.board.layout["places"])
            work.append(Work("Card sort", str(iteration), url, placed, total, "cards", sort.board.changed_at))
        elif total and not sort and not _was_sorted_elsewhere(iteration):
            url = project_url("deck", member.project, iteration.deck_id)
            work.append(Work("Card sort", str(iteration), url, 0, total, "cards"))
    return work


def _was_sorted_elsewhere(iteration: Iteration) -> bool:
    """A model's sort does not stand in for people's."""
    counted = iteration.sorts.exclude(state=Sort.State.DECLINED).filter(sorter__kind=Member.Kind.PERSON)
    return set(counted.values_list("is_imported", flat=True)) == {True}
